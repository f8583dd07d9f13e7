//! This module makes the tables, the graph and the terminal's top ten of one variant.

use super::{ChainStates, Landing};
use crate::engine::Evaluation;
use crate::monopoly::board::Dice;
use crate::study::{FigureInfo, Shown, Tabulate};
use crate::table::{Cell, Figure, Table, TextTable, Unit};

const GRAPH_FILE: &str = "graph.dot";
const STATES: FigureInfo = FigureInfo::exact("states", "number of states", Unit::number(0));
const ROLLS_PER_TURN: FigureInfo =
    FigureInfo::exact("rolls_per_turn", "rolls per turn", Unit::number(4));
const LEAST_CERTAIN: FigureInfo =
    FigureInfo::other("least_certain_square", "least certain square", Unit::number(0));
const EXACT: FigureInfo =
    FigureInfo::other("exact", "exact share of the least certain square", Unit::percent(4));
const SIMULATED: FigureInfo =
    FigureInfo::estimate("simulated", "share of the least certain square", Unit::percent(3));

impl Tabulate for Landing {
    const WORK_KEY: &str = "simulation.turns";
    const HEADLINE: &str = SIMULATED.name;
    const FILES: &[&str] =
        &["squares.csv", "dice.csv", "states.csv", "transitions.csv", GRAPH_FILE];

    fn figures() -> &'static [FigureInfo] {
        const { &[SIMULATED, STATES, ROLLS_PER_TURN, LEAST_CERTAIN, EXACT] }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::of(STATES, "states"),
                Shown::of(ROLLS_PER_TURN, ROLLS_PER_TURN.words),
                Shown::of(LEAST_CERTAIN, LEAST_CERTAIN.words),
                Shown::of(EXACT, "its exact %"),
                Shown::of(SIMULATED, "simulated %"),
            ]
        }
    }

    fn exact_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let Evaluation { settings, analysis, tally, .. } = variant;
        let place = tally.by_place.least_certain().map(|(place, _)| place);
        vec![
            Figure::exact(STATES.name, analysis.states),
            Figure::exact(ROLLS_PER_TURN.name, analysis.rolls_per_turn),
            Figure::exact(LEAST_CERTAIN.name, place.map(|at| settings.0.movement.places()[at].0)),
            Figure::exact(EXACT.name, place.map(|place| analysis.per_roll[place])),
        ]
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        let mut tables = vec![squares(variant), dice(variant.settings.0.movement.rules.dice)];
        tables.extend(variant.follow_up.iter().flat_map(|it| [states(it), transitions(it)]));
        tables
    }

    fn documents(variant: &Evaluation<Self>, name: &str) -> Vec<(&'static str, String)> {
        variant.follow_up.iter().map(|chain| (GRAPH_FILE, graph(variant, chain, name))).collect()
    }

    /// The terminal lists the ten most visited places.
    fn close_up(variant: &Evaluation<Self>, _: bool) -> Option<String> {
        let Evaluation { settings, analysis: odds, tally, .. } = variant;
        let (movement, places) = (&settings.0.movement, settings.0.movement.places());
        let mut rows: Vec<usize> = (0..places.len()).collect();
        // The shares are rounded, so that equal squares keep the board's order.
        rows.sort_by_key(|&row| std::cmp::Reverse((odds.per_roll[row] * 1e12).round() as u64));
        rows.truncate(10);
        let table = TextTable::of(&rows)
            .right("square", |&row| places[row].0)
            .left("name", |&row| movement.place_name(places[row]))
            .right("% of rolls", |&row| format!("{:.4}", 100.0 * odds.per_roll[row]))
            .right("simulated %", |&row| Some(tally.by_place.per_work(row)?.in_percent(3)));
        Some(format!("The most visited squares:\n\n{table}"))
    }
}

fn squares(Evaluation { settings, analysis: odds, tally, .. }: &Evaluation<Landing>) -> Table {
    let labels = ["square", "name", "in_jail"];
    let exact = ["per_roll", "per_turn_end", "first_landing", "after_steps"];
    let simulated = ["simulated", "simulated_se"];
    let mut table = Table::new("squares", [&labels[..], &exact, &simulated].concat())
        .in_percent(&exact)
        .in_percent(&simulated);
    let movement = &settings.0.movement;
    for (row, place @ (square, in_jail)) in movement.places().into_iter().enumerate() {
        let labels = [square.into(), movement.place_name(place).into(), in_jail.into()];
        let exact = [&odds.per_roll, &odds.per_turn_end, &odds.first_landing, &odds.after_steps];
        let simulated = Cell::with_error(tally.by_place.per_work(row));
        table.push([&labels[..], &exact.map(|odds| odds[row].into()), &simulated].concat());
    }
    table
}

fn dice(dice: Dice) -> Table {
    let mut table = Table::new("dice", ["total", "probability", "as_double"])
        .in_percent(&["probability", "as_double"]);
    for throws in dice.throws().chunk_by(|one, next| one.0.total == next.0.total) {
        let chance: f64 = throws.iter().map(|each| each.1).sum();
        let as_double: f64 = throws.iter().filter(|each| each.0.double).map(|each| each.1).sum();
        table.push([u64::from(throws[0].0.total).into(), chance.into(), as_double.into()]);
    }
    table
}

fn states(ChainStates(states): &ChainStates) -> Table {
    let mut table = Table::new("states", ["state", "square", "in_jail", "doubles", "misses"]);
    for (token, state) in states.iter().map(|state| state.token()).zip(0_u64..) {
        let (doubles, misses) =
            (u64::from(token.doubles).into(), token.misses.map(u64::from).into());
        table.push([state.into(), token.square.into(), token.is_in_jail().into(), doubles, misses]);
    }
    table
}

/// Lists the matrix's entries that are not zero. Variants differ in size, so it cannot be a grid.
fn transitions(ChainStates(states): &ChainStates) -> Table {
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
fn graph(variant: &Evaluation<Landing>, ChainStates(states): &ChainStates, name: &str) -> String {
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
