use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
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
    /// Postage, fees and adjustments, ascending, which short lists and advice leave out. Empty if the user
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

    /// The sentence that tells of the fees among the items that are `left_out`, if any are.
    pub(crate) fn fees_note(&self, left_out: &[Item]) -> Option<String> {
        let names = self.fee_names(left_out)?;
        Some(format!("Left out as postage or fees: {names}. --keep-fees keeps them."))
    }

    /// The most sold of the fees `among` some items, if there are any.
    pub(crate) fn fee_names(&self, among: &[Item]) -> Option<String> {
        let mut fees =
            Vec::from_iter(among.iter().filter(|it| self.fees.binary_search(it).is_ok()));
        fees.sort_by_key(|&&fee| (-self.quantities[fee as usize], fee));
        let mut names: Vec<_> = fees.iter().take(3).map(|&&item| self.name(item)).collect();
        names.extend((fees.len() > 3).then(|| format!("{} more", fees.len() - 3)));
        (!names.is_empty()).then(|| names.join(", "))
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
        let places = |is: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..).zip(texts(labels)).filter(|it| is(&it.1)).map(|it| it.0))
        };
        let mut found = places(&|label| label == wanted);
        if found.is_empty() {
            found = places(&|label| folded(label) == key);
        }
        match (&found[..], columns[0]) {
            (&[place], _) => return Ok(place),
            ([_, ..], Some(ids)) => {
                let ids =
                    found.iter().take(10).map(|&it| format!("{:?}", cell_text(ids, it as usize)));
                return Err(Error::Input(format!(
                    "{wanted:?} fits more than one {noun}; give one of {}",
                    Vec::from_iter(ids).join(", ")
                )));
            }
            _ => {}
        }
    }
    let hint = did_you_mean(wanted, columns.iter().flatten().flat_map(|labels| texts(labels)));
    Err(Error::Input(format!("there is no {noun} {wanted:?} in the data{hint}")))
}

/// The labels and then some texts, which makes them all text.
pub(crate) fn followed_by(labels: &ArrayRef, texts: &ArrayRef) -> Result<ArrayRef> {
    if texts.is_empty() {
        return Ok(labels.clone());
    }
    let labels = arrow_cast::cast(labels, &DataType::Utf8).map_err(Error::internal)?;
    arrow_select::concat::concat(&[&labels, texts]).map_err(Error::internal)
}
