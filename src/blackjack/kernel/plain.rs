//! This module plays one round at a time by the plain rules, at a table of any size.

use arrayvec::ArrayVec;

use super::control_variate::ControlVariate;
use super::open_round::OpenRound;
use super::{Round, Simulator};
use crate::blackjack::rules::{
    Action, Decision, Hand, MAX_SEATS, PayoffCode, Rank, Recipient, RoundInputs, Seat, Shoe,
    Showing, SuitChances, Suits, Turn,
};
use crate::blackjack::side_bets::SideCards;
use crate::blackjack::strategy::{Condition, Count, Game};
use crate::engine::Generator;

/// An observer is told of each of the player's bets, choices and results.
pub(crate) trait PlayObserver {
    /// Receives the count that the bet goes by.
    fn bet(&mut self, _count: Count) {}

    fn insurance(&mut self, _shoe: &Shoe, _count: Count) {}

    fn decision(&mut self, _shoe: &Shoe, _count: Count, _decision: Decision, _taken: Action) {}

    /// Receives a decision that goes by one count, and returns the game's action. An observer that
    /// has met it before may know that sooner.
    fn decide(&mut self, game: &Game, shoe: &Shoe, count: Count, decision: Decision) -> Action {
        let action = game.action(decision, |index| count >= index);
        self.decision(shoe, count, decision, action);
        action
    }

    /// Receives the choice to surrender early or not, where other seats draw between that and the
    /// rest of the decision. `intended` is what the player would do if none did.
    fn early_surrender(
        &mut self,
        _shoe: &Shoe,
        _count: Count,
        _first: Decision,
        _intended: Action,
    ) {
    }

    fn round(&mut self, _round: Round) {}
}

impl<Record: FnMut(Round)> PlayObserver for Record {
    fn round(&mut self, round: Round) {
        self(round);
    }
}

impl Simulator {
    pub fn play_plain_shoe(&self, generator: Generator, observer: &mut impl PlayObserver) {
        self.dealing.play_shoe(generator, |shoe| {
            let round = self.play_plain_round(shoe, self.variate.as_ref(), observer);
            observer.round(round);
        });
    }

    pub(super) fn play_plain_round(
        &self,
        shoe: &mut Shoe,
        variate: Option<&ControlVariate>,
        observer: &mut impl PlayObserver,
    ) -> Round {
        let count = self.count(shoe);
        observer.bet(count);
        let mut round = PlainRound {
            simulator: self,
            shoe,
            observer,
            count,
            early_count: None,
            variate,
            tracker: OpenRound::fresh(),
            is_settled: false,
            suit_draws: [0; _],
            first_cards: ArrayVec::new(),
            dealer: Hand::default(),
        };
        let (payoff, facts) = self.game.rules.play_round(self.dealing.seats(), &mut round);
        let side_cards = self.side_bets.as_ref().map(|_| round.side_cards());
        let (payoff, luck) = (PayoffCode::new(payoff), round.tracker.luck);
        Round { count, payoff, facts, luck, side_cards }
    }

    /// A side bet is on the first hand of the player, who sits last.
    pub(super) fn places_of_side_cards(&self) -> [usize; 4] {
        let own = self.game.rules.first_hands();
        SideCards::places(self.dealing.seats() * own, (self.dealing.seats() - 1) * own)
    }

    #[inline]
    fn count(&self, shoe: &Shoe) -> Count {
        self.counter.as_ref().map_or(0, |counter| counter.count(&shoe.unseen()))
    }
}

struct PlainRound<'a, O> {
    simulator: &'a Simulator,
    shoe: &'a mut Shoe,
    observer: &'a mut O,
    /// The player had this count at his last choice.
    count: Count,
    /// He had this count when he was offered an early surrender, and has not yet had his turn.
    early_count: Option<Count>,
    variate: Option<&'a ControlVariate>,
    /// The tracker has no say in the round. It only measures luck, if there is a variate.
    tracker: OpenRound,
    /// Once the player's bet is settled, the dealer may still go on drawing for other seats.
    is_settled: bool,
    /// These are the player's last draws for each look at suits.
    suit_draws: [u32; Turn::LOOKS as usize],
    /// These two are kept for side bets. The deal has at most two hands for each seat.
    first_cards: ArrayVec<Rank, { 4 * MAX_SEATS + 2 }>,
    dealer: Hand,
}

