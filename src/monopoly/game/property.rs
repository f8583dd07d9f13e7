//! Buying, auctions, trades, lifting mortgages and building.

use super::{Event, Game, Luck, Observer, Party, Reason};
use crate::monopoly::board::{Money, Square};
use crate::monopoly::bots::{Development, Trade};

impl<L: Luck, O: Observer> Game<'_, L, O> {
    pub(super) fn hand_over(&mut self, deed: usize, owner: Option<usize>) {
        self.state.set_owner(self.board, deed, owner);
        self.note(Event::Received { deed, owner });
    }

    /// The deed on a square that a bot names, which may be from any board.
    pub(super) fn named_deed(&self, square: Square) -> Option<usize> {
        Some(square)
            .filter(|square| square.index() < self.board.spaces.len())
            .and_then(|square| self.board.deed_at(square))
    }

    pub(super) fn offer_deed(&mut self, seat: usize, number: usize) {
        let deed = &self.board.deeds[number];
        if self.state.players[seat].cash >= deed.price
            && self.ask(seat, |bot, view| bot.buys(view, deed.square))
        {
            self.transfer(Party::Player(seat), Party::Bank, deed.price, Reason::Price);
            return self.hand_over(number, Some(seat));
        }
        self.note(Event::Declined(number));
        self.auction(number, seat);
    }

    /// The highest limit wins, at just over the second. Ties go in turn order, with `last` last.
    pub(super) fn auction(&mut self, deed: usize, last: usize) {
        if !self.setting.rules.auctions {
            return;
        }
        let square = self.board.deeds[deed].square;
        let (mut winner, mut highest, mut second) = (None, 0, 0);
        for seat in self.seats_after(last) {
            if self.state.players[seat].is_out {
                continue;
            }
            let limit = self
                .ask(seat, |bot, view| bot.bid_limit(view, square))
                .min(self.state.players[seat].cash);
            second = second.max(limit.min(highest));
            if limit > highest {
                (winner, highest) = (Some(seat), limit);
            }
        }
        if let Some(seat) = winner {
            self.transfer(Party::Player(seat), Party::Bank, highest.min(second + 1), Reason::Bid);
            self.hand_over(deed, winner);
        }
    }

    /// Before the first throw of a turn. Each development uses up a mortgage or a level, and the
    /// first that is not allowed ends them, so no bot can keep this going.
    #[inline(never)]
    pub(super) fn manage_property(&mut self, seat: usize) {
        if self.setting.rules.trading
            && let Some(trade) = self.ask(seat, |bot, view| bot.propose(view))
        {
            self.trade(seat, trade);
        }
        while let Some(development) = self.ask(seat, |bot, view| bot.develop(view))
            && self.develop(seat, development).is_some()
        {}
        self.state.players[seat].idle_below = self.bots[seat].idle_below();
    }

    /// `None` if it is not allowed.
    fn develop(&mut self, seat: usize, development: Development) -> Option<()> {
        let (Development::Lift(square) | Development::Build(square)) = development;
        let number =
            self.named_deed(square).filter(|&deed| self.state.owner(deed) == Some(seat))?;
        let (deed, title, cash) =
            (&self.board.deeds[number], self.state.titles[number], self.state.players[seat].cash);
        let lifting = deed.mortgage() + deed.interest();
        match development {
            Development::Lift(_) if title.mortgaged && cash >= lifting => {
                self.transfer(Party::Player(seat), Party::Bank, lifting, Reason::Mortgage);
                self.state.set_mortgaged(self.board, number, false);
                self.note(Event::Lifted(number));
            }
            Development::Build(_)
                if self.state.may_build(self.board, seat, number) && cash >= deed.house_cost =>
            {
                self.transfer(Party::Player(seat), Party::Bank, deed.house_cost, Reason::Buildings);
                self.state.set_level(self.board, number, title.level + 1);
                self.note(Event::Rebuilt(deed.group));
            }
            _ => return None,
        }
        Some(())
    }

    /// The interest on receiving the deeds on these squares, if `seat` may trade them all away.
    fn fees_if_tradable(&self, seat: usize, squares: &[Square]) -> Option<Money> {
        let fee = |(place, &square): (usize, &Square)| {
            let deed = self.named_deed(square)?;
            let allowed = self.state.owner(deed) == Some(seat)
                && self.state.group_is_bare(self.board, deed)
                && !squares[..place].contains(&square);
            allowed.then(|| self.state.transfer_fees(self.board, [deed].into_iter()))
        };
        squares.iter().enumerate().map(fee).sum()
    }

    /// `None` if it is not allowed or not accepted. Each side must have its part in cash.
    fn trade(&mut self, seat: usize, Trade { partner, give, take, pay }: Trade) -> Option<()> {
        self.state.players.get(partner).filter(|other| partner != seat && !other.is_out)?;
        let offer = Trade::new(seat, take, give, pay.checked_neg()?);
        let sides = [
            (seat, partner, pay, &offer.give, self.fees_if_tradable(partner, &offer.give)?),
            (partner, seat, offer.pay, &offer.take, self.fees_if_tradable(seat, &offer.take)?),
        ];
        let affordable = sides
            .iter()
            .all(|&(side, _, pays, _, fees)| pays <= self.state.players[side].cash - fees);
        (affordable && self.ask(partner, |bot, view| bot.accepts(view, &offer))).then_some(())?;

        self.note(Event::Traded { partner });
        for (side, other, pays, ..) in sides {
            self.transfer(Party::Player(side), Party::Player(other), pays.max(0), Reason::Trade);
        }
        for (side, _, _, received, fees) in sides {
            for deed in received.iter().filter_map(|&square| self.board.deed_at(square)) {
                self.hand_over(deed, Some(side));
            }
            self.transfer(Party::Player(side), Party::Bank, fees, Reason::Interest);
        }
        Some(())
    }
}
