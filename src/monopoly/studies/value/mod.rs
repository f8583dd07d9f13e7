//! The `value` study finds what each deed earns, how soon it pays back, and whether to buy it.

mod gpu;
mod report;
mod tables;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::settings::MonopolySettings;
use crate::config::{Reader, Settings};
use crate::engine::{
    Block, Cancel, Cancelled, KeyBuilder, Shader, Simulation, StudyId, Tally, Task,
};
use crate::monopoly::board::{Board, MAX_PLAYERS, MAX_SQUARES, Money, Token};
use crate::monopoly::chain::Landings;
use crate::monopoly::chain::walk::{Arrival, Walker};
use crate::stats::{Batches, Estimate, WideSums};

const TURNS_PER_BLOCK: u32 = 12_288;
const MAX_GAMES_PER_BLOCK: u32 = 64;

pub(crate) struct DeedValue(MonopolySettings);

impl Settings for DeedValue {
    fn read(reader: &mut Reader) -> Self {
        const KEYS: [&str; 5] = [
            "rules.houses_before_hotel",
            "rules.starting_cash",
            "rules.rent_in_jail",
            "table.players",
            "table.max_rounds",
        ];
        let uses = |key: &str| {
            key.starts_with("purchase.") || key.starts_with("adjust.") || KEYS.contains(&key)
        };
        let settings = MonopolySettings::read(reader, Self::ID.name, uses, &[]);
        settings.check_chain(reader);
        if settings.board().deeds.is_empty() {
            reader.reject(&["board"], "this board has no deeds to value");
        }
        Self(settings)
    }
}

/// The lists are indexed by deed, and count only the landings on which rent is charged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Earnings {
    rolls_per_turn: f64,
    /// These are one opponent's landings, in the long run.
    per_roll: Vec<Landings>,
    /// These are the landings of all opponents together.
    per_game: Vec<Landings>,
}

/// These sums hold, for each deed, what owning it adds to a player's cash in a game.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct NetGains(WideSums);

impl Tally for NetGains {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }

    fn work(&self) -> u64 {
        self.0.work()
    }
}

impl Earnings {
    fn net_gain(&self, board: &Board, deed: usize) -> f64 {
        let rent = board.rent(&board.deeds[deed], 1, 0);
        self.per_game[deed].rent(rent) - board.deeds[deed].price as f64
    }
}

fn games_per_block(settings: &MonopolySettings) -> u32 {
    let opponents = settings.players.len() as u32 - 1;
    (TURNS_PER_BLOCK / (settings.max_rounds * opponents)).clamp(1, MAX_GAMES_PER_BLOCK)
}

impl Simulation for DeedValue {
    const ID: StudyId = StudyId { game: "monopoly", name: "value", version: 1 };
    const DEFAULT_WORK: u64 = 10_000;

    type Analysis = Earnings;
    type Player = (Walker, MonopolySettings);
    type Tally = NetGains;
    type FollowUp = ();
    type Cache = ();

    fn analysis_key(&self, key: &mut KeyBuilder) {
        self.0.add_chain_to(key);
        key.released((self.0.rules.rent_in_jail, self.0.players.len(), self.0.max_rounds));
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        self.analysis_key(key);
        self.0.add_amounts_to(key);
    }

    fn analyse(&self, (): &mut (), task: &Task) -> Result<Earnings, Cancelled> {
        let settings = &self.0;
        let chain = settings.chain();
        let flows = chain.flows(&chain.long_run(settings.start));
        let scaled = |landings: &[Landings], factor: f64| {
            landings.iter().map(|each| each.times(factor)).collect()
        };
        let unless_jailed = !settings.rules.rent_in_jail;
        let collecting =
            if unless_jailed { 1.0 - chain.share_in_jail(&flows.turn_ends) } else { 1.0 };
        let of_one_opponent =
            chain.landings_in(settings.max_rounds, settings.start, unless_jailed, task.cancel)?;
        Ok(Earnings {
            rolls_per_turn: flows.throws_per_turn(),
            per_roll: scaled(&flows.landings, collecting),
            per_game: scaled(&of_one_opponent, (settings.players.len() - 1) as f64),
        })
    }

    fn prepare(&self, _: &Earnings, (): &mut ()) -> Self::Player {
        (Walker::new(&self.0.movement, self.0.jail_policy), self.0.clone())
    }

    /// On the same dice, a game with the deed differs from one without only by the price and the
    /// rent that the opponents pay. So one game gives that difference for every deed at once.
    fn play_block(
        (walker, settings): &Self::Player,
        block: &Block,
        _: Cancel,
    ) -> Result<NetGains, Cancelled> {
        let board = settings.board();
        let opponents = settings.players.len() - 1;
        let rents: Vec<Money> = board.deeds.iter().map(|deed| board.rent(deed, 1, 0)).collect();
        let mut sums = WideSums::default();
        for game in 0..games_per_block(settings) {
            let mut generator = block.generator(game);
            // These are on the stack, since small allocations can share a cache line with another
            // thread's, which makes this loop three times slower.
            let mut gains: ArrayVec<Money, MAX_SQUARES> =
                board.deeds.iter().map(|deed| -deed.price).collect();
            let mut owner = Token::on(settings.start);
            let mut tokens = [owner; MAX_PLAYERS];
            for _ in 0..settings.max_rounds {
                // Where the owner goes matters only if jail stops the rent.
                if !settings.rules.rent_in_jail {
                    walker.turn(&mut owner, &mut generator, |_, _| {});
                }
                for token in &mut tokens[..opponents] {
                    walker.turn(token, &mut generator, |arrival, generator| {
                        let Arrival { token, total, rent: rule } = arrival;
                        let due = board.deed_at(token.square).filter(|_| !owner.is_in_jail());
                        let Some(deed) = due else { return };
                        let fresh_throw = || walker.roller.throw(generator).total;
                        let (kind, rent) = (board.deeds[deed].kind, rents[deed]);
                        gains[deed] += Board::rent_due(kind, rent, rule, total, fresh_throw);
                    });
                }
            }
            sums.add_unit(1, &gains);
        }
        Ok(NetGains(sums))
    }

    fn headline(&self, _: &Self::Analysis, gains: &NetGains, _: &Batches) -> Option<Estimate> {
        gains.0.least_certain().map(|(_, estimate)| estimate)
    }

    fn as_shader(&self) -> Option<&dyn Shader<Self>> {
        Some(self)
    }
}
