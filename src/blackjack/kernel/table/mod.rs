//! A table with several seats is played in 64 shoes side by side, one round at a time.
//!
//! The shoes are dealt out in vectors beforehand. Each stage of a round then passes over the lanes
//! that it concerns, as bit masks pick them out, so hardly a branch depends on a card. The cards
//! and their order are those of the plain round, which takes over where a shoe runs out.

mod deal;
mod dealt_cards;
mod later_luck;
mod other_hands;
mod settling;
mod state;
mod turns;

use super::anchor::{Anchor, GENERATORS_PER_PROBE};
use super::control_variate::RankRow;
use super::dealer::{DealerLanes, Shoes};
use super::payoff_counts::PayoffCounts;
use super::recorder::each_lane;
use super::{Round, SideBetCounts, Simulator};
use crate::engine::{Block, LANES, with_lanes};
use dealt_cards::{CardBuffers, DealtCards};
use later_luck::LaterLuck;
use state::{Table, TableLanes};

pub(super) use other_hands::OtherHands;

/// This is given a bit for each lane that has played a round, and the lanes' rounds.
type Record<'a> = &'a mut dyn FnMut(u64, &[Round; LANES]);

/// This is one block, at a table that is not a lone seat.
#[derive(Clone, Copy)]
struct TableShoes<'a> {
    simulator: &'a Simulator,
    other_hands: &'a OtherHands,
    block: &'a Block,
    /// These are the variate's, if there is one.
    weights: &'a [[i16; 2]],
    later_luck: Option<&'a LaterLuck>,
}

/// This is how each lane's shoe went.
struct PlayedShoes {
    rounds: [u32; LANES],
    /// A bit is set for each lane whose cards were used up.
    used_up: u64,
}

impl Simulator {
    fn luck_weights(&self) -> Vec<[i16; 2]> {
        self.variate.as_ref().map_or(Vec::new(), |it| it.weights(&self.dealing.composition))
    }

    pub(super) fn record_at_table(
        &self,
        other_hands: &OtherHands,
        block: &Block,
        firsts: impl IntoIterator<Item = u32>,
        record: &mut impl FnMut(usize, Round),
    ) -> Option<SideBetCounts> {
        let (mut side_bets, firsts) = (SideBetCounts::new(self), &mut firsts.into_iter());
        let (weights, dealing) = (&self.luck_weights(), &self.dealing);
        let later_luck = self.variate.as_ref().and_then(|it| {
            LaterLuck::new(
                it.later_rounds(),
                weights,
                dealing.composition.counts(),
                dealing.burn_cards as usize,
            )
        });
        let shoes = TableShoes {
            simulator: self,
            other_hands,
            block,
            weights,
            later_luck: later_luck.as_ref(),
        };
        let record = &mut |played, rounds: &_| pass_on(played, rounds, &mut side_bets, record);
        with_lanes!(block.backend, lanes => match self.counter.is_some() || self.variate.is_some() {
            true => shoes.record::<_, true>(lanes.recording(), firsts, record),
            false => shoes.record::<_, false>(lanes.recording(), firsts, record),
        });
        side_bets
    }

    pub(super) fn probe_at_table(
        &self,
        other_hands: &OtherHands,
        anchor: Anchor,
        block: &Block,
        counts: &mut PayoffCounts,
    ) -> Option<SideBetCounts> {
        let shoes = TableShoes {
            simulator: self,
            other_hands,
            block,
            weights: &self.luck_weights(),
            later_luck: None,
        };
        with_lanes!(block.backend, lanes => shoes.probe(lanes.recording(), anchor, counts))
    }
}

#[inline(always)]
fn pass_on(
    played: u64,
    rounds: &[Round; LANES],
    side_bets: &mut Option<SideBetCounts>,
    record: &mut impl FnMut(usize, Round),
) {
    for lane in each_lane(played) {
        record(lane, rounds[lane]);
    }
    if let Some(side_bets) = side_bets {
        each_lane(played).for_each(|lane| side_bets.add(rounds[lane]));
    }
}

impl<L: TableLanes, const TRACKS_CARDS: bool> Table<'_, L, TRACKS_CARDS> {
    /// Plays a round in the lanes that are `playing`. Returns those that used up their cards.
    fn play_round(&mut self, dealt: &mut DealtCards<L>, playing: u64) -> u64 {
        let seats = usize::from(self.simulator.dealing.seats.others()) + self.spots.len();
        let end =
            self.stepper.cpu.vectorize(|| self.cursors.furthest()) + 2 * seats * self.hands + 2;
        self.deal(dealt.up_to(end), playing);
        self.play_turns(dealt, playing);
        self.settle(dealt.up_to(end), playing)
    }
}

