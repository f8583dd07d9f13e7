//! An arena is one table at which a master is tried against rivals of one kind.

use std::sync::{Arc, mpsc};

use super::super::Master;
use super::super::style::Style;
use super::learning::Record;
use crate::config::Source;
use crate::engine::{Block, Cancel};
use crate::monopoly::board::{self, BUILT_IN, Dice, GameRules, JailPolicy, Square};
use crate::monopoly::bots::built_in_bots;
use crate::monopoly::bots::expert::{ExpertParts, ExpertView, Expertise, Opponents};
use crate::monopoly::play::{GameInPlay, GameSetup, SeededLuck, State};

/// Few games that last longer ever end.
const MAX_ROUNDS: u32 = 150;
/// Little happens after this many rounds, so only one in so many more is learnt from.
const DENSE_ROUNDS: u32 = 40;
const SPARSE_STEP: u32 = 6;

/// A table has a board, a number of players and a change to the board's rules.
type TableSpec = (&'static str, usize, fn(&mut GameRules));

/// Nearly half of the tables have the usual game.
pub(super) const TABLES: [TableSpec; 22] = [
    ("classic", 2, |_| {}),
    ("classic", 3, |_| {}),
    ("classic", 5, |_| {}),
    ("classic", 6, |_| {}),
    ("cities", 4, |_| {}),
    ("cities", 3, |_| {}),
    ("london", 4, |rules| (rules.starting_cash, rules.auctions) = (1200, false)),
    ("london", 4, |rules| (rules.starting_cash, rules.salary) = (1800, 250)),
    ("london", 4, |rules| (rules.starting_cash, rules.salary) = (900, 150)),
    ("classic", 4, |rules| (rules.starting_cash, rules.salary) = (600, 120)),
    ("classic", 4, |rules| rules.movement.dice = Dice { count: 2, sides: 5 }),
    ("classic", 4, |rules| (rules.free_parking_seed, rules.houses) = (100, Some(24))),
    USUAL,
    USUAL,
    USUAL,
    USUAL,
    USUAL,
    USUAL,
    USUAL,
    USUAL,
    USUAL,
    USUAL,
];
const USUAL: TableSpec = ("classic", 4, |_| {});

pub(super) struct Arena {
    setup: GameSetup,
    expertise: Arc<Expertise>,
    players: usize,
}

impl Arena {
    pub fn new((name, players, change): TableSpec) -> Self {
        let (name, text) = BUILT_IN.into_iter().find(|it| it.0 == name).expect("it is built in");
        let board = board::parse(&Source::new(name, text, Default::default()));
        let board = Arc::new(board.expect("a built-in board is valid"));
        let mut rules = board.rules;
        change(&mut rules);
        let setup = GameSetup::new(board, rules, MAX_ROUNDS, Vec::new(), 0.0);
        let expertise = Expertise::new(ExpertParts::ALL, &setup, JailPolicy::Leave, Square::GO);
        Self { setup, expertise, players }
    }

    /// Plays one game, in which the master has the seat that this `turn` gives it.
    pub fn play(&self, style: &Style, rivals: &[&str], block: &Block, turn: usize) -> Record {
        let Self { setup, expertise, players } = self;
        let rival = |seat: usize| {
            let name = rivals[(seat + turn / players) % rivals.len()];
            built_in_bots().find(|it| it.name == name)?.make(Some(expertise))
        };
        let own_seat = turn % players;
        let (sender, journal) = mpsc::channel();
        let master = || {
            let sender = sender.clone();
            let note = move |view: &ExpertView, opponents: &Opponents| {
                if view.state.round <= DENSE_ROUNDS || view.state.round.is_multiple_of(SPARSE_STEP)
                {
                    _ = sender.send(opponents.evaluator(view).now().features().to_vec());
                }
            };
            Master { onlooker: Some(Box::new(note)), ..Master::new(style.clone()) }
        };
        let bot = |seat| match seat == own_seat {
            true => master().seated(expertise.clone()),
            false => rival(seat).expect("the rival is built in"),
        };
        let state = State::new(&setup.movement.board, &setup.rules, *players);
        let luck = SeededLuck::new(&setup.roller, block, 0);
        let mut game = GameInPlay::new(setup, state, (0..*players).map(bot).collect(), luck, ());
        let result = game.play(Cancel::NEVER).expect("nothing cancels it");
        Record { positions: journal.try_iter().collect(), own_seat, winner: result.winner }
    }
}
