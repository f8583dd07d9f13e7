//! The fast kernel plays 64 shoes side by side, one card in each at every step.
//!
//! Cards are dealt a few dozen steps at a time, and run through an automaton. The settler only
//! counts payoffs, which is fastest; the recorder reports each round with its count and luck. Both
//! get the very cards of the plain shoe and round, and tests hold all three equal. They play a lone
//! seat. Any other table is played a round at a time, by [`table`].

mod action_evaluator;
mod anchor;
mod automaton;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_ranks;
#[cfg(target_arch = "x86_64")]
mod avx2_recorder;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod compile;
mod control_variate;
mod dealer;
mod details;
mod gpu;
mod in_lanes;
mod last_rounds;
#[cfg(target_arch = "aarch64")]
mod neon;
mod open_round;
mod payoff_counts;
mod plain;
mod probing;
mod rank_lanes;
mod recent;
mod recorder;
mod round;
mod settle;
mod side_bets;
mod state_values;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::{Arc, OnceLock};

use super::rules::{DealingRules, Seats, SevenColours};
use super::side_bets::ClassTables;
use super::strategy::{Attendance, Counter, Game, SkewedShoe, Unseen};
use crate::engine::{Backend, Block, LANES, Tally, with_lanes};
use anchor::{Anchor, WEIGHT_PER_ROUND};
use automaton::Automaton;
use compile::Compiler;
use control_variate::{ControlVariate, LuckScale};
use dealer::DealerLanes;
use in_lanes::Buffers;
use payoff_counts::PayoffCounts;
use state_values::StateValues;
use table::OtherHands;
use walk::WalkTables;

pub(crate) use action_evaluator::ActionEvaluator;
pub(crate) use anchor::Probes;
pub(crate) use control_variate::MAX_CONTROLLED_CARDS;
pub(crate) use details::RoundDetails;
pub(crate) use plain::PlayObserver;
pub(crate) use round::{Entry, Round};
pub(crate) use side_bets::SideBetCounts;
pub(crate) use tally::{AnchoredWeights, RoundTally, SumWeights};

/// No run gets this far, so what is measured on this block does not depend on a run's own shoes.
const TRIAL_BLOCK: u64 = u64::MAX;

/// A simulator is a game and a table, ready to play blocks.
pub(crate) struct Simulator {
    game: Game,
    dealing: DealingRules,
    counter: Option<Counter>,
    /// The automaton plays one of the player's spots against the dealer.
    automaton: Automaton,
    /// This plays the rest of a table, unless the player has a lone seat.
    other_hands: Option<OtherHands>,
    /// A game that is too large to compile plays the plain round, with no luck measured.
    is_compiled: bool,
    /// These are made when they are first needed, which is never if each round is recorded.
    walk_tables: OnceLock<WalkTables>,
    variate: Option<ControlVariate>,
    /// With an anchor, only the probes have their luck measured.
    anchor: Option<Anchor>,
    side_bets: Option<Arc<ClassTables>>,
}

impl Simulator {
    /// A game with index plays needs a counter.
    pub fn new(game: Game, dealing: DealingRules, counter: Option<Counter>) -> Self {
        let is_lone = Self::is_lone_seat(&dealing, counter.as_ref());
        let automaton = Compiler::of_rounds(&game, !is_lone);
        let is_compiled = automaton.is_some();
        Self {
            is_compiled,
            other_hands: (is_compiled && !is_lone).then(|| OtherHands::new(&game)),
            ..Self::of_automaton(game, dealing, counter, automaton.unwrap_or_else(Automaton::new))
        }
    }

    /// The automaton need not play whole rounds.
    fn of_automaton(
        game: Game,
        dealing: DealingRules,
        counter: Option<Counter>,
        automaton: Automaton,
    ) -> Self {
        Self {
            game,
            dealing,
            counter,
            automaton,
            other_hands: None,
            is_compiled: false,
            walk_tables: OnceLock::new(),
            variate: None,
            anchor: None,
            side_bets: None,
        }
    }

    /// Counts the rounds for some side bets too. The game must have the dealer finish if they need it.
    pub fn with_side_bets(self, tables: Option<ClassTables>) -> Self {
        Self { side_bets: tables.map(Arc::new), ..self }
    }

    /// Measures luck too, if the shoe allows it.
    pub fn with_luck(self, blackjack_pays: f64) -> Self {
        // The later rounds of a shoe matter only to a flat bettor.
        Self { variate: self.control_variate(blackjack_pays, self.counter.is_none()), ..self }
    }

    /// Deals probes too. The player must not count, and the shoe must allow luck to be measured.
    pub fn anchored(self, probes: Probes, blackjack_pays: f64) -> Self {
        let trial = self.count_payoffs(&Block::new(0, TRIAL_BLOCK, Backend::widest())).tally();
        let shoes = i64::from(self.dealing.shoes_per_block());
        let usual_weight = (WEIGHT_PER_ROUND * trial.work() as i64 + shoes / 2) / shoes;
        let variate = self.control_variate(blackjack_pays, false);
        Self { variate, anchor: Some(Anchor { probes, usual_weight }), ..self }
    }