impl TableShoes<'_> {
    /// Sits the table down at the block's shoes from `first` on, one in each lane.
    fn fresh_shoes<'a, L: TableLanes, const TRACKS_CARDS: bool>(
        self,
        table: &mut Table<L, TRACKS_CARDS>,
        first: u32,
        buffers: &'a mut CardBuffers,
    ) -> DealtCards<'a, L> {
        let (dealing, cpu) = (&self.simulator.dealing, table.stepper.cpu);
        let shoes = cpu.vectorize(
            #[inline(always)]
            || {
                let shoes = Shoes::new(cpu, &dealing.composition, self.block, first);
                table.restart(
                    &shoes,
                    0,
                    &[RankRow::of_cards(&dealing.composition.counts()); LANES],
                );
                shoes
            },
        );
        DealtCards::new(shoes, buffers, [0, dealing.cards_in_shoe()])
    }

    fn record<L: TableLanes, const TRACKS_CARDS: bool>(
        self,
        cpu: L,
        firsts: &mut dyn Iterator<Item = u32>,
        record: Record,
    ) {
        let (mut table, mut buffers) =
            (Table::<L, TRACKS_CARDS>::new(cpu, self), CardBuffers::new());
        for first in firsts {
            let cards = &mut self.fresh_shoes(&mut table, first, &mut buffers);
            self.play(&mut table, first, cards, record);
        }
    }

    /// Plays fresh shoes to their last rounds.
    fn play<L: TableLanes, const TRACKS_CARDS: bool>(
        self,
        table: &mut Table<L, TRACKS_CARDS>,
        first: u32,
        cards: &mut DealtCards<L>,
        record: Record,
    ) -> PlayedShoes {
        let simulator = self.simulator;
        let (mut shoes, mut playing) = (PlayedShoes { rounds: [0; LANES], used_up: 0 }, u64::MAX);
        let burnt = cards.up_to(simulator.dealing.cards_surely_dealt());
        table.stepper.cpu.vectorize(
            #[inline(always)]
            || table.burn(burnt),
        );
        for number in 1.. {
            let used_up = table.play_round(cards, playing);
            for lane in each_lane(used_up) {
                let (generator, start) =
                    (self.block.generator(first + lane as u32), table.starts.0[lane]);
                let shoe = &mut simulator.shoe_after(start / LANES as u32, generator);
                table.rounds[lane] = simulator.play_plain_round(
                    shoe,
                    table.entries[lane],
                    table.variate,
                    &mut |_| (),
                );
            }
            let going_on = table.enter_next_round(playing, number);
            if let Some(later_luck) = self.later_luck {
                for lane in each_lane(playing & !going_on) {
                    // A round that was played again has measured its own.
                    let ends = if used_up >> lane & 1 == 1 {
                        &table.starts
                    } else {
                        &table.cursors.positions
                    };
                    table.rounds[lane].luck += later_luck.of_shoe(cards.up_to(0), ends.0[lane]);
                }
            }
            record(playing, &table.rounds);
            each_lane(playing & !going_on).for_each(|lane| shoes.rounds[lane] = number);
            (shoes.used_up, playing) = (shoes.used_up | used_up, going_on);
            if playing == 0 {
                break;
            }
        }
        shoes
    }

    /// Plays the block's shoes with no luck measured, and then their probes.
    fn probe<L: TableLanes>(
        self,
        cpu: L,
        anchor: Anchor,
        counts: &mut PayoffCounts,
    ) -> Option<SideBetCounts> {
        let (simulator, depth) = (self.simulator, anchor.probes.depth);
        let (mut real, mut probing) =
            (Table::<L, false>::new(cpu, self), Table::<L, true>::new(cpu, self));
        let (mut buffers, mut side_bets) = (CardBuffers::new(), SideBetCounts::new(simulator));
        let mut probes = Vec::with_capacity(anchor.probes.per_shoe as usize);
        for first in simulator.first_shoes() {
            let mut cards = self.fresh_shoes(&mut real, first, &mut buffers);
            cards.deal_up_to(depth as usize);
            let at_depth = cards.shoes.dealt_anew(self.block, first);
            let record = &mut |lane, round| counts.add(lane, round);
            let record = &mut |played, rounds: &_| pass_on(played, rounds, &mut side_bets, record);
            let PlayedShoes { rounds, mut used_up } =
                self.play(&mut real, first, &mut cards, record);

            let left = cpu.vectorize(
                #[inline(always)]
                || at_depth.left(),
            );
            probes.clear();
            for probe in 1..=anchor.probes.per_shoe {
                let shoes = cpu.vectorize(
                    #[inline(always)]
                    || {
                        let shoes =
                            at_depth.dealt_anew(self.block, first + probe * GENERATORS_PER_PROBE);
                        probing.restart(&shoes, depth, &left);
                        shoes
                    },
                );
                let sizes = [depth as usize, simulator.dealing.cards_in_shoe()];
                used_up |=
                    probing.play_round(&mut DealtCards::new(shoes, &mut buffers, sizes), u64::MAX);
                probes.push(probing.rounds);
            }
            for lane in each_lane(!used_up) {
                let weight = anchor.weight_of(rounds[lane]);
                probes.iter().for_each(|probe| counts.add_probe(lane, weight, 0, probe[lane]));
            }
            for lane in each_lane(used_up) {
                simulator.probe_plain_shoe(anchor, self.block, first + lane as u32, counts);
            }
            counts.add_exact(anchor);
        }
        side_bets
    }
}
