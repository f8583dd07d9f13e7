//! Holds a learned chart against the best one, cell by cell.

use super::state::Stage;
use crate::blackjack::card::Rank;
use crate::blackjack::chart::{ChartRow, Code};
use crate::blackjack::differences::{Difference, Differences};
use crate::blackjack::exact::Analysis;
use crate::blackjack::hand::Hand;
use crate::blackjack::settings::TableSettings;
use crate::table::{Align, Table, count};

pub(super) struct Review<'a> {
    pub table: &'a TableSettings,
    pub best: &'a Analysis,
    pub stage: &'a Stage,
}

impl Review<'_> {
    /// The learned code and the best one.
    fn codes(&self, row: ChartRow, up: Rank) -> [Code; 2] {
        [&self.stage.score, self.best].map(|analysis| analysis.chart.column(up).code(row))
    }

    /// The rows that call for a choice against this up card, given the rules and the pack.
    fn rows_in_play(&self, up: Rank) -> impl Iterator<Item = ChartRow> {
        ChartRow::all().filter(move |&row| {
            let is_dealt =
                self.best.against(up).is_some_and(|column| column.cell_evs[row.index()].is_some());
            let is_moot = matches!(row, ChartRow::Pair(_)) && self.table.rules.max_hands == 1;
            is_dealt && !is_moot || self.stage.visits(row, up) > 0
        })
    }

    fn agrees(&self, row: ChartRow, up: Rank) -> bool {
        match (row, self.codes(row, up)) {
            // Two ways to write that the pair is surrendered.
            (ChartRow::Pair(rank), [Code::NoSplit, Code::SurrenderElseSplit]) => {
                let [by_total, _] = self.codes(ChartRow::of_total(Hand::of([rank; 2])), up);
                by_total.plan().surrender
            }
            (_, [learned, best]) => learned == best,
        }
    }

    /// The share of the cells in play on which the two charts agree.
    pub fn agreement(&self) -> f64 {
        let verdicts = Rank::ALL
            .into_iter()
            .flat_map(|up| self.rows_in_play(up).map(move |row| self.agrees(row, up)));
        let (agreed, all) =
            verdicts.fold((0, 0), |(agreed, all), agrees| (agreed + u32::from(agrees), all + 1));
        f64::from(agreed) / f64::from(all)
    }

    fn differences(&self) -> Differences {
        let differs =
            |row, up| !self.agrees(row, up) && self.rows_in_play(up).any(|each| each == row);
        let learned = ("learned", &self.stage.score.chart);
        Differences::price(learned, (&self.table.problem(), self.best), differs)
    }

    pub fn differences_table(&self) -> Table {
        let differences = self.differences();
        let mut table = differences.table();
        table.columns.push("visits".to_owned());
        for (cells, each) in table.rows.iter_mut().zip(&differences.cells) {
            cells.push(self.stage.visits(each.row, each.up).into());
        }
        table
    }

    pub fn for_terminal(&self) -> String {
        let differences = self.differences();
        let visits = |each: &Difference| count(self.stage.visits(each.row, each.up) as f64);
        differences.for_terminal(Some(differences.column("visits", Align::Right, visits)))
    }
}
