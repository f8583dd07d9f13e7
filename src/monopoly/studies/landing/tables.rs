//! This module makes the figures, the tables of squares and the terminal's top ten of one variant.

use std::cmp::Reverse;

use super::Landing;
use super::chain_tables::graph;
use crate::engine::Evaluation;
use crate::monopoly::board::{Dice, Movement, Square};
use crate::monopoly::chain::distance;
use crate::stats::Estimate;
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

const DISTANCE: FigureInfo =
    FigureInfo::exact("distance_after_steps", "distance from the long run", Unit::percent(2));
const LIKELIEST: FigureInfo =
    FigureInfo::other("likeliest_after_steps", "likeliest square by then", Unit::number(0));
const EIGENVALUE: FigureInfo =
    FigureInfo::other("second_eigenvalue", "second eigenvalue", Unit::number(4));
const MIXING: FigureInfo = FigureInfo::other("mixing_time", "rolls to mix", Unit::number(0));

impl Tabulate for Landing {
    const WORK_KEY: &str = "simulation.turns";
    const HEADLINE: &str = SIMULATED.name;
    const FILES: &[&str] = &[
        "squares.csv",
        "dice.csv",
        "states.csv",
        "transitions.csv",
        "matrix.csv",
        "steps.csv",
        "settling.csv",
        GRAPH_FILE,
    ];

    fn figures() -> &'static [FigureInfo] {
        const {
            &[
                SIMULATED,
                STATES,
                ROLLS_PER_TURN,
                LEAST_CERTAIN,
                EXACT,
                DISTANCE,
                LIKELIEST,
                EIGENVALUE,
                MIXING,
            ]
        }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::of(STATES, "states"),
                Shown::of(ROLLS_PER_TURN, ROLLS_PER_TURN.words),
                Shown::of(EIGENVALUE, EIGENVALUE.words),
                Shown::of(MIXING, MIXING.words),
                Shown::of(DISTANCE, "% from the long run after the steps"),
                Shown::of(LIKELIEST, "likeliest square after them"),
            ]
        }
    }

    fn figure_of_sweep(keys: &[&str]) -> Option<&'static str> {
        keys.contains(&"chain.steps").then_some(DISTANCE.name)
    }

    fn exact_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let Evaluation { settings, analysis, tally, .. } = variant;
        let settling = variant.follow_up.as_ref().map(|chain| &chain.settling);
        let place = tally.by_place.least_certain().map(|(place, _)| place);
        vec![
            Figure::exact(STATES.name, analysis.states),
            Figure::exact(ROLLS_PER_TURN.name, analysis.rolls_per_turn),
            Figure::exact(LEAST_CERTAIN.name, place.map(|at| settings.0.movement.places()[at].0)),
            Figure::exact(EXACT.name, place.map(|place| analysis.per_roll[place])),
            Figure::exact(DISTANCE.name, distance(&analysis.after_steps, &analysis.per_roll)),
            Figure::exact(
                LIKELIEST.name,
                ranked_squares(&settings.0.movement, &analysis.after_steps)[0].0,
            ),
            Figure::exact(EIGENVALUE.name, settling.map(|it| it.second_eigenvalue)),
            Figure::exact(MIXING.name, settling.and_then(|it| it.mixing_time)),
        ]
    }

    fn tables(variant: &Evaluation<Self>, baseline: &Evaluation<Self>) -> Vec<Table> {
        let mut tables = vec![squares(variant), dice(variant.settings.0.movement.rules.dice)];
        let is_baseline = std::ptr::eq(variant.settings, baseline.settings);
        tables.extend(variant.follow_up.iter().flat_map(|it| it.tables(variant, is_baseline)));
        tables
    }

    fn documents(variant: &Evaluation<Self>, name: &str) -> Vec<(&'static str, String)> {
        variant
            .follow_up
            .iter()
            .map(|chain| (GRAPH_FILE, graph(variant, &chain.states, name)))
            .collect()
    }

    /// The terminal lists the ten most visited squares.
    fn close_up(variant: &Evaluation<Self>, _: bool) -> Option<String> {
        let movement = &variant.settings.0.movement;
        let mut rows = ranked_squares(movement, &variant.analysis.per_roll);
        rows.truncate(10);
        let table = TextTable::of(&rows)
            .right("square", |&(square, _)| square)
            .left("name", |&(square, _)| movement.board.name(square))
            .right("% of rolls", |(_, share)| format!("{:.4}", 100.0 * share))
            .right("simulated %", |&(square, _)| Some(simulated(variant, square)?.in_percent(3)));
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

/// Lists the squares, the most visited first, with their shares. A jail counts its prisoners and
/// its visitors together.
pub(super) fn ranked_squares(movement: &Movement, by_place: &[f64]) -> Vec<(Square, f64)> {
    let mut ranked: Vec<_> = movement.board.squares().zip(movement.by_square(by_place)).collect();
    // The shares are rounded, so that equal squares keep the board's order.
    ranked.sort_by_key(|(_, share)| Reverse((share * 1e12).round() as u64));
    ranked
}

/// Estimates a square's share from the walk. A jail's two errors are added, which cannot be too little.
fn simulated(
    Evaluation { settings, tally, .. }: &Evaluation<Landing>,
    square: Square,
) -> Option<Estimate> {
    let places =
        settings.0.movement.places().into_iter().enumerate().filter(|(_, it)| it.0 == square);
    let parts: Vec<Estimate> =
        places.map(|(place, _)| tally.by_place.per_work(place)).collect::<Option<_>>()?;
    let sum = |part: fn(&Estimate) -> f64| parts.iter().map(part).sum();
    Some(Estimate::new(sum(|it| it.value), sum(|it| it.standard_error), parts[0].units))
}
