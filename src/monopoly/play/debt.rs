//! These are the rules for payments, raising cash and bankruptcy.

use super::clock::TurnOrder;
use super::{Event, GameInPlay, Liquidation, Luck, Observer, Party, Reason, View};
use crate::monopoly::board::Money;

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    /// Moves cash, which the payer must have. Outside the fast path, nothing else moves any.
    #[inline(always)]
    pub(super) fn transfer(&mut self, from: Party, to: Party, amount: Money, reason: Reason) {
        for (party, change) in [(from, -amount), (to, amount)] {
            match party {
                Party::Player(seat) => self.state.players[seat].cash += change,
                Party::Pot => self.state.pot += change,
                Party::Bank => {}
            }
        }
        if amount != 0 {
            self.note(Event::Paid { from, to, amount, reason });
        }
    }

    /// Pays a debt, raising the cash if need be, or goes bankrupt on it.
    #[inline(always)]
    pub(super) fn pay(&mut self, seat: usize, creditor: Party, debt: Money, reason: Reason) {
        if self.state.players[seat].cash >= debt || self.raise_cash(seat, creditor, debt) {
            self.transfer(Party::Player(seat), creditor, debt, reason);
        }
    }

    /// Returns whether the player survives. A bankrupt mortgages nothing first.
    #[inline(never)]
    fn raise_cash(&mut self, seat: usize, creditor: Party, debt: Money) -> bool {
        if !self.state.can_raise(self.board, seat, debt) {
            self.go_bankrupt(seat, creditor, debt);
            return false;
        }
        while self.state.players[seat].cash < debt {
            // A bot that asks for nothing allowed has the choice made for it.
            let wish = self.ask(seat, |bot, view| bot.raise(view, debt));
            if wish.and_then(|wish| self.liquidate(seat, wish)).is_none() {
                let usual = self.ask(seat, |_, view| usual_liquidation(view));
                let done = usual.and_then(|usual| self.liquidate(seat, usual));
                done.expect("what can be raised can be sold or mortgaged");
            }
        }
        true
    }

    /// Carries out a liquidation, or returns `None` if it is not allowed.
    pub(super) fn liquidate(&mut self, seat: usize, liquidation: Liquidation) -> Option<()> {
        let (Liquidation::Mortgage(square) | Liquidation::SellBuilding(square)) = liquidation;
        let deed = self.named_deed(square)?;
        match liquidation {
            Liquidation::Mortgage(_) if self.state.may_mortgage(self.board, seat, deed) => {
                self.state.set_mortgaged(self.board, deed, true);
                self.note(Event::Mortgaged(deed));
                let amount = self.board.deeds[deed].mortgage();
                self.transfer(Party::Bank, Party::Player(seat), amount, Reason::Mortgage);
            }
            Liquidation::SellBuilding(_) if self.state.may_sell(self.board, seat, deed) => {
                self.sell_building(seat, deed)
            }
            _ => return None,
        }
        Some(())
    }

    fn sell_building(&mut self, seat: usize, deed: usize) {
        let (board, level) = (self.board, self.state.titles[deed].level);
        if self.state.has_stock_for(board, deed, level - 1) {
            return self.sell_down(seat, &[(deed, level - 1)]);
        }
        if !self.state.builds_evenly {
            return self.sell_down(seat, &[(deed, self.state.houses as u8)]);
        }
        // Too few houses are left to replace the hotel. All the group's hotels come down, and the
        // houses that there are get spread evenly, the odd ones on the last streets.
        let group = board.group_of(deed);
        let standing: u32 =
            group.iter().map(|&each| board.buildings(each, self.state.titles[each].level).0).sum();
        let houses = (standing + self.state.houses) as usize;
        let spread = |(place, &street)| (street, ((houses + place) / group.len()) as u8);
        self.sell_down(seat, &group.iter().enumerate().map(spread).collect::<Vec<_>>());
    }

    /// Lowers streets of one group to these levels, and pays half the cost of what is lost.
    fn sell_down(&mut self, seat: usize, levels: &[(usize, u8)]) {
        let mut refund = 0;
        for &(deed, level) in levels {
            refund += Money::from(self.state.titles[deed].level - level)
                * self.board.deeds[deed].refund_per_building();
            // Several streets are cleared first, so that the stock never runs short on the way.
            if levels.len() > 1 {
                self.state.set_level(self.board, deed, 0);
            }
        }
        levels.iter().for_each(|&(deed, level)| self.state.set_level(self.board, deed, level));
        self.note(Event::BuildingsChanged(self.board.deeds[levels[0].0].group));
        self.transfer(Party::Bank, Party::Player(seat), refund, Reason::Buildings);
    }

    fn go_bankrupt(&mut self, seat: usize, creditor: Party, debt: Money) {
        self.state.players[seat].is_out = true;
        self.survivors -= 1;
        self.order = TurnOrder::new(&self.state);
        self.note(Event::Bankrupt { seat, debt });
        for group in self.state.players[seat].estate.full_groups {
            let deeds = &self.board.groups[usize::from(group)].deeds;
            if !self.state.group_is_bare(self.board, deeds[0]) {
                self.sell_down(seat, &deeds.iter().map(|&deed| (deed, 0)).collect::<Vec<_>>());
            }
        }
        let cash = self.state.players[seat].cash;
        self.transfer(Party::Player(seat), creditor, cash, Reason::Bankruptcy);

        let heir = if let Party::Player(heir) = creditor { Some(heir) } else { None };
        for deck in std::mem::take(&mut self.state.players[seat].jail_cards) {
            match heir {
                Some(heir) => self.state.players[heir].jail_cards.push(deck),
                None => self.decks[usize::from(deck)].take_back_jail_card(),
            }
        }
        let estate = self.board.by_price(self.state.players[seat].estate.deeds);
        let mut deeds = Vec::with_capacity(self.board.deeds.len());
        deeds.extend(estate);
        deeds.sort_unstable();
        deeds.iter().for_each(|&deed| self.hand_over(deed, heir));
        match heir {
            // A game ends before any fee or auction.
            _ if self.is_over() => {}
            Some(heir) => {
                let fees = deeds.iter().map(|&deed| self.state.transfer_fee(self.board, deed));
                self.pay(heir, Party::Bank, fees.sum(), Reason::Interest);
                self.offer_lifting(heir, deeds.into_iter());
            }
            None => deeds.into_iter().for_each(|deed| self.auction(deed, seat)),
        }
    }
}

/// Mortgages deeds outside full groups, then sells buildings, then mortgages the rest. Within each
/// kind, the cheapest goes first.
fn usual_liquidation(view: &View) -> Option<Liquidation> {
    let (board, estate) = (view.board(), view.estate());
    let square = |deed: usize| board.deeds[deed].square;
    let mortgage = |deeds| {
        board.by_price(deeds - estate.mortgages).next().map(square).map(Liquidation::Mortgage)
    };
    let sell = || {
        let mut streets = board.by_price(estate.in_full_groups);
        let built = streets.find(|&deed| !view.state.group_is_bare(board, deed))?;
        let group = board.deeds[built].group;
        let mut streets = board.groups[group].by_price.iter().copied();
        let highest = streets.find(|&deed| view.state.may_sell(board, view.me(), deed));
        highest.map(square).map(Liquidation::SellBuilding)
    };
    mortgage(estate.deeds - estate.in_full_groups).or_else(sell).or_else(|| mortgage(estate.deeds))
}
