//! An action is a player's first move in a position. A play-out makes it, and leaves the rest to bots.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::engine::{Block, Cancel, Cancelled};
use crate::monopoly::board::{Board, Money, Square};
use crate::monopoly::bots::entrant::Entrant;
use crate::monopoly::play::{
    Bot, Dealing, Development, Extra, GameInPlay, JailChoice, Liquidation, SeededLuck, Shortcuts,
    State, Trade, View,
};
use crate::monopoly::studies::games::GameTable;

/// This is the winner's seat, or `None` if the game did not end.
pub(super) type Winner = Option<u8>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Action {
    /// The player's own bot makes every choice.
    OwnPlay,
    /// In these two the deed is offered to the player before its turn.
    Buy(usize),
    Decline {
        deed: usize,
        bid: Money,
    },
    /// The deal is made, whatever the partner's bot would say.
    Trade(Deal),
    /// The player makes no trade in this turn.
    Wait,
    NeverTrade,
    /// The player makes no trade, and then takes just these steps.
    Develop(Vec<Step>),
    Jail {
        after: Vec<Step>,
        leaves: bool,
    },
}

/// A deal is a trade by the player whose turn it is, who pays the `cash`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Deal {
    pub partner: usize,
    pub give: Vec<usize>,
    pub get: Vec<usize>,
    pub cash: Money,
    /// Such a deal is settled before the turn, so it does not use up the player's own proposal.
    pub is_offer: bool,
}

/// A step is a development in a form that can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Step {
    Mortgage(usize),
    Lift(usize),
    Build(usize),
}

impl Step {
    pub fn of(view: &View, development: Development) -> Self {
        match development {
            Development::Mortgage(square) => Self::Mortgage(view.number(square)),
            Development::Lift(square) => Self::Lift(view.number(square)),
            Development::Build(square) => Self::Build(view.number(square)),
        }
    }

    fn development(self, board: &Board) -> Development {
        match self {
            Self::Mortgage(deed) => Development::Mortgage(board.deeds[deed].square),
            Self::Lift(deed) => Development::Lift(board.deeds[deed].square),
            Self::Build(deed) => Development::Build(board.deeds[deed].square),
        }
    }

    /// A mortgage costs less than nothing.
    pub fn cost(self, board: &Board) -> Money {
        match self {
            Self::Mortgage(deed) => -board.deeds[deed].mortgage(),
            Self::Lift(deed) => board.deeds[deed].lifting_cost(),
            Self::Build(deed) => board.deeds[deed].house_cost,
        }
    }
}

/// Returns the cash that the player to move has after these steps.
pub(super) fn cash_after(steps: &[Step], board: &Board, state: &State) -> Money {
    state.players[state.turn].cash - steps.iter().map(|step| step.cost(board)).sum::<Money>()
}

impl Deal {
    pub fn of(view: &View, trade: &Trade) -> Self {
        let numbers = |deeds: &[Square]| deeds.iter().map(|&deed| view.number(deed)).collect();
        let (give, get) = (numbers(&trade.give), numbers(&trade.take));
        Self { partner: trade.partner, give, get, cash: trade.pay, is_offer: false }
    }

    /// Returns the action that the deal's gains are measured against.
    pub fn refusal(&self) -> Action {
        if self.is_offer { Action::OwnPlay } else { Action::Wait }
    }

    pub fn at(&self, cash: Money) -> Self {
        Self { cash, ..self.clone() }
    }

    /// Returns the payments that both sides have the cash for, beside the interest on mortgages.
    pub fn payable(&self, board: &Board, state: &State) -> RangeInclusive<Money> {
        let spare = |seat: usize, deeds: &[usize]| {
            let fees = deeds.iter().map(|&deed| state.transfer_fee(board, deed));
            state.players[seat].cash - fees.sum::<Money>()
        };
        -spare(self.partner, &self.give)..=spare(state.turn, &self.get)
    }

    fn trade(&self, board: &Board) -> Trade {
        let squares = |deeds: &[usize]| deeds.iter().map(|&it| board.deeds[it].square).collect();
        Trade::new(self.partner, squares(&self.give), squares(&self.get), self.cash)
    }
}

impl Action {
    pub fn deal(&self) -> Option<&Deal> {
        if let Self::Trade(deal) = self { Some(deal) } else { None }
    }

