//! Spreads a plan over the threads of the current rayon pool.
//!
//! Jobs run in parallel, and so do the blocks of each job, so the cores stay busy with one variant
//! or ten thousand. Long runs go over all jobs in passes of growing size: at any moment every
//! variant has an estimate, and a time limit finds them all about equally far.

mod in_order;
mod on_cpu;
mod on_gpu;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::ledger::Found;
use super::limits::{FEWEST_BLOCKS, FINE_LADDER, Standing, next_rung, next_rung_of};
use super::piece::Piece;
use super::progress::WorkLeft;
use super::shard::{Assignment, Share, extrapolate, safe_end};
use super::{
    Backend, Gpu, GpuPlayer, Ledger, Outcome, Plan, Progress, Shard, ShardState, Study, Tally,
    Variant,
};

/// Passes double up to this many blocks, to outweigh the cost of preparing, and then go by rungs.
const LAST_DOUBLING: u64 = 16 * FINE_LADDER;
/// A sequential job has one thread, and the others wait for it at the end of a pass. So unless
/// there is a time limit, its passes are few: each is this many times the one before.
const SEQUENTIAL_GROWTH: u64 = 8;
/// With more jobs than this, players are prepared again in each pass, to bound the memory.
const MOST_PLAYERS_KEPT: usize = 64;

pub(crate) struct Scheduler<'a, S: Study> {
    pub plan: &'a Plan<S>,
    pub ledger: &'a Ledger,
    pub progress: &'a Progress,
    pub backend: Backend,
    /// It plays the variants that have a shader. If it fails, it keeps the error.
    pub gpu: Option<&'a Gpu>,
    /// Once set, the run ends within a block or an analysis.
    pub halt: &'a AtomicBool,
    pub shard: Shard,
    /// When the time for `max_time` began to run. `None` if it has all been used.
    pub start: Option<Instant>,
}

/// The unfinished variants that share one sequence of blocks.
struct Job<'a, S: Study> {
    variants: Vec<usize>,
    share: Share,
    player: Option<S::Player>,
    gpu_player: Option<GpuPlayer<'a, S::Tally>>,
    blocks_per_slice: u64,
    /// How far a card may play ahead. A shard's blocks have gaps, so for one it stays zero.
    likely_end: u64,
    work_left: WorkLeft,
}

impl<'a, S: Study> Scheduler<'a, S> {
    /// Does whatever the ledger lacks of the shard's part of the plan.
    pub fn run(&self) {
        let plan = self.plan.key();
        if self.shard != Shard::WHOLE {
            self.ledger.record_shard(plan, self.shard, ShardState::Started);
        }
        let Assignment { analyses, jobs } = self.plan.assignment(self.shard);
        let mut status = self.progress.update();
        (status.analyses, status.jobs) = (analyses.len(), jobs.len());
        drop(status);

        self.analyse_all(&analyses);
        self.simulate_all(jobs);
        if !self.is_halted() {
            let out_of_time = self.progress.status().ran_out_of_time;
            self.ledger.record_shard(
                plan,
                self.shard,
                if out_of_time { ShardState::OutOfTime } else { ShardState::Finished },
            );
        }
    }

    fn is_halted(&self) -> bool {
        self.halt.load(Ordering::Relaxed)
    }

    fn analysis(&self, variant: usize) -> S::Analysis {
        self.plan.analysis(variant, self.ledger).unwrap_or_else(|| {
            let analysis = S::analyse(&self.plan.variants[variant].settings);
            self.ledger.record_analysis(self.plan.analysis_keys[variant], &analysis);
            analysis
        })
    }

    fn analyse_all(&self, variants: &[usize]) {
        let analyse = |&variant: &usize| {
            if !self.is_halted() {
                self.analysis(variant);
                self.progress.update().analyses_done += 1;
            }
        };
        // The baseline goes first, because no partial result can be reported without it.
        let keys = &self.plan.analysis_keys;
        let (baseline, others): (Vec<usize>, Vec<usize>) =
            variants.iter().partition(|&&variant| keys[variant] == keys[self.plan.baseline]);
        rayon::join(|| baseline.iter().for_each(analyse), || others.par_iter().for_each(analyse));
    }

