//! Climbs the ladder of sizes for one variant, and compares variants with each other.

use std::ops::Range;

use rayon::prelude::*;

use super::limits::{FEWEST_BLOCKS, Standing, next_rung_of};
use super::piece::Piece;
use super::{Ledger, Plan, Stop, Study, Tally, Variant};
use crate::stats::{BATCHES, Batches, Estimate};

/// What a variant's blocks add up to.
pub(crate) struct Outcome<S: Study> {
    pub tally: S::Tally,
    pub batches: Batches,
    /// `None` if more blocks are wanted.
    pub stop: Option<Stop>,
    /// At each rung, and at the end.
    history: Vec<(Standing, Batches)>,
}

impl<S: Study> Outcome<S> {
    /// Takes blocks from `fetch` until the variant stops, or `fetch` supplies fewer than asked.
    pub(super) fn climb(
        variant: &Variant<S>,
        mut fetch: impl FnMut(Range<u64>, &Standing) -> Piece<S::Tally>,
    ) -> Self {
        let mut prefix = Piece::<S::Tally>::default();
        let mut standing = Standing::default();
        let mut history = Vec::new();
        let mut stop = variant.limits.stop(&standing);
        let is_rung = |blocks: u64| next_rung_of::<S>(blocks - 1) == blocks;
        while stop.is_none() {
            let rung = next_rung_of::<S>(standing.blocks);
            let checkpoint = variant.limits.next_checkpoint(&standing, rung);
            prefix.merge(&fetch(prefix.blocks..checkpoint, &standing));
            if prefix.blocks < FEWEST_BLOCKS {
                return Self {
                    tally: S::Tally::default(),
                    batches: Batches::default(),
                    stop,
                    history,
                };
            }
            let headline = S::headline(&variant.settings, &prefix.tally, &prefix.batches);
            standing = Standing { blocks: prefix.blocks, work: prefix.tally.work(), headline };
            history.pop_if(|(last, _): &mut (Standing, _)| {
                !is_rung(last.blocks) || last.blocks == standing.blocks
            });
            history.push((standing, prefix.batches.clone()));
            if prefix.blocks < checkpoint {
                break;
            }
            stop = variant.limits.stop(&standing);
        }
        Self { tally: prefix.tally, batches: prefix.batches, stop, history }
    }

    pub fn standing(&self) -> Standing {
        self.history.last().map(|(standing, _)| *standing).unwrap_or_default()
    }

    pub fn convergence(&self) -> impl Iterator<Item = &Standing> {
        self.history.iter().map(|(standing, _)| standing)
    }
}

/// Sums over the variants of a plan.
#[derive(Default, PartialEq)]
pub(crate) struct Stored {
    pub solved: usize,
    pub finished: usize,
    pub work: f64,
}

impl<S: Study> Plan<S> {
    pub fn analysis(&self, variant: usize, ledger: &Ledger) -> Option<S::Analysis> {
        ledger.analysis(self.analysis_keys[variant])
    }

    /// The variant's results as far as the ledger has them.
    pub fn outcome(&self, variant: usize, ledger: &Ledger) -> Outcome<S> {
        Outcome::climb(&self.variants[variant], |blocks, _| {
            ledger.played(self.work_keys[variant], blocks)
        })
    }

    /// The state of a sequential study after this many blocks, where a run in the ledger ends.
    pub fn state_after(&self, blocks: u64, variant: usize, ledger: &Ledger) -> S::Tally {
        if blocks == 0 {
            return S::Tally::default();
        }
        let piece = ledger.ending_at(self.work_keys[variant], blocks);
        piece.expect("each run of blocks leaves its state in the ledger").tally
    }

    /// How much of the plan the ledger holds already. `None` if nothing.
    pub fn stored(&self, ledger: &Ledger) -> Option<Stored> {
        let of_variant = |variant: usize| {
            let (solved, outcome) =
                (self.analysis(variant, ledger).is_some(), self.outcome(variant, ledger));
            let finished = solved && outcome.stop.is_some();
            Stored {
                solved: solved.into(),
                finished: finished.into(),
                work: outcome.standing().work as f64,
            }
        };
        let variants = if ledger.is_empty() { 0..0 } else { 0..self.variants.len() };
        let stored =
            variants.into_par_iter().map(of_variant).reduce(Stored::default, |one, other| Stored {
                solved: one.solved + other.solved,
                finished: one.finished + other.finished,
                work: one.work + other.work,
            });
        (stored != Stored::default()).then_some(stored)
    }

    pub fn compare<'a>(
        &'a self,
        variant: usize,
        outcome: &'a Outcome<S>,
        baseline: &'a Outcome<S>,
    ) -> Comparison<'a, S> {
        // The baseline is not taken from two readings, since it may have grown between them.
        let baseline = if variant == self.baseline { outcome } else { baseline };
        Comparison([(&self.variants[variant], outcome), (&self.variants[self.baseline], baseline)])
    }
}

/// A variant and the baseline.
pub(crate) struct Comparison<'a, S: Study>([(&'a Variant<S>, &'a Outcome<S>); 2]);

impl<S: Study> Comparison<'_, S> {
    pub fn of_headline(&self) -> Option<Estimate> {
        self.difference(S::headline, S::HEADLINE_OF_SUMS?)
    }

    /// A figure less the baseline's. `of_sums` gives its value from a tally's headline sums.
    ///
    /// On the blocks that both played, their luck largely cancels, and the batches measure what is
    /// left of it. The blocks that only one played add the rest of the variance.
    pub fn difference(
        &self,
        estimate: impl Fn(&S::Settings, &S::Tally, &Batches) -> Option<Estimate>,
        of_sums: impl Fn(&S::Settings, &[i64]) -> f64,
    ) -> Option<Estimate> {
        let [(variant, outcome), (base_variant, base_outcome)] = self.0;
        let own = estimate(&variant.settings, &outcome.tally, &outcome.batches)?;
        let base = estimate(&base_variant.settings, &base_outcome.tally, &base_outcome.batches)?;
        let value = own.value - base.value;
        let variance_of = |estimate: Estimate| estimate.standard_error * estimate.standard_error;
        if variant.seed != base_variant.seed {
            return Some(Estimate::new(
                value,
                (variance_of(own) + variance_of(base)).sqrt(),
                own.units.min(base.units),
            ));
        }

        let (shared, batches, base_batches) =
            outcome.history.iter().rev().find_map(|(standing, batches)| {
                let (_, base_batches) =
                    base_outcome.history.iter().find(|(base, _)| base.blocks == standing.blocks)?;
                Some((standing.blocks, batches, base_batches))
            })?;
        let own_values = batches.jackknife(|sums| of_sums(&variant.settings, sums));
        let base_values = base_batches.jackknife(|sums| of_sums(&base_variant.settings, sums));
        let [own_blocks, base_blocks] =
            [outcome, base_outcome].map(|outcome| outcome.standing().blocks);
        let (shorter, its_blocks) =
            if own_blocks < base_blocks { (own, own_blocks) } else { (base, base_blocks) };
        let share_of_longer = |blocks: u64| blocks as f64 / own_blocks.max(base_blocks) as f64;
        let variance = own_values.variance_of_difference(&base_values) * share_of_longer(shared)
            + variance_of(shorter) * (1.0 - share_of_longer(its_blocks));
        Some(Estimate::new(value, variance.sqrt(), BATCHES as u64))
    }
}
