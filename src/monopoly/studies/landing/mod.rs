//! The `landing` study finds where a token comes to rest, exactly and by a walk that confirms it.

mod chain_tables;
mod gpu;
mod markov_chain;
mod report;
mod tables;

use serde::{Deserialize, Serialize};

use super::settings::MonopolySettings;
use crate::config::{Reader, Settings};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, KeyBuilder, Shader, Simulation, StudyId, Tally, Task,
};
use crate::monopoly::board::{Square, Token};
use crate::monopoly::chain::Settling;
use crate::monopoly::chain::walk::Walker;
use crate::stats::{Batches, Estimate, WideSums};

pub use markov_chain::MarkovChain;

const UNITS_PER_BLOCK: u32 = 16;
/// A unit plays this many turns, and then goes on until the token is home again.
const MIN_TURNS_PER_UNIT: u64 = 768;

pub(crate) struct Landing(MonopolySettings);

impl Settings for Landing {
    fn read(reader: &mut Reader) -> Self {
        let settings =
            MonopolySettings::read(reader, Self::ID.name, |key| key == "chain.steps", &[]);
        settings.check_chain(reader);
        Self(settings)
    }
}

/// The lists are indexed as `Movement::places` is.
#[derive(Serialize, Deserialize)]
pub(crate) struct LandingOdds {
    states: u64,
    rolls_per_turn: f64,
    per_roll: Vec<f64>,
    per_turn_end: Vec<f64>,
    first_landing: Vec<f64>,
    after_steps: Vec<f64>,
    /// Most turns end in this state, which is a square and a prisoner's misses.
    home: (u8, Option<u8>),
}

/// This is the chain itself, for the files that list it and show how it settles.
#[derive(Serialize, Deserialize)]
pub(crate) struct ChainDetails {
    states: Vec<ChainState>,
    settling: Settling,
}

#[derive(Serialize, Deserialize)]
struct ChainState {
    square: u8,
    misses: Option<u8>,
    doubles: u8,
    /// One throw can lead to these states, which are in order and have their chances.
    edges: Vec<(usize, f64)>,
}

impl ChainState {
    /// Raise it when the chain is built or stored differently, so that a stored one is not used.
    const VERSION: u32 = 2;

    fn token(&self) -> Token {
        Token { square: Square(self.square), misses: self.misses, doubles: self.doubles }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Visits {
    turns: u64,
    /// These sums count rolls as their work.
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

impl Simulation for Landing {
    const ID: StudyId = StudyId { game: "monopoly", name: "landing", version: 1 };

    type Analysis = LandingOdds;
    type Player = (Walker, Token);
    type Tally = Visits;
    type FollowUp = ChainDetails;
    type Cache = ();

    fn analysis_key(&self, key: &mut KeyBuilder) {
        self.0.add_chain_to(key);
        key.released(self.0.steps);
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        self.0.add_chain_to(key);
    }

    fn analyse(&self, (): &mut (), task: &Task) -> Result<LandingOdds, Cancelled> {
        let settings = &self.0;
        let chain = settings.chain();
        let long_run = chain.long_run(settings.start);
        let flows = chain.flows(&long_run);
        let rolls_per_turn = flows.throws_per_turn();
        let ends = chain.states().iter().zip(&flows.turn_ends);
        let commonest = ends.reduce(|most, next| if next.1 > most.1 { next } else { most });
        let (home, _) = commonest.expect("a board has squares");
        let turn_ends = chain.by_place(&flows.turn_ends);
        let after_steps = chain.after_throws(settings.start, settings.steps, task.cancel)?;
        Ok(LandingOdds {
            states: chain.states().len() as u64,
            rolls_per_turn,
            per_roll: chain.by_place(&long_run),
            per_turn_end: turn_ends.iter().map(|share| share * rolls_per_turn).collect(),
            first_landing: chain.by_place(&flows.first_landings),
            after_steps: chain.by_place(&after_steps),
            home: (home.square.0, home.misses),
        })
    }

    fn prepare(&self, odds: &LandingOdds, (): &mut ()) -> (Walker, Token) {
        let home = Token { misses: odds.home.1, ..Token::on(Square(odds.home.0)) };
        (Walker::new(&self.0.movement, self.0.jail_policy), home)
    }

    /// A unit is some whole cycles from one state back to it. Those are independent, and carry no
    /// bias from where the walk began. The chain's only part in this is to pick a common state.
    fn play_block(
        (walker, home): &(Walker, Token),
        block: &Block,
        cancel: Cancel,
    ) -> Result<Visits, Cancelled> {
        let places = walker.movement.places();
        let mut visits = Visits::default();
        for unit in 0..UNITS_PER_BLOCK {
            let (mut generator, mut token, mut turns) = (block.generator(unit), *home, 0);
            // This is indexed by whether the token is in jail, and then by square.
            let mut rests = [[0_i64; 256]; 2];
            while turns < MIN_TURNS_PER_UNIT || token != *home {
                walker.turn(&mut token, &mut generator, |arrival, _| {
                    rests[usize::from(arrival.token.is_in_jail())][arrival.token.square.index()] +=
                        1;
                });
                turns += 1;
                // On a board that nearly traps the token, it may be long in coming home.
                if turns % (1 << 16) == 0 {
                    cancel.check()?;
                }
            }
            let count = |&(square, held): &(Square, bool)| rests[usize::from(held)][square.index()];
            let by_place: Vec<i64> = places.iter().map(count).collect();
            visits.by_place.add_unit(by_place.iter().sum(), &by_place);
            visits.turns += turns;
        }
        Ok(visits)
    }

    fn headline(&self, _: &Self::Analysis, visits: &Visits, _: &Batches) -> Option<Estimate> {
        visits.by_place.least_certain().map(|(_, estimate)| estimate)
    }

    fn has_follow_up(&self) -> bool {
        true
    }

    fn follow_up_key(_: &Evaluation<Self>) -> impl Serialize {
        ChainState::VERSION
    }

    fn follow_up(
        variant: &Evaluation<Self>,
        (): &mut (),
        task: &Task,
    ) -> Result<Option<ChainDetails>, Cancelled> {
        let Self(settings) = variant.settings;
        let chain = settings.chain();
        let state = |(number, &Token { square, misses, doubles }): (usize, &Token)| ChainState {
            square: square.0,
            misses,
            doubles,
            edges: chain.edges(number).collect(),
        };
        Ok(Some(ChainDetails {
            states: chain.states().iter().enumerate().map(state).collect(),
            settling: chain.settling(settings.start, settings.steps, task.cancel)?,
        }))
    }

    fn as_shader(&self) -> Option<&dyn Shader<Self>> {
        Some(self)
    }
}
