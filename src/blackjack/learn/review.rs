//! Holds a learned chart against the best one, cell by cell.

use super::state::Stage;
use crate::blackjack::card::Rank;
use crate::blackjack::chart::{ChartRow, Code};
use crate::blackjack::exact::{Analysis, Player, Problem};
use crate::blackjack::hand::Hand;
use crate::blackjack::settings::TableSettings;
use crate::table::{Align, Cell, Table, TextColumn, count, text_table};

/// The terminal lists this many of the costliest differences.
const MOST_LISTED: usize = 8;

pub(super) struct Review<'a> {
    pub table: &'a TableSettings,
    pub best: &'a Analysis,
    pub stage: &'a Stage,
}

struct Difference {
    row: ChartRow,
    up: Rank,
    /// In bets a round: what the best chart would lose with the learned code in this one cell.
    cost: f64,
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

    /// The costliest first. Up cards do not affect each other, so one solve prices a cell of each.
    fn differences(&self) -> Vec<Difference> {
        let pack = self.table.dealing.pack;
        let mut columns = Rank::COLUMNS
            .map(|up| (up, self.rows_in_play(up).filter(move |&row| !self.agrees(row, up))));
        let mut differences = Vec::new();
        loop {
            let cells: Vec<(ChartRow, Rank)> =
                columns.iter_mut().filter_map(|(up, rows)| Some((rows.next()?, *up))).collect();
            if cells.is_empty() {
                differences.sort_by(|one: &Difference, other| other.cost.total_cmp(&one.cost));
                return differences;
            }
            let mut chart = self.best.chart.clone();
            cells
                .iter()
                .for_each(|&(row, up)| chart.0[up.index()].set(row, self.codes(row, up)[0]));
            let changed = Problem { player: Player::Chart(chart.into()), ..self.table.problem() };
            let changed = changed.analyse(false);
            differences.extend(cells.into_iter().map(|(row, up)| {
                // Naturals win the same by any chart.
                let ev = |analysis: &Analysis| analysis.against(up).map_or(0.0, |up| up.ev(0.0));
                let chance = f64::from(pack.counts()[up.index()]) / f64::from(pack.size());
                Difference { row, up, cost: chance * (ev(self.best) - ev(&changed)) }
            }));
        }
    }

    pub fn differences_table(&self) -> Table {
        let columns = ["kind", "hand", "up_card", "learned", "best", "cost", "visits"];
        let mut table = Table::new("differences", columns);
        for Difference { row, up, cost } in self.differences() {
            let ((kind, hand), [learned, best]) = (row.labels(), self.codes(row, up));
            let labels = [kind, &hand, up.label(), learned.label(), best.label()].map(Cell::from);
            table.push(labels.into_iter().chain([cost.into(), self.stage.visits(row, up).into()]));
        }
        table
    }

    pub fn for_terminal(&self) -> String {
        let differences = self.differences();
        let cells = match differences.len() {
            0 => return "The learned chart is the best one.".to_owned(),
            1 => "one cell".to_owned(),
            cells @ ..=MOST_LISTED => format!("{cells} cells"),
            cells => format!("{cells} cells. The costliest"),
        };
        let column = |heading: &str, align, cell: &dyn Fn(&Difference) -> String| {
            TextColumn::new(heading, align, differences.iter().take(MOST_LISTED).map(cell))
        };
        let code = |side: usize, each: &Difference| self.codes(each.row, each.up)[side].label();
        let columns = vec![
            column("cell", Align::Left, &|Difference { row, up, .. }| {
                let (kind, hand) = row.labels();
                format!("{kind} {hand} against {up}")
            }),
            column("learned", Align::Left, &|each| code(0, each).to_owned()),
            column("best", Align::Left, &|each| code(1, each).to_owned()),
            column("cost %", Align::Right, &|each| format!("{:.5}", 100.0 * each.cost)),
            column("visits", Align::Right, &|each| {
                count(self.stage.visits(each.row, each.up) as f64)
            }),
        ];
        format!("The learned chart differs from the best in {cells}:\n\n{}", text_table(columns))
    }
}
