//! Naming the limits that cannot be met together.

use profset_core::assortment::{Budget, is_feasible};

use super::rules::{Rule, Rules};
use crate::text::counted;
use crate::{Control, Error, Result};

/// Fails if no pick meets all the rules, naming as few as cause that.
pub(super) fn refuse(rules: &Rules, control: &Control) -> Result<()> {
    let can_hold = |some: &[&Rule]| {
        is_feasible(&rules.limits_of(some.iter().copied()), Budget::Work(20_000_000), control)
    };
    let mut clash: Vec<_> = rules.rules.iter().collect();
    if can_hold(&clash)? {
        return Ok(());
    }
    // Drop every rule that the clash can do without, in long runs first as there may be thousands.
    let mut run = clash.len();
    while run > 1 {
        run = run.div_ceil(2);
        for start in (0..clash.len()).step_by(run).rev() {
            let rest = [&clash[..start], &clash[clash.len().min(start + run)..]].concat();
            if !can_hold(&rest)? {
                clash = rest;
            }
        }
    }

    let mut names: Vec<_> = clash.iter().map(|rule| rule.name.clone()).collect();
    if names.len() > 5 {
        names.splice(4.., [format!("{} more", names.len() - 4)]);
    }
    let last = names.pop().unwrap_or_default();
    let cause = match names.len() {
        0 => format!("{last} cannot be met"),
        _ => format!("{} and {last} clash: no pick meets them together", names.join(", ")),
    };
    let allowed = rules.base.allowed();
    let mut stock = counted(allowed.iter().filter(|&&allowed| allowed).count(), "product");
    let categories = rules.base.count_by_category(&allowed).into_iter().filter(|&n| n > 0).count();
    if categories > 0 {
        stock += &format!(" in {}", counted(categories, "category"));
    }
    let remedy = if clash.len() == 1 {
        "Change that limit"
    } else if clash.iter().any(|rule| rule.name.starts_with("--per-category")) {
        "Loosen one of them; --max-per-category lets some categories go without"
    } else {
        "Loosen one of them"
    };
    Err(Error::Input(format!("{cause}. The data has {stock}. {remedy}")))
}
