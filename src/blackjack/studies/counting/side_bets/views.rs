//! A counter's side bets are shown as figures, tables and plots.

use super::{Counted, CountedSideBets, Threshold};
use crate::blackjack::rules::Rank;
use crate::blackjack::strategy::Count;
use crate::blackjack::studies::counting::correlation::correlation;
use crate::blackjack::studies::counting::tables::{MIN_BATCHES, MIN_PLOTTED};
use crate::blackjack::studies::side_bets::{self, PricedBet};
use crate::stats::{Batches, Estimate};
use crate::table::{
    Axis, Cell, Drawing, Figure, Measured, Plot, Series, SheetEntry, SheetPart, Stroke, Table,
    Unit, XyPlot,
};

/// These are one bet's results at one count.
struct CountRow {
    count: Count,
    rounds: i64,
    frequency: f64,
    ev: f64,
    error: Option<f64>,
}

impl Threshold {
    fn count(self) -> Cell {
        let (Self::From(count) | Self::UpTo(count)) = self;
        Cell::Integer(count.into())
    }

    fn direction(self) -> &'static str {
        if matches!(self, Self::From(_)) { "and above" } else { "and below" }
    }
}

impl CountedSideBets<'_> {
    pub fn thresholds(&self, batches: &Batches) -> Vec<Figure> {
        let figure = |bet: &PricedBet| {
            let threshold = self.by_count(bet, &batches.totals()).best();
            Figure::exact(bet.names.threshold.name, threshold.map(Threshold::count))
        };
        self.bets.iter().map(figure).collect()
    }

    /// Returns the batches of the side sums at each count.
    fn batches_by_count(&self, batches: &Batches) -> Vec<(Count, Batches)> {
        let counts = self.layout.of_side_bets(&batches.totals());
        let mut all: Vec<_> =
            counts.iter().map(|&(count, _)| (count, Batches::default())).collect();
        for (batch, sums) in (0..).zip(batches.each()) {
            let each = all.iter_mut().zip(self.layout.of_side_bets(&sums));
            each.for_each(|((_, own), (_, sums))| own.add_block(batch, &sums));
        }
        all
    }

    fn count_rows(bet: &PricedBet, by_count: &[(Count, Batches)]) -> Vec<CountRow> {
        let all: i64 = by_count.iter().map(|(_, batches)| batches.totals()[0]).sum();
        let row = |(count, batches): &(Count, Batches)| {
            let (sums, seen_in) = (batches.totals(), batches.each().filter(|it| it[0] > 0).count());
            let error =
                bet.ev(batches).filter(|_| seen_in >= MIN_BATCHES).map(|it| it.standard_error);
            let (rounds, ev) = (sums[0], bet.simulated(&sums).ev(bet.pays));
            CountRow { count: *count, rounds, frequency: rounds as f64 / all as f64, ev, error }
        };
        by_count.iter().map(row).filter(|row| row.rounds > 0).collect()
    }

    /// Returns how well the tags follow the bet's effects of removal.
    fn correlation(&self, bet: &PricedBet) -> f64 {
        let effect = |rank: Rank| Some(bet.effects_of_removal().find(|it| it.0 == rank.label())?.1);
        let cards = self.counting.table.dealing.composition.counts();
        let effects = Rank::ALL.map(effect);
        // A bet that treats all ranks alike has effects of nothing but rounding.
        let has_effects = effects.iter().flatten().any(|it| it.abs() > 1e-12);
        if has_effects {
            correlation(&self.counting.system, true, effects, &cards)
        } else {
            f64::NAN
        }
    }

    pub fn tables(&self, batches: &Batches) -> Vec<Table> {
        if self.bets.is_empty() {
            return Vec::new();
        }
        let (by_count, mut overall) = (self.batches_by_count(batches), Batches::default());
        by_count.iter().for_each(|(_, own)| overall.merge(own));
        let columns = [
            "correlation",
            "count",
            "direction",
            "share_bet",
            "share_bet_se",
            "ev_when_bet",
            "ev_when_bet_se",
            "per_hour",
            "per_hour_se",
        ];
        let cells = |bet: &PricedBet| {
            let Counted { threshold, share, ev, per_hour } = self.counted(bet, batches);
            let labels = [
                self.correlation(bet).into(),
                threshold.map(Threshold::count).into(),
                threshold.map(Threshold::direction).into(),
            ];
            labels
                .into_iter()
                .chain([share, ev, per_hour].into_iter().flat_map(Cell::with_error))
                .collect()
        };
        let tables = side_bets::tables(&self.bets, &overall, (&columns, &cells));

        let mut counts =
            Table::new("side_bet_counts", ["bet", "true_count", "rounds", "ev", "ev_se"]);
        for bet in &self.bets {
            for CountRow { count, rounds, ev, error, .. } in Self::count_rows(bet, &by_count) {
                let [count, rounds] = [count.into(), rounds].map(Cell::Integer);
                counts.push([bet.names.bet.name.into(), count, rounds, ev.into(), error.into()]);
            }
        }
        let in_percent = |table: Table| table.in_percent(&["ev", "share_bet", "ev_when_bet"]);
        tables.into_iter().chain([counts]).map(in_percent).collect()
    }

    pub fn part(&self, batches: &Batches) -> SheetPart {
        let row = |bet: &PricedBet| {
            let Counted { threshold, share, ev, per_hour } = self.counted(bet, batches);
            let words =
                |it: Threshold| format!("{} {}", it.count(), it.direction()).replace('-', "−");
            let number = |unit, it: Option<Estimate>| {
                SheetEntry::Number(unit, it.filter(|_| threshold.is_some()).map(Measured::from))
            };
            let entries = vec![
                SheetEntry::exact(Unit::percent(2), bet.exact_ev()),
                match per_hour {
                    Some(_) => SheetEntry::Text(threshold.map_or("none found".to_owned(), words)),
                    None => SheetEntry::Number(Unit::number(0), None),
                },
                number(Unit::percent(2), share),
                number(Unit::percent(1), ev),
                number(Unit::number(3), per_hour),
            ];
            (bet.title_with_pays(), entries)
        };
        let headings = [
            "Exact EV, fresh shoe",
            "Counts at which it wins",
            "Share of rounds",
            "EV there",
            "Adds, in units an hour",
        ];
        SheetPart::new("Side bet (pays)", &headings, self.bets.iter().map(row))
    }

    pub fn plots(&self, batches: &Batches) -> Vec<Plot> {
        let Some(details) = side_bets::details_plot(&self.bets) else { return Vec::new() };
        let caption = "Each is one unit, and is made at the counts where it wins. The other figures leave them out.";
        let part = Drawing::Sheet("counted side bets", vec![self.part(batches)]);
        let by_count = self.batches_by_count(batches);
        let plot = |bet: &PricedBet| {
            let rows = Self::count_rows(bet, &by_count)
                .into_iter()
                .filter(|it| it.frequency >= MIN_PLOTTED);
            let points =
                rows.map(|row| (row.count.into(), Measured::with_error(row.ev, row.error)));
            let (x, y) =
                (Axis::linear("count", Unit::number(0)), Axis::linear("EV", Unit::percent(0)));
            let drawing = Drawing::XyPlot(XyPlot {
                x,
                y,
                series: vec![Series::new("", Stroke::Line, points)],
            });
            Plot::new(
                format!("{} by count", bet.names.bet.title),
                "For a side bet of one unit.",
                drawing,
            )
        };
        let first = [Plot::new("Counting the side bets", caption, part)];
        first.into_iter().chain(self.bets.iter().map(plot)).chain([details]).collect()
    }
}
