//! A rough solver for linear programs over numbers from 0 to 1.
//!
//! It is the primal-dual hybrid gradient method with diagonal steps and Halpern's averaging. Its
//! prices need not be exact: any prices give a true bound, and better ones a tighter bound.

use crate::Lists;

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub min: f64,
    pub max: f64,
    /// About how large its price may be.
    pub scale: f64,
}

/// Maximises `gains · levels` with each row's sum within its limits.
#[derive(Default)]
pub(super) struct Lp {
    pub gains: Vec<f64>,
    pub levels: Vec<f64>,
    pub rows: Vec<Row>,
    /// Each row's columns and coefficients.
    pub terms: Lists<(u32, f32)>,
    pub prices: Vec<f64>,
}

impl Lp {
    /// Each column's gain net of the prices of the first `rows` rows, and what those rows' limits
    /// are worth at their prices.
    pub fn net_gains(&self, rows: usize) -> (Vec<f64>, f64) {
        let (mut net, mut worth) = (self.gains.clone(), 0.0);
        for ((terms, row), &price) in self.terms.iter().zip(&self.rows).zip(&self.prices).take(rows)
        {
            if price != 0.0 {
                worth += price * if price > 0.0 { row.max } else { row.min };
                terms
                    .iter()
                    .for_each(|&(column, by)| net[column as usize] -= price * f64::from(by));
            }
        }
        (net, worth)
    }

    /// Moves the levels and prices towards the optimum.
    pub fn improve(&mut self, steps: usize) {
        let mut level_steps = vec![f64::MIN_POSITIVE.sqrt(); self.gains.len()];
        let mut price_steps = Vec::with_capacity(self.rows.len());
        for (terms, row) in self.terms.iter().zip(&self.rows) {
            let size = |term: &(u32, f32)| f64::from(term.1.abs());
            terms.iter().for_each(|term| level_steps[term.0 as usize] += row.scale * size(term));
            price_steps.push(row.scale / terms.iter().map(size).sum::<f64>());
        }
        level_steps.iter_mut().for_each(|step| *step = step.recip());

        let (first_levels, first_prices) = (self.levels.clone(), self.prices.clone());
        let mut net = self.net_gains(self.rows.len()).0;
        let mut ahead = vec![0.0; self.gains.len()];
        for step in 1..=steps {
            let pull = 1.0 / (step + 1) as f64;
            // The last step is a plain one, which ends within the limits on levels and prices.
            let blend = |plain: f64, mirrored: f64, first: f64| {
                if step == steps { plain } else { mirrored + pull * (first - mirrored) }
            };
            let columns = self.levels.iter_mut().zip(&mut ahead).zip(&net).zip(&level_steps);
            for ((((level, ahead), net), size), &first) in columns.zip(&first_levels) {
                let plain = (*level + size * net).clamp(0.0, 1.0);
                *ahead = 2.0 * plain - *level;
                *level = blend(plain, *ahead, first);
            }
            net.copy_from_slice(&self.gains);
            let rows = self.terms.iter().zip(&self.rows).zip(&mut self.prices).zip(&price_steps);
            for ((((terms, row), price), size), &first) in rows.zip(&first_prices) {
                let sum: f64 = terms.iter().map(|&(c, by)| ahead[c as usize] * f64::from(by)).sum();
                let (above, below) =
                    (*price + size * (sum - row.max), *price + size * (sum - row.min));
                let plain =
                    if above > 0.0 { above } else { 0.0 } + if below < 0.0 { below } else { 0.0 };
                *price = blend(plain, 2.0 * plain - *price, first);
                terms.iter().for_each(|&(c, by)| net[c as usize] -= *price * f64::from(by));
            }
        }
    }
}
