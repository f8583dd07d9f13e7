//! The tables of one variant give its results by count, index plays, and effects of removal.

use super::generate::RatedPlay;
use super::index_file::{self, COLUMNS};
use super::removal::insurance_effects;
use super::returns::Folds;
use super::settings::Counting;
use super::tally::{CountResult, results_by_count};
use crate::blackjack::rules::Rank;
use crate::engine::Evaluation;
use crate::stats::Estimate;
use crate::table::{Cell, Table, TextTable};

/// A count that fewer batches have seen gets no standard error: theirs would be a guess.
pub(super) const MIN_BATCHES: usize = 8;
/// Rarer counts than this would squeeze the common ones together in a plot.
pub(super) const MIN_PLOTTED: f64 = 0.001;

/// A row holds the results at one count, for a bet of one unit.
pub(super) struct CountRow {
    pub own: CountResult,
    pub bet: f64,
    pub frequency: Option<Estimate>,
    pub ev: Option<Estimate>,
    plain_ev: Option<Estimate>,
    /// These winnings have the luck left in.
    plain_winnings: f64,
}

/// This holds the results by count of all the batches, and with each batch left out in turn.
struct CountSample {
    all: Vec<CountResult>,
    left_out: Vec<Vec<CountResult>>,
}

impl CountSample {
    fn estimate(&self, figure: &dyn Fn(&[CountResult]) -> f64) -> Option<Estimate> {
        Estimate::jackknifed(figure(&self.all), self.left_out.iter().map(|rest| figure(rest)))
    }
}

pub(super) fn count_rows(variant: &Evaluation<Counting>) -> Vec<CountRow> {
    let (sums, weights) = (variant.tally.of_main_bet(), variant.settings.table.weights());
    let folds = Folds::new(&variant.tally, &variant.batches);
    let [reduced, plain] = [weights, weights.plain()]
        .map(|it| CountSample { all: results_by_count(&sums, it), left_out: folds.left_out(it) });
    let mut rows = Vec::new();
    for (place, bet) in variant.settings.betting.bets(&reduced.all).into_iter().enumerate() {
        let (own, plain_winnings) = (reduced.all[place], plain.all[place].winnings);
        let batches =
            reduced.left_out.iter().filter(|rest| rest[place].rounds < own.rounds).count();
        let share =
            |all: &[CountResult]| all[place].rounds / all.iter().map(|it| it.rounds).sum::<f64>();
        let ev = |all: &[CountResult]| all[place].winnings / all[place].rounds;
        let [ev, plain_ev] =
            [&reduced, &plain].map(|it| it.estimate(&ev).filter(|_| batches >= MIN_BATCHES));
        let frequency = reduced.estimate(&share);
        rows.push(CountRow { own, bet, frequency, ev, plain_ev, plain_winnings });
    }
    rows.retain(|row| row.own.rounds > 0.0);
    rows
}

/// Returns the rows of the counts that come up in at least this share of the rounds.
pub(super) fn common_rows(variant: &Evaluation<Counting>, min_frequency: f64) -> Vec<CountRow> {
    let mut rows = count_rows(variant);
    rows.retain(|row| row.frequency.is_some_and(|frequency| frequency.value >= min_frequency));
    rows
}

pub(super) fn counts(variant: &Evaluation<Counting>) -> Table {
    let occurrence = ["true_count", "rounds", "frequency", "frequency_se"];
    let figures = ["ev", "ev_se", "sd", "bet", "plain_ev", "plain_ev_se"];
    let mut table = Table::new("counts", occurrence.into_iter().chain(figures)).in_percent(&[
        "frequency",
        "ev",
        "plain_ev",
    ]);
    for CountRow { own, bet, frequency, ev, plain_ev, plain_winnings } in count_rows(variant) {
        let (mean, plain_mean) = (own.winnings / own.rounds, plain_winnings / own.rounds);
        let variance = (own.squares - plain_mean * plain_winnings).max(0.0) / (own.rounds - 1.0);
        let [[_, error], [_, plain_error]] = [ev, plain_ev].map(Cell::with_error);
        let [mean, sd, bet, plain_mean] = [mean, variance.sqrt(), bet, plain_mean].map(Cell::from);
        let label = [Cell::Integer(own.count.into()), (own.rounds as u64).into()];
        let figures = [mean, error, sd, bet, plain_mean, plain_error];
        table.push(label.into_iter().chain(Cell::with_error(frequency)).chain(figures));
    }
    table
}