impl<O: PlayObserver> PlainRound<'_, O> {
    /// A card that the round did not take is only looked at.
    fn side_cards(&self) -> SideCards {
        let card = |place| {
            self.first_cards.get(place).copied().unwrap_or_else(|| self.shoe.clone().draw())
        };
        SideCards { first: self.simulator.places_of_side_cards().map(card), dealer: self.dealer }
    }

    fn action_after_early_offer(&mut self, first: Decision, early_count: Count) -> Action {
        let (game, count) = (&self.simulator.game, self.count);
        let count_for = |offer| if offer == Action::Surrender { early_count } else { count };
        let action = game.action_by_offer(first, |offer, index| count_for(offer) >= index);
        // The tracker goes by one count, so it gets the one that is likelier to lead to this action.
        if game.action(first, |index| count >= index) != action {
            self.count = early_count;
        }
        let is_over =
            self.shoe.hole_card().is_some_and(|it| Some(it) == first.showing.up.natural_partner());
        if action != Action::Surrender && !is_over {
            self.observer.decision(self.shoe, count, first.without(&[Action::Surrender]), action);
        }
        action
    }
}

impl<O: PlayObserver> RoundInputs for PlainRound<'_, O> {
    fn draw(&mut self, recipient: Recipient) -> Rank {
        let card = self.shoe.deal_to(recipient);
        if self.simulator.side_bets.is_some() {
            self.first_cards.try_push(card).ok();
            if matches!(recipient, Recipient::Dealer | Recipient::Hole) {
                self.dealer = self.dealer.with(card);
            }
        }
        if let Some(variate) = self.variate {
            let surprise = self.tracker.watch(variate, card, self.shoe);
            if recipient != Recipient::Seat(Seat::Other) && !self.is_settled {
                let automaton = &self.simulator.automaton;
                let holds = |it: Condition| {
                    it.holds(|_| self.count, |look| self.suit_draws[usize::from(look)])
                };
                self.is_settled = self.tracker.settle(automaton, holds).is_some();
                if !self.is_settled {
                    self.tracker.take_with_luck(variate, card, &surprise);
                }
            }
        }
        card
    }

    fn action(&mut self, seat: Seat, decision: Decision) -> Action {
        let game = &self.simulator.game;
        if seat == Seat::Other {
            return game.basic_action(decision);
        }
        self.count = self.simulator.count(self.shoe);
        if let Some(early_count) = self.early_count.take() {
            return self.action_after_early_offer(decision, early_count);
        }
        self.observer.decide(game, self.shoe, self.count, decision)
    }

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
        self.simulator.game.swaps.swaps(hands, showing)
    }

    fn suits(&mut self, chances: SuitChances, look: u8) -> Suits {
        let draw = self.shoe.suit_draw(look);
        self.suit_draws.get_mut(usize::from(look)).into_iter().for_each(|own| *own = draw);
        chances.pick(draw)
    }

    fn offer_early_surrender(&mut self, first: Decision) {
        let count = *self.early_count.insert(self.simulator.count(self.shoe));
        let intended = self.simulator.game.action(first, |index| count >= index);
        self.observer.early_surrender(self.shoe, count, first, intended);
    }

    fn dealer_finishes(&self) -> bool {
        self.simulator.game.dealer_finishes
    }

    fn insures(&mut self) -> bool {
        self.count = self.simulator.count(self.shoe);
        self.observer.insurance(self.shoe, self.count);
        self.simulator.game.indices.insures(|index| self.count >= index)
    }
}
