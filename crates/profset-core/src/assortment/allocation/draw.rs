//! The paper's random draw, once or averaged.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::contents::Contents;

#[derive(Default)]
pub(super) struct Draw {
    taken: Vec<bool>,
    /// The sets still in play, each with the sum of the weights up to and including its own.
    urn: Vec<(u32, f64)>,
}

impl Draw {
    /// Adds to `chances` the share of `draws` draws in which each set was taken.
    pub fn run(&mut self, contents: &Contents, draws: usize, seed: u64, chances: &mut [f64]) {
        let Self { taken, urn } = self;
        let mut random = <Pcg64Mcg as rand::SeedableRng>::seed_from_u64(seed);
        let levels: Vec<_> = contents.levels().collect();
        let is_free = |set: u32, taken: &[bool]| {
            contents.members[set as usize].iter().all(|&item| !taken[item as usize])
        };
        for _ in 0..draws {
            taken.clear();
            taken.resize(contents.lines.len(), false);
            for level in &levels {
                urn.clear();
                urn.extend(level.clone().map(|set| (set as u32, 0.0)));
                loop {
                    let mut total = 0.0;
                    urn.retain_mut(|(set, reach)| {
                        let keep = is_free(*set, taken);
                        total += if keep { contents.weights[*set as usize] } else { 0.0 };
                        *reach = total;
                        keep
                    });
                    if urn.is_empty() {
                        break;
                    }
                    // Passing over a set that has lost an item is cheaper than clearing the urn
                    // after each draw, and leaves the odds of the others as they are.
                    for _ in 0..=urn.len() / 8 {
                        let point = random.random::<f64>() * total;
                        let place = urn.partition_point(|entry| entry.1 <= point);
                        let set = urn[place.min(urn.len() - 1)].0;
                        if is_free(set, taken) {
                            let members = &contents.members[set as usize];
                            members.iter().for_each(|&item| taken[item as usize] = true);
                            chances[set as usize] += 1.0 / draws as f64;
                        }
                    }
                }
            }
        }
    }
}
