//! All Monopoly studies accept these settings, so that one file can serve each.

use std::sync::Arc;

use super::keys;
use crate::config::{Diagnostic, Form, Reader, Source, Value};
use crate::engine::KeyBuilder;
use crate::monopoly::board::{
    self, BUILT_IN, Board, GameRules, JAIL_THROWS, JailPolicy, MAX_ROUNDS, MAX_SQUARES, Money,
    Movement, Square, read_money,
};
use crate::monopoly::bots::NamedBot;
use crate::monopoly::bots::entrant::{self, Entrant};
use crate::monopoly::chain::Chain;

pub(super) const SQUARE_FORMS: &[Form] = &[Form::Text, Form::Integer(0, MAX_SQUARES as i64 - 1)];
pub(super) const A_SQUARE: &str = "a square of the board, by its number or its name";

/// The chain depends on these keys, so every study uses them.
const CHAIN_KEYS: [&str; 9] = [
    "board",
    "rules.dice",
    "rules.doubles_roll_again",
    "rules.doubles_to_jail",
    "rules.square_effects",
    "rules.jail_throws",
    "rules.short_game",
    "chain.jail",
    "chain.start",
];

#[derive(Clone)]
pub(crate) struct MonopolySettings {
    /// This has the board as it is played, after `[adjust]`.
    pub movement: Movement,
    /// This is the board as its file has it. No amount changes the chain, so the chain's key is of this.
    printed: Arc<Board>,
    pub rules: GameRules,
    pub jail_policy: JailPolicy,
    pub start: Square,
    pub steps: u64,
    pub cash: Money,
    pub threshold: f64,
    /// The buyer holds the deeds of these numbers.
    pub owned: Vec<usize>,
    pub players: Vec<Entrant>,
    pub max_rounds: u32,
}

impl MonopolySettings {
    /// Warns of any key that is given, but is not among the chain's or those that `uses` accepts.
    pub fn read(
        reader: &mut Reader,
        study: &str,
        uses: fn(&str) -> bool,
        own_bots: &[NamedBot],
    ) -> Self {
        let first_key = reader.keys_read().count();
        reader.switch("simulation.variance_reduction", true);
        let printed = read_board(reader);
        printed.warnings.iter().for_each(|warning| reader.warn(warning));
        let rules = GameRules::read(reader, &printed.rules);
        printed.check_rules(reader, &rules);
        let board = board::adjusted(reader, &printed, rules.houses_before_hotel);
        let jail_policy = reader
            .choice("chain.jail", &[("leave", JailPolicy::Leave), ("stay", JailPolicy::Stay)]);
        let start = reader.parse("chain.start", SQUARE_FORMS, A_SQUARE, |it| board.find_square(it));
        let start = reader.shown("chain.start", start.unwrap_or_default());
        let settings = Self {
            rules,
            jail_policy,
            start,
            steps: reader.whole("chain.steps", Some(10), 0..=i64::MAX).unwrap_or_default(),
            cash: read_money(reader, "purchase.cash", rules.starting_cash),
            threshold: reader.number("purchase.threshold", 5.0, 0.0..=1000.0),
            owned: read_owned(reader, &board),
            players: entrant::read_players(reader, own_bots, &board),
            max_rounds: reader.integer("table.max_rounds", 1000, 1..=MAX_ROUNDS),
            movement: Movement::new(board, rules.movement),
            printed,
        };

        let is_unused = |key: &&str| !CHAIN_KEYS.contains(key) && !uses(key);
        let unused = reader.keys_read().skip(first_key).filter(is_unused);
        for key in unused.filter(|key| reader.is_given(key)).collect::<Vec<_>>() {
            reader.warn(format!("`{key}` has no effect on the {study} study"));
        }
        settings
    }

    pub fn board(&self) -> &Board {
        &self.movement.board
    }

    pub fn chain(&self) -> Chain {
        Chain::new(&self.movement, self.jail_policy)
    }

    /// Adds all that the chain and its long run depend on. Each study adds the rest itself.
    pub fn add_chain_to(&self, key: &mut KeyBuilder) {
        let Self {
            movement,
            printed,
            jail_policy,
            start,
            rules: _,
            steps: _,
            cash: _,
            threshold: _,
            owned: _,
            players: _,
            max_rounds: _,
        } = self;
        keys::add_board(key, printed);
        keys::add_movement_rules(key, &movement.rules);
        key.released((jail_policy, start));
        key.named("jail_throws", movement.rules.jail_throws, JAIL_THROWS);
    }

    pub fn add_amounts_to(&self, key: &mut KeyBuilder) {
        keys::add_amounts(key, self.board(), &self.printed);
    }

    /// A study that rests on the chain alone calls this, instead of [`Self::check_long_run`].
    pub fn check_chain(&self, reader: &mut Reader) {
        if self.rules.speed_die {
            let cause = "the chain cannot have the Speed Die: where that takes a token depends on \
                who owns what, and on the player's choice";
            let help = "play it with `study = \"games\"`";
            reader.reject_with(&["rules.speed_die", "board"], Diagnostic::new(cause).help(help));
        }
        self.check_long_run(reader);
    }

    /// Refuses a chain that has no one long run, and warns of a periodic one.
    pub fn check_long_run(&self, reader: &mut Reader) {
        if reader.has_failed() {
            return;
        }
        let Movement { board, rules } = &self.movement;
        let key = (self.printed.digest, rules, self.jail_policy, self.start);
        let find_period = || self.chain().recurrent_class(self.start).map(|class| class.period);
        let dice = rules.dice;
        match *reader.once(key, find_period) {
            Ok(1) => {}
            Ok(period) => reader.warn(format!(
                "with {dice} the token moves in a cycle of {period} rolls, \
                so the long run is an average over time"
            )),
            Err(squares) => {
                let [one, other] = squares.map(|square| board.label(square));
                let diagnostic = Diagnostic::new(format!(
                    "with {dice} there is no one long run: luck traps the token for ever, \
                    with {one} or with {other}"
                ));
                let help = "use other dice, or cards that join the two parts";
                reader.reject_with(&["rules.dice", "board"], diagnostic.help(help));
            }
        }
    }
}

fn read_board(reader: &mut Reader) -> Arc<Board> {
    let names = BUILT_IN.map(|(name, _)| name);
    let name = reader.keyword_or_path("board", &names, "a board file");
    let built_in = BUILT_IN.into_iter().find(|&(known, _)| known == name);
    let own = built_in
        .is_none()
        .then(|| reader.toml_or_table_file("board", &names, board::parse, board::parse_sheets))
        .flatten();
    own.unwrap_or_else(|| {
        let (name, text) = built_in.unwrap_or(BUILT_IN[0]);
        let source = || Source::new(name, text, Default::default());
        reader.once(name, || board::parse(&source()).expect("a built-in board is valid"))
    })
}

fn read_owned(reader: &mut Reader, board: &Board) -> Vec<usize> {
    let deeds = |value: &Value| {
        value.list(0..=MAX_SQUARES)?.iter().map(|item| board.find_deed(item)).collect()
    };
    let owned =
        reader.parse("purchase.owned", &[Form::List(SQUARE_FORMS)], "a list of deeds", deeds);
    let mut owned: Vec<usize> = owned.unwrap_or_default();
    owned.sort_unstable();
    owned.dedup();
    let squares: Vec<String> =
        owned.iter().map(|&deed| board.deeds[deed].square.0.to_string()).collect();
    let shown = if owned.is_empty() { "none".to_owned() } else { squares.join(" and ") };
    reader.show("purchase.owned", shown);
    owned
}
