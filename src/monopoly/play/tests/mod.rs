//! These tests play scripted turns on the classic board, and check invariants over random games.

mod baselines;
mod debts;
mod fast_path;
mod house_rules;
mod invariants;
mod property;
mod turns;

use std::collections::VecDeque;
use std::sync::Arc;

use super::*;
use crate::monopoly::board::{Card, Money, Square, Throw, Token};
use crate::monopoly::bots::BASELINES;
use crate::monopoly::testing::classic;

const CHANCE: usize = 0;
const CHEST: usize = 1;

/// This luck has chosen throws and picks. With no picks, it leaves decks in the order that they have.
#[derive(Default)]
struct ScriptedLuck(VecDeque<(u16, u16)>, VecDeque<usize>);

impl Luck for ScriptedLuck {
    fn peek(&mut self, _: usize) -> Throw {
        let &(one, other) = self.0.front().expect("the turn wants another throw");
        Throw { total: one + other, double: one == other }
    }

    fn pass(&mut self, _: usize) {
        self.0.pop_front();
    }

    fn fresh_throw(&mut self) -> u16 {
        self.throw(0).total
    }

    fn pick(&mut self, cards: usize) -> usize {
        self.1.pop_front().unwrap_or(cards - 1)
    }
}

impl Observer for Vec<Event> {
    fn see(&mut self, _: &State, event: Event) {
        self.push(event);
    }
}

/// A puppet does just what a test tells it to.
#[derive(Clone, Default)]
struct Puppet {
    buys: bool,
    bid: Money,
    extra_limit: Money,
    jail: Option<JailChoice>,
    trade: Option<Trade>,
    developments: VecDeque<Development>,
    liquidations: VecDeque<Liquidation>,
}

impl Bot for Puppet {
    fn buys(&mut self, _: &View, _: Square) -> bool {
        self.buys
    }

    fn bid_limit(&mut self, _: &View, _: Square) -> Money {
        self.bid
    }

    fn in_jail(&mut self, _: &View) -> JailChoice {
        self.jail.unwrap_or(JailChoice::Throw)
    }

    fn propose(&mut self, _: &View) -> Option<Trade> {
        self.trade.take()
    }

    fn accepts(&mut self, _: &View, _: &Trade) -> bool {
        true
    }

    fn develop(&mut self, _: &View) -> Option<Development> {
        self.developments.pop_front()
    }

    fn limit_for(&mut self, _: &View, _: Extra) -> Money {
        self.extra_limit
    }

    fn raise(&mut self, _: &View, _: Money) -> Option<Liquidation> {
        self.liquidations.pop_front()
    }
}

fn bidding(bid: Money) -> Puppet {
    Puppet { bid, ..Puppet::default() }
}

fn leaving_jail(choice: JailChoice) -> Puppet {
    Puppet { jail: Some(choice), ..Puppet::default() }
}

fn trading(partner: usize, give: &[u8], take: &[u8], pay: Money) -> Puppet {
    let [give, take] = [give, take].map(|numbers| numbers.iter().copied().map(Square).collect());
    Puppet { trade: Some(Trade::new(partner, give, take, pay)), ..Puppet::default() }
}

type TestGame = GameInPlay<'static, ScriptedLuck, Vec<Event>>;

fn setup(board: Arc<Board>, rules: GameRules, max_rounds: u32) -> GameSetup {
    let landings = vec![0.03; board.deeds.len()];
    GameSetup::new(board, rules, max_rounds, landings, 5.0)
}

/// Seats puppets on the classic board, under the default rules as `change` leaves them.
fn table_with(players: usize, change: impl FnOnce(&mut GameRules)) -> TestGame {
    let mut rules = GameRules::default();
    change(&mut rules);
    let setup = Box::leak(Box::new(setup(classic(), rules, 2)));
    let state = State::new(&setup.movement.board, &rules, players);
    let bots = (0..players).map(|_| Box::new(Puppet::default()) as Box<dyn Bot>).collect();
    GameInPlay::new(setup, state, bots, ScriptedLuck::default(), Vec::new())
}

/// Seats three puppets on Go, with 1,500 each.
fn table() -> TestGame {
    table_with(3, |_| {})
}

/// Puts the first player, with this cash, three squares before a hotel whose rent is 2,000.
fn doomed(cash: Money) -> TestGame {
    table().on(36).with_cash(0, cash).built(1, &[(37, 5), (39, 5)])
}

