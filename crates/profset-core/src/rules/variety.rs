//! Keeping one product range from filling a short list.

use hashbrown::HashMap;

use crate::Item;

/// Picks up to `len` of the `ranked` itemsets, best first, and returns their places, ascending.
///
/// Ten flavours of one yoghurt make 45 strong pairs that all say the same. So the itemsets picked
/// link their items into groups; an itemset within one group is passed over, and so is one that
/// would give a group more than a tenth of the list. A list that these rules leave short is left
/// so, for the caller to search further or to fill with the rest.
pub fn varied(ranked: impl IntoIterator<Item = impl AsRef<[Item]>>, len: usize) -> Vec<usize> {
    let most_in_group = (len / 10).max(3);
    let mut picked = Vec::new();
    let mut group_of: HashMap<Item, usize> = HashMap::new();
    // Each pick starts a group, which swallows those it links: their parent, and the picks in each.
    let mut groups: Vec<(usize, usize)> = Vec::new();
    for (place, items) in ranked.into_iter().enumerate() {
        if picked.len() == len {
            break;
        }
        let root = |mut group: usize| {
            while groups[group].0 != group {
                group = groups[group].0;
            }
            group
        };
        let items = items.as_ref();
        let mut linked: Vec<_> =
            items.iter().filter_map(|i| group_of.get(i)).map(|&g| root(g)).collect();
        let has_new_item = linked.len() < items.len();
        linked.sort_unstable();
        linked.dedup();
        let picks = 1 + linked.iter().map(|&group| groups[group].1).sum::<usize>();
        if picks <= most_in_group && (has_new_item || linked.len() > 1) {
            let own = groups.len();
            groups.push((own, picks));
            linked.into_iter().for_each(|group| groups[group].0 = own);
            group_of.extend(items.iter().map(|&item| (item, own)));
            picked.push(place);
        }
    }
    picked
}

/// `picked` places out of `0..available`, with the best of the rest up to `len`, ascending.
pub fn filled(mut picked: Vec<usize>, available: usize, len: usize) -> Vec<usize> {
    let rest = (0..available).filter(|place| picked.binary_search(place).is_err());
    let rest: Vec<_> = rest.take(len.saturating_sub(picked.len())).collect();
    picked.extend(rest);
    picked.sort_unstable();
    picked
}

#[test]
fn a_range_gives_way_to_weaker_findings() {
    let range = (1..5).flat_map(|a| (0..a).map(move |b| vec![b, a]));
    let ranked: Vec<_> = range.chain([vec![20, 21], vec![30, 31]]).collect();
    let picked = varied(&ranked, 6);
    assert_eq!(picked, [0, 1, 3, 10, 11]);
    assert_eq!(filled(picked, ranked.len(), 6), [0, 1, 2, 3, 10, 11]);
}
