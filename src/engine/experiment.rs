//! The variants of one study, and what a ledger holds of them, in the study's own types.

use std::ops::Range;

use super::history::{Fetch, History};
use super::plan::PlannedVariant;
use super::runs::Lookup;
use super::simulation::SumsOf;
use super::stored::{decode, encode, from_bytes, to_bytes};
use super::{BlockSums, Evaluation, Key, Ledger, Plan, Simulation, Variant};
use crate::parallel;

pub(crate) struct Experiment<S> {
    pub plan: Plan,
    /// These are in the order of the plan's variants.
    pub settings: Vec<S>,
}

/// How much of a plan a ledger holds. The counts are of variants.
#[derive(Default)]
pub(crate) struct StoredWork {
    pub solved: usize,
    pub finished: usize,
    pub work: f64,
    /// Some of the variants were solved by a method that has since been corrected.
    pub has_outdated_analyses: bool,
    /// The ledger has work of the kind that the plan asks for, but all of it for other settings.
    pub is_unrelated: bool,
}

impl<S: Simulation> Experiment<S> {
    /// There must be at least one variant.
    pub fn new(variants: Vec<Variant<S>>, baseline: usize) -> Self {
        let is_sequential = variants[baseline].settings.as_sequential().is_some();
        let planned = parallel::map(0..variants.len(), &|at| PlannedVariant::new(&variants[at]));
        let plan = Plan::new(planned, baseline, is_sequential);
        Self { plan, settings: variants.into_iter().map(|variant| variant.settings).collect() }
    }

    fn analysis_under(key: Key, ledger: &Ledger) -> Option<S::Analysis> {
        ledger.value(key, |bytes| decode(S::ANALYSIS_LAYOUT, bytes, S::upgrade_analysis))
    }

    pub(super) fn analysis(&self, variant: usize, ledger: &Ledger) -> Option<S::Analysis> {
        Self::analysis_under(self.plan.variants[variant].analysis.key, ledger)
    }

    pub(super) fn record_analysis(&self, variant: usize, ledger: &Ledger, analysis: &S::Analysis) {
        ledger.record_value(
            self.plan.variants[variant].analysis.key,
            encode(S::ANALYSIS_LAYOUT, analysis),
        );
    }

    pub(super) fn blocks_key(&self, variant: usize, analysis: &S::Analysis) -> Key {
        let key = self.uncorrected_blocks_key(variant, analysis);
        let correction = self.settings[variant].correction(analysis);
        correction.map_or(key, |name| key.with_strategy(Key::of(&name)))
    }

    fn uncorrected_blocks_key(&self, variant: usize, analysis: &S::Analysis) -> Key {
        let (key, settings) = (self.plan.variants[variant].work.key, &self.settings[variant]);
        settings.derived_strategy(analysis).map_or(key, |strategy| key.with_strategy(strategy))
    }

    /// The first release left the derived strategy out of the key of blocks. This moves such blocks
    /// to the key of the strategy in the analysis that it stored beside them.
    pub(super) fn adopt_released_blocks(&self, ledger: &Ledger) {
        for &variant in self.plan.jobs.iter().flatten() {
            let PlannedVariant { analysis, work, .. } = self.plan.variants[variant];
            if ledger.has_runs(work.key..=work.key)
                && let Some(released) = Self::analysis_under(analysis.released, ledger)
                && let key = self.uncorrected_blocks_key(variant, &released)
                && key != work.key
            {
                ledger.move_runs(work.key, key);
            }
        }
    }

    /// Finds the longest stored run that starts `wanted` and stays within it.
    pub(super) fn find(ledger: &Ledger, key: Key, wanted: Range<u64>) -> Lookup<SumsOf<S>> {
        ledger.find(key, wanted, |blocks, bytes| {
            decode(S::SUMS_LAYOUT, bytes, S::upgrade_sums).filter(|sums| sums.blocks == blocks)
        })
    }

    /// Adds up as much of the start of `wanted` as has been played.
    pub(super) fn played(ledger: &Ledger, key: Key, wanted: Range<u64>) -> SumsOf<S> {
        let mut played = BlockSums::default();
        while let next = wanted.start + played.blocks
            && next < wanted.end
            && let Lookup::Run(sums) = Self::find(ledger, key, next..wanted.end)
        {
            played.merge(&sums);
        }
        played
    }

