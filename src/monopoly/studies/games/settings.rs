//! The settings of whole games say who plays, and from where.

use std::sync::Arc;

use crate::config::{Form, Reader, Value};
use crate::engine::Simulation;
use crate::monopoly::board::Space;
use crate::monopoly::bots::entrant::{self, Entrant, PLAYERS};
use crate::monopoly::bots::expert::ExpertParts;
use crate::monopoly::bots::{BASELINES, EXPERT, MASTER, NamedBot};
use crate::monopoly::play::{State, position};
use crate::monopoly::studies::settings::MonopolySettings;

pub(crate) const POSITION: &str = "table.position";

#[derive(Clone)]
pub(crate) struct Games {
    pub common: MonopolySettings,
    pub position: Option<Arc<State>>,
    pub rotate_seats: bool,
    /// This is true if any of the bots may look at the chain's landing odds.
    pub needs_odds: bool,
    /// This is `None` if neither an expert nor a master plays.
    pub expert: Option<ExpertParts>,
    pub head_start: HeadStart,
    /// The game of this number is written out as a log.
    pub replay: Option<u64>,
    /// Every game is followed round by round, and not just a sample.
    pub follows_all: bool,
    pub lists_games: bool,
}

/// This says whether to find what deeds are worth, and how the first player comes by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeadStart {
    None,
    Free,
    Paid,
}

impl Games {
    /// Reads the settings. `own_bots` are a library user's, beside the built-in ones.
    pub fn read(reader: &mut Reader, own_bots: &[NamedBot]) -> Self {
        const DEED_VALUES: &str = "table.deed_values";

        let table = Self::read_table(reader, Self::ID.name, own_bots, false);
        let kinds =
            [("none", HeadStart::None), ("free", HeadStart::Free), ("paid", HeadStart::Paid)];
        let head_start = reader.choice(DEED_VALUES, &kinds);
        if table.position.is_some() && head_start != HeadStart::None {
            let cause = format!(
                "`{DEED_VALUES}` is about the start of a game, so it cannot go with `{POSITION}`"
            );
            reader.reject(&[DEED_VALUES], cause);
        }
        let replay = reader.whole("output.replay", None, 0..=i64::MAX);
        let rotate_seats = reader.switch("table.rotate_seats", table.position.is_none());
        let follows_all = reader.switch("table.follow_all", false);
        let lists_games = reader.switch("output.each_game", false);
        Self { rotate_seats, head_start, replay, follows_all, lists_games, ..table }
    }

    pub fn players(&self) -> &[Entrant] {
        &self.common.players
    }

