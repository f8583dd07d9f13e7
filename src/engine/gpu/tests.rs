//! The card's generators, sums and checks, on a toy study.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::Serialize;

use super::testing::{USUAL_STEPS, assert_equals_cpu, open, play};
use super::{Demand, Gpu, GpuError, Kernel, Program, Shader, Sums};
use crate::engine::{
    Backend, Block, Findings, Ledger, Limits, Plan, Progress, Scheduler, Shard, Shown, Study,
    Variant,
};
use crate::stats::{Batches, Estimate, UnitSums};
use crate::table::Figures;

/// Not a whole number of workgroups.
const UNITS: u32 = 23;

/// As `toy.wgsl`.
#[derive(Clone, Copy, Serialize)]
struct Toy {
    draws: u32,
    bound: u32,
    boast: u32,
    /// Makes the CPU draw differently, as if the driver had miscompiled the shader.
    cpu_bound: Option<u32>,
}

/// This bound is rejected once in 66,000 draws.
const TOY: Toy = Toy { draws: 300, bound: 65_175, boast: 0, cpu_bound: None };

impl Toy {
    fn kernel(&self) -> Kernel<UnitSums> {
        Kernel {
            program: Program {
                sources: vec![include_str!("shaders/toy.wgsl")],
                constants: Vec::new(),
                settings: vec![self.draws, self.bound, self.boast],
                tables: Default::default(),
                units_per_block: UNITS,
                sums: Sums::OverUnits { measures: 3, terms: UnitSums::terms(3) },
            },
            tally: Box::new(|totals| UnitSums::of_totals(3, totals)),
        }
    }

    #[track_caller]
    fn assert_equals_cpu(self, blocks: std::ops::Range<u64>, steps: u32) {
        assert_equals_cpu(self.kernel(), blocks, steps, |block| Self::play_block(&self, block));
    }
}

impl Study for Toy {
    const GAME: &str = "toy";
    const NAME: &str = "toy";
    const VERSION: u32 = 1;
    const HEADLINE: &str = "mean";
    const SHOWN: &[Shown] = &[];
    const SHADER: Option<Shader<Self>> = Some(Shader { kernel: Self::kernel, except: None });

    type Settings = Self;
    type Analysis = ();
    type Player = Self;
    type Tally = UnitSums;

    fn analyse(_: &Self) {}

    fn prepare(toy: &Self, (): &()) -> Self {
        *toy
    }

    fn play_block(toy: &Self, block: &Block) -> UnitSums {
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
        sums
    }

    fn headline(_: &Self, sums: &UnitSums, _: &Batches) -> Option<Estimate> {
        sums.per_work(&[0.0, 1.0])
    }

    fn exact_figures(_: &Findings<Self>, _: &Findings<Self>) -> Figures {
        Figures::new()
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
    toy.assert_equals_cpu(0..super::launch::most_blocks(&toy.kernel().program), 3);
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
    match play(toy.kernel(), 0..1, 80_000) {
        Ok(_) => toy.assert_equals_cpu(0..1, 80_000),
        Err(error) => assert_eq!(error, GpuError::Shortfall { of: "units", done: 0, due: 23 }),
    }
}

fn plan(toy: Toy, blocks: u64) -> Plan<Toy> {
    let limits = Limits { work: blocks * u64::from(UNITS * toy.draws), ..Limits::default() };
    Plan::new(vec![Variant { seed: 1, limits, settings: toy }], 0)
}

/// Returns the tally in the ledger, and whether the run was halted.
fn run(plan: &Plan<Toy>, ledger: &Ledger, gpu: Option<&Gpu>) -> (UnitSums, bool) {
    let (progress, halt) = (&Progress::default(), &AtomicBool::new(false));
    let (backend, shard, start) = (Backend::SCALAR, Shard::WHOLE, Some(Instant::now()));
    Scheduler { plan, ledger, progress, backend, gpu, halt, shard, start }.run();
    (plan.outcome(0, ledger).tally, halt.load(Ordering::SeqCst))
}

#[test]
fn work_that_cannot_be_trusted_halts_the_run_and_is_not_kept() {
    let of = "rounds, turns or games";
    for (toy, error) in [
        (Toy { boast: 1, ..TOY }, GpuError::Shortfall { of, done: 6900, due: 6923 }),
        (Toy { cpu_bound: Some(65_174), ..TOY }, GpuError::DiffersFromCpu),
    ] {
        let gpu = open();
        let ended = run(&plan(toy, 64), &Ledger::default(), Some(&gpu));
        assert_eq!((ended, gpu.failure()), ((UnitSums::default(), true), Some(&error)));
    }
}

#[test]
fn the_cpu_takes_over_from_a_card_that_nobody_asked_for() {
    let (gpu, plan) =
        (Gpu { demand: Demand::DiscreteCard, ..open() }, plan(Toy { boast: 1, ..TOY }, 64));
    assert_eq!(run(&plan, &Ledger::default(), Some(&gpu)), run(&plan, &Ledger::default(), None));
    assert!(gpu.failure().is_some());
}

#[test]
fn blocks_that_are_played_ahead_end_where_the_cpu_ends() {
    let (gpu, toy) = (open(), Toy { draws: 5, ..TOY });
    for blocks in [33, 1000, 4097, 9000] {
        let plan = plan(toy, blocks);
        assert_eq!(
            run(&plan, &Ledger::default(), Some(&gpu)),
            run(&plan, &Ledger::default(), None)
        );
    }
}

#[test]
fn a_device_lost_in_mid_run_keeps_the_work_for_the_cpu_to_go_on_from() {
    let (gpu, ledger, endless) = (open(), Ledger::default(), plan(TOY, 1 << 40));
    let blocks = || endless.outcome(0, &ledger).standing().blocks;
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

    let longer = plan(TOY, blocks() + 50);
    assert_eq!(run(&longer, &ledger, None), run(&longer, &Ledger::default(), None));
}
