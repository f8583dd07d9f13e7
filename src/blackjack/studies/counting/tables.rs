//! The tables of one variant give its results by count, index plays, and effects of removal.

use super::generate::RatedPlay;
use super::index_file::{self, COLUMNS};
use super::removal::insurance_effects;
use super::settings::Counting;
use super::tally::CountResult;
use crate::blackjack::rules::Rank;
use crate::engine::Evaluation;
use crate::stats::Estimate;
use crate::table::{Cell, Table, TextTable};

/// A count that fewer batches have seen gets no standard error: theirs would be a guess.
pub(super) const MIN_BATCHES: usize = 8;
/// Rarer counts than this would squeeze the common ones together in a plot.
pub(super) const MIN_PLOTTED: f64 = 0.001;

/// A row holds the results at one count, for a bet of one unit on each spot.
pub(super) struct CountRow {
    pub own: CountResult,
    pub bet: f64,
    pub frequency: Option<Estimate>,
    pub ev: Option<Estimate>,
    plain_ev: Option<Estimate>,
}

pub(super) fn count_rows(variant: &Evaluation<Counting>) -> Vec<CountRow> {
    let sample = Counting::sample(variant);
    let row = |(place, bet): (usize, f64)| {
        let own = sample.all[place];
        let batches = sample.left_out().filter(|rest| rest[place].played < own.played).count();
        let per_round = |winnings: fn(&CountResult) -> f64| {
            let mean = sample.estimate(|all| winnings(&all[place]) / all[place].played);
            mean.filter(|_| batches >= MIN_BATCHES)
        };
        let frequency =
            sample.estimate(|all| all[place].rounds / all.iter().map(|it| it.rounds).sum::<f64>());
        CountRow {
            own,
            bet,
            frequency,
            ev: per_round(|it| it.winnings),
            plain_ev: per_round(|it| it.plain_winnings),
        }
    };
    let seen =
        sample.bets().into_iter().enumerate().filter(|&(place, _)| sample.all[place].rounds > 0.0);
    seen.map(row).collect()
}

/// Returns the rows of the counts that come up in at least this share of the rounds.
pub(super) fn common_rows(variant: &Evaluation<Counting>, min_frequency: f64) -> Vec<CountRow> {
    let mut rows = count_rows(variant);
    rows.retain(|row| row.frequency.is_some_and(|frequency| frequency.value >= min_frequency));
    rows
}

pub(super) fn counts(variant: &Evaluation<Counting>) -> Table {
    let occurrence = ["true_count", "rounds", "frequency", "frequency_se"];
    let figures =
        ["ev", "ev_se", "sd", "bet", "plain_ev", "plain_ev_se", "money_bet", "spots", "played"];
    let table = Table::new("counts", occurrence.into_iter().chain(figures));
    let mut table = table.in_percent(&["frequency", "ev", "plain_ev", "played"]);
    let money = &variant.settings.betting.stakes.money;
    for CountRow { own, bet, frequency, ev, plain_ev } in count_rows(variant) {
        let (mean, plain_mean) = (own.winnings / own.played, own.plain_winnings / own.played);
        let variance =
            (own.squares - plain_mean * own.plain_winnings).max(0.0) / (own.played - 1.0);
        let sd = (own.played > 0.0).then(|| variance.sqrt()).into();
        let [[_, error], [_, plain_error]] = [ev, plain_ev].map(Cell::with_error);
        let played = if bet > 0.0 { own.played / own.rounds } else { 0.0 };
        let betting = [
            money.as_ref().map(|it| it.bet(bet)).into(),
            u64::from(own.spots).into(),
            played.into(),
        ];
        let label = [Cell::Integer(own.count.into()), (own.rounds as u64).into()];
        let figures = [mean.into(), error, sd, bet.into(), plain_mean.into(), plain_error];
        table.push(
            label.into_iter().chain(Cell::with_error(frequency)).chain(figures).chain(betting),
        );
    }
    table
}

/// A play gains the first at the ramp's bets, and the second at a flat bet.
type Gains = [Option<Estimate>; 2];

/// Returns the plays with what they gain at the ramp's bets and at a flat bet, the best first.
pub(super) fn ranked_plays<'a>(variant: &'a Evaluation<Counting>) -> Vec<(&'a RatedPlay, Gains)> {
    let bets = Counting::sample(variant).bets_by_count();
    let gains = |play: &RatedPlay| {
        [bets.as_ref().and_then(|bets| play.gain(|count| bets.at(count))), play.gain(|_| 1.0)]
    };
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
    let (stakes, has_spots) =
        (&variant.settings.betting.stakes, rows.iter().any(|it| it.own.spots > 1));
    let counts = TextTable::of(&rows)
        .right("count", |row| row.own.count.to_string())
        .right("rounds %", |row| Some(format!("{:.1}", 100.0 * row.frequency?.value)))
        .right("EV %", |row| Some(row.ev?.in_percent(3)))
        .right("bet", |row| stakes.bet_text(row.bet).replace('\u{a0}', " "))
        .right("spots", |row| has_spots.then(|| row.own.spots.to_string()));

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

    let spots = if has_spots { ". The EV is of all spots, and the bet is on each" } else { "" };
    let parts = [
        (!rows.is_empty())
            .then(|| format!("Results and bets at the common counts{spots}:\n\n{counts}")),
        (in_all > 0).then(|| {
            format!("The {} index plays that gain most, of {in_all}:\n\n{indices}", plays.len())
        }),
    ];
    parts.into_iter().flatten().reduce(|above, below| format!("{above}\n\n{below}"))
}
