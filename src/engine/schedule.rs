//! Spreads a plan over the threads of the current rayon pool.
//!
//! Jobs run in parallel, and so do the blocks of each job, so the cores stay busy with one variant
//! or ten thousand. Long runs go over all jobs in passes of growing size: at any moment every
//! variant has an estimate, and a time limit finds them all about equally far.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::ledger::Found;
use super::limits::{FEWEST_BLOCKS, FINE_LADDER, Standing, next_rung};
use super::piece::Piece;
use super::progress::WorkLeft;
use super::{Backend, Block, Ledger, Outcome, Plan, Progress, Study, Tally};

/// Blocks are played in slices of about this long. Each goes into the ledger as it ends.
const SLICE: Duration = Duration::from_millis(100);
/// Passes double up to this many blocks, to outweigh the cost of preparing, and then go by rungs.
const LAST_DOUBLING: u64 = 16 * FINE_LADDER;
/// With more jobs than this, players are prepared again in each pass, to bound the memory.
const MOST_PLAYERS_KEPT: usize = 64;

pub(crate) struct Scheduler<'a, S: Study> {
    pub plan: &'a Plan<S>,
    pub ledger: &'a Ledger,
    pub progress: &'a Progress,
    pub backend: Backend,
    /// Once set, the run ends within a block or an analysis.
    pub halt: &'a AtomicBool,
    pub start: Instant,
}

/// The unfinished variants that share one sequence of blocks.
struct Job<S: Study> {
    variants: Vec<usize>,
    player: Option<S::Player>,
    blocks_per_slice: u64,
    work_left: WorkLeft,
}

