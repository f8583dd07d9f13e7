//! These tests cover the GPU's generators, sums and checks, on a toy study.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use super::testing::{USUAL_STEPS, assert_equals_cpu, open, play};
use super::{AdapterPolicy, Gpu, GpuError, Kernel, Program, Sums};
use crate::engine::record::Record;
use crate::engine::tests::schedule;
use crate::engine::{
    Block, Cancel, Cancelled, Experiment, KeyBuilder, Ledger, Limits, Shader, Shard, Simulation,
    StudyId, Task, Variant,
};
use crate::stats::{Batches, Estimate, UnitSums};

/// A block's units do not fill a whole number of workgroups.
const UNITS: u32 = 23;

/// This study does on the CPU what `toy.wgsl` does on the GPU.
#[derive(Clone, Copy, Serialize)]
struct Toy {
    draws: u32,
    bound: u32,
    excess_work: u32,
    /// This makes the CPU draw differently, as if the driver had miscompiled the shader.
    cpu_bound: Option<u32>,
}

/// This bound is rejected once in 66,000 draws.
const TOY: Toy = Toy { draws: 300, bound: 65_175, excess_work: 0, cpu_bound: None };

impl Toy {
    fn toy_kernel(&self) -> Kernel<UnitSums> {
        let program = Program {
            sources: vec![include_str!("shaders/toy.wgsl")],
            constants: Vec::new(),
            settings: vec![self.draws, self.bound, self.excess_work],
            tables: Default::default(),
            units_per_block: UNITS,
            sums: Sums::over_units(3, UnitSums::terms(3)),
        };
        Kernel { program, tally: Box::new(|totals| UnitSums::of_totals(3, totals)) }
    }

    #[track_caller]
    fn assert_equals_cpu(self, blocks: std::ops::Range<u64>, steps: u32) {
        assert_equals_cpu(self.toy_kernel(), blocks, steps, |block| {
            Self::play_block(&self, block, Cancel::NEVER).unwrap()
        });
    }
}

impl Shader<Self> for Toy {
    fn kernel(&self, toy: &Self) -> Kernel<UnitSums> {
        toy.toy_kernel()
    }
}

impl Simulation for Toy {
    const ID: StudyId = StudyId { game: "toy", name: "toy", version: 1 };

    type Analysis = ();
    type Player = Self;
    type Tally = UnitSums;
    type FollowUp = ();
    type Cache = ();

    fn analysis_key(&self, _: &mut KeyBuilder) {}

    fn work_key(&self, key: &mut KeyBuilder) {
        key.released(self);
    }

    fn analyse(&self, (): &mut (), _: &Task) -> Result<(), Cancelled> {
        Ok(())
    }

    fn prepare(&self, (): &(), (): &mut ()) -> Self {
        *self
    }

    fn play_block(toy: &Self, block: &Block, _: Cancel) -> Result<UnitSums, Cancelled> {
        let unit = |index| {
            let (mut generator, mut mixed) = (block.generator(index), [0_u32; 4]);
            for _ in 0..toy.draws {
                let draw = generator.below(toy.cpu_bound.unwrap_or(toy.bound));
                mixed[0] = mixed[0].wrapping_add(draw).wrapping_mul(0x9e37_79b9);
                mixed.rotate_left(1);
            }
            let wide = i64::from(mixed[1] as i32 >> 14) << 32 | i64::from(mixed[0]);
            [toy.draws.into(), wide, (mixed[2] as i32).into()]
        };
        let mut sums = UnitSums::default();
        sums.add_units(&(0..UNITS).map(unit).collect::<Vec<_>>());
        Ok(sums)
    }

    fn headline(&self, _: &Self::Analysis, sums: &UnitSums, _: &Batches) -> Option<Estimate> {
        sums.per_work(&[0.0, 1.0])
    }

    fn as_shader(&self) -> Option<&dyn Shader<Self>> {
        Some(self)
    }
}

#[test]
fn draws_and_their_wide_sums_are_those_of_the_cpu() {
    TOY.assert_equals_cpu(7..400, USUAL_STEPS);
    Toy { bound: 1, ..TOY }.assert_equals_cpu(0..2, USUAL_STEPS);
    Toy { bound: 65_536, ..TOY }.assert_equals_cpu(1 << 40..(1 << 40) + 3, USUAL_STEPS);
}

#[test]
fn the_largest_launch_fits_any_adapter() {
    let toy = Toy { draws: 4, ..TOY };
    toy.assert_equals_cpu(0..super::launch::max_blocks(&toy.toy_kernel().program), 3);
}

#[test]
fn units_go_on_from_one_dispatch_to_the_next() {
    for steps in [1, 7, 300] {
        TOY.assert_equals_cpu(30..70, steps);
    }
    Toy { draws: 70_000, ..TOY }.assert_equals_cpu(0..1, USUAL_STEPS);
}

