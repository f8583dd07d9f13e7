//! The automaton is a game as a table: (state, card) -> (next state, what was settled).
//!
//! The hands of a split need no room in the state: each adds its payoff against every dealer result
//! to one vector, and the dealer's result picks from the sum. An unusual payoff is settled in the same
//! way. Nor do the count and the draws of suits: where play depends on one, the transition names a fork
//! instead of a state.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use crate::blackjack::rules::{Facts, Payoff, PayoffCode, RANKS, Rank};
use crate::blackjack::strategy::Condition;

/// A transition holds the next state, shifted by this, and an event byte.
pub(super) const EVENT_BITS: u32 = 8;

/// An event byte is made of these values and bits. Zero means that nothing happened.
pub(super) mod event {
    pub const FORK: u8 = 1;
    /// The next card is the dealer's, and bears on the earlier hands of a split too.
    pub const DEALER_AFTER_SPLIT: u8 = 2;
    /// The next card is the dealer's. Only a fuller table, or a side bet on his hand, needs this bit.
    pub const DEALERS_CARD: u8 = 4;

    /// At a fuller table, this goes with `DEALERS_CARD` where the hand makes him draw to the end.
    pub const IS_LIVE: u8 = 8;

    pub const ENDS_ROUND: u8 = 0x40;
    pub const SPLIT: u8 = 0x80;
    /// These bits number a settlement with `SPLIT`, and an ending with `ENDS_ROUND` alone.
    pub const INDEX: u8 = 0x3f;
    /// With all these bits, no number was left for the settlement, and the transition names it.
    pub const RARE: u8 = SPLIT | INDEX;

    #[inline(always)]
    pub fn is_dealers_card_next(event: u8) -> bool {
        event & !(DEALER_AFTER_SPLIT | IS_LIVE) == DEALERS_CARD
    }

    #[inline(always)]
    pub fn is_dealer_after_split(event: u8) -> bool {
        event & !(DEALERS_CARD | IS_LIVE) == DEALER_AFTER_SPLIT
    }
}

/// A state is the offset of its ten transitions in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CardTransition(pub u32);

impl CardTransition {
    pub fn new(state: usize, event: u8) -> Self {
        assert!(state < 1 << (32 - EVENT_BITS), "the limits on rules keep the table small");
        Self((state as u32) << EVENT_BITS | u32::from(event))
    }

    #[inline(always)]
    pub fn state(self) -> usize {
        (self.0 >> EVENT_BITS) as usize
    }

    #[inline(always)]
    pub fn event(self) -> u8 {
        self.0 as u8
    }
}

/// An ending is all that is kept of how a round went for the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub(super) struct Ending {
    pub payoff: PayoffCode,
    pub facts: Facts,
}

/// A fork is a choice that depends on the count, or on suits. A branch may be another fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fork {
    pub condition: Condition,
    pub branches: [CardTransition; 2],
}

/// A settlement is the end of some bets, such as one hand of a split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Settlement {
    /// The bets win this many parts against each dealer result.
    pub parts: [i16; 8],
    /// This is the dealer's result, if the round ends here.
    pub dealer: Option<u8>,
    pub facts: Facts,
}

/// These are the finished hands of a split.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct SplitWinnings {
    /// They have won this many parts of a bet against each dealer result.
    pub parts: [i16; 8],
    facts: Facts,
}

impl SplitWinnings {
    /// Adds a hand. Returns how the round has gone and whether it is over, with no branch.
    #[inline(always)]
    pub fn add(&mut self, &Settlement { ref parts, dealer, facts }: &Settlement) -> (Ending, bool) {
        let result = usize::from(dealer.unwrap_or(0)) % parts.len();
        let won = self.parts[result].wrapping_add(parts[result]);
        let (kept, facts) = (select_unpredictable(dealer.is_some(), 0, -1), self.facts.and(facts));
        self.parts = std::array::from_fn(|it| self.parts[it].wrapping_add(parts[it]) & kept);
        self.facts = select_unpredictable(dealer.is_some(), Facts::default(), facts);
        (Ending { payoff: PayoffCode::new(Payoff::Parts(won)), facts }, dealer.is_some())
    }

    /// Adds a hand, and returns the round's ending if that was the last.
    #[inline(always)]
    pub fn settle(&mut self, settlement: &Settlement) -> Option<Ending> {
        let (ending, is_over) = self.add(settlement);
        is_over.then_some(ending)
    }
}

/// An event has room to number this many endings.
const MAX_ENDINGS: usize = event::INDEX as usize + 1;

/// But for the start, a state comes later in the table than any that it leads to.
pub(super) struct Automaton {
    transitions: Vec<u32>,
    forks: Vec<Fork>,
    /// Only the first `ending_count` of these are in use.
    endings: [Ending; MAX_ENDINGS],
    ending_count: usize,
    /// The settlements are indexed by event byte.
    settlements: Box<[Settlement; 256]>,
    events: FxHashMap<Settlement, u8>,
    /// Each comes with the state that it leads to.
    rare_settlements: Vec<(Settlement, usize)>,
    rare_transitions: FxHashMap<(Settlement, usize), CardTransition>,
    pub looks_at_suits: bool,
}

impl Automaton {
    pub const START: usize = 0;

