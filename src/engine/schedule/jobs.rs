//! Plays the jobs of a plan until each variant has met its limits.
//!
//! Jobs run in parallel, and so do the blocks of each job, so the cores stay busy with one variant
//! or ten thousand. Long runs go over all jobs in passes of growing size: at any moment every
//! variant has an estimate, and a time limit finds them all about equally far.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::Scheduler;
use super::race::Race;
use crate::engine::division::{Share, extrapolate, safe_end};
use crate::engine::gpu::GpuPlayer;
use crate::engine::limits::{DENSE_FROM, MIN_BLOCKS};
use crate::engine::progress::WorkLeft;
use crate::engine::runs::Lookup;
use crate::engine::simulation::SumsOf;
use crate::engine::stored::encode;
use crate::engine::{BlockSums, Experiment, Key, Simulation, Stage, Standing, Tally};
use crate::parallel;

/// Passes double up to this many blocks, so that playing outweighs preparing. After that they go
/// from checkpoint to checkpoint.
const LAST_DOUBLING: u64 = 16 * DENSE_FROM;
/// A sequential job has one thread, and the others wait for it at the end of a pass. So unless
/// there is a time limit, its passes are few: each is this many times the one before.
const SEQUENTIAL_GROWTH: u64 = 8;
/// With more jobs than this, the CPU's players are prepared again in each pass, to bound the memory.
const MAX_PLAYERS_KEPT: usize = 64;

/// The unfinished variants that share one sequence of blocks.
pub(super) struct Job<'a, S: Simulation> {
    variants: Vec<usize>,
    pub key: Key,
    pub seed: u64,
    pub share: Share,
    /// The current pass plays no further than this block.
    horizon: u64,
    player: Option<Arc<S::Player>>,
    pub gpu_player: Option<GpuPlayer<'a, S::Tally>>,
    pub blocks_per_slice: u64,
    pub race: Race,
    /// A GPU may play ahead to this block.
    pub likely_end: u64,
    work_left: WorkLeft,
}

impl<'a, S: Simulation> Scheduler<'a, S> {
    pub(super) fn simulate(&self, assigned: Vec<(Vec<usize>, Share)>) {
        self.context.progress.begin(Stage::Simulating, assigned.len());
        let keys = parallel::map(0..assigned.len(), &|job| {
            let variant = assigned[job].0[0];
            self.experiment.blocks_key(variant, &self.analysis(variant))
        });
        self.warn_of_older_strategies(&keys);
        let mut jobs: Vec<_> = assigned.into_iter().zip(keys).map(|job| self.job(job)).collect();
        let is_timed = self.plan.simulated().any(|variant| variant.limits.max_time.is_some());
        // The first pass plays nothing. It finds what is done already, and forecasts the rest.
        let mut horizon = 0;
        while !jobs.is_empty() && !self.context.is_halted() {
            parallel::for_each(0..jobs.len(), &|place| {
                let job = &mut *jobs[place].lock().expect("one thread has each job");
                job.horizon = horizon;
                self.advance(job);
                if jobs.len() > MAX_PLAYERS_KEPT || job.variants.is_empty() {
                    job.player = None;
                }
                job.gpu_player.take_if(|it| job.variants.is_empty() || !it.may_stay_loaded());
            });
            jobs.retain_mut(|job| job.get_mut().is_ok_and(|job| !job.variants.is_empty()));
            horizon = match horizon {
                0 if is_timed => MIN_BLOCKS,
                0 => DENSE_FROM,
                _ if self.plan.is_sequential && !is_timed => SEQUENTIAL_GROWTH * horizon,
                1..LAST_DOUBLING => 2 * horizon,
                _ => self.plan.checkpoints().after(horizon),
            };
        }
    }

