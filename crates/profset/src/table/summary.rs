use serde::Serialize;
use serde_json::{Map, Value};

/// The facts that go with a result, and the sentences that a person should read.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    facts: Map<String, Value>,
    notes: Vec<String>,
}

impl Summary {
    /// One fact.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.facts.get(key)
    }

    /// Every fact, in the order that they were set.
    pub fn facts(&self) -> &Map<String, Value> {
        &self.facts
    }

    /// Whole sentences: limits that were chosen, what was left out, why a result is empty.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.facts.insert(key.to_owned(), value.into());
        self
    }

    /// Adds a sentence, or `None`.
    pub(crate) fn note(&mut self, sentence: impl Into<Option<String>>) -> &mut Self {
        self.notes.extend(sentence.into());
        self
    }
}
