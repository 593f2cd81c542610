//! Dealing lines into their baskets.

use super::store::{Amounts, CANCELLED, IGNORED, Lines};
use crate::read::build::Entries;
use crate::shop::{Ledger, Reason};
use crate::{Control, Money, Result};

/// The place of a basket that is not analysed.
pub(crate) const LEFT_OUT: u32 = u32::MAX;

/// What the lines of the kept baskets add up to.
pub(crate) struct Sums {
    pub lines_of_basket: Vec<u32>,
    pub quantity_of_item: Vec<Money>,
}

/// Adds up the lines that stay, and enters the others in `aside`.
pub(crate) fn sums(
    blocks: &[Lines],
    exclusions: &[Option<Reason>],
    items: usize,
    aside: &mut Ledger,
    control: &Control,
) -> Result<Sums> {
    let mut lines_of_basket = vec![0; exclusions.len()];
    let mut quantity_of_item = vec![Money::ZERO; items];
    for lines in blocks {
        control.check()?;
        for (line, (&basket, &item)) in lines.baskets.iter().zip(&lines.items).enumerate() {
            match (item, exclusions[basket as usize]) {
                (CANCELLED, _) => {}
                (_, Some(reason)) => aside.add(reason, 1, lines.utilities.get(line)),
                (IGNORED, _) => aside.add(Reason::IgnoredItem, 1, lines.utilities.get(line)),
                _ => {
                    lines_of_basket[basket as usize] += 1;
                    quantity_of_item[item as usize] += lines.quantities.get(line);
                }
            }
        }
    }
    Ok(Sums { lines_of_basket, quantity_of_item })
}

/// Makes `count` baskets. `places` says which of them each basket of the lines joins, and `extras`
/// are further pairs of such a place and an item, without utility.
pub(crate) fn deal(
    mut blocks: Vec<Lines>,
    lines_of_basket: Vec<u32>,
    (places, count): (&[u32], usize),
    extras: &[(u32, u32)],
    control: &Control,
) -> Result<Entries> {
    // Shifted by one, so that each basket's next free entry ends as the start of the next basket.
    let mut starts = vec![0; count + 2];
    for (&place, lines) in
        places.iter().zip(lines_of_basket).filter(|(place, _)| **place != LEFT_OUT)
    {
        starts[place as usize + 2] += lines as usize;
    }
    extras.iter().for_each(|&(place, _)| starts[place as usize + 2] += 1);
    (2..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
    let len = starts[count + 1];
    blocks.iter_mut().for_each(|lines| (lines.quantities, lines.revenues) = (Amounts::Ones, None));
    let has_utilities =
        !extras.is_empty() || blocks.iter().any(|it| !matches!(it.utilities, Amounts::Ones));
    control
        .require_memory(len as u64 * if has_utilities { 12 } else { 4 }, "forming the baskets")?;
    // Zeroed integers cost no memory until they are written, by when earlier blocks are freed.
    let (mut items, mut ticks) = (vec![0; len], vec![0; if has_utilities { len } else { 0 }]);
    let mut put = |place: u32, item: u32, utility: Money| {
        let next = &mut starts[place as usize + 1];
        items[*next] = item;
        if has_utilities {
            ticks[*next] = utility.0;
        }
        *next += 1;
    };
    for lines in blocks {
        control.check()?;
        for (line, (&basket, &item)) in lines.baskets.iter().zip(&lines.items).enumerate() {
            if item < IGNORED && places[basket as usize] != LEFT_OUT {
                put(places[basket as usize], item, lines.utilities.get(line));
            }
        }
    }
    extras.iter().for_each(|&(place, item)| put(place, item, Money::ZERO));
    starts.pop();
    Ok(Entries {
        starts,
        items,
        utilities: has_utilities.then(|| ticks.into_iter().map(Money).collect()),
        item_of_entry: None,
    })
}
