//! Trips are shown as figures of the summary, as two tables, as plots and on the terminal.

use super::results::{DRAWDOWN_PERCENTILES, Milestone, RESULT_PERCENTILES, Stored};
use super::{TripResults, Trips};
use crate::blackjack::studies::stakes::{Stakes, in_money};
use crate::stats::Estimate;
use crate::study::{FigureInfo, Shown};
use crate::table::{
    Axis, Cell, Drawing, Figure, Measured, Plot, Series, SheetEntry, SheetPart, Stroke, Table,
    Unit, XyPlot,
};

pub(in crate::blackjack::studies) const FILES: [&str; 2] = ["trips.csv", "trip_results.csv"];

const SHARE: Unit = Unit::percent(1);
const EDGE: Unit = Unit::percent(2);

const RUINED: FigureInfo = FigureInfo::other("trip_ruin", "share of trips ruined", SHARE);
pub(super) const AHEAD: FigureInfo =
    FigureInfo::other("trip_ahead", "share of trips that end ahead", SHARE);
pub(super) const AT_GOAL: FigureInfo =
    FigureInfo::other("trip_goal_reached", "share of trips that reach the goal", SHARE);
const RESULT: FigureInfo =
    FigureInfo::other("trip_result", "mean result of a trip, in units", Unit::number(1));
const MONEY_RESULT: FigureInfo = in_money(FigureInfo::other(
    "money_trip_result",
    "mean result of a trip, in money",
    Unit::number(0),
));

/// The first four are in the order of [`Milestone::trips`].
pub(in crate::blackjack::studies) const FIGURES: [FigureInfo; 6] = [
    RUINED,
    AHEAD,
    AT_GOAL,
    FigureInfo::other("trip_stopped_out", "share of trips that reach the stop-loss", SHARE),
    RESULT,
    MONEY_RESULT,
];

/// The last three are for a flat bettor, whose summary has room for them.
pub(in crate::blackjack::studies) const SHOWN: [Shown; 5] = [
    Shown::of(AT_GOAL, "trips at goal %"),
    Shown::of(AHEAD, "trips ahead %").unless(AT_GOAL),
    Shown::of(RUINED, "trips ruined %"),
    Shown::of(MONEY_RESULT, "mean trip"),
    Shown::of(RESULT, "mean trip").unless(MONEY_RESULT),
];

const SHARE_COLUMNS: [&str; 4] = ["ruin", "ahead", "goal_reached", "stopped_out"];

pub(in crate::blackjack::studies) struct TripViews<'a> {
    trips: Trips,
    results: &'a TripResults,
    stakes: &'a Stakes,
}

impl<'a> TripViews<'a> {
    /// Returns `None` unless trips were asked for, and have been played.
    pub fn new(
        trips: Option<Trips>,
        results: Option<&'a TripResults>,
        stakes: &'a Stakes,
    ) -> Option<Self> {
        Some(Self { trips: trips?, results: results?, stakes })
    }

    fn end(&self) -> &Milestone {
        self.results.milestones.last().expect("a trip has an end")
    }

    fn estimate(&self, stored: Stored) -> Option<Estimate> {
        stored.map(|(value, error)| Estimate::new(value, error, self.results.count))
    }

    fn in_money(&self, stored: Stored) -> Option<Estimate> {
        Some(self.estimate(stored)?.times(self.stakes.money.as_ref()?.unit))
    }

    /// A goal or a stop-loss that was not set has no share.
    fn shares(&self, at: &Milestone) -> [Option<Estimate>; 4] {
        let applies = [true, true, self.trips.goal.is_some(), self.trips.stop_loss.is_some()];
        let share = |kind: usize| Estimate::of_share(at.trips[kind], self.results.count);
        std::array::from_fn(|kind| share(kind).filter(|_| applies[kind]))
    }

    fn hours(&self, rounds: f64) -> f64 {
        rounds / self.stakes.rounds_per_hour
    }

    pub fn figures(&self) -> Vec<Figure> {
        let [result, ..] = self.end().means;
        let means = [self.estimate(result), self.in_money(result)];
        let all = FIGURES.iter().zip(self.shares(self.end()).into_iter().chain(means));
        all.filter_map(|(info, it)| Some(Figure::estimate(info.name, Some(it?)))).collect()
    }

