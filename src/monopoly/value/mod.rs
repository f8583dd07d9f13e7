//! The `value` study: what each deed earns, how soon it pays back, and whether to buy it.

mod gpu;
mod portrayal;
mod tables;

use serde::{Deserialize, Serialize};

use super::board::{Board, Money};
use super::chain::Landings;
use super::movement::Token;
use super::settings::MonopolySettings;
use super::walk::Walker;
use crate::config::{Reader, Settings};
use crate::engine::{Block, Findings, Portrayal, Shader, Shown, Study, Tally};
use crate::stats::{Batches, Estimate, WideSums};
use crate::table::{Figures, Table};

const TURNS_PER_BLOCK: u32 = 12_288;
const MOST_GAMES_PER_BLOCK: u32 = 64;

pub(crate) struct DeedValue;

#[derive(Clone, Serialize)]
pub(crate) struct ValueSettings(MonopolySettings);

impl Settings for ValueSettings {
    fn read(reader: &mut Reader) -> Self {
        let uses = |key: &str| {
            key.starts_with("purchase.")
                || [
                    "rules.starting_cash",
                    "rules.rent_in_jail",
                    "table.players",
                    "table.max_rounds",
                ]
                .contains(&key)
        };
        let settings = MonopolySettings::read(reader, DeedValue::NAME, uses, &[]);
        settings.check_long_run(reader);
        if settings.board().deeds.is_empty() {
            reader.reject(&["board"], "this board has no deeds to value");
        }
        Self(settings)
    }
}

/// The lists are by deed, and count only the landings on which rent is charged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Earnings {
    rolls_per_turn: f64,
    /// Of one opponent, in the long run.
    per_roll: Vec<Landings>,
    /// Of all opponents, in a game.
    per_game: Vec<Landings>,
}

/// By deed, what owning it adds to a player's cash in a game.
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
        self.per_game[deed].rent(board.rent(&board.deeds[deed], 1, 0))
            - board.deeds[deed].price as f64
    }
}

fn games_per_block(settings: &MonopolySettings) -> u32 {
    let opponents = settings.players.len() as u32 - 1;
    (TURNS_PER_BLOCK / (settings.max_rounds * opponents)).clamp(1, MOST_GAMES_PER_BLOCK)
}

impl Study for DeedValue {
    const GAME: &str = "monopoly";
    const NAME: &str = "value";
    const VERSION: u32 = 1;
    const WORK_KEY: &str = "simulation.games";
    const DEFAULT_WORK: u64 = 10_000;
    const HEADLINE: &str = "net_gain";
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::PORTRAYAL);
    const SHADER: Option<Shader<Self>> = Some(gpu::SHADER);
    const SHOWN: &[Shown] = &[
        Shown::number("deeds_to_buy", "deeds to buy", 0),
        Shown::number("least_certain_square", "least certain square", 0),
        Shown::number("exact_net_gain", "its exact net gain", 1),
        Shown::number("net_gain", "simulated net gain", 1),
    ];
    const FILES: &[&str] = &["rents.csv", "groups.csv", "properties.csv"];

    type Settings = ValueSettings;
    type Analysis = Earnings;
    type Player = (Walker, MonopolySettings);
    type Tally = NetGains;

    fn analysis_key(ValueSettings(settings): &ValueSettings) -> impl Serialize {
        (
            settings.chain_key(),
            settings.rules.rent_in_jail,
            settings.players.len(),
            settings.max_rounds,
        )
    }

    fn work_key(settings: &ValueSettings) -> impl Serialize {
        Self::analysis_key(settings)
    }

    fn analyse(ValueSettings(settings): &ValueSettings) -> Earnings {
        let chain = settings.chain();
        let flows = chain.flows(&chain.long_run(settings.start));
        let scaled = |landings: &[Landings], factor: f64| {
            landings.iter().map(|each| each.times(factor)).collect()
        };
        let unless_jailed = !settings.rules.rent_in_jail;
        let collecting =
            if unless_jailed { 1.0 - chain.share_in_jail(&flows.turn_ends) } else { 1.0 };
        let of_one_opponent = chain.landings_in(settings.max_rounds, settings.start, unless_jailed);
        Earnings {
            rolls_per_turn: flows.throws_per_turn(),
            per_roll: scaled(&flows.landings, collecting),
            per_game: scaled(&of_one_opponent, (settings.players.len() - 1) as f64),
        }
    }

    fn prepare(ValueSettings(settings): &ValueSettings, _: &Earnings) -> Self::Player {
        (Walker::new(&settings.movement, settings.jail_policy), settings.clone())
    }

    /// On the same dice, a game with the deed differs from one without only by the price and the
    /// rent that the opponents pay. So one game gives that difference for every deed at once.
    fn play_block((walker, settings): &Self::Player, block: &Block) -> NetGains {
        let board = settings.board();
        let opponents = settings.players.len() - 1;
        let rents: Vec<Money> = board.deeds.iter().map(|deed| board.rent(deed, 1, 0)).collect();
        let mut sums = WideSums::default();
        for game in 0..games_per_block(settings) {
            let mut generator = block.generator(game);
            let mut gains: Vec<Money> = board.deeds.iter().map(|deed| -deed.price).collect();
            let mut owner = Token::on(settings.start);
            let mut tokens = vec![owner; opponents];
            for _ in 0..settings.max_rounds {
                // Where the owner goes matters only if jail stops the rent.
                if !settings.rules.rent_in_jail {
                    walker.turn(&mut owner, &mut generator, |_, _| {});
                }
                for token in &mut tokens {
                    walker.turn(token, &mut generator, |rest, generator| {
                        if let Some(deed) =
                            board.deed_at(rest.token.square).filter(|_| !owner.is_in_jail())
                        {
                            let fresh_throw = || walker.cup.throw(generator).total;
                            gains[deed] += Board::rent_due(
                                board.deeds[deed].kind,
                                rents[deed],
                                rest.rent,
                                rest.total,
                                fresh_throw,
                            );
                        }
                    });
                }
            }
            sums.add_unit(1, &gains);
        }
        NetGains(sums)
    }

    fn headline(_: &ValueSettings, gains: &NetGains, _: &Batches) -> Option<Estimate> {
        gains.0.least_certain().map(|(_, estimate)| estimate)
    }

    fn exact_figures(variant: &Findings<Self>, _baseline: &Findings<Self>) -> Figures {
        let board = variant.settings.0.board();
        let deed = variant.tally.0.least_certain().map(|(deed, _)| deed);
        vec![
            ("rolls_per_turn", variant.analysis.rolls_per_turn.into()),
            (
                "deeds_to_buy",
                (tables::appraisals(variant).iter().filter(|each| each.buy).count() as u64).into(),
            ),
            ("least_certain_square", deed.map(|deed| board.deeds[deed].square).into()),
            ("exact_net_gain", deed.map(|deed| variant.analysis.net_gain(board, deed)).into()),
        ]
    }

    fn tables(variant: &Findings<Self>) -> Vec<Table> {
        vec![tables::rents(variant), tables::groups(variant), tables::properties(variant)]
    }

    fn close_up(variant: &Findings<Self>, only: bool) -> Option<String> {
        only.then(|| tables::deeds_for_terminal(variant))
    }
}
