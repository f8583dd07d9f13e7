//! The `landing` study: where a token comes to rest, exactly and by a walk that confirms it.

mod gpu;
mod portrayal;
mod public;
mod tables;

use serde::{Deserialize, Serialize};

use super::board::Square;
use super::movement::Token;
use super::settings::MonopolySettings;
use super::walk::Walker;
use crate::config::{Reader, Settings};
use crate::engine::{Block, Findings, Portrayal, Shader, Shown, Study, Tally};
use crate::stats::{Batches, Estimate, WideSums};
use crate::table::{Figures, Table};

pub use public::MarkovChain;

const UNITS_PER_BLOCK: u32 = 16;
/// A unit goes on from here until the token is home again.
const TURNS_PER_UNIT: u64 = 768;

pub(crate) struct Landing;

#[derive(Serialize)]
pub(crate) struct LandingSettings(MonopolySettings);

impl Settings for LandingSettings {
    fn read(reader: &mut Reader) -> Self {
        let settings =
            MonopolySettings::read(reader, Landing::NAME, |key| key == "chain.steps", &[]);
        settings.check_long_run(reader);
        Self(settings)
    }
}

/// The lists are by place: see `Movement::places`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Odds {
    states: u64,
    rolls_per_turn: f64,
    per_roll: Vec<f64>,
    per_turn_end: Vec<f64>,
    first_landing: Vec<f64>,
    after_steps: Vec<f64>,
    /// The state in which most turns end: its square, and a prisoner's misses.
    home: (u8, Option<u8>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Visits {
    turns: u64,
    /// Per roll.
    by_place: WideSums,
}

impl Tally for Visits {
    fn merge(&mut self, other: &Self) {
        self.turns += other.turns;
        self.by_place.merge(&other.by_place);
    }

    fn work(&self) -> u64 {
        self.turns
    }
}

impl Study for Landing {
    const GAME: &str = "monopoly";
    const NAME: &str = "landing";
    const VERSION: u32 = 1;
    const WORK_KEY: &str = "simulation.turns";
    const HEADLINE: &str = "simulated";
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::PORTRAYAL);
    const SHADER: Option<Shader<Self>> = Some(gpu::SHADER);
    const SHOWN: &[Shown] = &[
        Shown::number("states", "states", 0),
        Shown::number("rolls_per_turn", "rolls per turn", 4),
        Shown::number("least_certain_square", "least certain square", 0),
        Shown::percent("exact", "its exact %", 4),
        Shown::percent("simulated", "simulated %", 3),
    ];
    const FILES: &[&str] =
        &["squares.csv", "dice.csv", "states.csv", "transitions.csv", tables::GRAPH_FILE];

    type Settings = LandingSettings;
    type Analysis = Odds;
    type Player = (Walker, Token);
    type Tally = Visits;

    fn analysis_key(LandingSettings(settings): &LandingSettings) -> impl Serialize {
        (settings.chain_key(), settings.steps)
    }

    fn work_key(LandingSettings(settings): &LandingSettings) -> impl Serialize {
        settings.chain_key()
    }

    fn analyse(LandingSettings(settings): &LandingSettings) -> Odds {
        let chain = settings.chain();
        let long_run = chain.long_run(settings.start);
        let flows = chain.flows(&long_run);
        let rolls_per_turn = flows.throws_per_turn();
        let ends = chain.states().iter().zip(&flows.turn_ends);
        let home = ends
            .reduce(|most, next| if next.1 > most.1 { next } else { most })
            .map_or_else(Token::default, |most| *most.0);
        Odds {
            states: chain.states().len() as u64,
            rolls_per_turn,
            per_roll: chain.by_place(&long_run),
            per_turn_end: chain
                .by_place(&flows.turn_ends)
                .iter()
                .map(|share| share * rolls_per_turn)
                .collect(),
            first_landing: chain.by_place(&flows.first_landings),
            after_steps: chain.by_place(&chain.after_throws(settings.start, settings.steps)),
            home: (home.square.0, home.misses),
        }
    }

    fn prepare(LandingSettings(settings): &LandingSettings, odds: &Odds) -> (Walker, Token) {
        let home = Token { misses: odds.home.1, ..Token::on(Square(odds.home.0)) };
        (Walker::new(&settings.movement, settings.jail_policy), home)
    }

    /// A unit is some whole cycles from one state back to it. Those are independent, and carry no
    /// bias from where the walk began. The chain's only part in this is to pick a common state.
    fn play_block((walker, home): &(Walker, Token), block: &Block) -> Visits {
        let places = walker.movement.places();
        let mut visits = Visits::default();
        for unit in 0..UNITS_PER_BLOCK {
            let (mut generator, mut token, mut turns) = (block.generator(unit), *home, 0);
            // By whether the token is in jail, and by square.
            let mut rests = [[0_i64; 256]; 2];
            while turns < TURNS_PER_UNIT || token != *home {
                walker.turn(&mut token, &mut generator, |rest, _| {
                    rests[usize::from(rest.token.is_in_jail())][rest.token.square.index()] += 1;
                });
                turns += 1;
            }
            let by_place: Vec<i64> = places
                .iter()
                .map(|&(square, in_jail)| rests[usize::from(in_jail)][square.index()])
                .collect();
            visits.by_place.add_unit(by_place.iter().sum(), &by_place);
            visits.turns += turns;
        }
        visits
    }

    fn headline(_: &LandingSettings, visits: &Visits, _: &Batches) -> Option<Estimate> {
        visits.by_place.least_certain().map(|(_, estimate)| estimate)
    }

    fn exact_figures(variant: &Findings<Self>, _baseline: &Findings<Self>) -> Figures {
        let Findings { settings, analysis, tally, .. } = variant;
        let place = tally.by_place.least_certain().map(|(place, _)| place);
        vec![
            ("states", analysis.states.into()),
            ("rolls_per_turn", analysis.rolls_per_turn.into()),
            (
                "least_certain_square",
                place.map(|place| settings.0.movement.places()[place].0).into(),
            ),
            ("exact", place.map(|place| analysis.per_roll[place]).into()),
        ]
    }

    fn tables(variant: &Findings<Self>) -> Vec<Table> {
        let (settings, chain) = (&variant.settings.0, variant.settings.0.chain());
        vec![
            tables::squares(variant),
            tables::dice(settings.movement.rules.dice),
            tables::states(&chain),
            tables::transitions(&chain),
        ]
    }

    fn documents(variant: &Findings<Self>, name: &str) -> Vec<(&'static str, String)> {
        vec![(tables::GRAPH_FILE, tables::graph(variant, name))]
    }

    fn close_up(variant: &Findings<Self>, _only: bool) -> Option<String> {
        Some(tables::most_visited(variant))
    }
}