/// Deeds are given by their squares.
impl TestGame {
    fn deed(&self, square: u8) -> usize {
        self.board.deed_at(Square(square)).unwrap()
    }

    fn with_cash(mut self, seat: usize, cash: Money) -> Self {
        self.state.players[seat].cash = cash;
        self
    }

    /// Puts the first player on this square.
    fn on(mut self, square: u8) -> Self {
        self.state.players[0].token = Token::on(Square(square));
        self
    }

    fn jailing(mut self, seat: usize) -> Self {
        self.state.players[seat].token = self.setup.movement.jailed();
        self
    }

    fn owning(mut self, seat: usize, squares: &[u8]) -> Self {
        for &square in squares {
            self.state.set_owner(self.board, self.deed(square), Some(seat));
        }
        self
    }

    fn mortgaged(mut self, seat: usize, squares: &[u8]) -> Self {
        self = self.owning(seat, squares);
        squares.iter().for_each(|&it| self.state.set_mortgaged(self.board, self.deed(it), true));
        self
    }

    fn with_jail_card(mut self, seat: usize) -> Self {
        self.decks[CHANCE] = DrawPile::new(&self.board.decks[CHANCE], 1, |_| {});
        self.state.players[seat].jail_cards.push(CHANCE as u8);
        self
    }

    fn built(mut self, seat: usize, levels: &[(u8, u8)]) -> Self {
        for &(square, level) in levels {
            self = self.owning(seat, &[square]);
            self.state.set_level(self.board, self.deed(square), level);
        }
        self
    }

    fn stacked(mut self, deck: usize, cards: &[Card]) -> Self {
        let mut board = self.board.clone();
        board.decks[deck].cards = cards.to_vec();
        self.decks[deck] = DrawPile::new(&board.decks[deck], 0, |_| {});
        let setup = setup(board.into(), self.setup.rules, self.setup.max_rounds);
        self.setup = Box::leak(Box::new(setup));
        self.board = &self.setup.movement.board;
        self
    }

    fn playing(mut self, seat: usize, puppet: Puppet) -> Self {
        self.bots[seat] = Box::new(puppet);
        self
    }

    fn bidding(self, bids: [Money; 3]) -> Self {
        (0..3).fold(self, |table, seat| table.playing(seat, bidding(bids[seat])))
    }

    fn playing_as(mut self, seat: usize, name: &str) -> Self {
        self.bots[seat] =
            BASELINES.iter().find(|bot| bot.name == name).unwrap().make(None).unwrap();
        self.state.players[seat].waits_in_jail = self.bots[seat].shortcuts().waits_in_jail;
        self
    }

    /// Plays the first player's turn, which must take exactly these throws.
    #[track_caller]
    fn turn(mut self, throws: &[(u16, u16)]) -> Self {
        self.luck.0.extend(throws);
        self.open_turn(0);
        self.finish_turn(0);
        assert!(self.luck.0.is_empty(), "throws were left over");
        self
    }

    /// Plays only what the first player does before throwing.
    fn managed(mut self) -> Self {
        self.manage_property(0);
        self
    }

    fn cash(&self) -> Vec<Money> {
        self.state.players.iter().map(|player| player.cash).collect()
    }

    /// Returns the houses and hotels that the bank has.
    fn stock(&self) -> (u32, u32) {
        (self.state.houses, self.state.hotels)
    }

    /// Returns the first player's square, and whether it is held there.
    fn place(&self) -> (u8, bool) {
        let token = self.state.players[0].token;
        (token.square.0, token.is_in_jail())
    }

    fn owner(&self, square: u8) -> Option<usize> {
        self.state.owner(self.deed(square))
    }

    fn levels<const N: usize>(&self, squares: [u8; N]) -> [u8; N] {
        squares.map(|square| self.state.titles[self.deed(square)].level)
    }

    fn mortgages(&self) -> Vec<u8> {
        let deeds = self.board.deeds.iter().zip(&self.state.titles);
        deeds.filter(|(_, title)| title.mortgaged).map(|(deed, _)| deed.square.0).collect()
    }

    fn bankrupts(&self) -> Vec<usize> {
        let loser = |event: &Event| match *event {
            Event::Bankrupt { seat, .. } => Some(seat),
            _ => None,
        };
        self.observer.iter().filter_map(loser).collect()
    }
}