    /// Returns a sequential study's state after this many blocks, which must be in the ledger.
    pub fn state_after(ledger: &Ledger, key: Key, blocks: u64) -> S::Tally {
        let ends_there = |start: u64| match Self::find(ledger, key, start..blocks) {
            Lookup::Run(sums) if start + sums.blocks == blocks => Some(sums.tally),
            _ => None,
        };
        let state = ledger.starts_of_runs_to(key, blocks).into_iter().find_map(ends_there);
        let state = state.or((blocks == 0).then(S::Tally::default));
        state.expect("each run of blocks leaves its state in the ledger")
    }

    pub(super) fn run_until_stopped(
        &self,
        variant: usize,
        analysis: &S::Analysis,
        fetch: Fetch<S::Tally>,
    ) -> (History, SumsOf<S>) {
        let limits = &self.plan.variants[variant].limits;
        let headline = |sums: &SumsOf<S>| {
            self.settings[variant].estimate(limits.headline, analysis, &sums.tally, &sums.batches)
        };
        History::run_until_stopped(limits, self.plan.checkpoints(), &headline, fetch)
    }

    /// Reads the variant's results as far as the ledger has them, or `None` until it is solved.
    pub fn evaluation(&self, variant: usize, ledger: &Ledger) -> Option<Evaluation<'_, S>> {
        Some(self.evaluation_of(variant, self.analysis(variant, ledger)?, ledger))
    }

    fn evaluation_of(
        &self,
        variant: usize,
        analysis: S::Analysis,
        ledger: &Ledger,
    ) -> Evaluation<'_, S> {
        let blocks_key = self.blocks_key(variant, &analysis);
        let (history, BlockSums { tally, batches, .. }) =
            self.run_until_stopped(variant, &analysis, &mut |blocks, _| {
                Self::played(ledger, blocks_key, blocks)
            });
        let PlannedVariant { seed, limits, .. } = self.plan.variants[variant];
        Evaluation {
            settings: &self.settings[variant],
            headline: limits.headline,
            seed,
            analysis,
            tally,
            batches,
            history,
            blocks_key,
            follow_up: None,
        }
    }

    /// Reads the follow-up too, if the ledger has it.
    pub fn full_evaluation(&self, variant: usize, ledger: &Ledger) -> Option<Evaluation<'_, S>> {
        let mut evaluation = self.evaluation(variant, ledger)?;
        if evaluation.settings.has_follow_up() {
            evaluation.follow_up =
                ledger.value(self.follow_up_key(variant, &evaluation), from_bytes);
        }
        Some(evaluation)
    }

    fn follow_up_key(&self, variant: usize, evaluation: &Evaluation<S>) -> Key {
        let analysis = self.plan.variants[variant].analysis.key;
        Key::of(&("follow-up", analysis, S::follow_up_key(evaluation)))
    }

    pub(super) fn record_follow_up(&self, variant: usize, ledger: &Ledger, of: &Evaluation<S>) {
        if let Some(follow_up) = &of.follow_up {
            ledger.record_value(self.follow_up_key(variant, of), to_bytes(follow_up));
        }
    }

    pub fn stored_work(&self, ledger: &Ledger) -> StoredWork {
        if ledger.is_empty() {
            return StoredWork::default();
        }
        self.adopt_released_blocks(ledger);
        let known = parallel::map(0..self.settings.len(), &|variant| {
            let current = self.analysis(variant, ledger);
            let (is_outdated, keys) = (current.is_none(), self.plan.variants[variant].analysis);
            let analysis = current.or_else(|| Self::analysis_under(keys.released, ledger))?;
            let history = self.evaluation_of(variant, analysis, ledger).history;
            Some((history.stop.is_some(), history.last().work, is_outdated))
        });
        let solved = known.iter().flatten();
        let has_runs =
            |variant: &PlannedVariant| ledger.knows_of_runs(variant.work.key.with_any_strategy());
        StoredWork {
            solved: solved.clone().count(),
            finished: solved.clone().filter(|(is_finished, ..)| *is_finished).count(),
            work: solved.clone().map(|&(_, work, _)| work as f64).sum(),
            has_outdated_analyses: solved.clone().any(|&(.., is_outdated)| is_outdated),
            is_unrelated: match ledger.knows_of_runs(Key::ALL) && !self.plan.is_exact_only() {
                true => !self.plan.simulated().any(has_runs),
                false => solved.count() == 0,
            },
        }
    }
}
