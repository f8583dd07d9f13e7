//! This module plays one round plainly, with cards and choices that come from the caller.

#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;

use super::{
    Action, Bet, DealerResult, Decision, Facts, FirstCards, Hand, Holding, MAX_HANDS, MAX_SEATS,
    Payoff, Rank, Rules, Seat, Seats, Showing, SuitChances, Suits, Turn, TurnInputs, TurnSteps,
};

/// In Switch, each of two hands may be split, and have a bet as it was dealt.
const MAX_BETS_OF_SEAT: usize = 2 * MAX_HANDS as usize + 2;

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

    /// Draws the suits of a hand. Between two cards, each `look` has a number of its own, which
    /// [`Turn::look`] gives.
    fn suits(&mut self, seat: Seat, chances: SuitChances, look: u8) -> Suits;

    /// Shows the player a spot's first hand before any seat draws, where he may surrender early.
    /// He must decide that now, though [`Self::action`] asks for it only in the spot's turn.
    fn offer_early_surrender(&mut self, _spot: usize, _first: Decision) {}

    /// Is given another player's first cards as they are dealt, and again if they are turned over
    /// before the dealer plays.
    fn show_other_hand(&mut self, _cards: [Rank; 2], _is_turned_over: bool) {}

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
    seat: Seat,
    seats_after: usize,
    /// The bets of the player's earlier spots come before this seat's.
    bets: ArrayVec<Bet, { MAX_SEATS * MAX_BETS_OF_SEAT }>,
    any_hand_live: bool,
}

impl<I: RoundInputs> TurnInputs for SeatInputs<'_, I> {
    #[inline(always)]
    fn action(&mut self, decision: Decision) -> Action {
        self.round.action(self.seat, decision)
    }

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
        self.round.swaps(hands, showing)
    }

    fn suits(&mut self, chances: SuitChances, look: u8) -> Suits {
        self.round.suits(self.seat, chances, Turn::look(self.seats_after, look))
    }

    #[inline(always)]
    fn finish(&mut self, bet: Bet) {
        self.any_hand_live |= bet.ending.is_live();
        self.bets.push(bet);
    }
}

impl Rules {
    /// Plays a round, and returns the payoff and the facts of each of the player's spots.
    ///
    /// The order of cards is one to each hand, the up card, a second to each hand, and the hole
    /// card if the dealer peeks or shows it. A hole card that nobody looks at is drawn when it is
    /// turned over, which changes no probability.
    pub fn play_round(
        &self,
        seats: Seats,
        inputs: &mut impl RoundInputs,
    ) -> ArrayVec<(Payoff, Facts), MAX_SEATS> {
        let mut cards = [[[Rank::ACE; 2]; 2]; MAX_SEATS];
        let cards = &mut cards[..seats.all()];
        self.deal_to_all(seats, cards, 0, inputs);
        let up = inputs.draw(Recipient::Dealer);
        self.deal_to_all(seats, cards, 1, inputs);
        let insured = self.offers_insurance(up) && inputs.insures();
        let (mut dealer, mut showing) = (Hand::of([up]), Showing::from(up));
        if self.dealer_exposed {
            showing = Showing::both(up, inputs.draw(Recipient::Dealer));
            dealer = showing.hand();
        } else if self.dealer_peeks(up) {
            dealer = dealer.with(inputs.draw(Recipient::Hole));
        }
        if self.surrenders_early() && cards.len() > 1 {
            let own = cards.iter().skip(seats.before.into()).take(seats.own.into());
            for (spot, &[hand, _]) in own.enumerate() {
                let first = self.first_decision(Holding::dealt(Hand::of(hand)), showing);
                if self.precedes_peek(first.options) && self.forced_ending(first.holding).is_none()
                {
                    inputs.offer_early_surrender(spot, first);
                }
            }
        }

        let (bets, any_hand_live) = (ArrayVec::new(), inputs.dealer_finishes());
        let table = &mut SeatInputs {
            round: inputs,
            seat: Seat::Other,
            seats_after: 0,
            bets,
            any_hand_live,
        };
        let mut bets_of_spots = ArrayVec::<_, MAX_SEATS>::new();
        for (place, &[first, second]) in cards.iter().enumerate() {
            let (seat, earlier) = (seats.at(place), table.bets.len());
            (table.seat, table.seats_after) = (seat, cards.len() - 1 - place);
            let cards = FirstCards { first, second: self.switch.map(|_| second) };
            let mut steps = TurnSteps { rules: self, showing, inputs: &mut *table };
            let mut turn = Turn::dealt(cards);
            let mut waits = steps.start(&mut turn, cards, dealer.is_two_card_21());
            while waits {
                let card = steps.inputs.round.draw(Recipient::Seat(seat));
                waits = steps.take(&mut turn, card);
            }
            if seat != Seat::Other {
                bets_of_spots.push(earlier..table.bets.len());
                continue;
            }
            let bets = &table.bets[earlier..];
            if Bet::facts_of(bets).is_turned_over(bets.iter().any(|bet| bet.ending.is_live())) {
                table.round.show_other_hand(first, true);
            }
            table.bets.truncate(earlier);
        }

        while self.dealer_draws(dealer, table.any_hand_live) {
            dealer = dealer.with(table.round.draw(Recipient::Dealer));
        }
        let mut spots = ArrayVec::new();
        for bets in bets_of_spots.iter().map(|range| &table.bets[range.clone()]) {
            let payoff = self.total_payoff(bets, insured, DealerResult::of(dealer));
            spots.push((payoff, Bet::facts_of(bets)));
        }
        spots
    }

    /// Deals each hand its first or its second card.
    #[inline]
    fn deal_to_all(
        &self,
        seats: Seats,
        cards: &mut [[[Rank; 2]; 2]],
        card: usize,
        inputs: &mut impl RoundInputs,
    ) {
        for (place, hands) in cards.iter_mut().enumerate() {
            for hand in &mut hands[..self.first_hands()] {
                hand[card] = inputs.draw(Recipient::Seat(seats.at(place)));
            }
            if card == 1 && seats.at(place) == Seat::Other {
                inputs.show_other_hand(hands[0], false);
            }
        }
    }
}
