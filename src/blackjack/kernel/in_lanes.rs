//! This module takes 64 shoes from their shuffle to their last rounds, in chunks of steps.

use std::ops::Range;

use super::dealer::{DealerLanes, Shoes};
use super::last_rounds::LastRounds;
use super::payoff_counts::PayoffCounts;
use super::probing::ShoesToProbe;
use super::recent::{RECENT_STEPS, RecentSteps};
use super::recorder::{Recorder, each_lane};
use super::settle::Settler;
use super::side_bets::{SideBetCounts, SideBetLanes};
use super::walk::{WalkTables, walk_singly};
use super::{Round, Simulator};
use crate::blackjack::rules::{Shuffle, SuitDraws};
use crate::engine::{Block, Row};

/// A chunk has this many steps once shoes may end at any card.
const MIN_CHUNK_STEPS: usize = 4;

/// All the shoes of a block use these in turn.
pub(super) struct Buffers {
    recent: RecentSteps,
    draws: [Row<u16>; RECENT_STEPS],
    /// These have a row for each step of a chunk, if the game is walked a card at a time.
    rare_settlements: Vec<Row<u32>>,
    pub side_bets: Option<SideBetCounts>,
}

impl Buffers {
    #[inline(always)]
    pub fn new(simulator: &Simulator) -> Self {
        Self {
            recent: RecentSteps::new(simulator.dealing.burn_cards),
            draws: [Row::splat(0); _],
            rare_settlements: Vec::new(),
            side_bets: SideBetCounts::new(simulator),
        }
    }
}

impl Simulator {
    pub(super) fn record_in_lanes(
        &self,
        lanes: impl DealerLanes,
        block: &Block,
        first: u32,
        Buffers { recent, draws, side_bets, .. }: &mut Buffers,
        record: &mut impl FnMut(usize, Round),
    ) {
        lanes.vectorize(
            #[inline(always)]
            || {
                let mut shoes = Shoes::new(lanes, &self.dealing.composition, block, first);
                let mut recorder = Recorder::new(lanes.recording(), self);
                let mut side_lanes = SideBetLanes::new(self);
                if self.automaton.looks_at_suits {
                    recorder.suit_draws = shoes.suit_draws();
                }
                for chunk in self.chunks() {
                    let (cards, events) = recent.rows(&chunk);
                    shoes.deal(draws, cards);
                    for (cards, events) in cards.iter().zip(events) {
                        if self.is_burnt(&chunk) {
                            recorder.burn(cards);
                            continue;
                        }
                        let before =
                            side_bets.is_some().then_some((recorder.playing, recorder.counts));
                        recorder.play(cards, record);
                        if let Some((side_bets, (playing, counts))) = side_bets.as_mut().zip(before)
                        {
                            let (step, at_start) =
                                ((cards, &recorder.events), (playing, Some(&counts)));
                            side_lanes.watch(lanes.recording(), step, at_start, side_bets);
                        }
                        if recorder.playing | side_lanes.short == 0 {
                            return;
                        }
                        *events = recorder.events;
                    }
                }
                let mut ending =
                    LastRounds { simulator: self, block, first, recent, side_lanes, side_bets };
                ending.finish_short_rounds();
                for lane in each_lane(recorder.playing) {
                    let chance = (shoes.generator(lane), recorder.suit_draws[lane]);
                    record(lane, ending.finish(lane, chance, Some(recorder.open_round(lane))));
                }
            },
        )
    }

