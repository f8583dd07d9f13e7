//! This module plays one round plainly, with cards and choices that come from the caller.

#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;

use super::{
    Action, Bet, DealerResult, Decision, Facts, FirstCards, Hand, Holding, MAX_HANDS, Payoff, Rank,
    Rules, Showing, SuitChances, Suits, Turn, TurnInputs, TurnSteps,
};

pub(crate) const MAX_SEATS: usize = 7;

/// The player whose results count sits last, and acts after all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Other,
    Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipient {
    Seat(Seat),
    Dealer,
    /// The card goes to the dealer face down, and is turned when the players are done.
    Hole,
}

/// This supplies all that a round takes from outside the rules.
pub(crate) trait RoundInputs {
    fn draw(&mut self, recipient: Recipient) -> Rank;

    /// Returns one of the decision's options, or `Stand`.
    fn action(&mut self, seat: Seat, decision: Decision) -> Action;

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool;

    /// Draws the suits of a hand. Between two cards, each `look` has a number of its own. The
    /// player's are below [`Turn::LOOKS`].
    fn suits(&mut self, chances: SuitChances, look: u8) -> Suits;

    /// Shows the player his first hand before the other seats draw, where he may surrender early.
    /// He must decide that now, though [`Self::action`] asks for it only in his turn.
    fn offer_early_surrender(&mut self, _first: Decision) {}

    /// Returns whether the player insures against an ace.
    fn insures(&mut self) -> bool {
        false
    }

    /// Returns whether the dealer must finish his hand even if no hand is live.
    fn dealer_finishes(&self) -> bool {
        false
    }
}

/// This is the seat whose turn it is.
struct SeatInputs<'a, I> {
    round: &'a mut I,
    /// The player has none after him.
    seats_after: u8,
    /// In Switch, each of two hands may be split, and have a bet as it was dealt.
    bets: ArrayVec<Bet, { 2 * MAX_HANDS as usize + 2 }>,
    any_hand_live: bool,
}

fn seat_before(seats_after: usize) -> Seat {
    if seats_after == 0 { Seat::Player } else { Seat::Other }
}

impl<I: RoundInputs> TurnInputs for SeatInputs<'_, I> {
    #[inline(always)]
    fn action(&mut self, decision: Decision) -> Action {
        self.round.action(seat_before(self.seats_after.into()), decision)
    }

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
        self.round.swaps(hands, showing)
    }

    fn suits(&mut self, chances: SuitChances, look: u8) -> Suits {
        self.round.suits(chances, self.seats_after * Turn::LOOKS + look)
    }

    #[inline(always)]
    fn finish(&mut self, bet: Bet) {
        self.any_hand_live |= bet.ending.is_live();
        self.bets.push(bet);
    }
}

impl Rules {
    /// Plays a round for `seats` seats, and returns the player's payoff and facts.
    ///
    /// The order of cards is one to each hand, the up card, a second to each hand, and the hole
    /// card if the dealer peeks or shows it. A hole card that nobody looks at is drawn when it is
    /// turned over, which changes no probability.
    pub fn play_round(&self, seats: usize, inputs: &mut impl RoundInputs) -> (Payoff, Facts) {
        let mut cards = [[[Rank::ACE; 2]; 2]; MAX_SEATS];
        let cards = &mut cards[..seats];
        self.deal_to_all(cards, 0, inputs);
        let up = inputs.draw(Recipient::Dealer);
        self.deal_to_all(cards, 1, inputs);
        let insured = self.offers_insurance(up) && inputs.insures();
        let (mut dealer, mut showing) = (Hand::of([up]), Showing::from(up));
        if self.dealer_exposed {
            showing = Showing::both(up, inputs.draw(Recipient::Dealer));
            dealer = showing.hand();
        } else if self.dealer_peeks(up) {
            dealer = dealer.with(inputs.draw(Recipient::Hole));
        }

        if self.surrenders_early()
            && let [[own, _], _, ..] = *cards
            && let first = self.first_decision(Holding::dealt(Hand::of(own)), showing)
            && self.precedes_peek(first.options)
            && self.forced_ending(first.holding).is_none()
        {
            inputs.offer_early_surrender(first);
        }

        let (bets, any_hand_live) = (ArrayVec::new(), inputs.dealer_finishes());
        let seat = &mut SeatInputs { round: inputs, seats_after: 0, bets, any_hand_live };
        let mut steps = TurnSteps { rules: self, showing, inputs: seat };
        for (seats_after, &[first, second]) in cards.iter().enumerate().rev() {
            steps.inputs.bets.clear();
            steps.inputs.seats_after = seats_after as u8;
            let cards = FirstCards { first, second: self.switch.map(|_| second) };
            let mut turn = Turn::dealt(cards);
            let mut waits = steps.start(&mut turn, cards, dealer.is_two_card_21());
            while waits {
                let card = steps.inputs.round.draw(Recipient::Seat(seat_before(seats_after)));
                waits = steps.take(&mut turn, card);
            }
        }

        while self.dealer_draws(dealer, seat.any_hand_live) {
            dealer = dealer.with(seat.round.draw(Recipient::Dealer));
        }
        let payoff = self.total_payoff(&seat.bets, insured, DealerResult::of(dealer));
        (payoff, Bet::facts_of(&seat.bets))
    }

    /// Deals each hand its first or its second card. The player's hands are the first of `cards`.
    #[inline]
    fn deal_to_all(
        &self,
        cards: &mut [[[Rank; 2]; 2]],
        card: usize,
        inputs: &mut impl RoundInputs,
    ) {
        for (seats_after, hands) in cards.iter_mut().enumerate().rev() {
            for hand in &mut hands[..self.first_hands()] {
                hand[card] = inputs.draw(Recipient::Seat(seat_before(seats_after)));
            }
        }
    }
}
