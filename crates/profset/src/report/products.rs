//! The products and categories that a report's tables point to.

use foldhash::HashMap;
use serde_json::Value;

use super::wording::listed;

pub(super) struct Product {
    pub id: String,
    pub name: Option<String>,
    pub category: Option<String>,
    /// Whether another has the same name.
    pub has_namesake: bool,
}

/// A cell of a table holds places in this list: one, or a list of them.
#[derive(Default)]
pub(super) struct Products(Vec<Product>);

impl Products {
    /// Adds products by id, name and category, and returns the place of each id.
    pub(super) fn add(
        &mut self,
        [ids, names, categories]: [&[Value]; 3],
    ) -> HashMap<String, usize> {
        let mut namesakes = HashMap::<_, u32>::default();
        names.iter().for_each(|name| *namesakes.entry(name).or_default() += 1);
        let first = self.0.len();
        self.0.extend(ids.iter().zip(names).zip(categories).map(|((id, name), category)| {
            Product {
                id: plain_text(id),
                name: (name != id).then(|| plain_text(name)),
                category: (!category.is_null()).then(|| plain_text(category)),
                has_namesake: namesakes[name] > 1,
            }
        }));
        (first..self.0.len()).map(|place| (self.0[place].id.clone(), place)).collect()
    }

    pub(super) fn at(&self, place: usize) -> &Product {
        &self.0[place]
    }

    /// The products of a cell as a sentence names them: `Gin, Limes and Tonic water`.
    pub(super) fn named(&self, cell: &Value) -> String {
        listed(places(cell).into_iter().map(|place| match self.at(place) {
            Product { name: Some(name), has_namesake: true, id, .. } => format!("{name} ({id})"),
            Product { name: Some(name), .. } => name.clone(),
            Product { id, category: Some(category), .. } if is_code(id) && !is_code(category) => {
                format!("no.\u{a0}{id} ({category})")
            }
            Product { id, .. } if is_code(id) => format!("no.\u{a0}{id}"),
            Product { id, .. } => id.clone(),
        }))
    }
}

/// Whether a label is a bare number, which says nothing and would read as a figure.
pub(super) fn is_code(label: &str) -> bool {
    label.bytes().all(|byte| byte.is_ascii_digit())
}

/// Every place in a cell.
pub(super) fn places(cell: &Value) -> Vec<usize> {
    match cell {
        Value::Array(parts) => parts.iter().flat_map(places).collect(),
        place => place.as_u64().map(|place| place as usize).into_iter().collect(),
    }
}

/// `cell` with `change` applied to each of its single values.
pub(super) fn mapped(cell: &Value, change: &mut impl FnMut(&Value) -> Value) -> Value {
    match cell {
        Value::Array(parts) => parts.iter().map(|part| mapped(part, change)).collect(),
        Value::Null => Value::Null,
        single => change(single),
    }
}

/// A label without JSON's quotes.
pub(super) fn plain_text(label: &Value) -> String {
    label.as_str().map_or_else(|| label.to_string(), str::to_owned)
}