impl<S: Study> Scheduler<'_, S> {
    /// Does whatever the ledger lacks.
    pub fn run(&self) {
        let mut status = self.progress.update();
        (status.analyses, status.jobs) = self.plan.distinct_tasks();
        drop(status);
        self.analyse_all();
        self.simulate_all();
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

    fn analyse_all(&self) {
        // Early, because no partial result can be reported without it.
        let baseline = || drop(self.analysis(self.plan.baseline));
        let others = || {
            self.plan.analyses.par_iter().filter(|_| !self.is_halted()).for_each(|variants| {
                if !variants.contains(&self.plan.baseline) {
                    self.analysis(variants[0]);
                }
                self.progress.update().analyses_done += 1;
            });
        };
        rayon::join(baseline, others);
    }

    fn simulate_all(&self) {
        let new_job = |variants: &Vec<usize>| Job {
            variants: variants.clone(),
            player: None,
            blocks_per_slice: FEWEST_BLOCKS,
            work_left: WorkLeft::default(),
        };
        let mut jobs: Vec<Job<S>> = self.plan.jobs.iter().map(new_job).collect();
        let timed = self.plan.variants.iter().any(|variant| variant.limits.max_time.is_some());
        // The first pass plays nothing. It finds what is done already, and forecasts the rest.
        let mut horizon = 0;
        while !jobs.is_empty() && !self.is_halted() {
            let keep_players = jobs.len() <= MOST_PLAYERS_KEPT;
            jobs.par_iter_mut().filter(|_| !self.is_halted()).for_each(|job| {
                self.advance(job, horizon);
                job.player.take_if(|_| !keep_players || job.variants.is_empty());
            });
            jobs.retain(|job| !job.variants.is_empty());
            horizon = match horizon {
                0 if timed => FEWEST_BLOCKS,
                0 => FINE_LADDER,
                ..LAST_DOUBLING => 2 * horizon,
                _ => next_rung(horizon),
            };
        }
    }

    /// Takes each of the job's variants up to `horizon` blocks, and drops those that are done.
    fn advance(&self, job: &mut Job<S>, horizon: u64) {
        let mut most_work_left = None;
        for variant in std::mem::take(&mut job.variants) {
            let limits = self.plan.variants[variant].limits;
            let work_left =
                |standing: &Standing| Some(limits.forecast(standing)? - standing.work as f64);
            let outcome = Outcome::climb(&self.plan.variants[variant], |blocks, standing| {
                if blocks.end > horizon {
                    return self.ledger.played(self.plan.work_keys[variant], blocks);
                }
                if let Some(work_left) = work_left(standing) {
                    self.progress.forecast(&mut job.work_left, work_left);
                }
                self.complete(job, variant, blocks)
            });
            let standing = outcome.standing();
            if outcome.stop.is_none() && !self.is_out_of_time(variant, standing.blocks) {
                job.variants.push(variant);
                most_work_left =
                    work_left(&standing).into_iter().chain(most_work_left).reduce(f64::max);
            }
        }
        if job.variants.is_empty() {
            self.progress.update().jobs_done += 1;
            most_work_left = Some(0.0);
        }
        if let Some(work_left) = most_work_left {
            self.progress.forecast(&mut job.work_left, work_left);
        }
    }

    /// However late it is, a variant gets the fewest blocks that give an estimate.
    fn is_out_of_time(&self, variant: usize, blocks: u64) -> bool {
        let max_time = self.plan.variants[variant].limits.max_time;
        blocks >= FEWEST_BLOCKS && max_time.is_some_and(|limit| self.start.elapsed() >= limit)
    }

    /// The sums over `wanted`, playing what the ledger lacks. Fewer blocks if the run must end.
    fn complete(&self, job: &mut Job<S>, variant: usize, wanted: Range<u64>) -> Piece<S::Tally> {
        let mut sums = Piece::default();
        while let next = wanted.start + sums.blocks
            && next < wanted.end
        {
            let piece = match self.ledger.find(self.plan.work_keys[variant], next..wanted.end) {
                Found::Piece(piece) => *piece,
                Found::GapUntil(end) => self.play(job, variant, next..end),
            };
            if piece.blocks == 0 {
                break;
            }
            sums.merge(&piece);
        }
        sums
    }

    fn play(&self, job: &mut Job<S>, variant: usize, blocks: Range<u64>) -> Piece<S::Tally> {
        let mut sums = Piece::default();
        while let next = blocks.start + sums.blocks
            && next < blocks.end
            && !self.is_halted()
            && !self.is_out_of_time(variant, next)
        {
            let settings = &self.plan.variants[variant].settings;
            let player =
                job.player.get_or_insert_with(|| S::prepare(settings, &self.analysis(variant)));
            let (began, end) = (Instant::now(), blocks.end.min(next + job.blocks_per_slice));
            let Some(slice) = self.play_slice(player, self.plan.variants[variant].seed, next..end)
            else {
                break;
            };
            let fitting = slice.blocks as f64 * SLICE.as_secs_f64() / began.elapsed().as_secs_f64();
            let fewest = 4 * rayon::current_num_threads() as u64;
            job.blocks_per_slice = (fitting as u64).min(8 * job.blocks_per_slice).max(fewest);

            sums.merge(&slice);
            self.ledger.record_piece(
                self.plan.work_keys[variant],
                blocks.start,
                &sums,
                end < blocks.end,
            );
            self.progress.add_played(&mut job.work_left, slice.tally.work());
        }
        sums
    }

    /// `None` if the run was halted meanwhile.
    fn play_slice(
        &self,
        player: &S::Player,
        seed: u64,
        blocks: Range<u64>,
    ) -> Option<Piece<S::Tally>> {
        let add_block = |mut piece: Box<Piece<S::Tally>>, number: u64| {
            (!self.is_halted()).then(|| {
                let tally = S::play_block(player, &Block::new(seed, number, self.backend));
                assert!(
                    tally.work() > 0,
                    "a block of `{}` did no work, so the run would never end",
                    S::NAME
                );
                piece.add_block(number, &tally);
                piece
            })
        };
        // Short tasks, so that no thread waits long for the last one.
        let places = (0..(blocks.end - blocks.start) as usize).into_par_iter().with_max_len(8);
        let pieces =
            places.map(|place| blocks.start + place as u64).try_fold(Box::default, add_block);
        let merged = pieces.try_reduce(Box::default, |mut piece, other| {
            piece.merge(&other);
            Some(piece)
        });
        merged.map(|piece| *piece)
    }
}
