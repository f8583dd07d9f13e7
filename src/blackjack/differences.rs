//! What each cell of a chart costs, where it is not the best chart's.

use super::card::Rank;
use super::chart::{Chart, ChartRow, Code};
use super::exact::{Analysis, Player, Problem};
use crate::table::{Align, Cell, Table, TextColumn, text_table};

/// The terminal lists this many of the costliest differences.
const MOST_LISTED: usize = 8;

pub(super) struct Difference {
    pub row: ChartRow,
    pub up: Rank,
    /// The chart's own code, and the best one.
    codes: [Code; 2],
    /// In bets a round: what the best chart would lose with the other code in this one cell.
    pub cost: f64,
}

/// The costliest first.
pub(super) struct Differences {
    /// The word for the chart, and the name of its column: "learned" or "played".
    whose: &'static str,
    pub cells: Vec<Difference>,
}

impl Differences {
    /// Prices the cells of `chart` that `differs` picks. `best` solves `problem` by totals.
    pub fn price(
        (whose, chart): (&'static str, &Chart),
        (problem, best): (&Problem, &Analysis),
        differs: impl Fn(ChartRow, Rank) -> bool + Copy,
    ) -> Self {
        let mut columns =
            Rank::COLUMNS.map(|up| (up, ChartRow::all().filter(move |&row| differs(row, up))));
        let mut cells: Vec<Difference> = Vec::new();
        // Up cards do not affect each other, so one solve prices a cell of each.
        loop {
            let batch: Vec<(ChartRow, Rank)> =
                columns.iter_mut().filter_map(|(up, rows)| Some((rows.next()?, *up))).collect();
            if batch.is_empty() {
                cells.sort_by(|one, other| other.cost.total_cmp(&one.cost));
                return Self { whose, cells };
            }
            let mut changed = best.chart.clone();
            for &(row, up) in &batch {
                changed.0[up.index()].set(row, chart.column(up).code(row));
            }
            let changed = Problem { player: Player::Chart(changed.into()), ..problem.clone() };
            let (pack, changed) = (problem.pack, changed.analyse(false));
            cells.extend(batch.into_iter().map(|(row, up)| {
                // Naturals win the same by any chart.
                let ev = |analysis: &Analysis| analysis.against(up).map_or(0.0, |up| up.ev(0.0));
                let chance = f64::from(pack.counts()[up.index()]) / f64::from(pack.size());
                let codes = [chart, &best.chart].map(|chart| chart.column(up).code(row));
                Difference { row, up, codes, cost: chance * (ev(best) - ev(&changed)) }
            }));
        }
    }

    /// For a chart that the config gives. A cell that only spells the best play another way, or
    /// that the rules never reach, costs nothing and is left out.
    pub fn of_given_chart(problem: Problem) -> Option<Self> {
        const ROUNDING: f64 = 1e-14;
        let Player::Chart(chart) = problem.player.clone() else { return None };
        let problem = Problem { player: Player::BestChart, ..problem };
        let best = problem.analyse(false);
        let differs = |row, up| chart.column(up).code(row) != best.chart.column(up).code(row);
        let mut differences = Self::price(("played", &chart), (&problem, &best), differs);
        differences.cells.retain(|each| each.cost.abs() > ROUNDING);
        Some(differences)
    }

    pub fn table(&self) -> Table {
        let mut table =
            Table::new("differences", ["kind", "hand", "up_card", self.whose, "best", "cost"]);
        for &Difference { row, up, codes: [own, best], cost } in &self.cells {
            let (kind, hand) = row.labels();
            let labels = [kind, &hand, up.label(), own.label(), best.label()].map(Cell::from);
            table.push(labels.into_iter().chain([cost.into()]));
        }
        table
    }

    /// A column of [`Self::for_terminal`].
    pub fn column(
        &self,
        heading: &str,
        align: Align,
        cell: impl Fn(&Difference) -> String,
    ) -> TextColumn {
        TextColumn::new(heading, align, self.cells.iter().take(MOST_LISTED).map(cell))
    }

    pub fn for_terminal(&self, last_column: Option<TextColumn>) -> String {
        let whose = self.whose;
        let cells = match self.cells.len() {
            0 => return format!("The {whose} chart is the best one."),
            1 => "one cell".to_owned(),
            cells @ ..=MOST_LISTED => format!("{cells} cells"),
            cells => format!("{cells} cells. The costliest"),
        };
        let columns = [
            self.column("cell", Align::Left, |each| format!("{} against {}", each.row, each.up)),
            self.column(whose, Align::Left, |each| each.codes[0].label().to_owned()),
            self.column("best", Align::Left, |each| each.codes[1].label().to_owned()),
            self.column("cost %", Align::Right, |each| format!("{:.5}", 100.0 * each.cost)),
        ];
        let table = text_table(columns.into_iter().chain(last_column).collect());
        format!("The {whose} chart differs from the best in {cells}:\n\n{table}")
    }
}