    /// Reads who plays, and from where. With `expert_moves`, an expert or a master has the next turn.
    pub fn read_table(
        reader: &mut Reader,
        study: &str,
        own_bots: &[NamedBot],
        expert_moves: bool,
    ) -> Self {
        let uses = |key: &str| {
            let sections = ["rules.", "table.", "adjust.", "bot."];
            sections.iter().any(|section| key.starts_with(section)) || key == "purchase.threshold"
        };
        let mut common = MonopolySettings::read(reader, study, uses, own_bots);
        refuse_endless_cards(reader, &common);
        check_house_rules(reader, &common);
        let needs_odds = common.players.iter().any(|player| player.base.needs_odds());
        for key in ["chain.start", "chain.jail", "purchase.threshold"] {
            if reader.is_given(key) {
                reader.warn(format!(
                    "in whole games `{key}` only informs bots that use the landing odds"
                ));
            }
        }
        let path =
            reader.parse(POSITION, &[Form::Text], "the path of a position file", Value::name);
        reader.show(POSITION, path);
        // What is possible depends on the board and the rules.
        let context = (common.board().digest, common.rules);
        let parse = |source: &_| position::parse(source, &common.movement, &common.rules);
        let position = reader.file(POSITION, &[], context, parse);

        if position.is_some() {
            common.rules.dealt_deeds = 0;
            reader.set_aside("rules.dealt_deeds", "in a game that starts from a position");
        }
        let named = |bot: NamedBot| {
            Entrant::of(*own_bots.iter().find(|own| own.name == bot.name).unwrap_or(&bot))
        };
        let listed = common.players.len();
        let seats = position.as_ref().map_or(listed, |state| state.players.len());
        if seats != listed {
            if reader.is_given(PLAYERS) {
                let cause =
                    format!("`{PLAYERS}` has {listed} players, but the position has {seats}");
                reader.reject(&[PLAYERS], cause);
            }
            common.players.resize(seats, named(BASELINES[0]));
            reader.show(PLAYERS, entrant::describe(&common.players));
        }
        let mover = position.as_ref().map(|state| state.turn).filter(|_| expert_moves);
        if let Some(seat) = mover
            .filter(|&seat| ![EXPERT.name, MASTER.name].contains(&common.players[seat].base.name))
        {
            if reader.is_given(PLAYERS) {
                let cause = format!(
                    "the advice is for player {seat}, whose turn it is, so that one of `{PLAYERS}` must be \"expert\" or \"master\""
                );
                reader.reject(&[PLAYERS], cause);
            }
            common.players[seat] = named(EXPERT);
            reader.show(PLAYERS, entrant::describe(&common.players));
        }
        entrant::read_names(reader, &mut common.players);
        let has_expert = common.players.iter().any(|player| player.base.name == EXPERT.name);
        let needs_expertise =
            expert_moves || common.players.iter().any(|it| it.base.needs_expertise());
        let expert =
            ExpertParts::read(reader, has_expert).or(needs_expertise.then_some(ExpertParts::ALL));
        if needs_odds || expert.is_some() {
            common.check_long_run(reader);
        }
        Self {
            rotate_seats: false,
            common,
            position,
            needs_odds,
            expert,
            head_start: HeadStart::None,
            replay: None,
            follows_all: false,
            lists_games: false,
        }
    }
}

fn refuse_endless_cards(reader: &mut Reader, common: &MonopolySettings) {
    let board = common.board();
    let endless = reader.once(board.digest, || board.endless_square(true));
    if let Some(square) = endless.filter(|_| common.rules.movement.square_effects) {
        let square = board.label(square);
        let cause =
            format!("once players hold the jail cards, the cards drawn on {square} loop for ever");
        reader.reject(&["board"], cause);
    }
}

/// Refuses house rules that cannot be played, and warns of those that have nothing to act on.
fn check_house_rules(reader: &mut Reader, common: &MonopolySettings) {
    let (rules, board) = (&common.rules, common.board());
    let dice = rules.movement.dice;
    if rules.speed_die && dice.count != 2 {
        let cause = format!("the Speed Die goes with two dice, not with {dice}");
        reader.reject(&["rules.speed_die", "rules.dice"], cause);
    }
    let (has_parking, is_taxed) =
        (board.spaces.contains(&Space::FreeParking), rules.income_tax_millionths > 0);
    let (no_jail, no_parking) = ("where no jail holds anyone", "on a board with no Free Parking");
    let has_jail = common.movement.holding_jail().is_some();
    let is_late = rules.round_limit.is_some_and(|limit| limit > common.max_rounds);
    let outlasts = |limit: u8| usize::from(limit) >= common.players.len();
    for (key, is_moot, circumstance) in [
        (
            "rules.bankruptcy_limit",
            rules.bankruptcy_limit.is_some_and(outlasts),
            "with so few players",
        ),
        ("rules.round_limit", is_late, "beyond `table.max_rounds`"),
        ("rules.free_parking_seed", !has_parking, no_parking),
        ("rules.double_ones_bonus", dice.count < 2, "with one die"),
        ("rules.income_tax_share", board.income_tax().is_none(), "on a board with no tax"),
        ("rules.income_tax_capped", !is_taxed, "without `rules.income_tax_share`"),
        ("rules.houses_before_hotel", !board.top_level_is_hotel, "on a board with no hotels"),
        ("rules.jail_fine", !has_jail, no_jail),
        ("rules.jail_card_sales", !has_jail, no_jail),
    ] {
        if is_moot && reader.is_given(key) {
            reader.warn(format!("`{key}` has no effect {circumstance}"));
        }
    }
}
