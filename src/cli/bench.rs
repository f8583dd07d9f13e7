//! `simrun bench`: a fixed workload for each game, with its speed and a digest of its tallies.

use xxhash_rust::xxh3::xxh3_64;

use super::Console;
use super::arguments::HardwareFlags;
use crate::config::{Document, Source};
use crate::engine::{Backend, Timing};
use crate::run::{Catalog, Failure, Hardware};
use crate::table::{TextTable, count};

/// A workload is a name, a game, its other settings, and a number of blocks.
type Workload = (&'static str, &'static str, &'static str, u64);

const COUNTING: &str =
    "study = 'counting'\ncounting = { indices = 'illustrious18', index_rounds = 1e5 }";
const MASTER: &str = "study = 'games'\ntable.players = ['master', 'expert', 'trader', 'greedy']";
const WORKLOADS: [Workload; 9] = [
    ("blackjack, plain", "blackjack", "simulation.variance_reduction = false", 4096),
    ("blackjack, luck removed", "blackjack", "simulation.estimator = 'luck'", 2048),
    ("blackjack, anchored", "blackjack", "", 2048),
    ("counting, Illustrious 18", "blackjack", COUNTING, 2048),
    ("Q-learning", "blackjack", "study = 'learn'\nrules.decks = 'infinite'", 65_536),
    ("Monopoly landings", "monopoly", "", 1024),
    ("Monopoly deed values", "monopoly", "study = 'value'", 256),
    ("Monopoly, four traders", "monopoly", "study = 'games'", 1024),
    ("Monopoly, master and expert", "monopoly", MASTER, 8),
];

struct Measurement {
    name: &'static str,
    backend: &'static str,
    unit: &'static str,
    timing: Timing,
}

fn measure(workload: Workload, hardware: &Hardware) -> Result<Measurement, Failure> {
    let (name, game, settings, blocks) = workload;
    let config = Source::new(name, format!("game = '{game}'\n{settings}"), Default::default());
    let run = Catalog::built_in(&[]).load(&Document::parse(config, &[])?)?;
    let variant = &run.plan().variants[0];
    let gpu = hardware.gpu.as_ref().filter(|_| variant.shader.is_ok());
    let cpu = if variant.is_vectorized { hardware.cpu } else { Backend::SCALAR };
    let timing = run.experiment.time(blocks, cpu, gpu);
    let timing = timing.map_err(|error| Failure::WhileRunning(error.to_string()))?;
    let backend = gpu.map_or(cpu.name(), |_| "gpu");
    Ok(Measurement { name, backend, unit: run.study.unit(), timing })
}

pub(super) fn bench(flags: &HardwareFlags, console: &Console) -> Result<(), Failure> {
    let mut hardware =
        HardwareFlags { threads: flags.threads.or(Some(1)), ..*flags }.start(None, console)?;
    hardware.seek_gpu().inspect(|warning| console.warn(warning));
    console.say(format!("Playing {} workloads on {}", WORKLOADS.len(), hardware.description()));
    let measured = WORKLOADS.into_iter().map(|workload| measure(workload, &hardware));
    let measured = measured.collect::<Result<Vec<_>, _>>()?;
    let table = TextTable::of(&measured)
        .left("workload", |each| each.name)
        .left("on", |each| each.backend)
        .right("ms to prepare", |each| each.timing.preparing.as_millis() as u64)
        .right("work", |each| format!("{} {:<6}", count(each.timing.work as f64), each.unit))
        .right("a second", |each| {
            count(each.timing.work as f64 / each.timing.playing.as_secs_f64())
        })
        .left("digest", |each| format!("{:016x}", each.timing.digest));
    let digests: Vec<u8> = measured.iter().flat_map(|it| it.timing.digest.to_le_bytes()).collect();
    console.print(format_args!("{table}\n\ndigest: {:016x}", xxh3_64(&digests)));
    Ok(())
}
