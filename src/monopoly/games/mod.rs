//! The `games` study: whole games between bots.

mod advice;
mod portrayal;
mod position;
mod replay;
mod results;
mod table;
mod tally;

use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;

pub(crate) use advice::Advice;
use table::{GameTable, HeadStart};
use tally::{GamesTally, Ratio};

use super::bots::expert::{EXPERT, Parts};
use super::bots::{BASELINES, Bots, NamedBot, built_in_bots};
use super::game::State;
use super::settings::MonopolySettings;
use crate::config::{Reader, Settings, Value};
use crate::engine::{Block, Findings, HeadlineOfSums, Portrayal, Shown, Study, Tally};
use crate::stats::{Batches, Estimate};
use crate::table::{Figures, Table};

const POSITION: &str = "table.position";
const REPLAY_FILE: &str = "replay.txt";

/// `B` adds a library user's bots to the built-in ones.
pub(crate) struct Games<B>(PhantomData<B>);

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct GamesSettings<B> {
    common: MonopolySettings,
    players: Vec<NamedBot>,
    position: Option<Arc<State>>,
    rotate_seats: bool,
    /// Whether any of the bots may look at the chain's landing odds.
    needs_odds: bool,
    /// `None` if no expert plays.
    expert: Option<Parts>,
    head_start: HeadStart,
    replay: Option<u64>,
    bots: PhantomData<fn() -> B>,
}

impl<B: Bots> Settings for GamesSettings<B> {
    fn read(reader: &mut Reader) -> Self {
        const DEED_VALUES: &str = "table.deed_values";

        let table = Self::read_table(reader, Games::<B>::NAME, false);
        let head_start = reader.choice(
            DEED_VALUES,
            &[("none", HeadStart::None), ("free", HeadStart::Free), ("paid", HeadStart::Paid)],
        );
        if table.position.is_some() && head_start != HeadStart::None {
            reader.reject(&[DEED_VALUES], format!("`{DEED_VALUES}` is about the start of a game, so it cannot go with `{POSITION}`"));
        }
        let replay = reader.read("output.replay", Value::unsigned);
        reader.show("output.replay", replay);
        let rotate_seats = reader.switch("table.rotate_seats", table.position.is_none());
        Self { rotate_seats, head_start, replay, ..table }
    }
}

impl<B: Bots> GamesSettings<B> {
    /// Who plays, and from where. If `expert_moves`, an expert has the position's next turn.
    fn read_table(reader: &mut Reader, study: &str, expert_moves: bool) -> Self {
        const PLAYERS: &str = "table.players";

        let uses = |key: &str| {
            key.starts_with("rules.") || key.starts_with("table.") || key == "purchase.threshold"
        };
        let own_bots: Vec<&str> = B::BOTS.iter().map(|bot| bot.name).collect();
        let mut common = MonopolySettings::read(reader, study, uses, &own_bots);
        refuse_endless_cards(reader, &common);
        let needs_odds =
            common.players.iter().any(|name| *name == "payback" || own_bots.contains(name));
        for key in ["chain.start", "chain.jail", "purchase.threshold"] {
            if reader.is_given(key) {
                reader.warn(format!(
                    "in whole games `{key}` only informs bots that use the landing odds"
                ));
            }
        }
        let path = reader.read(POSITION, |value| value.name());
        reader.show(POSITION, path);
        // What is possible depends on the board and the rules.
        let context = format!("{} {:?}", common.board_identity(), common.rules);
        let parse = |source: &_| position::parse(source, &common.movement, &common.rules);
        let position = reader.file(POSITION, &[], &context, parse);

        if let Some(seats) = position
            .as_ref()
            .map(|state| state.players.len())
            .filter(|&seats| seats != common.players.len())
        {
            if reader.is_given(PLAYERS) {
                reader.reject(
                    &[PLAYERS],
                    format!(
                        "`{PLAYERS}` has {} players, but the position has {seats}",
                        common.players.len()
                    ),
                );
            }
            common.players.resize(seats, BASELINES[0].name);
            reader.show(PLAYERS, common.describe_players());
        }
        let mover = position.as_ref().map(|state| state.turn).filter(|_| expert_moves);
        if let Some(seat) = mover.filter(|&seat| common.players[seat] != EXPERT.name) {
            if reader.is_given(PLAYERS) {
                let cause = format!(
                    "the advice is for player {seat}, whose turn it is, so that one of `{PLAYERS}` must be \"expert\""
                );
                reader.reject(&[PLAYERS], cause);
            }
            common.players[seat] = EXPERT.name;
            reader.show(PLAYERS, common.describe_players());
        }
        let expert = Parts::read(reader, common.players.contains(&EXPERT.name));
        if needs_odds || expert.is_some() {
            common.check_long_run(reader);
        }
        let bot = |name: &&str| {
            B::BOTS.iter().copied().chain(built_in_bots()).find(|bot| bot.name == *name)
        };
        Self {
            players: common.players.iter().filter_map(bot).collect(),
            rotate_seats: false,
            common,
            position,
            needs_odds,
            expert,
            head_start: HeadStart::None,
            replay: None,
            bots: PhantomData,
        }
    }
}