/// A play gains the first at the ramp's bets, and the second at a flat bet.
type Gains = [Option<Estimate>; 2];

/// Returns the plays with what they gain at the ramp's bets and at a flat bet, the best first.
pub(super) fn ranked_plays<'a>(variant: &'a Evaluation<Counting>) -> Vec<(&'a RatedPlay, Gains)> {
    let bet = variant.settings.bet_by_count(&variant.tally);
    let gains =
        |play: &RatedPlay| [bet.as_ref().and_then(|bet| play.gain(bet)), play.gain(|_| 1.0)];
    let mut plays: Vec<_> = variant.analysis.plays.iter().map(|play| (play, gains(play))).collect();
    let rank = |[gain, flat_gain]: Gains| gain.or(flat_gain).map_or(0.0, |gain| gain.value);
    plays.sort_by(|one, other| rank(other.1).total_cmp(&rank(one.1)));
    plays
}

pub(super) fn indices(variant: &Evaluation<Counting>) -> Table {
    let figures = ["gain", "gain_se", "flat_gain", "flat_gain_se", "break_even", "break_even_se"];
    let mut table = Table::new("indices", COLUMNS.into_iter().chain(figures));
    for (RatedPlay { play, break_even, .. }, gains) in ranked_plays(variant) {
        let [hand, up, action, otherwise] = index_file::labels(play.play).map(Cell::from);
        let break_even = <[_; 2]>::from(break_even.unzip()).map(Cell::from);
        let labels = [hand, up, action, Cell::Integer(play.index.into()), otherwise];
        let gains = gains.into_iter().flat_map(Cell::with_error);
        table.push(labels.into_iter().chain(gains).chain(break_even));
    }
    table
}

pub(super) fn removal(Evaluation { settings, analysis, .. }: &Evaluation<Counting>) -> Table {
    let mut table = Table::new("removal", ["card", "tag", "effect", "insurance_effect"])
        .in_percent(&["effect", "insurance_effect"]);
    let columns = [
        settings.system.tags.points().map(Some),
        analysis.removal.effects(settings.table.blackjack_pays),
        insurance_effects(settings.table.dealing.composition.counts()),
    ];
    for card in Rank::ALL {
        let figures = columns.map(|column| column[card.index()].into());
        table.push([card.label().into()].into_iter().chain(figures));
    }
    table
}

/// Lists the common counts, and the best index plays.
pub(super) fn for_terminal(variant: &Evaluation<Counting>) -> Option<String> {
    const MIN_FREQUENCY: f64 = 0.003;
    const MAX_PLAYS: usize = 18;

    let rows = common_rows(variant, MIN_FREQUENCY);
    let counts = TextTable::of(&rows)
        .right("count", |row| row.own.count.to_string())
        .right("rounds %", |row| Some(format!("{:.1}", 100.0 * row.frequency?.value)))
        .right("EV %", |row| Some(row.ev?.in_percent(3)))
        .right("bet", |row| format!("{:.1}", row.bet));

    let mut plays = ranked_plays(variant);
    let in_all = plays.len();
    plays.truncate(MAX_PLAYS);
    let label = |rated: &RatedPlay, part: usize| index_file::labels(rated.play.play)[part].clone();
    let indices = TextTable::of(&plays)
        .left("hand", |(rated, _)| label(rated, 0))
        .left("up card", |(rated, _)| label(rated, 1))
        .left("action", |(rated, _)| label(rated, 2))
        .right("from count", |(rated, _)| rated.play.index.to_string())
        .left("otherwise", |(rated, _)| label(rated, 3))
        .right("units per 100 rounds", |(_, [gain, flat])| Some(gain.or(*flat)?.in_percent(3)));

    let parts = [
        (!rows.is_empty()).then(|| format!("Results and bets at the common counts:\n\n{counts}")),
        (in_all > 0).then(|| {
            format!("The {} index plays that gain most, of {in_all}:\n\n{indices}", plays.len())
        }),
    ];
    parts.into_iter().flatten().reduce(|above, below| format!("{above}\n\n{below}"))
}
