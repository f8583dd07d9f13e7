//! Once lanes have dealt their whole shoes, any rounds that are still open are finished one by one.

use super::open_round::OpenRound;
use super::recent::RecentSteps;
use super::recorder::each_lane;
use super::side_bets::{SideBetCounts, SideBetLanes};
use super::{Round, Simulator};
use crate::blackjack::rules::SuitDraws;
use crate::blackjack::strategy::Count;
use crate::engine::{Block, Generator};

pub(super) struct LastRounds<'a> {
    pub simulator: &'a Simulator,
    /// The lanes hold the block's shoes from `first` on.
    pub block: &'a Block,
    pub first: u32,
    pub recent: &'a RecentSteps,
    pub side_lanes: SideBetLanes,
    pub side_bets: &'a mut Option<SideBetCounts>,
}

impl LastRounds<'_> {
    /// Sees to the rounds that ended with the shoe, a card short of what side bets look at.
    pub fn finish_short_rounds(&mut self) {
        each_lane(self.side_lanes.short).for_each(|lane| _ = self.replay(lane));
    }

    /// `known` is the round so far and its count, if the lanes kept them.
    #[inline(always)]
    pub fn finish(
        &mut self,
        lane: usize,
        chance: (Generator, SuitDraws),
        known: Option<(OpenRound, Count)>,
    ) -> Round {
        let Self { simulator, recent, side_lanes, side_bets, .. } = self;
        let on_card = |card, before| {
            if side_bets.is_some() {
                side_lanes.take(lane, card, before);
            }
        };
        let round = simulator.finish_run_out(recent, lane, chance, known, on_card);
        let is_counted = |it: &Round| {
            side_bets.as_mut().is_none_or(|counts| side_lanes.finish(lane, it.entry.count, counts))
        };
        round.filter(is_counted).unwrap_or_else(|| self.replay(lane))
    }

    /// Plays a lane's shoe again by the plain rules, for what the lanes cannot say of its last round.
    #[cold]
    fn replay(&mut self, lane: usize) -> Round {
        let (generator, mut last) = (self.block.generator(self.first + lane as u32), None);
        self.simulator.play_plain_shoe(generator, &mut |round| last = Some(round));
        let last = last.expect("a shoe has a round");
        self.side_bets.iter_mut().for_each(|counts| counts.add(last));
        last
    }
}
