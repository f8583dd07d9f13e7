//! The report of the `landing` study draws the board as a heat map, the matrix, and how it settles.

use super::tables::ranked_squares;
use super::{ChainDetails, Landing};
use crate::engine::Evaluation;
use crate::monopoly::board::{Movement, Square, Token};
use crate::monopoly::chain::distance;
use crate::study::{ReportLayout, Subject};
use crate::table::{
    Axis, Drawing, HeatMap, Measured, Plot, RankingEntry, Series, Stroke, Tile, Unit, XyPlot,
    plural,
};

const SHARE: Unit = Unit::percent(2);
const MAX_LISTED: usize = 12;
const MAX_STEPS_DRAWN: usize = 60;
/// A matrix with more entries that are not zero would make the page too large.
const MAX_ENTRIES_DRAWN: usize = 50_000;

impl ReportLayout for Landing {
    const IS_RANKED: bool = false;

    fn answer(Subject { variant, .. }: &Subject<Self>) -> Option<String> {
        let movement = &variant.settings.0.movement;
        let ranked = ranked_squares(movement, &variant.analysis.per_roll);
        let &[(first, most), (second, next)] = ranked.first_chunk()?;
        let [first, second] = [first, second].map(|square| movement.board.name(square));
        let is_even = most - ranked.last()?.1 < 1e-12;
        let (most, next) = (SHARE.exact(most), SHARE.exact(next));
        let squares = match is_even {
            true => format!("Every square gets {most} of the rolls."),
            false => format!(
                "The most visited square is {first}, where {most} of all rolls end. Next is {second}, with {next}."
            ),
        };
        let settling = variant.follow_up.as_ref().and_then(|ChainDetails { settling, .. }| {
            Some(format!(
                " The second eigenvalue is {:.4} in size, and the mixing time is {} rolls.",
                settling.second_eigenvalue, settling.mixing_time?
            ))
        });
        Some(squares + &settling.unwrap_or_default())
    }

    fn plots(Subject { variant, .. }: &Subject<Self>) -> Vec<Plot> {
        let (settings, odds) = (&variant.settings.0, &variant.analysis);
        let movement = &settings.movement;
        let entry = |(square, share): (Square, f64)| {
            let label = format!("{} ({})", movement.board.name(square), square.index());
            RankingEntry::new(label, Measured::exact(share))
        };
        let entries =
            ranked_squares(movement, &odds.per_roll).into_iter().take(MAX_LISTED).map(entry);
        let caption = "The exact share of rolls that end on each square, in the long run. A jail \
            counts its prisoners and its visitors together.";
        let after_steps = format!(
            "Where a token from {} is by then. That is {} from the long run, in total variation.",
            movement.board.name(settings.start),
            SHARE.exact(distance(&odds.after_steps, &odds.per_roll))
        );
        let mut plots = vec![
            Plot::new("The board", caption, board(movement, &odds.per_roll)),
            Plot::new(
                "The most visited squares",
                "Each with its number on the board.",
                Drawing::Ranking(SHARE, entries.collect()),
            ),
            Plot::new(
                format!("The board after {}", plural(settings.steps as usize, "roll")),
                after_steps,
                board(movement, &odds.after_steps),
            ),
        ];
        if let Some(chain) = &variant.follow_up {
            plots.extend([steps(movement, chain), settling(variant, chain)]);
            plots.extend(matrix(movement, chain));
        }
        plots
    }
}

fn board(movement: &Movement, by_place: &[f64]) -> Drawing {
    let tiles = movement.board.names.iter().zip(movement.by_square(by_place));
    Drawing::Board(SHARE, tiles.map(|(name, value)| Tile { name: name.clone(), value }).collect())
}

fn steps(movement: &Movement, chain: &ChainDetails) -> Plot {
    let by_step = chain.settling.by_step.iter().take(MAX_STEPS_DRAWN + 1);
    let by_step: Vec<Vec<f64>> = by_step.map(|by_place| movement.by_square(by_place)).collect();
    let row = |square: Square| {
        let label = format!("{} {}", square.index(), movement.board.name(square));
        (label, by_step.iter().map(|chances| chances[square.index()]).collect())
    };
    let rows = movement.board.squares().map(row).collect();
    let columns = (0..by_step.len()).map(|step| step.to_string()).collect();
    let caption = "Each column is where the token is after that many rolls. It goes round as a wave, \
        which spreads out until the columns no longer change.";
    Plot::new("Step by step", caption, Drawing::HeatMap(SHARE, HeatMap { columns, rows }))
}

fn settling(variant: &Evaluation<Landing>, ChainDetails { settling, .. }: &ChainDetails) -> Plot {
    let point = |(chances, step): (&Vec<f64>, u32)| {
        (step.into(), Measured::exact(distance(chances, &variant.analysis.per_roll)))
    };
    let points = settling
        .by_step
        .iter()
        .zip(0..)
        .map(point)
        .filter(|it: &(f64, Measured)| it.1.value > 1e-9);
    let series = vec![Series::new("", Stroke::Line, points)];
    let (x, y) = (
        Axis::linear("rolls", Unit::number(0)),
        Axis::logarithmic("distance from the long run", SHARE),
    );
    let caption = format!(
        "The total variation distance. In the end each roll multiplies it by about {:.4}, the size of the second eigenvalue.",
        settling.second_eigenvalue
    );
    Plot::new("Settling", caption, Drawing::XyPlot(XyPlot { x, y, series }))
}

fn matrix(movement: &Movement, chain: &ChainDetails) -> Option<Plot> {
    let entries: usize = chain.states.iter().map(|state| state.edges.len()).sum();
    (entries <= MAX_ENTRIES_DRAWN).then_some(())?;
    // Each square is labelled at the first of its states.
    let labels =
        chain.states.iter().map(|state| match state.token() == Token::on(state.token().square) {
            true => (
                format!("{} {}", state.square, movement.board.name(Square(state.square))),
                state.square.to_string(),
            ),
            false => Default::default(),
        });
    let (names, columns): (Vec<String>, _) = labels.unzip();
    let map = HeatMap { columns, rows: names.into_iter().zip(chain.rows()).collect() };
    let caption = "The chance that one roll leads from the state of a row to that of a column. A square \
        has a state for each number of doubles so far, and a jail has more. The band is the dice, and \
        all that is off it is cards and jail.";
    Some(Plot::new("The transition matrix", caption, Drawing::HeatMap(SHARE, map)))
}