    pub fn new() -> Self {
        let settlements = Box::new([Settlement::default(); 256]);
        let (forks, events, rare_settlements, rare_transitions, looks_at_suits) =
            Default::default();
        Self {
            transitions: vec![0; RANKS],
            forks,
            endings: [Ending::default(); _],
            ending_count: 0,
            settlements,
            events,
            rare_settlements,
            rare_transitions,
            looks_at_suits,
        }
    }

    pub fn set_start(&mut self, transitions: [CardTransition; RANKS]) {
        self.transitions[..RANKS].copy_from_slice(&transitions.map(|each| each.0));
    }

    pub fn add_state(&mut self, transitions: [CardTransition; RANKS]) -> usize {
        self.transitions.extend(transitions.map(|each| each.0));
        self.transitions.len() - RANKS
    }

    pub fn add_fork(&mut self, fork: Fork) -> CardTransition {
        self.looks_at_suits |= matches!(fork.condition, Condition::Suits { .. });
        self.forks.push(fork);
        CardTransition::new(self.forks.len() - 1, event::FORK)
    }

    /// Returns a transition that ends a round with no settlement, if a number is left for it.
    pub fn ending_with(&mut self, ending: Ending) -> Option<CardTransition> {
        // No settlement can hold a natural, so the last numbers are kept for those.
        let kept = if ending.payoff.payoff().is_natural() { 0 } else { PayoffCode::NATURALS };
        let known = self.endings[..self.ending_count].iter().position(|&it| it == ending);
        let index =
            known.or((self.ending_count + kept < MAX_ENDINGS).then_some(self.ending_count))?;
        (self.endings[index], self.ending_count) = (ending, self.ending_count.max(index + 1));
        Some(CardTransition::new(Self::START, event::ENDS_ROUND | index as u8))
    }

    /// Yields the event of each ending that needs no settlement.
    #[inline(always)]
    pub fn endings(&self) -> impl Iterator<Item = (u8, Ending)> {
        (event::ENDS_ROUND..).zip(self.endings[..self.ending_count].iter().copied())
    }

    /// The event must end a round, and have no settlement.
    #[inline(always)]
    pub fn ending(&self, event: u8) -> Ending {
        self.endings[usize::from(event & event::INDEX)]
    }

    /// Returns the ending of a transition that has no settlement, if it ends the round.
    #[inline(always)]
    pub fn ending_of(&self, transition: CardTransition) -> Option<Ending> {
        (transition.event() & event::ENDS_ROUND != 0).then(|| self.ending(transition.event()))
    }

    /// Returns a transition that makes a settlement on its way to a state.
    pub fn settling(&mut self, settlement: Settlement, state: usize) -> CardTransition {
        if let Some(&event) = self.events.get(&settlement) {
            return CardTransition::new(state, event);
        }
        if let Some(&transition) = self.rare_transitions.get(&(settlement, state)) {
            return transition;
        }
        let kind = event::SPLIT | if settlement.dealer.is_some() { event::ENDS_ROUND } else { 0 };
        let index = self.events.values().filter(|&event| event & !event::INDEX == kind).count();
        if index == usize::from(event::INDEX) {
            let transition = CardTransition::new(self.rare_settlements.len(), kind | event::RARE);
            self.rare_settlements.push((settlement, state));
            self.rare_transitions.insert((settlement, state), transition);
            return transition;
        }
        let event = kind | index as u8;
        self.settlements[usize::from(event)] = settlement;
        self.events.insert(settlement, event);
        CardTransition::new(state, event)
    }

    #[inline(always)]
    pub fn has_rare_settlements(&self) -> bool {
        !self.rare_settlements.is_empty()
    }

    pub fn transitions(&self) -> &[u32] {
        &self.transitions
    }

    pub fn forks(&self) -> &[Fork] {
        &self.forks
    }

    /// Yields all states, each after those that it leads to within a round.
    pub fn states_from_last(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (RANKS..self.transitions.len()).step_by(RANKS).chain([Self::START])
    }

    pub fn next(&self, state: usize, card: Rank) -> CardTransition {
        CardTransition(self.transitions[state + card.index()])
    }

    /// Follows any forks, each by whether its condition `holds`.
    #[inline(always)]
    pub fn resolve(
        &self,
        from: CardTransition,
        holds: impl Fn(Condition) -> bool,
    ) -> CardTransition {
        let mut next = from;
        while next.event() == event::FORK {
            let fork = &self.forks[next.state()];
            next = fork.branches[usize::from(holds(fork.condition))];
        }
        next
    }

    #[inline(always)]
    pub fn settlement(&self, event: u8) -> &Settlement {
        &self.settlements[usize::from(event)]
    }

    /// Does the same in a lane, which keeps the number of its `rare` settlement beside its event.
    #[inline(always)]
    pub fn settlement_in_lane(&self, event: u8, rare: impl FnOnce() -> u32) -> &Settlement {
        match event & event::RARE {
            event::RARE => &self.rare_settlements[rare() as usize].0,
            _ => self.settlement(event),
        }
    }

    /// Takes any settlement out of a transition that is no fork.
    #[inline(always)]
    pub fn take_settlement(&self, transition: &mut CardTransition) -> Option<&Settlement> {
        if transition.event() & event::RARE == event::RARE {
            let (settlement, state) = &self.rare_settlements[transition.state()];
            *transition = CardTransition::new(*state, 0);
            return Some(settlement);
        }
        (transition.event() & event::SPLIT != 0).then(|| self.settlement(transition.event()))
    }
}
