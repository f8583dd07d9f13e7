//! `simrun bench`: a fixed workload for each game, with its speed and a digest of its tallies.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::arguments::Machine;
use super::hardware::Hardware;
use super::{Console, Failure};
use crate::blackjack::{Counting, Edge, Learn};
use crate::config::{Document, Settings, Source};
use crate::engine::{
    Backend, Block, GpuError, GpuPlayer, Shader, Study, Tally, Variant, work_unit,
};
use crate::monopoly::{DeedValue, Games, Landing};
use crate::run::Run;
use crate::table::{Align, TextColumn, count, text_table};

/// A card would be through a workload too soon to be timed, so it plays on for this long.
const TIME_ON_GPU: Duration = Duration::from_secs(1);

struct Workload {
    name: &'static str,
    config: &'static str,
    blocks: u64,
    measure: fn(&Self, &Hardware) -> Result<Measurement, Failure>,
}

const WORKLOADS: [Workload; 7] = [
    Workload::new::<Edge>("blackjack, plain", "simulation.variance_reduction = false", 4096),
    Workload::new::<Edge>("blackjack, luck removed", "", 2048),
    Workload::new::<Counting>(
        "counting, Illustrious 18",
        "counting = { indices = 'illustrious18', index_rounds = 1e5 }",
        2048,
    ),
    Workload::new::<Learn>("Q-learning", "rules.decks = 'infinite'", 65_536),
    Workload::new::<Landing>("Monopoly landings", "", 1024),
    Workload::new::<DeedValue>("Monopoly deed values", "", 256),
    Workload::new::<Games<()>>("Monopoly, four traders", "", 1024),
];

struct Measurement {
    backend: &'static str,
    unit: &'static str,
    work: u64,
    preparing: Duration,
    playing: Duration,
    digest: u64,
}

impl Workload {
    const fn new<S: Study<Settings: Settings>>(
        name: &'static str,
        config: &'static str,
        blocks: u64,
    ) -> Self {
        Self { name, config, blocks, measure: Self::measure::<S> }
    }

    fn measure<S: Study<Settings: Settings>>(
        &self,
        hardware: &Hardware,
    ) -> Result<Measurement, Failure> {
        let start = Instant::now();
        let run = Run::<S>::new(&Document::parse(
            Source::new(self.name, self.config, Default::default()),
            &[],
        )?)?;
        let Variant { settings, seed, .. } = &run.plan.variants[0];
        let player = S::prepare(settings, &S::analyse(settings));
        let preparing = start.elapsed();

        let (backend, (tally, work, playing)) =
            match hardware.gpu.as_ref().zip(Shader::<S>::of(settings)) {
                Some((gpu, shader)) => {
                    let halt = AtomicBool::new(false);
                    let timed = GpuPlayer::checked(gpu, &shader, &player, *seed, &halt)
                        .and_then(|player| self.time_on_gpu(player));
                    ("gpu", timed.map_err(|error| Failure::WhileRunning(error.to_string()))?)
                }
                None => {
                    let cpu =
                        if S::is_vectorized(settings) { hardware.cpu } else { Backend::SCALAR };
                    (cpu.name(), self.time_on_cpu::<S>(&player, *seed, cpu))
                }
            };
        let digest = xxh3_64(&postcard::to_stdvec(&tally).expect("tallies are plain data"));
        Ok(Measurement { backend, unit: work_unit::<S>(), work, preparing, playing, digest })
    }

    fn time_on_cpu<S: Study>(
        &self,
        player: &S::Player,
        seed: u64,
        backend: Backend,
    ) -> Timed<S::Tally> {
        let (start, block) = (Instant::now(), |number| Block::new(seed, number, backend));
        let mut tally = S::Tally::default();
        if let Some(sequential) = S::SEQUENTIAL {
            (sequential.play_on)(player, &mut tally, &mut (0..self.blocks).map(block));
        } else {
            let tallies = (0..self.blocks)
                .into_par_iter()
                .map(|number| S::play_block(player, &block(number)));
            tally = tallies.reduce(S::Tally::default, |mut sum, more| {
                sum.merge(&more);
                sum
            });
        }
        let work = tally.work();
        (tally, work, start.elapsed())
    }

    /// The workload itself gives the digest and warms the card up. The blocks after it are timed.
    fn time_on_gpu<T: Tally>(&self, mut player: GpuPlayer<T>) -> Result<Timed<T>, GpuError> {
        let workload = player.play_all(0..self.blocks)?.expect("nothing halts it");
        let (start, mut next, mut work) = (Instant::now(), self.blocks, 0);
        while start.elapsed() < TIME_ON_GPU {
            let piece = player.play_some(next..u64::MAX, u64::MAX)?.expect("nothing halts it");
            next += piece.blocks;
            work += piece.tally.work();
        }
        Ok((workload.tally, work, start.elapsed()))
    }
}

/// The tally of the workload, and how much work took how long.
type Timed<T> = (T, u64, Duration);

pub(super) fn bench(machine: &Machine, console: &Console) -> Result<(), Failure> {
    let mut hardware =
        Hardware::start(&Machine { threads: machine.threads.or(Some(1)), ..*machine }, None)?;
    hardware.seek_card();
    console.say(format_args!(
        "Playing {} workloads on {}",
        WORKLOADS.len(),
        hardware.description()
    ));
    let measurements: Vec<Measurement> =
        WORKLOADS.iter().map(|each| (each.measure)(each, &hardware)).collect::<Result<_, _>>()?;

    let column = |heading, align, cell: fn(&Measurement) -> String| {
        TextColumn::new(heading, align, measurements.iter().map(cell))
    };
    console.print(text_table(vec![
        TextColumn::new("workload", Align::Left, WORKLOADS.iter().map(|each| each.name.to_owned())),
        column("on", Align::Left, |each| each.backend.to_owned()),
        column("ms to prepare", Align::Right, |each| each.preparing.as_millis().to_string()),
        column("work", Align::Right, |each| {
            format!("{} {:<6}", count(each.work as f64), each.unit)
        }),
        column("a second", Align::Right, |each| {
            count(each.work as f64 / each.playing.as_secs_f64())
        }),
        column("digest", Align::Left, |each| format!("{:016x}", each.digest)),
    ]));
    let digests: Vec<u8> = measurements.iter().flat_map(|each| each.digest.to_le_bytes()).collect();
    console.print(format_args!("\ndigest: {:016x}", xxh3_64(&digests)));
    Ok(())
}
