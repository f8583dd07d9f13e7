//! The report of the `value` study shows payback by group and level, and what each deed gains.

use super::DeedValue;
use super::tables::{losing_purchases, payback, verdicts, whole_group};
use crate::engine::Evaluation;
use crate::monopoly::board::Group;
use crate::study::{ReportLayout, Subject};
use crate::table::{Drawing, Grid, Measured, Patch, Plot, RankingEntry, Tone, Unit};

const WHOLE: Unit = Unit::number(0);

impl ReportLayout for DeedValue {
    const IS_RANKED: bool = false;

    fn answer(subject: &Subject<Self>) -> Option<String> {
        let paybacks = paybacks(subject.variant);
        let Some(&Payback { group, ref level, rolls: Some(rolls) }) = soonest(&paybacks) else {
            return Some("No group earns any rent.".to_owned());
        };
        let (group, rolls) = (&group.name, WHOLE.exact(rolls));
        Some(format!(
            "The group that pays back soonest is {group} ({level}), in {rolls} opponent rolls."
        ))
    }

    fn plots(subject: &Subject<Self>) -> Vec<Plot> {
        vec![payback_grid(&paybacks(subject.variant)), net_gains(subject.variant)]
    }
}

/// A whole group takes this many opponent rolls to pay back at one level, if it ever does.
struct Payback<'a> {
    group: &'a Group,
    level: String,
    rolls: Option<f64>,
}

fn paybacks<'a>(variant: &Evaluation<'a, DeedValue>) -> Vec<Payback<'a>> {
    let (board, mut paybacks) = (variant.settings.0.board(), Vec::new());
    for group in &board.groups {
        for (level, (cost, rent)) in whole_group(variant, group) {
            let level = match board.buildings(group.deeds[0], level.buildings) {
                (0, 0) => "no houses".to_owned(),
                (1, 0) => "1 house".to_owned(),
                (houses, 0) => format!("{houses} houses"),
                _ => "hotel".to_owned(),
            };
            paybacks.push(Payback { group, level, rolls: payback(cost, rent) });
        }
    }
    paybacks
}

fn soonest<'a>(paybacks: &'a [Payback<'a>]) -> Option<&'a Payback<'a>> {
    let earning = paybacks.iter().filter_map(|each| Some((each, each.rolls?)));
    earning.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(soonest, _)| soonest)
}

fn payback_grid(paybacks: &[Payback]) -> Plot {
    let mut levels: Vec<String> = Vec::new();
    for Payback { level, .. } in paybacks {
        if !levels.contains(level) {
            levels.push(level.clone());
        }
    }
    let soonest = soonest(paybacks).and_then(|best| best.rolls).unwrap_or(0.0);
    let line = |of_group: &[Payback]| {
        let patch = |level: &String| {
            let rolls = of_group.iter().find(|each| each.level == *level).and_then(|it| it.rolls);
            let Some(rolls) = rolls else { return Patch::default() };
            Patch::new(WHOLE.exact(rolls), Tone::Heat(soonest / rolls))
        };
        (of_group[0].group.name.clone(), levels.iter().map(patch).collect())
    };
    let grid = Grid {
        rows: paybacks.chunk_by(|one, next| one.group.name == next.group.name).map(line).collect(),
        headings: ["group".to_owned()].into_iter().chain(levels).collect(),
    };
    let legend = vec![(Tone::Heat(1.0), "soon".to_owned()), (Tone::Heat(0.0), "late".to_owned())];
    let caption = "The opponent rolls until rent has repaid a whole group and the buildings on \
        each of its streets. Exact.";
    Plot::new("Payback by group and level", caption, Drawing::Grids(vec![grid], legend))
}

fn net_gains(variant: &Evaluation<DeedValue>) -> Plot {
    let (board, mut entries) = (variant.settings.0.board(), Vec::new());
    for (deed, verdict) in verdicts(variant).iter().enumerate() {
        let (exact, simulated) =
            (variant.analysis.net_gain(board, deed), variant.tally.0.per_work(deed));
        let value = simulated.map_or(Measured::exact(exact), Measured::from);
        let (label, stands_out) = (board.deed_name(deed).to_owned(), verdict.buy);
        let exact = simulated.map(|_| exact);
        entries.push(RankingEntry { exact, stands_out, ..RankingEntry::new(label, value) });
    }
    RankingEntry::sort(&mut entries);
    let remark = losing_purchases(variant).map(|text| format!(" {text}")).unwrap_or_default();
    let caption = format!("A game's rent on the deed alone, less its price.{remark}");
    let marks = "Where it is simulated, a ring marks the exact value. The deeds that the purchase \
        rule buys are shaded.";
    Plot::new("What each deed gains", caption, Drawing::Ranking(WHOLE, entries)).with_marks(marks)
}
