//! The `advice` study answers the questions that a position poses, by playing the position out.
//!
//! The analysis is a `shortlist`. Each question has a wide `field` of actions, which a `race` on
//! games of its own narrows down, and trades are priced by `bargain`. The blocks then play the
//! shortlist on fresh games, against each of the `panels`. The `answers` come from that `tally` alone.

mod action;
mod answers;
mod bargain;
mod field;
mod labels;
mod panels;
mod position_plots;
mod prices;
mod race;
mod reasons;
mod report;
mod settings;
mod shortlist;
mod tables;
mod tally;
mod text;
mod topic;
mod wording;

use super::games::{GameTable, Games};
use crate::engine::{
    Block, Cancel, Cancelled, Evaluation, FigureOfSums, Key, KeyBuilder, NamedEstimate, Simulation,
    StudyId, Task,
};
use crate::monopoly::bots::EXPERT;
use crate::stats::{Batches, Estimate};
use panels::Panel;
use settings::SEARCH_GAMES;
use shortlist::Shortlist;
use tally::AdviceTally;
use topic::Topic;

pub(crate) use settings::Advice;

/// Raise this whenever the same settings would give another shortlist, or other words in it.
const SEARCH_VERSION: u32 = 2;

const OFFER_GAINS: [&str; 2] = ["offer_gain", "offer_partner_gain"];

impl Simulation for Advice {
    const ID: StudyId = StudyId { name: "advice", ..Games::ID };
    const DEFAULT_WORK: u64 = 4000;
    const ANALYSIS_LAYOUT: u8 = 2;
    const SUMS_LAYOUT: u8 = 2;
    const HEADLINE_OF_SUMS: Option<FigureOfSums<Self>> =
        Some(|_, sums| sums[1] as f64 / sums[0] as f64);

    type Analysis = Shortlist;
    type Player = (GameTable, Shortlist);
    type Tally = AdviceTally;
    type FollowUp = ();
    type Cache = ();

    fn analysis_key(&self, key: &mut KeyBuilder) {
        self.games.analysis_key(key);
        key.version("search", SEARCH_VERSION, 1);
        key.also_read(|key| self.work_key(key));
    }

    fn work_key(&self, key: &mut KeyBuilder) {
        let Self { games, deed, offer, topics, search_games } = self;
        games.work_key(key);
        // The field is the built-in expert's, even if a user's bot has taken its name.
        key.released((deed, EXPERT.name, EXPERT.version, 1_u32));
        key.named("offer", offer, &None);
        key.named("questions", &topics[..], &Topic::ALL[..]);
        key.named("search_games", *search_games, SEARCH_GAMES);
    }

    fn derived_strategy(&self, shortlist: &Shortlist) -> Option<Key> {
        Some(Key::of(&(&shortlist.actions, shortlist.compared)))
    }

    fn analyse(&self, cache: &mut (), task: &Task) -> Result<Shortlist, Cancelled> {
        Shortlist::find(self, self.games.analyse(cache, task)?, task)
    }

    fn prepare(&self, shortlist: &Shortlist, (): &mut ()) -> Self::Player {
        (GameTable::new(&self.games, &shortlist.landings), shortlist.clone())
    }

    fn play_block(
        (table, shortlist): &Self::Player,
        block: &Block,
        cancel: Cancel,
    ) -> Result<AdviceTally, Cancelled> {
        AdviceTally::of_block(table, shortlist, block, cancel)
    }

    fn headline(&self, _: &Shortlist, tally: &AdviceTally, _: &Batches) -> Option<Estimate> {
        tally.against(Panel::Assumed).chance(self.me(), Shortlist::OWN_PLAY)
    }

    fn other_estimates(
        &self,
        shortlist: &Shortlist,
        tally: &AdviceTally,
        _: &Batches,
    ) -> Vec<NamedEstimate> {
        let gain = |side: usize| {
            let seat = [self.me(), self.offer.as_ref()?.partner][side];
            let question = shortlist.questions.iter().find(|it| it.topic == Topic::Offer)?;
            let ladder = question.ladder.as_ref()?;
            tally.against(Panel::Assumed).gain(seat, ladder.deal, ladder.no_deal)
        };
        vec![(OFFER_GAINS[0], gain(0)), (OFFER_GAINS[1], gain(1))]
    }

    /// The headline is of the bot left to itself, whatever is asked.
    fn plays_like(&self, other: &Self) -> bool {
        self.games.plays_like(&other.games)
    }
}

type Variant<'a> = Evaluation<'a, Advice>;