    pub fn tables(&self) -> [Table; 2] {
        let rows: Vec<_> = self.results.milestones.iter().map(|at| self.row(at)).collect();
        let names = rows[0].iter().flat_map(|(name, _)| [name.clone(), format!("{name}_se")]);
        let columns = ["rounds", "hours"].map(String::from).into_iter().chain(names);
        let mut by_milestone =
            Table::new("trips", columns).in_percent(&SHARE_COLUMNS).in_percent(&["ev_per_bet"]);
        for (at, row) in self.results.milestones.iter().zip(rows) {
            let length = [u64::from(at.rounds).into(), self.hours(at.rounds.into()).into()];
            by_milestone.push(
                length.into_iter().chain(row.into_iter().flat_map(|it| Cell::with_error(it.1))),
            );
        }

        let columns = ["from", "below", "money_from", "money_below", "share", "share_se"];
        let mut histogram = Table::new("trip_results", columns).in_percent(&["share"]);
        for (middle, share) in self.bins() {
            let ends = [-0.5, 0.5].map(|side| middle + side * self.results.bin_width);
            let in_money =
                ends.map(|end| self.stakes.money.as_ref().map(|it| end * it.unit).into());
            histogram.push(
                ends.map(Cell::from).into_iter().chain(in_money).chain(Cell::with_error(share)),
            );
        }
        [by_milestone, histogram]
    }

    /// The columns of the first release come first.
    fn row(&self, at: &Milestone) -> Vec<(String, Option<Estimate>)> {
        let results =
            RESULT_PERCENTILES.map(|it| format!("result_p{it}")).into_iter().zip(at.results);
        let drawdowns = DRAWDOWN_PERCENTILES.map(|it| format!("drawdown_p{it}"));
        let percentiles = results.chain(drawdowns.into_iter().zip(at.drawdowns));
        let [result, staked, rounds, per_bet] = at.means;
        let named = |(name, stored): (&str, Stored)| (name.to_owned(), stored);
        let amounts = [("result_mean", result), ("staked_mean", staked)].map(named);
        let others = [("rounds_mean", rounds), ("ev_per_bet", per_bet)].map(named);

        let mut shares = SHARE_COLUMNS.map(String::from).into_iter().zip(self.shares(at));
        let in_units = |(name, stored)| (name, self.estimate(stored));
        let mut row = Vec::from_iter(shares.next());
        row.extend(percentiles.clone().map(in_units).chain(shares));
        row.extend(amounts.clone().into_iter().chain(others).map(in_units));
        let in_money = |(name, stored)| (format!("money_{name}"), self.in_money(stored));
        row.extend(amounts.into_iter().chain(percentiles).map(in_money));
        row
    }

    /// Yields the middle of each bin of final results, from the lowest up, and its share.
    fn bins(&self) -> impl Iterator<Item = (f64, Option<Estimate>)> {
        let TripResults { bins, bin_width, count, .. } = self.results;
        let [first, last] =
            [bins.first_key_value(), bins.last_key_value()].map(|it| it.map_or(0, |it| *it.0));
        let share = |bin: i64| Estimate::of_share(bins.get(&bin).copied().unwrap_or(0), *count);
        (first..=last).map(move |bin| (bin as f64 * bin_width, share(bin)))
    }

    /// Says how long the trips are, and when they end early.
    fn terms_in_words(&self) -> String {
        let Self { trips, stakes, .. } = *self;
        let hours =
            Unit::number(0).as_given((100.0 * self.hours(trips.rounds.into())).round() / 100.0);
        let mut words = format!(
            "{} trips of {hours} hours, with a bankroll of {}",
            trips.count,
            stakes.as_given(stakes.bankroll)
        );
        words.extend(trips.goal.map(|it| format!(", a goal of {}", stakes.as_given(it))));
        words.extend(trips.stop_loss.map(|it| format!(", a stop-loss of {}", stakes.as_given(it))));
        if trips.has_progression() {
            words += &format!(", and bets of up to {}", stakes.bet_text(stakes.spread));
        }
        if !trips.can_end_early {
            words += ", playing on after ruin";
        }
        words
    }

