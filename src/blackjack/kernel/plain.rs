//! This module plays one round at a time by the plain rules, at a table of any size.

use arrayvec::ArrayVec;

use super::automaton::Ending;
use super::control_variate::ControlVariate;
use super::open_round::OpenRound;
use super::{Entry, Round, Simulator};
use crate::blackjack::rules::{
    Action, Decision, Hand, MAX_SEATS, PayoffCode, Rank, Recipient, RoundInputs, Seat, Seats, Shoe,
    Showing, SuitChances, Suits, Turn,
};
use crate::blackjack::side_bets::SideCards;
use crate::blackjack::strategy::{Condition, Count, Game};
use crate::engine::Generator;

/// An observer is told of each of the player's bets, choices and results.
pub(crate) trait PlayObserver {
    /// Receives the count that the bet goes by.
    fn bet(&mut self, _count: Count) {}

    /// Says that the decisions that follow are on another of his spots.
    fn next_spot(&mut self) {}

    /// Receives the choice to insure, once for each spot.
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
        let (mut shoe, mut entry) = (self.shoe_after(0, generator), self.first_entry());
        for rounds in 1.. {
            let round = self.play_plain_round(&mut shoe, entry, self.variate.as_ref(), observer);
            if shoe.dealt() as usize >= self.dealing.shuffle_place(rounds) {
                return observer.round(round);
            }
            shoe.clear_table();
            let next = self
                .next_entry(|it| it.unseen(&shoe.unseen(), shoe.seven_colours), entry.spots > 0);
            observer.round(Round { moves_on: next.is_none(), ..round });
            let Some(next) = next else { return };
            entry = next;
        }
    }

    pub(super) fn shoe_after(&self, dealt: u32, generator: Generator) -> Shoe {
        let mut shoe = self.dealing.shoe_after(dealt, generator);
        if let Some(counter) = &self.counter {
            shoe.seven_colours = counter.seven_colours(shoe.suit_draws);
        }
        shoe
    }

    pub(super) fn play_plain_round(
        &self,
        shoe: &mut Shoe,
        entry: Entry,
        variate: Option<&ControlVariate>,
        observer: &mut impl PlayObserver,
    ) -> Round {
        observer.bet(entry.count);
        let seats = self.dealing.seats.with_spots(entry.spots);
        let mut round = PlainRound {
            simulator: self,
            shoe,
            observer,
            seats,
            early_count: 0,
            variate,
            spots: ArrayVec::new(),
            spot_in_play: 0,
            first_cards: ArrayVec::new(),
            dealer: Hand::default(),
        };
        (0..entry.spots).for_each(|_| round.spots.push(PlainSpot::new()));
        let played = self.game.rules.play_round(seats, &mut round);
        let has_side_bets = self.side_bets.is_some() && entry.spots > 0;
        let spot = |spot: usize| {
            let (payoff, facts) = played[spot];
            (Ending { payoff: PayoffCode::new(payoff), facts }, round.spots[spot].tracker.luck)
        };
        Round {
            side_cards: has_side_bets.then(|| round.side_cards()),
            ..Round::of_spots(entry, spot)
        }
    }

    /// A side bet is on the player's first hand.
    #[inline(always)]
    pub(super) fn places_of_side_cards(&self, seats: Seats) -> [usize; 4] {
        let hands = self.game.rules.first_hands();
        SideCards::places(seats.all() * hands, usize::from(seats.before) * hands)
    }

    #[inline]
    fn count(&self, shoe: &Shoe) -> Count {
        self.counter.as_ref().map_or(0, |it| it.count(&shoe.unseen(), shoe.seven_colours))
    }
}

struct PlainSpot {
    /// The player had this count at his last choice here.
    count: Count,
    /// He has been offered an early surrender, and has not yet had his turn.
    had_early_offer: bool,
    /// The tracker has no say in the round. It only measures luck, if there is a variate.
    tracker: OpenRound,
    /// Once the spot's bet is settled, the dealer may still go on drawing for other seats.
    is_settled: bool,
    /// These are the last draws for each look at suits.
    suit_draws: [u32; Turn::LOOKS as usize],
}

impl PlainSpot {
    #[inline]
    fn new() -> Self {
        let tracker = OpenRound::fresh();
        Self { count: 0, had_early_offer: false, tracker, is_settled: false, suit_draws: [0; _] }
    }
}

