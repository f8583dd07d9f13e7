//! This module writes out the chain itself: its states, its matrix, its graph and how it settles.

use super::{ChainDetails, ChainState, Landing};
use crate::engine::Evaluation;
use crate::monopoly::board::Movement;
use crate::monopoly::chain::distance;
use crate::table::{Cell, Table};

impl ChainDetails {
    /// A file has one set of columns, so only the baseline has its matrix as a grid.
    pub(super) fn tables(&self, variant: &Evaluation<Landing>, is_baseline: bool) -> Vec<Table> {
        let movement = &variant.settings.0.movement;
        let mut tables = vec![states(&self.states), transitions(&self.states)];
        tables.extend(is_baseline.then(|| self.grid(movement)));
        let columns = ["step", "square", "name", "in_jail", "probability"];
        let mut steps = Table::new("steps", columns).in_percent(&["probability"]);
        let mut settling = Table::new("settling", ["step", "distance"]).in_percent(&["distance"]);
        let places = movement.places();
        for (chances, step) in self.settling.by_step.iter().zip(0_u64..) {
            settling.push([step.into(), distance(chances, &variant.analysis.per_roll).into()]);
            for (&place @ (square, in_jail), &chance) in places.iter().zip(chances) {
                let name = movement.place_name(place).into();
                steps.push([step.into(), square.into(), name, in_jail.into(), chance.into()]);
            }
        }
        tables.extend([steps, settling]);
        tables
    }

    /// Returns the matrix, with a row for each state that a roll can start from.
    pub(super) fn rows(&self) -> Vec<Vec<f64>> {
        let row = |state: &ChainState| {
            let mut row = vec![0.0; self.states.len()];
            state.edges.iter().for_each(|&(to, chance)| row[to] = chance);
            row
        };
        self.states.iter().map(row).collect()
    }

    fn grid(&self, movement: &Movement) -> Table {
        let labels: Vec<String> = self.states.iter().map(|state| state.label(movement)).collect();
        let mut table =
            Table::new("matrix", ["from"].into_iter().chain(labels.iter().map(String::as_str)));
        for (label, row) in labels.into_iter().zip(self.rows()) {
            table.push([label.into()].into_iter().chain(row.into_iter().map(Cell::from)));
        }
        table
    }
}

impl ChainState {
    /// Names the state, as in `7 Chance after 1 double`. The number keeps it from being a formula.
    pub(super) fn label(&self, movement: &Movement) -> String {
        let token = self.token();
        let history = match (token.doubles, token.misses.unwrap_or(0)) {
            (0, 0) => String::new(),
            (0, 1) => " after 1 miss".to_owned(),
            (0, misses) => format!(" after {misses} misses"),
            (1, _) => " after 1 double".to_owned(),
            (doubles, _) => format!(" after {doubles} doubles"),
        };
        format!(
            "{} {}{history}",
            self.square,
            movement.place_name((token.square, token.is_in_jail()))
        )
    }
}

fn states(states: &[ChainState]) -> Table {
    let mut table = Table::new("states", ["state", "square", "in_jail", "doubles", "misses"]);
    for (token, state) in states.iter().map(|state| state.token()).zip(0_u64..) {
        let (doubles, misses) =
            (u64::from(token.doubles).into(), token.misses.map(u64::from).into());
        table.push([state.into(), token.square.into(), token.is_in_jail().into(), doubles, misses]);
    }
    table
}

/// Lists the matrix's entries that are not zero.
fn transitions(states: &[ChainState]) -> Table {
    let mut table =
        Table::new("transitions", ["from", "to", "probability"]).in_percent(&["probability"]);
    for (state, from) in states.iter().zip(0_u64..) {
        for &(to, chance) in &state.edges {
            table.push([from.into(), (to as u64).into(), chance.into()]);
        }
    }
    table
}

/// Draws a node for each place, and edges for the first throw of a turn from there.
pub(super) fn graph(variant: &Evaluation<Landing>, states: &[ChainState], name: &str) -> String {
    let Evaluation { settings, analysis: odds, .. } = variant;
    // Graphviz reads escapes and entities even within quotes.
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let (movement, places) = (&settings.0.movement, settings.0.movement.places());
    let node = |place: usize| {
        if places[place].1 { "in_jail".to_owned() } else { places[place].0.index().to_string() }
    };

    let mut lines =
        vec![format!("digraph \"{}\" {{", escape(name)), "  node [shape=box];".to_owned()];
    for (row, &place) in places.iter().enumerate() {
        let (name, percent) = (escape(&movement.place_name(place)), 100.0 * odds.per_roll[row]);
        let square = place.0.index();
        lines.push(format!("  {} [label=\"{square} {name}\\n{percent:.2}%\"];", node(row)));
    }
    for state in states.iter().filter(|it| it.doubles == 0 && it.misses.unwrap_or(0) == 0) {
        let (token, mut next) = (state.token(), vec![0.0; places.len()]);
        for &(to, chance) in &state.edges {
            next[movement.place_of(states[to].token())] += chance;
        }
        for (to, chance) in next.into_iter().enumerate().filter(|&(_, chance)| chance > 0.0) {
            let (from, to, width) = (node(movement.place_of(token)), node(to), 0.2 + 10.0 * chance);
            lines.push(format!("  {from} -> {to} [probability={chance}, label=\"{chance:.3}\", penwidth={width:.2}];"));
        }
    }
    lines.join("\n") + "\n}\n"
}