    fn part(&self) -> SheetPart {
        let (end, scale, unit) = (self.end(), self.stakes.scale(), self.stakes.unit_name());
        let entry = |label: String, unit: Unit, figure: Option<Estimate>| {
            (label, vec![SheetEntry::Number(unit, figure.map(Measured::from))])
        };
        let amount = |words: &str, stored| {
            let figure = self.estimate(stored).map(|it| it.times(scale));
            entry(format!("{words}, in {unit}"), Unit::number(0), figure)
        };
        let words = ["Ruined", "Ahead at the end", "Reached the goal", "Reached the stop-loss"];
        let shares = words.into_iter().zip(self.shares(end));
        let mut rows = Vec::from_iter(shares.map(|(words, it)| entry(words.into(), SHARE, it)));
        let ([result, staked, rounds, per_bet], [worst, _, median, _, best]) =
            (end.means, end.results);
        let hours = self.estimate(rounds).map(|it| it.times(self.hours(1.0)));
        rows.extend([
            amount("Mean result", result),
            amount("Median result", median),
            amount("1 in 20 ends below", worst),
            amount("1 in 20 ends above", best),
            amount("Mean total of initial bets", staked),
            entry("Result over the initial bets".into(), EDGE, self.estimate(per_bet)),
            entry(
                "Mean hours played".into(),
                Unit::number(1),
                hours.filter(|_| self.trips.can_end_early),
            ),
        ]);
        SheetPart::new("Trips", &["At the end"], rows)
    }

    pub fn for_terminal(&self) -> String {
        format!("{}:\n\n{}", self.terms_in_words().replace('\u{a0}', " "), self.part())
    }

    pub fn plots(&self) -> Vec<Plot> {
        let (scale, milestones) = (self.stakes.scale(), &self.results.milestones);
        let result_axis =
            || Axis::linear(format!("result, in {}", self.stakes.unit_name()), Unit::number(0));
        let along = |name: String, figure: &dyn Fn(&Milestone) -> Option<Measured>| {
            let point = |at: &Milestone| Some((self.hours(at.rounds.into()), figure(at)?));
            Series::new(name, Stroke::Line, milestones.iter().filter_map(point))
        };
        let by_hour = |y, series| {
            Drawing::XyPlot(XyPlot { x: Axis::linear("hours", Unit::number(0)), y, series })
        };

        let bars =
            self.bins().filter_map(|(middle, share)| Some((middle * scale, as_share(share?))));
        let bars = Series::new("", Stroke::Bars(self.results.bin_width * scale), bars);
        let histogram = XyPlot {
            x: result_axis(),
            y: Axis::linear("share of trips", SHARE),
            series: vec![bars],
        };

        let results = RESULT_PERCENTILES.iter().enumerate().map(|(place, percentile)| {
            along(format!("{percentile}%"), &|at| {
                Some(self.estimate(at.results[place])?.times(scale).into())
            })
        });
        let ends = [(0, "ruined"), (2, "reached the goal"), (3, "reached the stop-loss")]
            .map(|(kind, name)| along(name.to_owned(), &|at| self.shares(at)[kind].map(as_share)));
        let ends = ends.into_iter().filter(|series| !series.points.is_empty()).collect();
        let (title, caption) = match self.trips.goal.or(self.trips.stop_loss) {
            Some(_) => ("Trips that are over", "The shares that have ended in each way so far."),
            None => ("Ruin on a trip", "The share that have lost the whole bankroll so far."),
        };
        vec![
            Plot::new(
                "Trips",
                self.terms_in_words() + ".",
                Drawing::Sheet("trips in brief", vec![self.part()]),
            ),
            Plot::new(
                "How trips end",
                "Each bar has the trips with that result.",
                Drawing::XyPlot(histogram),
            ),
            Plot::new(
                "How trips go",
                "Each line has that share of the trips below it.",
                by_hour(result_axis(), results.collect()),
            ),
            Plot::new(title, caption, by_hour(Axis::linear("share of trips", SHARE), ends)),
        ]
    }
}

/// A share's interval stays between none and all.
fn as_share(share: Estimate) -> Measured {
    Measured { interval: Some(share.interval()), ..share.into() }
}