    fn simulate_all(&self, jobs: Vec<(Vec<usize>, Share)>) {
        let new_job = |(mut variants, share): (Vec<usize>, Share)| {
            // Without a target, variants with the same limits want the very same blocks.
            let limits = |variant: usize| self.plan.variants[variant].limits;
            variants.dedup_by(|next, kept| {
                limits(*next) == limits(*kept) && !limits(*kept).has_target()
            });
            Job {
                variants,
                share,
                player: None,
                gpu_player: None,
                blocks_per_slice: FEWEST_BLOCKS,
                likely_end: 0,
                work_left: WorkLeft::default(),
            }
        };
        let mut jobs: Vec<Job<S>> = jobs.into_iter().map(new_job).collect();
        let timed = self.plan.variants.iter().any(|variant| variant.limits.max_time.is_some());
        // The first pass plays nothing. It finds what is done already, and forecasts the rest.
        let mut horizon = 0;
        while !jobs.is_empty() && !self.is_halted() {
            let keep_players = jobs.len() <= MOST_PLAYERS_KEPT;
            jobs.par_iter_mut().filter(|_| !self.is_halted()).for_each(|job| {
                self.advance(job, horizon);
                if !keep_players || job.variants.is_empty() {
                    (job.player, job.gpu_player) = (None, None);
                }
            });
            jobs.retain(|job| !job.variants.is_empty());
            horizon = match horizon {
                0 if timed => FEWEST_BLOCKS,
                0 => FINE_LADDER,
                _ if S::SEQUENTIAL.is_some() && !timed => SEQUENTIAL_GROWTH * horizon,
                1..LAST_DOUBLING => 2 * horizon,
                _ => next_rung_of::<S>(horizon),
            };
        }
    }

    /// Takes each of the job's variants up to `horizon` blocks, and drops those that are done.
    fn advance(&self, job: &mut Job<'a, S>, horizon: u64) {
        let mut most_work_left = None;
        for variant in
            std::mem::take(&mut job.variants).into_iter().take_while(|_| !self.is_halted())
        {
            let climb = if job.share.is_whole() { Self::climb } else { Self::climb_share };
            let Some(standing) = climb(self, job, variant, horizon) else { continue };
            if self.is_out_of_time(variant, standing.blocks) {
                self.progress.update().ran_out_of_time = true;
            } else {
                job.variants.push(variant);
                most_work_left = self
                    .work_left(job, variant, &standing)
                    .into_iter()
                    .chain(most_work_left)
                    .reduce(f64::max);
            }
        }
        let work_left = if job.variants.is_empty() { Some(0.0) } else { most_work_left };
        self.progress.forecast(&mut job.work_left, work_left);
    }

    fn work_left(&self, job: &Job<S>, variant: usize, standing: &Standing) -> Option<f64> {
        let forecast = self.plan.variants[variant].limits.forecast(standing)?;
        Some((forecast - standing.work as f64) * job.share.fraction())
    }

    /// How far the variant has come, unless it is finished.
    fn climb(&self, job: &mut Job<'a, S>, variant: usize, horizon: u64) -> Option<Standing> {
        let outcome = Outcome::climb(&self.plan.variants[variant], |blocks, standing| {
            self.fetch(job, variant, standing, blocks, horizon)
        });
        outcome.stop.is_none().then(|| outcome.standing())
    }

