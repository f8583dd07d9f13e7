//! A script plays a position out with the first answers fixed, and the rest left to the bots.

use crate::engine::{Block, Cancel, Cancelled};
use crate::monopoly::board::{Money, Square};
use crate::monopoly::play::{
    Bot, Dealing, Development, Extra, GameInPlay, JailChoice, Liquidation, SeededLuck, Trade, View,
};
use crate::monopoly::studies::games::GameTable;

/// A script holds what a player answers when first asked. `None` leaves an answer to the bot.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Script {
    /// This deed is offered to the player before its turn.
    pub for_sale: Option<usize>,
    pub buys: Option<bool>,
    pub bid: Option<Money>,
    /// `Some(None)` means that the player makes no offer.
    pub proposal: Option<Option<Trade>>,
    /// If this is true, the partner is made to accept the proposal.
    pub is_accepted: bool,
    pub accepts: Option<bool>,
    pub never_trades: bool,
    pub developments: Option<Vec<Development>>,
    pub jail: Option<JailChoice>,
}

impl Script {
    pub fn proposing(trade: Option<Trade>) -> Self {
        Self { proposal: Some(trade), ..Self::default() }
    }

    /// Makes no offer, and then makes just these developments.
    pub fn developing(steps: Vec<Development>) -> Self {
        Self { developments: Some(steps), ..Self::proposing(None) }
    }

    /// Plays a game in which the player to move follows this script, and returns the winner's seat.
    pub fn play(
        &self,
        table: &GameTable,
        block: &Block,
        game: usize,
        cancel: Cancel,
    ) -> Result<Option<usize>, Cancelled> {
        let me = table.start.turn;
        let agreed = self.proposal.iter().flatten().find(|_| self.is_accepted);
        let partner = agreed.map(|trade| trade.partner);
        let accepting = Self { accepts: Some(true), ..Self::default() };
        let seated = |seat: usize| -> Box<dyn Bot> {
            match table.bot(seat) {
                bot if seat == me => Box::new(ScriptedBot { script: self.clone(), bot }),
                bot if Some(seat) == partner => {
                    Box::new(ScriptedBot { script: accepting.clone(), bot })
                }
                bot => bot,
            }
        };
        let bots = (0..table.players.len()).map(seated).collect();
        let luck = SeededLuck::new(&table.setup.roller, block, game);
        let mut game = GameInPlay::new(&table.setup, table.start.clone(), bots, luck, ());
        if let Some(deed) = self.for_sale {
            game.offer_deed(me, deed);
        }
        Ok(game.play(cancel)?.winner)
    }
}

/// This bot makes none of the promises that save time, so that it is asked every question.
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
        if self.script.never_trades {
            return None;
        }
        self.script.proposal.take().unwrap_or_else(|| self.bot.propose(view))
    }

    fn accepts(&mut self, view: &View, trade: &Trade) -> bool {
        !self.script.never_trades
            && self.script.accepts.take().unwrap_or_else(|| self.bot.accepts(view, trade))
    }

    fn develop(&mut self, view: &View) -> Option<Development> {
        let Some(steps) = self.script.developments.take() else { return self.bot.develop(view) };
        let (&next, rest) = steps.split_first()?;
        self.script.developments = Some(rest.to_vec());
        Some(next)
    }

    fn limit_for(&mut self, view: &View, extra: Extra) -> Money {
        self.bot.limit_for(view, extra)
    }

    fn raise(&mut self, view: &View, debt: Money) -> Option<Liquidation> {
        self.bot.raise(view, debt)
    }
}
