//! The model in the LP file format that mixed-integer solvers read.

use std::fmt::Display;
use std::io::{Result, Write};

use super::{Limits, Model, Span};
use crate::{Item, Lists};

/// Writes the model, in which `x7` picks item 7, `y7` holds set 7 and `z7` uses category 7. A
/// comment gives each item's `label`, which must be one line.
pub fn write_lp(
    model: &Model,
    limits: &Limits,
    label: impl Fn(Item) -> String,
    out: impl Write,
) -> Result<()> {
    let mut lp = Lp { out, rows: 0 };
    let items = || 0..model.own.len() as Item;
    let ones = |items: &[Item]| Vec::from_iter(items.iter().map(|&item| (1.0, 'x', item)));
    writeln!(lp.out, "\\ Generalized PROFSET: x picks an item, y holds a set, z uses a category.")?;
    items().try_for_each(|item| writeln!(lp.out, "\\ x{item} {}", label(item)))?;

    write!(lp.out, "Maximize\n objective:")?;
    let own = items().zip(model.net(&model.own)).map(|(item, value)| (value, 'x', item));
    lp.sum(own.chain((0..).zip(&model.values).map(|(set, &value)| (value, 'y', set))))?;
    writeln!(lp.out, "\nSubject To")?;
    for ((number, set), &value) in (0..).zip(model.sets.iter()).zip(&model.values) {
        if value > 0.0 {
            set.iter().try_for_each(|&i| lp.row(&[(1.0, 'y', number), (-1.0, 'x', i)], "<=", 0))?;
        } else {
            lp.row(&[ones(set), vec![(-1.0, 'y', number)]].concat(), "<=", set.len() - 1)?;
        }
    }
    lp.span(&ones(&Vec::from_iter(items())), limits.size)?;
    let filed = items().filter_map(|i| Some((limits.category_of[i as usize]? as usize, i)));
    let members = Lists::grouped(limits.per_category.len(), filed);
    let mut used = Vec::new();
    for ((number, members), span) in (0..).zip(members.iter()).zip(limits.reachable_per_category())
    {
        lp.span(&ones(members), span)?;
        if limits.categories != Span::ANY {
            members
                .iter()
                .try_for_each(|&i| lp.row(&[(1.0, 'x', i), (-1.0, 'z', number)], "<=", 0))?;
            lp.row(&[ones(members), vec![(-1.0, 'z', number)]].concat(), ">=", 0)?;
            used.push((1.0, 'z', number));
        }
    }
    lp.span(&used, limits.categories)?;
    lp.row(&ones(&limits.include), "=", limits.include.len())?;
    lp.row(&ones(&limits.exclude), "=", 0)?;
    if let Some(shelf) = &limits.shelf {
        let needs = items().zip(&shelf.needs).map(|(item, need)| (need.to_f64(), 'x', item));
        lp.row(&Vec::from_iter(needs), "<=", shelf.room)?;
    }

    writeln!(lp.out, "Binary")?;
    for (letter, count) in [('x', model.own.len()), ('y', model.sets.len()), ('z', used.len())] {
        (0..count).try_for_each(|number| writeln!(lp.out, " {letter}{number}"))?;
    }
    writeln!(lp.out, "End")?;
    lp.out.flush()
}

/// A coefficient, and a variable's letter and number.
type Term = (f64, char, u32);

struct Lp<W> {
    out: W,
    rows: usize,
}

impl<W: Write> Lp<W> {
    fn sum(&mut self, terms: impl Iterator<Item = Term>) -> Result<()> {
        for (place, (by, letter, number)) in terms.enumerate() {
            // Some solvers read no line of more than 255 characters.
            let gap = if place % 4 == 3 { "\n " } else { " " };
            write!(
                self.out,
                "{gap}{} {} {letter}{number}",
                if by < 0.0 { '-' } else { '+' },
                by.abs()
            )?;
        }
        Ok(())
    }

    fn row(&mut self, terms: &[Term], relation: &str, limit: impl Display) -> Result<()> {
        if terms.is_empty() {
            return Ok(());
        }
        self.rows += 1;
        write!(self.out, " c{}:", self.rows)?;
        self.sum(terms.iter().copied())?;
        writeln!(self.out, " {relation} {limit}")
    }

    fn span(&mut self, terms: &[Term], Span { min, max }: Span) -> Result<()> {
        if min == max {
            return self.row(terms, "=", min);
        }
        if min > 0 {
            self.row(terms, ">=", min)?;
        }
        if max < terms.len() { self.row(terms, "<=", max) } else { Ok(()) }
    }
}
