//! This module takes one round through the automaton, a card at a time, and adds up its luck.
//!
//! That is how a round that the vector code leaves open is finished.

use super::automaton::{Automaton, CardTransition, Ending, SplitWinnings, event};
use super::control_variate::{ControlVariate, RankRow, luck, split_card_values};
use super::recent::{RECENT_STEPS, RecentSteps};
use super::{Entry, Round, Simulator};
use crate::blackjack::rules::{RANKS, Rank, Shoe, SuitDraws};
use crate::blackjack::strategy::{Condition, Count, Moment};
use crate::engine::Generator;

/// This is all that the automaton knows of a round that waits for a card.
#[derive(Clone, Copy)]
pub(super) struct OpenRound {
    pub last: CardTransition,
    pub split_winnings: SplitWinnings,
    pub luck: i32,
}

impl OpenRound {
    pub fn after(last: CardTransition) -> Self {
        Self { last, split_winnings: SplitWinnings::default(), luck: 0 }
    }

    pub fn fresh() -> Self {
        Self::after(CardTransition::new(Automaton::START, 0))
    }

    /// Makes the choice that the last card left, and returns the ending if the round is over.
    /// Call it once between any two cards.
    #[inline(always)]
    pub fn settle(
        &mut self,
        automaton: &Automaton,
        holds: impl Fn(Condition) -> bool,
    ) -> Option<Ending> {
        self.last = automaton.resolve(self.last, holds);
        match automaton.take_settlement(&mut self.last) {
            Some(settlement) => self.split_winnings.settle(settlement),
            None => automaton.ending_of(self.last),
        }
    }

    /// Adds the luck, for later rounds, of a card that has just left the shoe. Returns its surprise.
    #[inline(always)]
    pub fn watch(&mut self, variate: &ControlVariate, card: Rank, shoe: &Shoe) -> RankRow {
        let (draw, surprise) = variate.surprise(card, shoe);
        self.luck = self.luck.wrapping_add(luck(&draw.later_rounds.0, &surprise));
        surprise
    }

    /// Plays a card, and adds its luck for this round.
    #[inline(always)]
    pub fn take_with_luck(&mut self, variate: &ControlVariate, card: Rank, surprise: &RankRow) {
        let (state, line) = (self.last.state(), variate.line(self.last.state()));
        self.luck = self.luck.wrapping_add(luck(&line.card_values, surprise));
        if event::is_dealer_after_split(self.last.event()) {
            let values =
                split_card_values(&variate.dealer_card_values[&state], self.split_winnings);
            self.luck = self.luck.wrapping_add(luck(&values.0, surprise));
        }
        self.last = CardTransition(line.transitions[card.index()]);
    }
}

impl Simulator {
    /// The round is returned with no count. If the player counts, the shoe must have no burnt cards
    /// that he has not seen. `on_card` gets each card, with the transition before it.
    #[inline(always)]
    pub(super) fn finish_round(
        &self,
        mut round: OpenRound,
        shoe: &mut Shoe,
        variate: Option<&ControlVariate>,
        mut on_card: impl FnMut(Rank, CardTransition),
    ) -> Round {
        loop {
            let card = shoe.draw();
            on_card(card, round.last);
            if let Some(variate) = variate {
                let surprise = round.watch(variate, card, shoe);
                round.take_with_luck(variate, card, &surprise);
            } else {
                round.last = self.automaton.next(round.last.state(), card);
            }
            let count = |Moment { hole_card, .. }| {
                let mut unseen = *shoe.left();
                unseen.get_mut(usize::from(hole_card)).into_iter().for_each(|it| *it += 1);
                self.counter
                    .as_ref()
                    .map_or(0, |counter| counter.count(&unseen, shoe.seven_colours))
            };
            let holds = |it: Condition| it.holds(count, |look| shoe.suit_draw(look));
            if let Some(ending) = round.settle(&self.automaton, holds) {
                return Round::of_one_spot(0, ending, round.luck);
            }
        }
    }

    /// Finishes the round of a lane that has run out of cards, from its own discards. `known` is the
    /// round so far and its count, if the lanes kept them. Returns `None` if the round began too long
    /// ago.
    #[inline(always)]
    pub(super) fn finish_run_out(
        &self,
        recent: &RecentSteps,
        lane: usize,
        (generator, suit_draws): (Generator, SuitDraws),
        known: Option<(OpenRound, Count)>,
        on_card: impl FnMut(Rank, CardTransition),
    ) -> Option<Round> {
        let size = self.dealing.cards_in_shoe();
        let mut places = (0..size).rev().take(RECENT_STEPS - 1);
        let start = places.find(|&place| recent.starts_round(lane, place))?;
        let (mut on_table, mut retraced) = ([0; RANKS], OpenRound::fresh());
        for place in start..size {
            let card = recent.card(lane, place);
            on_table[card.index()] += 1;
            if known.is_none() {
                retraced.last = self.automaton.next(retraced.last.state(), card);
                let suit_draw = |look| suit_draws.draw(place as u32 + 1, look);
                retraced.settle(&self.automaton, |it| it.holds(|_| 0, suit_draw));
            }
        }
        let mut shoe = Shoe::used_up(self.dealing.composition, on_table, generator);
        shoe.suit_draws = suit_draws;
        let (round, count) = known.unwrap_or((retraced, 0));
        Some(Round {
            entry: Entry { count, spots: 1 },
            ..self.finish_round(round, &mut shoe, known.and(self.variate.as_ref()), on_card)
        })
    }
}
