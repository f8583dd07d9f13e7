//! The report of the `games` study shows who wins, and how long that takes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::course_tables::Courses;
use super::estimates::{FIRST_PLAYER, FIRST_SEAT, SHARE};
use super::settings::Games;
use super::tables::{NO_COURSES, ranked_head_starts};
use super::tally::Ratio;
use crate::engine::{Evaluation, Tally};
use crate::monopoly::bots::entrant::Entrant;
use crate::stats::{CLEAR_LEAD, Estimate};
use crate::study::{ReportLayout, Subject};
use crate::table::{Axis, Drawing, Measured, Plot, RankingEntry, Series, Stroke, Unit, XyPlot};

const MAX_BARS: u32 = 40;

impl ReportLayout for Games {
    fn answer(Subject { variant, .. }: &Subject<Self>) -> Option<String> {
        let Some(finished) = variant.own_headline() else {
            return Some("No games were played.".to_owned());
        };
        let mut lengths = format!("{} of the games finish", SHARE.text(finished.into()));
        if let Some(median) = variant.tally.length_quantile(50) {
            let rounds = Unit::number(0).text(median.into());
            lengths += &format!(", half of those within {rounds} rounds");
        }
        let mut sentences =
            [Some(lengths + "."), best_head_start(variant).or_else(|| winner(variant))];
        if [FIRST_PLAYER, FIRST_SEAT].iter().any(|rate| variant.headline == Some(rate.name)) {
            sentences.reverse();
        }
        let story = match variant.tally.courses(variant.settings.shape()) {
            Some(_) => Courses::of(variant).sentence(),
            None => Some(NO_COURSES.to_owned()),
        };
        Some(sentences.into_iter().chain([story]).flatten().collect::<Vec<_>>().join(" "))
    }

    fn plots(subject: &Subject<Self>) -> Vec<Plot> {
        let by_seat = (0..subject.variant.settings.players().len()).filter_map(|seat| {
            let rate = subject.variant.tally.share(Ratio::SeatWins(seat))?;
            Some(RankingEntry::new(format!("seat {seat}"), rate.into()))
        });
        let by_head_start = ranked_head_starts(subject.variant).into_iter();
        let by_head_start =
            by_head_start.map(|(name, [rate, _])| RankingEntry::new(name, rate.into()));
        let win_rates = [
            ("Win rates with a head start", by_head_start.collect()),
            ("Win rates by player", by_player(subject)),
            ("Win rates by seat", by_seat.collect()),
        ];
        let plot = |(title, entries)| {
            Plot::new(title, "The share of finished games.", Drawing::Ranking(SHARE, entries))
        };
        win_rates
            .into_iter()
            .map(plot)
            .chain(lengths(subject))
            .chain(Courses::of(subject.variant).plots())
            .collect()
    }
}

/// Names the player who wins most, unless his lead may be noise.
fn winner(Evaluation { settings, tally, .. }: &Evaluation<Games>) -> Option<String> {
    let wins = |player: usize| tally.total(Ratio::PlayerWins(player));
    let mut players: Vec<usize> = (0..settings.players().len()).collect();
    players.sort_by_key(|&player| Reverse(wins(player)));
    let rate = |player: usize| Some(SHARE.text(tally.share(Ratio::PlayerWins(player))?.into()));
    let (first, second, last) = (players[0], players[1], players[players.len() - 1]);
    // Between equals, each win of either is the toss of a coin.
    let error = ((wins(first) + wins(second)) as f64).sqrt();
    Some(match (wins(first) - wins(second)) as f64 > CLEAR_LEAD * error {
        true => format!(
            "{} wins most: {}.",
            settings.players()[first].label(first).replacen("player ", "Player ", 1),
            rate(first)?
        ),
        false => format!(
            "No player has a clear lead: win rates run from {} to {}.",
            rate(last)?,
            rate(first)?
        ),
    })
}

fn best_head_start(variant: &Evaluation<Games>) -> Option<String> {
    let ranked = ranked_head_starts(variant);
    let [(best, [rate, _]), (next, [next_rate, _])] = *ranked.first_chunk()?;
    let without = SHARE.text(variant.tally.share(Ratio::PlayerWins(0))?.into());
    let error = (rate.variance() + next_rate.variance()).sqrt();
    let verdict = match rate.value - next_rate.value > CLEAR_LEAD * error {
        true => "That is the best head start.".to_owned(),
        false => format!(
            "With {next} it is {}, which is as good within the errors.",
            SHARE.text(next_rate.into())
        ),
    };
    let rate = SHARE.text(rate.into());
    Some(format!(
        "The first player's win rate is {without} with no head start, and {rate} with {best}. {verdict}"
    ))
}

fn by_player(Subject { variant, .. }: &Subject<Games>) -> Vec<RankingEntry> {
    let entry = |(player, entrant): (usize, &Entrant)| {
        let rate = variant.tally.share(Ratio::PlayerWins(player))?;
        Some(RankingEntry::new(entrant.label(player), rate.into()))
    };
    variant.settings.players().iter().enumerate().filter_map(entry).collect()
}

fn lengths(subject: &Subject<Games>) -> Option<Plot> {
    let tally = &subject.variant.tally;
    // The longest hundredth would squeeze all the others into a few bars.
    let (left_out, mut longer) = (tally.lengths.values().sum::<u64>() / 100, 0);
    let (&longest, _) = tally.lengths.iter().rfind(|&(_, &games)| {
        longer += games;
        longer > left_out
    })?;
    let width = longest / MAX_BARS + 1;
    let mut bars = BTreeMap::<u32, u64>::new();
    for (&rounds, games) in tally.lengths.range(..(longest / width + 1) * width) {
        *bars.entry(rounds / width).or_default() += games;
    }
    let point = |(bar, games): (u32, u64)| {
        let share = Estimate::of_share(games, tally.work())?;
        let middle = f64::from(bar * width) + f64::from(width - 1) / 2.0;
        let interval = Some(share.interval());
        Some((middle, Measured { interval, ..Measured::exact(share.value) }))
    };
    let series = Series::new("", Stroke::Bars(width.into()), bars.into_iter().filter_map(point));
    let (x, y) =
        (Axis::linear("rounds", Unit::number(0)), Axis::linear("share of all games", SHARE));
    let plot = XyPlot { x, y, series: vec![series] };
    let caption = format!(
        "In steps of {width}, with 95% intervals. Not shown are the {} of games that are unfinished after \
        {} rounds, and the longest 1% of the others.",
        SHARE.text(tally.unfinished()?.into()),
        subject.variant.settings.common.max_rounds
    );
    Some(Plot::new("Game lengths", caption, Drawing::XyPlot(plot)))
}
