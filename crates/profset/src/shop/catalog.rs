use arrow_array::{Array, ArrayRef};
use profset_core::Item;

use crate::table::cell_text;
use crate::text::{did_you_mean, folded};
use crate::{Error, Money, Result};

/// What is known of each item, by its number.
#[derive(Clone, Debug)]
pub(crate) struct Catalog {
    /// Ids in the type of the source, ascending, with virtual items last.
    pub(crate) ids: ArrayRef,
    /// `Utf8` names without nulls, where the input has names apart from ids.
    pub(crate) names: Option<ArrayRef>,
    pub(crate) categories: Option<Categories>,
    /// Units sold, net of returns.
    pub(crate) quantities: Vec<Money>,
    /// Postage, fees and adjustments, which short lists and advice leave out. Empty if the user
    /// keeps them.
    pub(crate) fees: Vec<Item>,
}

/// The category of each item.
#[derive(Clone, Debug)]
pub(crate) struct Categories {
    /// Labels in the type of the source, ascending.
    pub(crate) labels: ArrayRef,
    /// For each item, its place in `labels`.
    pub(crate) of_item: Vec<Option<u32>>,
}

impl Catalog {
    /// An item as a person knows it: its name, or else its id.
    pub(crate) fn name(&self, item: Item) -> String {
        cell_text(self.names.as_ref().unwrap_or(&self.ids), item as usize)
    }

    /// The item that a user means by an id or a name.
    pub(crate) fn find(&self, wanted: &str) -> Result<Item> {
        find_label("item", wanted, &[Some(&self.ids), self.names.as_ref()])
    }

    /// The items that a user means, ascending.
    pub(crate) fn find_all(&self, wanted: &[String]) -> Result<Vec<Item>> {
        let mut items = wanted.iter().map(|label| self.find(label)).collect::<Result<Vec<_>>>()?;
        items.sort_unstable();
        items.dedup();
        Ok(items)
    }

    /// The sentence that tells of fees being left out, if any are.
    pub(crate) fn fees_note(&self) -> Option<String> {
        let mut fees = self.fees.clone();
        fees.sort_by_key(|&fee| -self.quantities[fee as usize]);
        let mut names: Vec<_> = fees.iter().take(3).map(|&item| self.name(item)).collect();
        if self.fees.len() > 3 {
            names.push(format!("{} more", self.fees.len() - 3));
        }
        (!names.is_empty()).then(|| {
            format!("Left out as postage or fees: {}. --keep-fees keeps them.", names.join(", "))
        })
    }
}

impl Categories {
    /// The category that a user means.
    pub(crate) fn find(&self, wanted: &str) -> Result<u32> {
        find_label("category", wanted, &[Some(&self.labels)])
    }
}

fn find_label(noun: &str, wanted: &str, columns: &[Option<&ArrayRef>]) -> Result<u32> {
    let texts = |labels: &ArrayRef| {
        let labels = labels.clone();
        (0..labels.len()).map(move |row| cell_text(&labels, row))
    };
    let key = folded(wanted);
    for labels in columns.iter().flatten() {
        if let Some(exact) = texts(labels).position(|label| label == wanted) {
            return Ok(exact as u32);
        }
        let mut alike = (0..).zip(texts(labels)).filter(|(_, label)| folded(label) == key);
        if let Some((place, _)) = alike.next() {
            return Ok(place);
        }
    }
    let hint = did_you_mean(wanted, columns.iter().flatten().flat_map(|labels| texts(labels)));
    Err(Error::Input(format!("there is no {noun} {wanted:?} in the data{hint}")))
}