    /// Plays the block's game number `game` from the table's position, with these players.
    pub(super) fn play(
        &self,
        table: &GameTable,
        players: &[Entrant],
        (block, game): (&Block, usize),
        cancel: Cancel,
    ) -> Result<Winner, Cancelled> {
        let (me, board) = (table.start.turn, &*table.setup.movement.board);
        let seated = |(seat, player): (usize, &Entrant)| -> Box<dyn Bot> {
            let bot = player.make(table.expertise.as_ref()).expect("advice has the expertise");
            if seat == me { Box::new(ScriptedBot { script: self.script(table), bot }) } else { bot }
        };
        let bots = players.iter().enumerate().map(seated).collect();
        let luck = SeededLuck::new(&table.setup.roller, block, game);
        let mut game = GameInPlay::new(&table.setup, table.start.clone(), bots, luck, ());
        match self {
            &Self::Buy(deed) | &Self::Decline { deed, .. } => game.offer_deed(me, deed),
            Self::Trade(deal) => game.make_trade(me, &deal.trade(board)),
            _ => {}
        }
        Ok(game.play(cancel)?.winner.map(|seat| seat as u8))
    }

    fn script(&self, GameTable { setup, start, .. }: &GameTable) -> Script {
        let board = &*setup.movement.board;
        let waiting = Script { waits: true, ..Script::default() };
        let developing = |steps: &[Step]| Script {
            developments: Some(steps.iter().rev().map(|step| step.development(board)).collect()),
            ..waiting.clone()
        };
        match *self {
            Self::OwnPlay | Self::Trade(Deal { is_offer: true, .. }) => Script::default(),
            Self::Buy(_) => Script { buys: Some(true), ..Script::default() },
            Self::Decline { deed, bid } => {
                // A player who is not asked must not keep the answer for another deed.
                let can_pay = start.raisable(board, start.turn) >= board.deeds[deed].price;
                let bid = setup.rules.auctions.then_some(bid);
                Script { buys: can_pay.then_some(false), bid, ..Script::default() }
            }
            Self::Trade(_) | Self::Wait => waiting,
            Self::NeverTrade => Script { never_trades: true, ..Script::default() },
            Self::Develop(ref steps) => developing(steps),
            Self::Jail { ref after, leaves } => {
                let choice = match start.players[start.turn].jail_cards[..] {
                    _ if !leaves => JailChoice::Throw,
                    [] => JailChoice::Pay,
                    _ => JailChoice::UseCard,
                };
                Script { jail: Some(choice), ..developing(after) }
            }
        }
    }
}

/// A script holds what a player answers when first asked. `None` leaves an answer to the bot.
#[derive(Clone, Default)]
struct Script {
    buys: Option<bool>,
    bid: Option<Money>,
    waits: bool,
    never_trades: bool,
    /// The next one is last.
    developments: Option<Vec<Development>>,
    jail: Option<JailChoice>,
}

struct ScriptedBot {
    script: Script,
    bot: Box<dyn Bot>,
}

impl Bot for ScriptedBot {
    fn buys(&mut self, view: &View, deed: Square) -> bool {
        self.script.buys.take().unwrap_or_else(|| self.bot.buys(view, deed))
    }

    fn bid_limit(&mut self, view: &View, deed: Square) -> Money {
        self.script.bid.take().unwrap_or_else(|| self.bot.bid_limit(view, deed))
    }

    fn borrows_to_buy(&self) -> bool {
        self.bot.borrows_to_buy()
    }

    fn observe(&mut self, view: &View, seat: usize, dealing: Dealing) {
        self.bot.observe(view, seat, dealing);
    }

    fn in_jail(&mut self, view: &View) -> JailChoice {
        self.script.jail.take().unwrap_or_else(|| self.bot.in_jail(view))
    }

    fn propose(&mut self, view: &View) -> Option<Trade> {
        let is_silent = std::mem::take(&mut self.script.waits) || self.script.never_trades;
        if is_silent { None } else { self.bot.propose(view) }
    }

    fn accepts(&mut self, view: &View, trade: &Trade) -> bool {
        !self.script.never_trades && self.bot.accepts(view, trade)
    }

    fn develop(&mut self, view: &View) -> Option<Development> {
        // An auction of houses may cut the steps short, and the rest are not for a later turn.
        let Some(mut steps) = self.script.developments.take().filter(|_| view.state.round == 1)
        else {
            return self.bot.develop(view);
        };
        let next = steps.pop()?;
        self.script.developments = Some(steps);
        Some(next)
    }

    fn limit_for(&mut self, view: &View, extra: Extra) -> Money {
        self.bot.limit_for(view, extra)
    }

    fn raise(&mut self, view: &View, debt: Money) -> Option<Liquidation> {
        self.bot.raise(view, debt)
    }

    /// It makes none of the promises that would skip a question.
    fn shortcuts(&self) -> Shortcuts {
        let sees_own_dealings = self.bot.shortcuts().sees_own_dealings;
        Shortcuts { sees_own_dealings, ..Shortcuts::default() }
    }
}