/// Mesa's software driver does cut this one short.
#[test]
fn a_loop_that_the_driver_cuts_short_never_gives_a_tally() {
    let toy = Toy { draws: 70_000, ..TOY };
    match play(toy.toy_kernel(), 0..1, 80_000) {
        Ok(_) => toy.assert_equals_cpu(0..1, 80_000),
        Err(error) => assert_eq!(error, GpuError::Shortfall { of: "units", done: 0, due: 23 }),
    }
}

fn experiment(toy: Toy, blocks: u64) -> Experiment<Toy> {
    let limits = Limits { work: blocks * u64::from(UNITS * toy.draws), ..Limits::default() };
    Experiment::new(vec![Variant { seed: 1, limits, settings: toy }], 0)
}

/// Returns the tally in the ledger, and whether the run was halted.
fn run(experiment: &Experiment<Toy>, ledger: &Ledger, gpu: Option<&Gpu>) -> (UnitSums, bool) {
    let halt = &AtomicBool::new(false);
    schedule(experiment, ledger, Shard::WHOLE, (gpu, halt));
    (experiment.evaluation(0, ledger).unwrap().tally, halt.load(Ordering::SeqCst))
}

fn run_afresh(experiment: &Experiment<Toy>, gpu: Option<&Gpu>) -> (UnitSums, bool) {
    run(experiment, &Ledger::default(), gpu)
}

#[test]
fn work_that_cannot_be_trusted_halts_the_run_and_is_not_kept() {
    let of = "rounds, turns or games";
    for (toy, error) in [
        (Toy { excess_work: 1, ..TOY }, GpuError::Shortfall { of, done: 6900, due: 6923 }),
        (Toy { cpu_bound: Some(65_174), ..TOY }, GpuError::DiffersFromCpu),
    ] {
        let gpu = open();
        let ended = run_afresh(&experiment(toy, 64), Some(&gpu));
        assert_eq!((ended, gpu.failure()), ((UnitSums::default(), true), Some(&error)));
    }
}

#[test]
fn the_cpu_takes_over_from_a_gpu_that_nobody_asked_for() {
    let gpu = Gpu { demand: AdapterPolicy::DiscreteGpu, ..open() };
    let experiment = experiment(Toy { excess_work: 1, ..TOY }, 64);
    assert_eq!(run_afresh(&experiment, Some(&gpu)), run_afresh(&experiment, None));
    assert!(gpu.failure().is_some());
}

#[test]
fn blocks_that_are_played_ahead_end_where_the_cpu_ends() {
    let (gpu, toy) = (open(), Toy { draws: 5, ..TOY });
    for blocks in [33, 1000, 4097, 9000] {
        let experiment = experiment(toy, blocks);
        assert_eq!(run_afresh(&experiment, Some(&gpu)), run_afresh(&experiment, None));
    }
}

#[test]
fn each_of_many_variants_is_uploaded_once_however_many_passes_it_takes() {
    let (gpu, toy) = (open(), Toy { draws: 1, ..TOY });
    // A time limit makes a pass of each doubling.
    let max_time = Some(std::time::Duration::from_secs(3600));
    let limits = Limits { work: 256 * u64::from(UNITS), max_time, ..Limits::default() };
    let variants = (0..70).map(|seed| Variant { seed, limits, settings: toy });
    let (sums, _) = run_afresh(&Experiment::new(variants.collect(), 0), Some(&gpu));
    assert_eq!((sums.work(), gpu.device.traffic.lock().unwrap().uploads), (limits.work, 70));
}

#[test]
fn a_shard_plays_its_small_first_shares_in_one_launch() {
    let (gpu, halt) = (open(), &AtomicBool::new(false));
    let (experiment, shard) =
        (experiment(Toy { draws: 5, ..TOY }, 512), Shard { index: 3, count: 16 });
    let [on_gpu, on_cpu] = [Some(&gpu), None].map(|gpu| {
        let ledger = Ledger::default();
        schedule(&experiment, &ledger, shard, (gpu, halt));
        ledger.records().into_iter().filter(|it| matches!(it, Record::Run(..))).collect::<Vec<_>>()
    });
    assert_eq!(on_gpu, on_cpu);
    // The first launch is the trial. The shard has two to eight blocks of each of eight checkpoints.
    assert_eq!(gpu.device.traffic.lock().unwrap().launches, [1, 32]);
}

#[test]
fn a_device_lost_in_mid_run_keeps_the_work_for_the_cpu_to_go_on_from() {
    let (gpu, ledger, endless) = (open(), Ledger::default(), experiment(TOY, 1 << 40));
    let blocks = || endless.standing(0, &ledger).blocks;
    let (kept, is_halted) = std::thread::scope(|scope| {
        let running = scope.spawn(|| run(&endless, &ledger, Some(&gpu)));
        while blocks() < 100 && !running.is_finished() {
            std::thread::yield_now();
        }
        gpu.device.lose();
        running.join().unwrap()
    });
    assert!(is_halted && matches!(gpu.failure(), Some(GpuError::Device(_))), "{:?}", gpu.failure());
    assert!(kept.work() >= 100 * 6900);

    let longer = experiment(TOY, blocks() + 50);
    assert_eq!(run(&longer, &ledger, None), run_afresh(&longer, None));
}
