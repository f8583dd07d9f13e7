//! Climbs the ladder of sizes for one variant, and compares variants with each other.

use std::ops::Range;

use rayon::prelude::*;

use super::limits::{FEWEST_BLOCKS, Standing, is_rung};
use super::piece::Piece;
use super::{Ledger, Plan, Stop, Study, Tally, Variant};
use crate::stats::{BATCHES, Batches, Estimate};

/// What a variant's blocks add up to.
pub(crate) struct Outcome<S: Study> {
    pub tally: S::Tally,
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
        while stop.is_none() {
            let checkpoint = variant.limits.next_checkpoint(&standing);
            prefix.merge(&fetch(prefix.blocks..checkpoint, &standing));
            if prefix.blocks < FEWEST_BLOCKS {
                return Self { tally: S::Tally::default(), stop, history };
            }
            let headline = S::headline(&variant.settings, &prefix.tally);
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
        Self { tally: prefix.tally, stop, history }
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

    /// A variant's headline less the baseline's.
    ///
    /// On the blocks that both played, their luck largely cancels, and the batches measure what is
    /// left of it. The blocks that only one played add the rest of the variance.
    pub fn difference(
        &self,
        variant: usize,
        outcome: &Outcome<S>,
        baseline: &Outcome<S>,
    ) -> Option<Estimate> {
        let headline_of_sums = S::HEADLINE_OF_SUMS?;
        let sides = [(&self.variants[variant], outcome), (&self.variants[self.baseline], baseline)];
        let [own, base] = sides.map(|(_, outcome)| outcome.standing());
        let value = own.headline?.value - base.headline?.value;
        let variance_of = |standing: Standing| Some(standing.headline?.standard_error.powi(2));
        if sides[0].0.seed != sides[1].0.seed {
            let units = own.headline?.units.min(base.headline?.units);
            return Some(Estimate::new(
                value,
                (variance_of(own)? + variance_of(base)?).sqrt(),
                units,
            ));
        }

        let (shared, batches) = outcome.history.iter().rev().find_map(|(standing, batches)| {
            let (_, base_batches) =
                baseline.history.iter().find(|(base, _)| base.blocks == standing.blocks)?;
            Some((standing.blocks, [batches, base_batches]))
        })?;
        let [own_values, base_values] = [0, 1].map(|side| {
            batches[side].jackknife(|sums| headline_of_sums(&sides[side].0.settings, sums))
        });
        let (shorter, longer) = if own.blocks < base.blocks { (own, base) } else { (base, own) };
        let share_of_longer = |blocks: u64| blocks as f64 / longer.blocks as f64;
        let variance = own_values.variance_of_difference(&base_values) * share_of_longer(shared)
            + variance_of(shorter)? * (1.0 - share_of_longer(shorter.blocks));
        Some(Estimate::new(value, variance.sqrt(), BATCHES as u64))
    }
}
