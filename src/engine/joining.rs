//! Joins the many short runs that shards leave into the few that one machine would have stored.

use std::collections::BTreeMap;

use super::stored::encode;
use super::{Experiment, Ledger, Simulation};
use crate::parallel;

/// One machine leaves a job fewer runs than this, even with the most work that can be asked for.
const MAX_RUNS: usize = 256;

impl<S: Simulation> Experiment<S> {
    /// Changes no result. It makes the ledger quick to read, and small once it is stored anew.
    pub fn join_runs(&self, ledger: &Ledger) {
        let is_crowded = |variants: &&Vec<usize>| {
            let keys = self.plan.variants[variants[0]].work.key.with_any_strategy();
            !self.plan.is_sequential && ledger.count_runs(keys) > MAX_RUNS
        };
        let crowded: Vec<_> = self.plan.jobs.iter().filter(is_crowded).collect();
        if !crowded.is_empty() {
            self.adopt_released_blocks(ledger);
            parallel::for_each(0..crowded.len(), &|job| self.join_job(crowded[job], ledger));
        }
    }

    /// Leaves one run for each range of blocks that any of the variants reads.
    fn join_job(&self, variants: &[usize], ledger: &Ledger) {
        let Some(analysis) = self.analysis(variants[0], ledger) else { return };
        let (key, mut joined) = (self.blocks_key(variants[0], &analysis), BTreeMap::new());
        for &variant in variants {
            self.run_until_stopped(variant, &analysis, &mut |wanted, _| {
                let sums = joined.entry((wanted.start, wanted.end));
                sums.or_insert_with(|| Self::played(ledger, key, wanted)).clone()
            });
        }
        let played = joined.iter().filter(|(_, sums)| sums.blocks > 0);
        let runs = played
            .map(|(&(start, _), sums)| (start..start + sums.blocks, encode(S::SUMS_LAYOUT, sums)));
        ledger.replace_first_runs(key, runs.collect());
    }
}
