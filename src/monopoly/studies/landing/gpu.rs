//! This module plays the walk of `landing` on a GPU.

use super::{Landing, MIN_TURNS_PER_UNIT, UNITS_PER_BLOCK, Visits};
use crate::engine::{Kernel, Shader, Sums};
use crate::monopoly::board::Token;
use crate::monopoly::chain::walk::{WalkTables, Walker};
use crate::stats::WideSums;

impl Shader<Self> for Landing {
    fn kernel(&self, (walker, home): &(Walker, Token)) -> Kernel<Visits> {
        let (tables, movement) = (WalkTables::new(walker, *home), &walker.movement);
        let places = tables.throw_ends().iter().map(|end| movement.place_of(end.token) as u32);
        let turns = 1 + movement.places().len();
        let terms = [vec![[Some(turns), None]], WideSums::terms(turns)].concat();
        let shader = include_str!("visits.wgsl");
        let settings = [MIN_TURNS_PER_UNIT as u32, 0, 0, 0];
        let sums = Sums::over_units(turns + 1, terms);
        Kernel {
            program: tables.program(shader, settings, places.collect(), UNITS_PER_BLOCK, sums),
            tally: Box::new(|totals| Visits {
                turns: totals[0] as u64,
                by_place: WideSums::of_totals(&totals[1..]),
            }),
        }
    }
}