    pub(super) fn settle_in_lanes(
        &self,
        lanes: impl DealerLanes,
        block: &Block,
        first: u32,
        Buffers { recent, draws, rare_settlements, side_bets }: &mut Buffers,
        counts: &mut PayoffCounts,
    ) {
        let (cut, rounds) = match self.dealing.shuffle {
            Shuffle::AfterCards(cut) => (cut as usize, None),
            Shuffle::AfterRounds(rounds) => (self.dealing.cards_in_shoe(), Some(rounds)),
        };
        lanes.vectorize(
            #[inline(always)]
            || {
                let mut shoes = Shoes::new(lanes, &self.dealing.composition, block, first);
                let (mut states, mut settler) = (Row::splat(0), Settler::new(rounds));
                let mut side_lanes = SideBetLanes::new(self);
                let is_singly =
                    self.automaton.looks_at_suits || self.automaton.has_rare_settlements();
                let suit_draws = is_singly.then(|| shoes.suit_draws());
                for chunk in self.chunks() {
                    let (cards, events) = recent.rows(&chunk);
                    shoes.deal(draws, cards);
                    if self.is_burnt(&chunk) {
                        continue;
                    }
                    if let Some(suit_draws) = &suit_draws {
                        let (automaton, suits) = (&self.automaton, (suit_draws, chunk.start));
                        rare_settlements.resize(RECENT_STEPS, Row::splat(0));
                        let news = (&mut *events, &mut rare_settlements[..]);
                        walk_singly(lanes.recording(), automaton, suits, &mut states, cards, news);
                    } else {
                        let tables =
                            self.walk_tables.get_or_init(|| WalkTables::new(&self.automaton));
                        tables.walk((lanes, lanes.recording()), &mut states, cards, events);
                    }
                    settler.retire_lanes(events, cut.saturating_sub(chunk.start + 1));
                    if let Some(side_bets) = side_bets {
                        side_lanes.watch_chunk(lanes.recording(), cards, events, side_bets);
                    }
                    settler.count(
                        lanes.recording(),
                        &self.automaton,
                        (events, rare_settlements),
                        counts,
                    );
                    if let Some(anchor) = self.anchor
                        && chunk.end == anchor.probes.depth as usize
                    {
                        let (shoes, rounds_ended) = (&shoes, &settler.rounds_ended);
                        let shoes = ShoesToProbe { shoes, recent, rounds_ended, block, first };
                        self.probe_in_lanes(lanes, anchor, shoes, counts);
                    }
                    if settler.playing(lanes.recording()) | side_lanes.short == 0 {
                        return;
                    }
                }
                let mut ending =
                    LastRounds { simulator: self, block, first, recent, side_lanes, side_bets };
                ending.finish_short_rounds();
                for lane in each_lane(settler.playing(lanes.recording())) {
                    let suit_draws =
                        suit_draws.as_ref().map_or(SuitDraws::default(), |it| it[lane]);
                    let round = ending.finish(lane, (shoes.generator(lane), suit_draws), None);
                    counts.add(lane, Round { luck: 0, ..round });
                    if let Some(anchor) = self.anchor {
                        counts.add_run_out(lane, anchor.probes, round);
                    }
                }
            },
        )
    }

    fn is_burnt(&self, chunk: &Range<usize>) -> bool {
        chunk.start < self.dealing.burn_cards as usize
    }

    /// Cuts a whole shoe into chunks, which are long while every lane is sure to want the cards.
    #[inline(always)]
    fn chunks(&self) -> impl Iterator<Item = Range<usize>> {
        let (burnt, size) = (self.dealing.burn_cards as usize, self.dealing.cards_in_shoe());
        let surely_dealt = match self.dealing.shuffle {
            Shuffle::AfterCards(cut) => cut as usize + 2 * MIN_CHUNK_STEPS,
            Shuffle::AfterRounds(rounds) => burnt + 4 * (rounds as usize + 2),
        };
        let depth = self.anchor.map_or(0, |anchor| anchor.probes.depth as usize);
        let chunk_from = move |dealt: usize| {
            let wanted = match () {
                () if dealt < burnt => burnt,
                () if dealt < depth => depth,
                () => surely_dealt.max(dealt + MIN_CHUNK_STEPS),
            };
            let end_of_ring = (dealt + 1).next_multiple_of(RECENT_STEPS);
            (dealt < size).then_some(dealt..wanted.min(end_of_ring).min(size))
        };
        std::iter::successors(chunk_from(0), move |last| chunk_from(last.end))
    }
}