    fn job(&self, ((mut variants, share), key): ((Vec<usize>, Share), Key)) -> Mutex<Job<'a, S>> {
        // Without a target, variants with the same limits want the very same blocks.
        let limits = |variant: usize| self.plan.variants[variant].limits;
        variants
            .dedup_by(|next, kept| limits(*next) == limits(*kept) && !limits(*kept).has_target());
        Mutex::new(Job {
            seed: self.plan.variants[variants[0]].seed,
            variants,
            key,
            share,
            horizon: 0,
            player: None,
            gpu_player: None,
            blocks_per_slice: MIN_BLOCKS,
            race: Race::default(),
            likely_end: 0,
            work_left: WorkLeft::default(),
        })
    }

    fn warn_of_older_strategies(&self, keys: &[Key]) {
        let ledger = self.ledger;
        let is_outdated =
            |&&key: &&Key| !ledger.has_runs(key..=key) && ledger.has_runs(key.with_any_strategy());
        if let outdated @ 1.. = keys.iter().filter(is_outdated).count() {
            (self.context.warn)(format!(
                "in {outdated} of {} simulations the stored work was played with a strategy or rule \
                that has since been corrected, so it is played again",
                keys.len()
            ));
        }
    }

    /// Takes each of the job's variants up to its horizon, and drops those that are done.
    fn advance(&self, job: &mut Job<'a, S>) {
        let mut max_work_left = None;
        let variants = std::mem::take(&mut job.variants);
        for variant in variants.into_iter().take_while(|_| !self.context.is_halted()) {
            let advance =
                if job.share.is_whole() { Self::advance_whole } else { Self::advance_share };
            let Some(standing) = advance(self, job, variant) else { continue };
            if self.must_end(variant, standing.blocks) {
                self.context.progress.update().ran_out_of_time = true;
            } else {
                job.variants.push(variant);
                let work_left = self.work_left(job, variant, &standing);
                max_work_left = work_left.into_iter().chain(max_work_left).reduce(f64::max);
            }
        }
        let work_left = if job.variants.is_empty() { Some(0.0) } else { max_work_left };
        self.context.progress.forecast(&mut job.work_left, work_left);
    }

    fn work_left(&self, job: &Job<S>, variant: usize, standing: &Standing) -> Option<f64> {
        let forecast = self.plan.variants[variant].limits.forecast(standing)?;
        Some((forecast - standing.work as f64) * job.share.fraction())
    }

    /// Returns how far the variant has come, unless it is finished.
    fn advance_whole(&self, job: &mut Job<'a, S>, variant: usize) -> Option<Standing> {
        let analysis = self.analysis(variant);
        let (history, _) =
            self.experiment.run_until_stopped(variant, &analysis, &mut |blocks, standing| {
                self.fetch(job, variant, standing, blocks)
            });
        history.stop.is_none().then(|| history.last())
    }

    /// Does the same for a job that is spread over several shards. This one plays its share of the
    /// blocks between checkpoints, and judges from its own blocks where the whole would stop.
    fn advance_share(&self, job: &mut Job<'a, S>, variant: usize) -> Option<Standing> {
        let (limits, settings) = (self.plan.variants[variant].limits, self.settings(variant));
        let analysis = self.analysis(variant);
        let (history, mut sample) =
            self.experiment.run_until_stopped(variant, &analysis, &mut |blocks, _| {
                Experiment::<S>::played(self.ledger, job.key, blocks)
            });
        if history.stop.is_some() {
            return None;
        }
        let (known, mut checkpoint) = (sample.blocks, 0);
        loop {
            let headline =
                settings.estimate(limits.headline, &analysis, &sample.tally, &sample.batches);
            let standing = extrapolate(checkpoint, sample.blocks, sample.tally.work(), headline);
            let next = self.plan.checkpoints().after(checkpoint);
            let mut blocks = job.share.of(checkpoint..next);
            if next > known && sample.blocks > 0 {
                if limits.stop(&standing).is_some() {
                    return None;
                }
                let end = safe_end(limits.next_review(&standing, next), next, sample.blocks);
                blocks.end = blocks.end.min(end);
            }
            blocks.start = blocks.start.max(known);
            if !blocks.is_empty() {
                let sums = self.fetch(job, variant, &standing, blocks.clone());
                if blocks.start + sums.blocks < blocks.end {
                    return Some(standing);
                }
                sample.merge(&sums);
            }
            checkpoint = next;
        }
    }

    /// Returns the sums over `wanted`, and plays what the ledger lacks. There are fewer blocks if
    /// they reach beyond the horizon, or if the run must end.
    fn fetch(
        &self,
        job: &mut Job<'a, S>,
        variant: usize,
        standing: &Standing,
        wanted: Range<u64>,
    ) -> SumsOf<S> {
        if wanted.end > job.horizon {
            return Experiment::<S>::played(self.ledger, job.key, wanted);
        }
        let work_left = self.work_left(job, variant, standing);
        self.context.progress.forecast(&mut job.work_left, work_left);
        if self.context.gpu.is_some() {
            job.likely_end = self.likely_end(variant, standing, job.horizon);
        }
        let mut sums = BlockSums::default();
        while let next = wanted.start + sums.blocks
            && next < wanted.end
        {
            let more = match Experiment::<S>::find(self.ledger, job.key, next..wanted.end) {
                Lookup::Run(more) => more,
                Lookup::GapUntil(end) => match self.settings(variant).as_sequential() {
                    Some(study) => self.play_in_order(study, job, variant, next..end),
                    None => self.play(job, variant, next..end),
                },
            };
            if more.blocks == 0 {
                break;
            }
            sums.merge(&more);
        }
        sums
    }

    pub(super) fn player(&self, job: &mut Job<S>, variant: usize) -> Arc<S::Player> {
        let player = job.player.get_or_insert_with(|| self.prepare(variant));
        self.first_block.get_or_init(Instant::now);
        player.clone()
    }

    /// Plays in slices, each of which goes into the ledger as it ends.
    fn play(&self, job: &mut Job<'a, S>, variant: usize, blocks: Range<u64>) -> SumsOf<S> {
        let mut sums = BlockSums::default();
        while let next = blocks.start + sums.blocks
            && next < blocks.end
            && !self.must_end(variant, next)
        {
            let slice = match self.gpu_for(variant) {
                Some(gpu) => self.play_on_gpu(gpu, job, variant, next..blocks.end),
                None => self.play_on_cpu(job, variant, next..blocks.end),
            };
            let Some(slice) = slice else { continue };
            sums.merge(&slice);
            self.record(job, &blocks, &sums, slice.tally.work());
        }
        sums
    }

    /// Records the `sums` of the start of `wanted`, which have just grown by `work`.
    pub(super) fn record(
        &self,
        job: &mut Job<S>,
        wanted: &Range<u64>,
        sums: &SumsOf<S>,
        work: u64,
    ) {
        let end = wanted.start + sums.blocks;
        let is_growing = end < wanted.end;
        self.ledger.record_run(
            job.key,
            wanted.start..end,
            is_growing,
            encode(S::SUMS_LAYOUT, sums),
        );
        self.context.progress.add_played(&mut job.work_left, work);
    }
}
