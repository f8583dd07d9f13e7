//! The report of the `counting` study shows the card, results by count, risk, trips and index plays.

use super::betting::Betting;
use super::estimates::{EV_PER_HOUR, KELLY_BANKROLL, RISK_OF_RUIN, SCORE};
use super::settings::Counting;
use super::side_bets::CountedSideBets;
use super::summary::EXACT_EV;
use super::tables::{CountRow, MIN_PLOTTED, common_rows, ranked_plays};
use super::verdict::Verdict;
use super::{card, index_file};
use crate::blackjack::strategy::{IndexPlay, Play};
use crate::blackjack::studies::terms::JARGON;
use crate::engine::Evaluation;
use crate::study::{Jargon, ReportLayout, Subject};
use crate::table::{Axis, Drawing, Measured, Plot, RankingEntry, Series, Stroke, Unit, XyPlot};

const RISK_STEPS: u32 = 60;
const MAX_PLAYS: usize = 24;

impl ReportLayout for Counting {
    const JARGON: Jargon = JARGON;

    fn answer(subject: &Subject<Self>) -> Option<String> {
        let Some(hourly) = subject.figure(EV_PER_HOUR.name) else {
            let exact = Unit::percent(4).text(subject.figure(EXACT_EV.name)?);
            return Some(format!("Nothing was simulated. Off the top, the EV is {exact}."));
        };
        let betting @ Betting { stakes, .. } = &subject.variant.settings.betting;
        if let Some(objection) = Verdict::objection(betting, &Self::sample(subject.variant)) {
            return Some(format!("{}{}.", objection[..1].to_uppercase(), &objection[1..]));
        }
        let hourly = stakes.text(Unit::number(2), hourly);
        let Some(score) = subject.variant.own_headline() else {
            return Some(format!("The counter makes {hourly} an hour: no win, so no SCORE."));
        };
        Some(format!(
            "The counter wins {hourly} an hour, for a SCORE of {}. With a bankroll of {} the risk of ruin is {}.",
            SCORE.unit.text(score.into()),
            stakes.as_given(stakes.bankroll),
            Unit::percent(1).text(subject.figure(RISK_OF_RUIN.name)?)
        ))
    }

    fn plots(subject: &Subject<Self>) -> Vec<Plot> {
        let rows = common_rows(subject.variant, MIN_PLOTTED);
        let by_count =
            |title, caption, y, stroke, figure: &dyn Fn(&CountRow) -> Option<Measured>| {
                let points =
                    rows.iter().filter_map(|row| Some((row.own.count.into(), figure(row)?)));
                let (x, series) =
                    (Axis::linear("count", Unit::number(0)), vec![Series::new("", stroke, points)]);
                Plot::new(title, caption, Drawing::XyPlot(XyPlot { x, y, series }))
            };
        let (percent, bars) = (Unit::percent(1), Stroke::Bars(1.0));
        let (share, ev) = (Axis::linear("share of rounds", percent), Axis::linear("EV", percent));
        let stakes = &subject.variant.settings.betting.stakes;
        let amount = Axis::linear(stakes.unit_name(), Unit::number(0));
        let on_each = if rows.iter().any(|row| row.own.spots > 1) { " on each spot" } else { "" };
        let mut plots = vec![
            card::plot(subject),
            by_count(
                "Frequency by count",
                "Counts under 0.1% are left out.".into(),
                share,
                bars,
                &|row| row.frequency.map(Measured::from),
            ),
            by_count(
                "EV by count",
                format!("For a bet of one unit{on_each}."),
                ev,
                Stroke::Line,
                &|row| {
                    let error = row.ev.map(|ev| ev.standard_error);
                    (row.own.played > 0.0)
                        .then(|| Measured::with_error(row.own.winnings / row.own.played, error))
                },
            ),
            by_count(
                "Bet by count",
                format!("The bets{on_each} that the figures are for."),
                amount,
                bars,
                &|row| {
                    Some(Measured::exact(
                        stakes.money.as_ref().map_or(row.bet, |it| it.bet(row.bet)),
                    ))
                },
            ),
        ];
        plots.extend(risk(subject));
        plots.extend(Self::trip_views(subject.variant).iter().flat_map(|it| it.plots()));
        plots.push(index_plays(subject.variant));
        plots.extend(CountedSideBets::of(subject.variant).plots(&subject.variant.batches));
        plots
    }
}

fn index_plays(variant: &Evaluation<Counting>) -> Plot {
    let label = |&IndexPlay { play, index }: &IndexPlay| {
        let [hand, up, action, _] = index_file::labels(play);
        let index = card::signed(index);
        match play {
            Play::Insurance => format!("insure from {index}"),
            Play::Hand { .. } => format!("{hand} against {up}: {action} from {index}"),
        }
    };
    let plays = ranked_plays(variant);
    let entries = plays.iter().take(MAX_PLAYS).filter_map(|(rated, [gain, flat_gain])| {
        let gain = gain.or(*flat_gain)?;
        let per_hundred =
            Measured::with_error(100.0 * gain.value, Some(100.0 * gain.standard_error));
        Some(RankingEntry::new(label(&rated.play), per_hundred))
    });
    let mut caption = "Each play with its count, and its gain in units per 100 rounds.".to_owned();
    if plays.len() > MAX_PLAYS {
        caption += &format!(" These gain most; indices.csv has all {}.", plays.len());
    }
    Plot::new("Index plays", caption, Drawing::Ranking(Unit::number(3), entries.collect()))
}

/// The risk is exp(-2 × bankroll / Kelly bankroll), so that figure's interval gives the band.
fn risk(subject: &Subject<Counting>) -> Option<Plot> {
    let stakes = &subject.variant.settings.betting.stakes;
    let kelly = subject.figure(KELLY_BANKROLL.name)?.times(stakes.scale());
    let point = |step| {
        let bankroll = 3.0 * kelly.value * f64::from(step) / f64::from(RISK_STEPS);
        let risk = |kelly: f64| libm::exp(-2.0 * bankroll / kelly.max(f64::MIN_POSITIVE));
        let interval = kelly.interval.map(|(low, high)| (risk(low), risk(high)));
        (bankroll, Measured { interval, ..Measured::exact(risk(kelly.value)) })
    };
    let plot = XyPlot {
        x: Axis::linear(format!("bankroll, in {}", stakes.unit_name()), Unit::number(0)),
        y: Axis::linear("risk of ruin", Unit::percent(0)),
        series: vec![Series::new("", Stroke::Line, (0..=RISK_STEPS).map(point))],
    };
    let caption = "The chance of ever losing it all, with bets that are never resized.";
    Some(Plot::new("Risk against bankroll", caption, Drawing::XyPlot(plot)))
}