    /// The same for a job that is spread over several shards. This one plays its share of each
    /// step of the ladder, and judges from its own blocks where the whole would stop.
    fn climb_share(&self, job: &mut Job<'a, S>, variant: usize, horizon: u64) -> Option<Standing> {
        let Variant { limits, settings, .. } = &self.plan.variants[variant];
        let prefix = self.plan.outcome(variant, self.ledger);
        if prefix.stop.is_some() {
            return None;
        }
        let known = prefix.standing().blocks;
        let mut sample = Piece { blocks: known, tally: prefix.tally, batches: prefix.batches };
        let mut rung = 0;
        loop {
            let standing = extrapolate(
                rung,
                sample.blocks,
                sample.tally.work(),
                S::headline(settings, &sample.tally, &sample.batches),
            );
            let next = next_rung(rung);
            let mut blocks = job.share.of(rung..next);
            if next > known && sample.blocks > 0 {
                if limits.stop(&standing).is_some() {
                    return None;
                }
                blocks.end = blocks.end.min(safe_end(
                    limits.next_checkpoint(&standing, next),
                    next,
                    sample.blocks,
                ));
            }
            blocks.start = blocks.start.max(known);
            if !blocks.is_empty() {
                let piece = self.fetch(job, variant, &standing, blocks.clone(), horizon);
                if blocks.start + piece.blocks < blocks.end {
                    return Some(standing);
                }
                sample.merge(&piece);
            }
            rung = next;
        }
    }

    /// However late it is, a variant gets the fewest blocks that give an estimate.
    fn is_out_of_time(&self, variant: usize, blocks: u64) -> bool {
        let is_up = |limit: Duration| self.start.is_none_or(|start| start.elapsed() >= limit);
        blocks >= FEWEST_BLOCKS && self.plan.variants[variant].limits.max_time.is_some_and(is_up)
    }

    /// The sums over `wanted`, playing what the ledger lacks. Fewer blocks if they reach beyond
    /// `horizon`, or if the run must end.
    fn fetch(
        &self,
        job: &mut Job<'a, S>,
        variant: usize,
        standing: &Standing,
        wanted: Range<u64>,
        horizon: u64,
    ) -> Piece<S::Tally> {
        if wanted.end > horizon {
            return self.ledger.played(self.plan.work_keys[variant], wanted);
        }
        let work_left = self.work_left(job, variant, standing);
        self.progress.forecast(&mut job.work_left, work_left);
        if self.gpu.is_some() && job.share.is_whole() {
            job.likely_end = self.likely_end(variant, standing, horizon);
        }
        let mut sums = Piece::default();
        while let next = wanted.start + sums.blocks
            && next < wanted.end
        {
            let piece = match self.ledger.find(self.plan.work_keys[variant], next..wanted.end) {
                Found::Piece(piece) => *piece,
                Found::GapUntil(end) => match &S::SEQUENTIAL {
                    Some(study) => self.play_in_order(study, job, variant, next..end),
                    None => self.play(job, variant, next..end),
                },
            };
            if piece.blocks == 0 {
                break;
            }
            sums.merge(&piece);
        }
        sums
    }

    fn player<'job>(&self, job: &'job mut Job<S>, variant: usize) -> &'job S::Player {
        let settings = &self.plan.variants[variant].settings;
        job.player.get_or_insert_with(|| S::prepare(settings, &self.analysis(variant)))
    }

    /// Plays in slices, each of which goes into the ledger as it ends.
    fn play(&self, job: &mut Job<'a, S>, variant: usize, blocks: Range<u64>) -> Piece<S::Tally> {
        let mut sums = Piece::default();
        while let next = blocks.start + sums.blocks
            && next < blocks.end
            && !self.is_halted()
            && !self.is_out_of_time(variant, next)
        {
            let slice = match self.gpu_for(variant) {
                Some(gpu) => self.play_on_gpu(gpu, job, variant, next..blocks.end),
                None => self.play_on_cpu(job, variant, next..blocks.end),
            };
            let Some(slice) = slice else { continue };
            sums.merge(&slice);
            let is_growing = next + slice.blocks < blocks.end;
            self.ledger.record_piece(self.plan.work_keys[variant], blocks.start, &sums, is_growing);
            self.progress.add_played(&mut job.work_left, slice.tally.work());
        }
        sums
    }
}
