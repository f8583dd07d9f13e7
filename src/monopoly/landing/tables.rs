//! The tables, the graph and the terminal's top ten of one variant.

use super::Landing;
use crate::engine::Findings;
use crate::monopoly::chain::Chain;
use crate::monopoly::dice::Dice;
use crate::table::{Align, Cell, Table, TextColumn, text_table};

pub(super) const GRAPH_FILE: &str = "graph.dot";

pub(super) fn squares(
    Findings { settings, analysis: odds, tally, .. }: &Findings<Landing>,
) -> Table {
    let columns = [
        "square",
        "name",
        "in_jail",
        "per_roll",
        "per_turn_end",
        "first_landing",
        "after_steps",
        "simulated",
        "simulated_se",
    ];
    let mut table = Table::new("squares", columns);
    let movement = &settings.0.movement;
    for (row, place @ (square, in_jail)) in movement.places().into_iter().enumerate() {
        let exact = [&odds.per_roll, &odds.per_turn_end, &odds.first_landing, &odds.after_steps]
            .map(|odds| odds[row].into());
        let labels = [square.into(), movement.place_name(place).into(), in_jail.into()];
        table.push(
            labels.into_iter().chain(exact).chain(Cell::with_error(tally.by_place.per_work(row))),
        );
    }
    table
}

pub(super) fn dice(dice: Dice) -> Table {
    let mut table = Table::new("dice", ["total", "probability", "as_double"]);
    for throws in dice.throws().chunk_by(|one, next| one.0.total == next.0.total) {
        let chance = |doubles_only: bool| {
            throws
                .iter()
                .filter(|each| each.0.double || !doubles_only)
                .map(|each| each.1)
                .sum::<f64>()
        };
        table.push([
            u64::from(throws[0].0.total).into(),
            chance(false).into(),
            chance(true).into(),
        ]);
    }
    table
}

pub(super) fn states(chain: &Chain) -> Table {
    let mut table = Table::new("states", ["state", "square", "in_jail", "doubles", "misses"]);
    for (token, state) in chain.states().iter().zip(0_u64..) {
        let (doubles, misses) = (u64::from(token.doubles), token.misses.map(u64::from));
        table.push([
            state.into(),
            token.square.into(),
            token.is_in_jail().into(),
            doubles.into(),
            misses.into(),
        ]);
    }
    table
}

/// The entries of the matrix that are not zero. Variants differ in size, so it cannot be a grid.
pub(super) fn transitions(chain: &Chain) -> Table {
    let mut table = Table::new("transitions", ["from", "to", "probability"]);
    for from in 0..chain.states().len() {
        chain.edges(from).for_each(|(to, chance)| {
            table.push([(from as u64).into(), (to as u64).into(), chance.into()])
        });
    }
    table
}

/// A node for each place, and edges for the first throw of a turn from there.
pub(super) fn graph(
    Findings { settings, analysis: odds, .. }: &Findings<Landing>,
    name: &str,
) -> String {
    // Graphviz reads escapes and entities even within quotes.
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let (movement, chain) = (&settings.0.movement, settings.0.chain());
    let places = movement.places();
    let node = |place: usize| {
        if places[place].1 { "in_jail".to_owned() } else { places[place].0.index().to_string() }
    };

    let mut lines =
        vec![format!("digraph \"{}\" {{", escape(name)), "  node [shape=box];".to_owned()];
    for (row, &place) in places.iter().enumerate() {
        let (name, percent) = (escape(&movement.place_name(place)), 100.0 * odds.per_roll[row]);
        lines.push(format!(
            "  {} [label=\"{} {name}\\n{percent:.2}%\"];",
            node(row),
            place.0.index()
        ));
    }
    let turn_starts = chain
        .states()
        .iter()
        .enumerate()
        .filter(|(_, token)| token.doubles == 0 && token.misses.unwrap_or(0) == 0);
    for (state, &token) in turn_starts {
        let mut next = vec![0.0; chain.states().len()];
        chain.edges(state).for_each(|(to, chance)| next[to] = chance);
        for (to, chance) in
            chain.by_place(&next).into_iter().enumerate().filter(|&(_, chance)| chance > 0.0)
        {
            let (from, to, width) = (node(movement.place_of(token)), node(to), 0.2 + 10.0 * chance);
            lines.push(format!("  {from} -> {to} [probability={chance}, label=\"{chance:.3}\", penwidth={width:.2}];"));
        }
    }
    lines.join("\n") + "\n}\n"
}

pub(super) fn most_visited(
    Findings { settings, analysis: odds, tally, .. }: &Findings<Landing>,
) -> String {
    let (movement, places) = (&settings.0.movement, settings.0.movement.places());
    let mut rows: Vec<usize> = (0..places.len()).collect();
    // Rounded, so that equal squares keep the board's order.
    rows.sort_by_key(|&row| std::cmp::Reverse((odds.per_roll[row] * 1e12).round() as u64));
    rows.truncate(10);
    let simulated = |row| {
        tally
            .by_place
            .per_work(row)
            .map(|each| format!("{:.3} ± {:.3}", 100.0 * each.value, 100.0 * each.standard_error))
    };
    let columns = vec![
        TextColumn::new(
            "square",
            Align::Right,
            rows.iter().map(|&row| places[row].0.index().to_string()),
        ),
        TextColumn::new(
            "name",
            Align::Left,
            rows.iter().map(|&row| movement.place_name(places[row])),
        ),
        TextColumn::new(
            "% of rolls",
            Align::Right,
            rows.iter().map(|&row| format!("{:.4}", 100.0 * odds.per_roll[row])),
        ),
        TextColumn::new(
            "simulated %",
            Align::Right,
            rows.iter().map(|&row| simulated(row).unwrap_or_default()),
        ),
    ];
    format!("The most visited squares:\n\n{}", text_table(columns))
}
