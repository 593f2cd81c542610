//! Choosing on earlier baskets and scoring on later ones.

use chrono::DateTime;
use profset_core::assortment::Selection;
use profset_core::assortment::holdout::{self, Contest, Scores};
use profset_core::{Moments, Time};
use serde_json::{Value, json};

use super::model::{Fitted, money};
use super::result::change;
use crate::text::counted;
use crate::{Control, Error, Result, Share, Shop, Summary};

/// The time from which baskets are held out, if any are, and how many those are.
pub(super) fn cutoff(
    shop: &Shop,
    given: Option<Share>,
    control: &Control,
) -> Result<Option<(Time, usize)>> {
    let share = given.or(Share::new(0.25)).unwrap_or_default();
    match share.value() {
        0.0 => Ok(None),
        1.0 => {
            Err(Error::Usage("--holdout must be below 100%, to leave baskets to choose on".into()))
        }
        _ if shop.dated => {
            let moments = Moments::of_baskets(&shop.baskets, control)?;
            Ok(holdout::cutoff(&moments, share)
                .map(|time| (time, moments.count_from(time) as usize)))
        }
        _ if given.is_some() => {
            Err(Error::Input("--holdout needs dates; name them with --time".into()))
        }
        _ => Ok(None),
    }
}

pub(super) fn describe_absence(shop: &Shop, given: Option<Share>, summary: &mut Summary) {
    let cause = if shop.dated { "all baskets have one date" } else { "there are no dates" };
    summary.set("holdout", Value::Null);
    if given.is_none_or(|share| share.value() > 0.0) {
        summary.note(format!("The pick was not checked on later baskets: {cause}."));
    }
}

/// The model of the baskets before a cutoff.
pub(super) struct Holdout<'a> {
    shop: &'a Shop,
    cutoff: Time,
    earlier: usize,
    later: usize,
    pub fitted: Fitted,
}

impl<'a> Holdout<'a> {
    pub fn new(
        shop: &'a Shop,
        (cutoff, later): (Time, usize),
        whole: &Fitted,
        control: &Control,
    ) -> Result<Self> {
        let baskets = shop.baskets.before(cutoff, control)?;
        let [earlier, all] = [&baskets, &shop.baskets].map(|it| it.overall().basket_count());
        let fitted = whole.for_part(&baskets, earlier as f64 / all as f64, control)?;
        Ok(Self { shop, cutoff, earlier, later, fitted })
    }

    /// Scores `selection`, made with this model, on the later baskets.
    pub fn describe(
        &self,
        selection: &Selection,
        summary: &mut Summary,
        control: &Control,
    ) -> Result<()> {
        let Self { shop, cutoff, earlier, later, ref fitted } = *self;
        let picks = [&selection.pick, &selection.baseline];
        let Scores { mut objective, plain, reach } =
            holdout::score(&fitted.family, &shop.baskets, cutoff, fitted.method, picks, control)?;
        let [ours, theirs] =
            picks.map(|pick| fitted.model.cost(pick) * later as f64 / earlier as f64);
        objective.pick -= ours;
        objective.baseline -= theirs;

        let lead = objective.pick - objective.baseline;
        let (verdict, finding) = if selection.pick == selection.baseline {
            ("same_pick", "The pick was the baseline itself, so the baseline did as well.")
        } else if lead > objective.margin {
            ("pick_better", "The pick beat the baseline on the model's objective.")
        } else if lead < -objective.margin {
            ("baseline_better", "The baseline did better than the pick.")
        } else {
            ("no_clear_difference", "On the model's objective, the difference is within chance.")
        };
        let earns_less = plain.pick + plain.margin < plain.baseline;
        let finding = match earns_less {
            true => {
                format!("{finding} By themselves, the baseline's products clearly earned more.")
            }
            false => finding.to_owned(),
        };
        let from = DateTime::from_timestamp(cutoff, 0).unwrap_or_default().naive_utc();
        let facts = json!({
            "from": from.to_string(), "earlier_baskets": earlier, "later_baskets": later,
            "min_count": fitted.query.min_count,
            "status": if selection.optimal { "optimal" } else { "time_limit" },
            "objective": facts(objective), "plain_utility": facts(plain), "reach": facts(reach),
            "verdict": verdict, "plain_utility_is_lower": earns_less, "finding": finding,
        });
        let mut note = format!(
            "Check: both were chosen again without the last {} (from {}) and scored on those. {finding}",
            counted(later, "basket"),
            from.date()
        );
        if selection.pick != selection.baseline {
            let [objective, plain, reach] = [objective, plain, reach].map(in_words);
            note += &format!(
                " Pick against baseline, with 95% intervals: objective {objective}, plain {} \
                 {plain}, baskets reached {reach}.",
                shop.utility.name()
            );
        }
        summary.set("holdout", facts).note(note);
        Ok(())
    }
}

/// The pick's lead as a share of the baseline, and the ends of its interval.
fn changes(Contest { pick, baseline, margin }: Contest) -> [Option<f64>; 3] {
    [pick, pick - margin, pick + margin].map(|value| change(value, baseline))
}

fn facts(contest: Contest) -> Value {
    let Contest { pick, baseline, margin } = contest;
    let ([change, low, high], lead) = (changes(contest), pick - baseline);
    json!({
        "pick": pick, "baseline": baseline,
        "difference": lead, "difference_low": lead - margin, "difference_high": lead + margin,
        "change": change, "change_low": low, "change_high": high,
    })
}

fn in_words(contest: Contest) -> String {
    let lead = contest.pick - contest.baseline;
    let [lead, low, high] = match changes(contest) {
        [Some(lead), Some(low), Some(high)] => {
            [lead, low, high].map(|s| format!("{:+.1}%", 100.0 * s))
        }
        _ => [lead, lead - contest.margin, lead + contest.margin].map(money),
    };
    format!("{lead} ({low} to {high})")
}
