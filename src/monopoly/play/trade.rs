//! These are the rules for trades.

use super::{Dealing, Event, GameInPlay, Luck, Observer, Party, Reason, Trade};
use crate::monopoly::board::{Board, Money, Square};

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    /// Returns the interest on receiving these deeds, if `seat` may trade them all away.
    fn fees_if_tradable(&self, seat: usize, squares: &[Square]) -> Option<Money> {
        let fee = |(place, &square): (usize, &Square)| {
            let deed = self.named_deed(square)?;
            let allowed = self.state.owner(deed) == Some(seat)
                && self.state.group_is_bare(self.board, deed)
                && !squares[..place].contains(&square);
            allowed.then(|| self.state.transfer_fee(self.board, deed))
        };
        squares.iter().enumerate().map(fee).sum()
    }

    /// Returns the two sides of a trade, if it is allowed. Each must have its part in cash.
    fn sides<'t>(&self, seat: usize, trade: &'t Trade) -> Option<[Side<'t>; 2]> {
        let Trade { partner, ref give, ref take, pay } = *trade;
        self.state.players.get(partner).filter(|other| partner != seat && !other.is_out)?;
        let side = |seat: usize, other, pays, gets: &'t [Square]| {
            let fees = self.fees_if_tradable(other, gets)?;
            (pays <= self.state.players[seat].cash - fees).then_some(Side {
                seat,
                other,
                pays,
                gets,
                fees,
            })
        };
        Some([side(seat, partner, pay, take)?, side(partner, seat, pay.checked_neg()?, give)?])
    }

    /// Carries out a trade if it is allowed and accepted.
    pub(super) fn trade(&mut self, seat: usize, proposal: Trade) -> Option<()> {
        let (sides, partner) = (self.sides(seat, &proposal)?, proposal.partner);
        self.announce(seat, Dealing::Agrees { trade: &proposal });
        let trade = &Trade::new(seat, proposal.take.clone(), proposal.give.clone(), -proposal.pay);
        let accepted = self.ask(partner, |bot, view| bot.accepts(view, trade));
        let answer = if accepted { Dealing::Agrees { trade } } else { Dealing::Refuses { trade } };
        self.announce(partner, answer);
        if !accepted {
            self.observer.see_refusal(&proposal);
        }
        accepted.then(|| self.exchange(sides))
    }

    /// Carries out a trade that is allowed. No bot is asked, so none learns anything from it.
    pub fn make_trade(&mut self, seat: usize, trade: &Trade) {
        self.exchange(self.sides(seat, trade).expect("the caller has checked the trade"));
    }

    fn exchange(&mut self, sides: [Side; 2]) {
        let board = self.board;
        self.note(Event::Traded { partner: sides[1].seat });
        for &Side { seat, other, pays, .. } in &sides {
            self.transfer(Party::Player(seat), Party::Player(other), pays.max(0), Reason::Trade);
        }
        for side in &sides {
            side.deeds(board).for_each(|deed| self.hand_over(deed, Some(side.seat)));
            self.transfer(Party::Player(side.seat), Party::Bank, side.fees, Reason::Interest);
        }
        for side in &sides {
            self.offer_lifting(side.seat, side.deeds(board));
        }
    }
}

/// One side of a trade pays the other, gets deeds, and pays the bank fees on those with mortgages.
struct Side<'a> {
    seat: usize,
    other: usize,
    pays: Money,
    gets: &'a [Square],
    fees: Money,
}

impl Side<'_> {
    fn deeds(&self, board: &Board) -> impl Iterator<Item = usize> {
        self.gets.iter().filter_map(|&square| board.deed_at(square))
    }
}
