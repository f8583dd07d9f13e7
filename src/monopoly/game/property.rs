//! Buying, auctions, trades, lifting mortgages and building.

use super::{Event, Game, Luck, Observer, Party, Reason};
use crate::monopoly::board::Square;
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
    #[inline(always)]
    pub(super) fn manage_property(&mut self, seat: usize) {
        let player = &self.state.players[seat];
        if player.cash >= player.idle_below {
            self.consult(seat);
        }
    }

    #[inline(never)]
    fn consult(&mut self, seat: usize) {
        if self.setting.rules.trading
            && let Some(trade) = self.ask(seat, |bot, view| bot.propose(view))
        {
            self.trade(seat, &trade);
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

    /// The deeds on these squares, if `seat` may trade them all away.
    fn tradable(&self, seat: usize, squares: &[Square]) -> Option<Vec<usize>> {
        let mut deeds = Vec::new();
        for &square in squares {
            let deed = self.named_deed(square)?;
            let allowed =
                self.state.owner(deed) == Some(seat) && self.state.group_is_bare(self.board, deed);
            deeds.push(Some(deed).filter(|_| allowed && !deeds.contains(&deed))?);
        }
        Some(deeds)
    }

    /// `None` if it is not allowed or not accepted. Each side must have its part in cash.
    fn trade(&mut self, seat: usize, trade: &Trade) -> Option<()> {
        let partner = Some(trade.partner).filter(|&partner| partner != seat)?;
        self.state.players.get(partner).filter(|partner| !partner.is_out)?;
        let sides = [
            (seat, partner, trade.pay, self.tradable(partner, &trade.take)?),
            (partner, seat, trade.pay.checked_neg()?, self.tradable(seat, &trade.give)?),
        ];
        let fees = sides
            .each_ref()
            .map(|(.., received)| self.state.transfer_fees(self.board, received.iter().copied()));
        let affordable = sides
            .iter()
            .zip(fees)
            .all(|(&(side, _, pays, _), fee)| pays <= self.state.players[side].cash - fee);
        let as_seen_by_partner = || Trade {
            partner: seat,
            give: trade.take.clone(),
            take: trade.give.clone(),
            pay: -trade.pay,
        };
        (affordable && self.ask(partner, |bot, view| bot.accepts(view, &as_seen_by_partner())))
            .then_some(())?;

        self.note(Event::Traded { partner });
        for &(side, other, pays, _) in &sides {
            self.transfer(Party::Player(side), Party::Player(other), pays.max(0), Reason::Trade);
        }
        for ((side, _, _, received), fee) in sides.into_iter().zip(fees) {
            received.into_iter().for_each(|deed| self.hand_over(deed, Some(side)));
            self.transfer(Party::Player(side), Party::Bank, fee, Reason::Interest);
        }
        Some(())
    }
}
