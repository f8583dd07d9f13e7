//! These are the rules for buying, auctions, lifting mortgages and building.

use super::{Dealing, Development, Event, GameInPlay, Liquidation, Luck, Observer, Party, Reason};
use crate::monopoly::board::{BitSet, MAX_PLAYERS, Money, Square};

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    #[inline(always)]
    pub(super) fn hand_over(&mut self, deed: usize, owner: Option<usize>) {
        self.state.set_owner(self.board, deed, owner);
        self.note(Event::Received { deed, owner });
    }

    /// Returns the deed on a square that a bot names. The square may be from any board.
    pub(super) fn named_deed(&self, square: Square) -> Option<usize> {
        self.board.spaces.get(square.index()).and_then(|_| self.board.deed_at(square))
    }

    /// Returns as much of `amount` as the player can pay for a deed.
    #[inline(always)]
    fn within_means(&self, seat: usize, amount: Money) -> Money {
        let cash = self.state.players[seat].cash;
        let borrows = amount > cash && self.bots[seat].borrows_to_buy();
        amount.min(if borrows { self.state.raisable(self.board, seat) } else { cash })
    }

    /// Shows a player's decision to the others.
    #[inline(always)]
    pub(super) fn announce(&mut self, seat: usize, dealing: Dealing) {
        if !self.has_onlookers {
            return;
        }
        for other in 0..self.state.players.len() {
            let looks = other != seat || self.bots[seat].shortcuts().sees_own_dealings;
            if looks && !self.state.players[other].is_out {
                self.ask(other, |bot, view| bot.observe(view, seat, dealing));
            }
        }
    }

    /// Sells a deed of the bank's. The price must be within the buyer's means.
    fn sell_deed(&mut self, deed: usize, seat: usize, price: Money, reason: Reason) {
        self.announce(seat, Dealing::Buys { deed: self.board.deeds[deed].square, price });
        self.pay(seat, Party::Bank, price, reason);
        self.hand_over(deed, Some(seat));
    }

    pub fn may_buy(&self, seat: usize) -> bool {
        let player = &self.state.players[seat];
        !(player.is_out | player.is_on_first_lap & self.setup.rules.lap_before_buying)
    }

    pub fn offer_deed(&mut self, seat: usize, number: usize) {
        let deed = &self.board.deeds[number];
        if !self.may_buy(seat) {
            return;
        }
        if self.within_means(seat, deed.price) == deed.price
            && self.ask(seat, |bot, view| bot.buys(view, deed.square))
        {
            return self.sell_deed(number, seat, deed.price, Reason::Price);
        }
        self.announce(seat, Dealing::Declines { deed: deed.square });
        self.note(Event::Declined(number));
        self.auction(number, seat);
    }

    /// The highest limit wins, at just over the second. Ties go in turn order, with `last` last.
    pub(super) fn auction(&mut self, deed: usize, last: usize) {
        if !self.setup.rules.auctions {
            return;
        }
        let square = self.board.deeds[deed].square;
        let (mut winner, mut highest, mut second) = (None, 0, 0);
        let mut limits = [None; MAX_PLAYERS];
        for seat in self.seats_after(last) {
            if !self.may_buy(seat) {
                continue;
            }
            let wish = self.ask(seat, |bot, view| bot.bid_limit(view, square));
            let limit = self.within_means(seat, wish.max(0));
            limits[seat] = Some(limit);
            second = second.max(limit.min(highest));
            if limit > highest {
                (winner, highest) = (Some(seat), limit);
            }
        }
        // As in an open auction, all see where the losers stop, but not the winner's limit.
        for (seat, limit) in limits.into_iter().enumerate() {
            if let Some(limit) = limit.filter(|_| Some(seat) != winner) {
                self.announce(seat, Dealing::DropsOut { deed: square, bid: limit });
                self.note(Event::LostAuction { seat, bid: limit, deed: Some(deed) });
            }
        }
        if let Some(seat) = winner {
            self.sell_deed(deed, seat, highest.min(second + 1), Reason::Bid);
        }
    }

    /// Lets the bot trade and develop before it throws. What is lifted cannot be mortgaged again,
    /// and the first development that is not allowed ends them, so no bot can keep this going.
    #[inline(never)]
    pub(super) fn manage_property(&mut self, seat: usize) {
        if self.setup.rules.trading
            && let Some(trade) = self.ask(seat, |bot, view| bot.propose(view))
        {
            self.trade(seat, trade);
        }
        let mut lifted = BitSet::default();
        while let Some(development) = self.ask(seat, |bot, view| bot.develop(view))
            && self.develop(seat, development, &mut lifted).is_some()
        {}
        self.state.players[seat].idle_below = self.bots[seat].idle_below();
    }

    /// Carries out a development, or returns `None` if it is not allowed.
    fn develop(
        &mut self,
        seat: usize,
        development: Development,
        lifted: &mut BitSet,
    ) -> Option<()> {
        let (Development::Lift(square)
        | Development::Build(square)
        | Development::Mortgage(square)) = development;
        let number =
            self.named_deed(square).filter(|&deed| self.state.owner(deed) == Some(seat))?;
        let (deed, title, cash) =
            (&self.board.deeds[number], self.state.titles[number], self.state.players[seat].cash);
        let lifting = deed.lifting_cost();
        match development {
            Development::Lift(_) if title.mortgaged && cash >= lifting => {
                self.lift(seat, number, lifting);
                lifted.put(deed.rank, true);
            }
            Development::Mortgage(_) if !lifted.contains(deed.rank) => {
                self.liquidate(seat, Liquidation::Mortgage(square))?
            }
            Development::Build(_)
                if self.state.may_build(self.board, seat, number) && cash >= deed.house_cost =>
            {
                let is_auctioned = self.setup.rules.building_auctions;
                let sale = is_auctioned.then(|| self.auction_building(seat, number)).flatten();
                let (seat, street, price) = sale.unwrap_or((seat, number, deed.house_cost));
                self.transfer(Party::Player(seat), Party::Bank, price, Reason::Buildings);
                self.state.set_level(self.board, street, self.state.titles[street].level + 1);
                self.note(Event::BuildingsChanged(self.board.deeds[street].group));
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, seat: usize, deed: usize, cost: Money) {
        self.transfer(Party::Player(seat), Party::Bank, cost, Reason::Mortgage);
        self.state.set_mortgaged(self.board, deed, false);
        self.note(Event::Lifted(deed));
    }
}
