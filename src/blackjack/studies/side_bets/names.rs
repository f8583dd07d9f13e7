//! The keys and the figures of each side bet are named after it.

use std::sync::LazyLock;

use crate::blackjack::side_bets::{SIDE_BETS, SideBet};
use crate::study::FigureInfo;
use crate::table::Unit;

pub(crate) struct BetNames {
    pub bet: &'static SideBet,
    pub(super) section: String,
    pub(super) pays: String,
    pub(super) outcomes: Vec<String>,
    pub exact_edge: FigureInfo,
    pub edge: FigureInfo,
    /// This stands over the exact edge in a table of variants.
    pub heading: &'static str,
    /// These two are a counter's.
    pub threshold: FigureInfo,
    pub gain: FigureInfo,
}

static NAMES: LazyLock<Vec<BetNames>> = LazyLock::new(|| SIDE_BETS.iter().map(names_of).collect());

pub(crate) fn all_names() -> &'static [BetNames] {
    &NAMES
}

fn names_of(bet @ SideBet { name, title, outcomes, .. }: &'static SideBet) -> BetNames {
    // This runs once for each bet, so nothing leaks but what a constant would hold.
    let kept = |text: String| &*text.leak();
    let exact = kept(format!("exact_{name}_edge"));
    let [exact_words, words, threshold, gain] = [
        format!("exact house edge of {title}"),
        format!("house edge of {title}"),
        format!("count from which {title} wins"),
        format!("units an hour from {title}"),
    ]
    .map(kept);
    BetNames {
        bet,
        section: format!("side_bets.{name}"),
        pays: format!("side_bets.{name}.pays"),
        outcomes: outcomes
            .iter()
            .map(|(outcome, _)| format!("side_bets.{name}.{outcome}"))
            .collect(),
        exact_edge: FigureInfo::exact(exact, exact_words, Unit::percent(4)),
        edge: FigureInfo::estimate(kept(format!("{name}_edge")), words, Unit::percent(2))
            .against(exact),
        heading: kept(format!("{title} exact edge %")),
        threshold: FigureInfo::other(kept(format!("{name}_count")), threshold, Unit::number(0)),
        gain: FigureInfo::estimate(kept(format!("{name}_per_hour")), gain, Unit::number(3)),
    }
}