    fn control_variate(&self, blackjack_pays: f64, looks_ahead: bool) -> Option<ControlVariate> {
        let composition = &self.dealing.composition;
        let scale = LuckScale::new(composition, blackjack_pays).filter(|_| self.is_compiled)?;
        let shoe = match &self.counter {
            // A counter's luck is measured best where his large bets are.
            Some(counter) => counter.skewed_shoe(1.25),
            None => SkewedShoe { chances: composition.chances(), count: 0 },
        };
        let values =
            StateValues::new(&self.automaton, shoe, self.game.rules.prices(blackjack_pays));
        let mut variate = ControlVariate::new(&values, scale);
        if looks_ahead {
            variate.look_ahead(&values, &self.dealing);
        }
        Some(variate)
    }

    /// A lone seat is played in every round, by a count that is only a sum of tags.
    fn is_lone_seat(dealing: &DealingRules, counter: Option<&Counter>) -> bool {
        let is_simple = |Counter { system, attendance, .. }: &Counter| {
            *attendance == Attendance::default()
                && !system.counts_red_sevens
                && system.ace_weight == 0
        };
        dealing.seats == Seats::ALONE && counter.is_none_or(is_simple)
    }

    /// Returns the player's entry for the next round, or `None` if he moves on to a new shoe.
    #[inline(always)]
    fn next_entry(&self, unseen: impl FnOnce(&Counter) -> Unseen, was_in: bool) -> Option<Entry> {
        let usual = self.dealing.seats.own;
        let Some(counter) = &self.counter else { return Some(Entry { count: 0, spots: usual }) };
        let count = counter.count_for_bet(unseen(counter));
        Some(Entry { count, spots: counter.attendance.next_spots(count, was_in, usual)? })
    }

    /// Returns whether some rounds may have several spots, or none.
    pub fn has_other_than_one_spot(&self) -> bool {
        let varies = |counter: &Counter| counter.attendance != Attendance::default();
        self.dealing.seats.own > 1 || self.counter.as_ref().is_some_and(varies)
    }

    fn first_entry(&self) -> Entry {
        let fresh =
            |it: &Counter| it.unseen(&self.dealing.composition.counts(), SevenColours::NONE);
        self.next_entry(fresh, false).expect("nobody gives up a fresh shoe")
    }

    /// Counts the payoffs and luck of a block, for a player who does not count cards.
    pub fn count_payoffs(&self, block: &Block) -> PayoffCounts {
        let mut counts = PayoffCounts::new(self);
        let is_lone = self.is_compiled && self.other_hands.is_none();
        let side_bets = if is_lone && (self.variate.is_none() || self.anchor.is_some()) {
            let mut buffers = Buffers::new(self);
            for first in self.first_shoes() {
                with_lanes!(block.backend, lanes => {
                    self.settle_in_lanes(lanes, block, first, &mut buffers, &mut counts)
                });
            }
            buffers.side_bets
        } else if let Some(anchor) = self.anchor {
            match &self.other_hands {
                Some(other_hands) => self.probe_at_table(other_hands, anchor, block, &mut counts),
                None => self.probe_plainly(anchor, block, &mut counts),
            }
        } else {
            self.record_block(
                block,
                #[inline(always)]
                |lane, round| counts.add(lane, round),
            )
        };
        counts.details.side_bets = side_bets.map_or(Vec::new(), |it| it.without_count());
        counts
    }

    /// Reports every round of a block, with its lane.
    pub fn record_block(
        &self,
        block: &Block,
        mut record: impl FnMut(usize, Round),
    ) -> Option<SideBetCounts> {
        self.record_shoes(block, self.first_shoes(), &mut record)
    }

    /// Plays one shoe in each lane, from each of the block's shoes `firsts` on. Each lane's rounds
    /// are reported in their order.
    pub fn record_shoes(
        &self,
        block: &Block,
        firsts: impl IntoIterator<Item = u32>,
        record: &mut impl FnMut(usize, Round),
    ) -> Option<SideBetCounts> {
        if let Some(other_hands) = &self.other_hands {
            return self.record_at_table(other_hands, block, firsts, record);
        }
        let mut buffers = Buffers::new(self);
        for first in firsts {
            if self.is_compiled {
                with_lanes!(block.backend, lanes => {
                    self.record_in_lanes(lanes.recording(), block, first, &mut buffers, record)
                });
                continue;
            }
            for lane in 0..LANES {
                self.play_plain_shoe(block.generator(first + lane as u32), &mut |round| {
                    buffers.side_bets.iter_mut().for_each(|counts| counts.add(round));
                    record(lane, round);
                });
            }
        }
        buffers.side_bets
    }

    fn first_shoes(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.dealing.shoes_per_block()).step_by(LANES)
    }
}
