//! Which items a promotion touches.

use crate::chance::Chance;
use crate::{Baskets, Control, Item, Result};

/// How an item stands to a promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is promoted.
    Promoted,
    /// It is a sound partner of a promoted item, and in none of their categories.
    Halo,
    /// It is in the category of a promoted item.
    Cannibalisation,
}

/// Each item's role, if any. `categories` has each item's, or is empty where they are not known.
pub fn roles(
    baskets: &Baskets,
    promoted: &[Item],
    categories: &[Option<u32>],
    control: &Control,
) -> Result<Vec<Option<Role>>> {
    let mut roles = vec![None; baskets.item_count()];
    let mut touched: Vec<_> =
        promoted.iter().filter_map(|&i| *categories.get(i as usize)?).collect();
    touched.sort_unstable();
    for (role, category) in roles.iter_mut().zip(categories) {
        let is_touched = category.is_some_and(|category| touched.binary_search(&category).is_ok());
        *role = is_touched.then_some(Role::Cannibalisation);
    }
    promoted.iter().for_each(|&item| roles[item as usize] = Some(Role::Promoted));

    let chance = Chance::new(baskets);
    let mut judge = chance.judge();
    for &item in promoted {
        let together = counts_beside(&chance, item);
        for (other, (role, &count)) in
            (0..baskets.product_count() as Item).zip(roles.iter_mut().zip(&together))
        {
            control.check()?;
            if role.is_none() && count > 0 && judge.sound(&[item], &[other], count).is_some() {
                *role = Some(Role::Halo);
            }
        }
    }
    Ok(roles)
}

/// Two promoted items that mostly sell together, so that one discount might have done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DoubleDiscount {
    /// The rarer item, and the other.
    pub items: [Item; 2],
    /// The baskets that hold both.
    pub together: u32,
    /// The baskets that hold the rarer.
    pub count: u32,
}

/// The pairs of `promoted` items that share several baskets, and over half of the rarer one's.
pub fn double_discounts(
    baskets: &Baskets,
    promoted: &[Item],
    control: &Control,
) -> Result<Vec<DoubleDiscount>> {
    let (chance, mut found) = (Chance::new(baskets), Vec::new());
    let rank = |item: Item| (baskets.item_counts()[item as usize], item);
    for &item in promoted {
        control.check()?;
        let (together, count) = (counts_beside(&chance, item), rank(item).0);
        let commoner = promoted.iter().filter(|&&other| rank(other) > rank(item));
        let pairs = commoner.map(|&other| DoubleDiscount {
            items: [item, other],
            together: together[other as usize],
            count,
        });
        found.extend(pairs.filter(|pair| pair.together > (count / 2).max(1)));
    }
    found.sort_by_key(|pair| !pair.together);
    Ok(found)
}

/// For each item, the baskets that it shares with `item`.
fn counts_beside(chance: &Chance<'_>, item: Item) -> Vec<u32> {
    let mut counts = vec![0; chance.baskets().item_count()];
    for &basket in chance.occurrences().of(item) {
        chance
            .baskets()
            .items(basket as usize)
            .iter()
            .for_each(|&other| counts[other as usize] += 1);
    }
    counts
}
