//! `simrun bench`: a fixed workload for each game, with its speed and a digest of its tallies.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::arguments::Machine;
use super::execute::start_machine;
use super::{Console, Failure};
use crate::blackjack::{Counting, Edge, Learn};
use crate::config::{Document, InputError, Settings, Source};
use crate::engine::{Backend, Block, Study, Tally, Variant, work_unit};
use crate::monopoly::{DeedValue, Games, Landing};
use crate::run::Run;
use crate::table::{Align, TextColumn, count, text_table};

struct Workload {
    name: &'static str,
    config: &'static str,
    blocks: u64,
    measure: fn(&Self, Backend) -> Result<Measurement, InputError>,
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
        backend: Backend,
    ) -> Result<Measurement, InputError> {
        let start = Instant::now();
        let run = Run::<S>::new(&Document::parse(
            Source::new(self.name, self.config, Default::default()),
            &[],
        )?)?;
        let Variant { settings, seed, .. } = &run.plan.variants[0];
        let player = S::prepare(settings, &S::analyse(settings));
        let preparing = start.elapsed();

        let block = |number| Block::new(*seed, number, backend);
        let mut tally = S::Tally::default();
        if let Some(sequential) = S::SEQUENTIAL {
            (sequential.play_on)(&player, &mut tally, &mut (0..self.blocks).map(block));
        } else {
            let tallies = (0..self.blocks)
                .into_par_iter()
                .map(|number| S::play_block(&player, &block(number)));
            tally = tallies.reduce(S::Tally::default, |mut sum, more| {
                sum.merge(&more);
                sum
            });
        }
        let playing = start.elapsed() - preparing;
        let digest = xxh3_64(&postcard::to_stdvec(&tally).expect("tallies are plain data"));
        Ok(Measurement { unit: work_unit::<S>(), work: tally.work(), preparing, playing, digest })
    }
}

pub(super) fn bench(machine: &Machine, console: &Console) -> Result<(), Failure> {
    let threads = machine.threads.unwrap_or(1);
    let backend = start_machine(&Machine { threads: Some(threads), ..*machine })?;
    console.say(format_args!(
        "Playing {} workloads on {} ({})",
        WORKLOADS.len(),
        super::overview::plural(threads.into(), "thread"),
        backend.name()
    ));
    let measurements: Vec<Measurement> =
        WORKLOADS.iter().map(|each| (each.measure)(each, backend)).collect::<Result<_, _>>()?;

    let column = |heading, align, cell: fn(&Measurement) -> String| {
        TextColumn::new(heading, align, measurements.iter().map(cell))
    };
    console.print(text_table(vec![
        TextColumn::new("workload", Align::Left, WORKLOADS.iter().map(|each| each.name.to_owned())),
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