struct PlainRound<'a, O> {
    simulator: &'a Simulator,
    shoe: &'a mut Shoe,
    observer: &'a mut O,
    seats: Seats,
    /// The player had this count when only the first cards were out.
    early_count: Count,
    variate: Option<&'a ControlVariate>,
    spots: ArrayVec<PlainSpot, MAX_SEATS>,
    spot_in_play: usize,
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
        let first = self.simulator.places_of_side_cards(self.seats).map(card);
        SideCards { first, dealer: self.dealer }
    }

    fn action_after_early_offer(&mut self, first: Decision, count: Count) -> Action {
        let count_for = |offer| if offer == Action::Surrender { self.early_count } else { count };
        let game = &self.simulator.game;
        let action = game.action_by_offer(first, |offer, index| count_for(offer) >= index);
        let is_over =
            self.shoe.hole_card().is_some_and(|it| Some(it) == first.showing.up.natural_partner());
        if action != Action::Surrender && !is_over {
            self.observer.decision(self.shoe, count, first.without(&[Action::Surrender]), action);
        }
        action
    }

    /// Adds the luck of a card that has just left the shoe to each spot that it bears on.
    fn track(&mut self, variate: &ControlVariate, card: Rank, recipient: Recipient) {
        let Some(first) = self.spots.first_mut() else { return };
        let surprise = first.tracker.watch(variate, card, self.shoe);
        let spots = match recipient {
            Recipient::Seat(Seat::Other) => return,
            Recipient::Seat(Seat::Player(spot)) => &mut self.spots[spot..=spot],
            Recipient::Dealer | Recipient::Hole => &mut self.spots[..],
        };
        for spot in spots.iter_mut().filter(|spot| !spot.is_settled) {
            let holds = |it: Condition| {
                let count = |is_early| if is_early { self.early_count } else { spot.count };
                it.holds(|it| count(it.is_early), |look| spot.suit_draws[usize::from(look)])
            };
            spot.is_settled = spot.tracker.settle(&self.simulator.automaton, holds).is_some();
            if !spot.is_settled {
                spot.tracker.take_with_luck(variate, card, &surprise);
            }
        }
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
            self.track(variate, card, recipient);
        }
        card
    }

    fn action(&mut self, seat: Seat, decision: Decision) -> Action {
        let game = &self.simulator.game;
        let Seat::Player(spot) = seat else { return game.basic_action(decision) };
        if std::mem::replace(&mut self.spot_in_play, spot) != spot {
            self.observer.next_spot();
        }
        let count = self.simulator.count(self.shoe);
        self.spots[spot].count = count;
        if std::mem::take(&mut self.spots[spot].had_early_offer) {
            return self.action_after_early_offer(decision, count);
        }
        // With one seat nobody draws first, so there is no separate early offer.
        if self.seats.all() == 1 {
            self.early_count = count;
        }
        self.observer.decide(game, self.shoe, count, decision)
    }

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
        self.simulator.game.swaps.swaps(hands, showing)
    }

    fn suits(&mut self, seat: Seat, chances: SuitChances, look: u8) -> Suits {
        let draw = self.shoe.suit_draw(look);
        if let Seat::Player(spot) = seat {
            self.spots[spot].suit_draws[usize::from(look % Turn::LOOKS)] = draw;
        }
        chances.pick(draw)
    }

    fn offer_early_surrender(&mut self, spot: usize, first: Decision) {
        let count = self.simulator.count(self.shoe);
        (self.early_count, self.spots[spot].had_early_offer) = (count, true);
        let intended = self.simulator.game.action(first, |index| count >= index);
        self.observer.early_surrender(self.shoe, count, first, intended);
    }

    fn show_other_hand(&mut self, cards: [Rank; 2], is_turned_over: bool) {
        if self.simulator.dealing.is_face_down {
            cards.into_iter().for_each(|card| self.shoe.set_face_down(card, !is_turned_over));
        }
    }

    fn dealer_finishes(&self) -> bool {
        self.simulator.game.dealer_finishes
    }

    fn insures(&mut self) -> bool {
        let count = self.simulator.count(self.shoe);
        self.early_count = count;
        self.spots.iter().for_each(|_| self.observer.insurance(self.shoe, count));
        self.simulator.game.indices.insures(|index| count >= index)
    }
}