fn refuse_endless_cards(reader: &mut Reader, common: &MonopolySettings) {
    let board = common.board();
    let endless = reader.once(format!("{} without jail cards", common.board_identity()), || {
        board.endless_square(true)
    });
    if let Some(square) = endless.filter(|_| common.rules.movement.square_effects) {
        let cause = format!(
            "once players hold the jail cards, the cards drawn on square {} ({}) loop for ever",
            square.index(),
            board.name(square)
        );
        reader.reject(&["board"], cause);
    }
}

impl<B: Bots> Study for Games<B> {
    const GAME: &str = "monopoly";
    const NAME: &str = "games";
    const VERSION: u32 = 1;
    const WORK_KEY: &str = "simulation.games";
    const DEFAULT_WORK: u64 = 10_000;
    const HEADLINE: &str = "finished";
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> =
        Some(|_, sums| Ratio::Finished.of_sums(sums));
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::portrayal());
    const SHOWN: &[Shown] = &[
        Shown::percent("finished", "finished %", 1),
        Shown::percent("diff", "against baseline %", 1),
        Shown::number("rounds_median", "median rounds", 0),
        Shown::percent("first_player_win_rate", "first player wins %", 1),
        Shown::percent("first_seat_win_rate", "first seat wins %", 1),
    ];
    const FILES: &[&str] =
        &["players.csv", "seats.csv", "lengths.csv", "deed_values.csv", REPLAY_FILE];

    type Settings = GamesSettings<B>;
    /// By deed, the landings of one player in one turn. Empty if no bot needs them.
    type Analysis = Vec<f64>;
    type Player = GameTable;
    type Tally = GamesTally;

    fn analysis_key(settings: &GamesSettings<B>) -> impl Serialize {
        (settings.common.chain_key(), settings.needs_odds)
    }

    fn work_key(settings: &GamesSettings<B>) -> impl Serialize {
        let GamesSettings { common, players, position, rotate_seats, head_start, .. } = settings;
        (
            common.chain_key(),
            common.rules,
            common.max_rounds,
            common.threshold,
            players,
            position,
            rotate_seats,
            head_start,
            settings.expert,
        )
    }

    fn analyse(GamesSettings { common, needs_odds, .. }: &GamesSettings<B>) -> Vec<f64> {
        if !needs_odds {
            return Vec::new();
        }
        let chain = common.chain();
        let flows = chain.flows(&chain.long_run(common.start));
        flows.landings.iter().map(|landings| landings.count * flows.throws_per_turn()).collect()
    }

    fn prepare(settings: &GamesSettings<B>, landings: &Vec<f64>) -> GameTable {
        GameTable::new(settings, landings)
    }

    fn play_block(table: &GameTable, block: &Block) -> GamesTally {
        GamesTally::of_block(table, block)
    }

    fn headline(_: &GamesSettings<B>, tally: &GamesTally, _: &Batches) -> Option<Estimate> {
        tally.estimate(Ratio::Finished)
    }

    fn exact_figures(_: &Findings<Self>, _: &Findings<Self>) -> Figures {
        Figures::new()
    }

    fn simulated_figures(variant: &Findings<Self>) -> Figures {
        results::figures(variant)
    }

    fn tables(variant: &Findings<Self>) -> Vec<Table> {
        let deed_values =
            (variant.settings.head_start != HeadStart::None).then(|| results::deed_values(variant));
        [results::players(variant), results::seats(variant), results::lengths(variant.tally)]
            .into_iter()
            .chain(deed_values)
            .collect()
    }

    fn documents(variant: &Findings<Self>, name: &str) -> Vec<(&'static str, String)> {
        let log = |game| {
            replay::replay(
                &GameTable::new(variant.settings, variant.analysis),
                name,
                variant.seed,
                game,
                variant.tally.work(),
            )
        };
        variant.settings.replay.map(|game| (REPLAY_FILE, log(game))).into_iter().collect()
    }

    fn close_up(variant: &Findings<Self>, only: bool) -> Option<String> {
        only.then(|| results::players_for_terminal(variant))
    }

    fn notes(_: &GamesSettings<B>) -> Vec<&'static str> {
        vec![
            "Lengths and win rates are of finished games. A game that reaches `table.max_rounds` has no winner.",
        ]
    }
}
