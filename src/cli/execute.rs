//! One command from start to finish: validate, open the folder, work, write, show.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::arguments::{Command, Mode, Target};
use super::hardware::Hardware;
use super::meter::Meter;
use super::overview::{self, plural};
use super::publish::{Publisher, possible_files};
use super::supervise::supervise;
use super::{Console, Failure, Results, Signals, slurm};
use crate::config::{Complaint, Document, Settings};
use crate::engine::{
    Ledger, MissingShards, Progress, Scheduler, Shard, ShardState, Store, StoreError, Study,
    work_unit,
};
use crate::report::Folder;
use crate::run::{Run, Summary};
use crate::table::count;

pub(super) fn execute<S: Study<Settings: Settings>>(
    command: &Command,
    document: &Document,
    console: &Console,
    signals: &Signals,
) -> Result<(), Failure> {
    let start = Instant::now();
    let mut hardware = match command {
        Command::Run { machine, mode, .. } => Hardware::start(machine, mode.shard)?,
        Command::Merge { machine, .. } => Hardware::start(machine, None)?,
        Command::Slurm { .. } => Hardware::cpu_only(),
    };
    let run = Run::<S>::new(document)?;
    run.warnings.iter().for_each(|warning| console.warn(warning));
    hardware.fit(&run.plan).inspect(|warning| console.warn(warning));
    if !matches!(command, Command::Run { mode, .. } if mode.dry_run) {
        hardware.seek_card_for(&run.plan);
    }
    let target = command.target();
    let path = target.results_folder(&run.name);
    let invocation =
        Invocation { run: &run, target, path: &path, console, signals, hardware: &hardware, start };
    match command {
        Command::Run { mode, .. } if mode.dry_run => {
            console.print(overview::listing(&run));
            console.say(format_args!(
                "{}. Nothing was run.",
                plural(run.plan.variants.len(), "variant")
            ));
            Ok(())
        }
        Command::Run { mode, .. } => invocation.work(mode, false).map(drop),
        Command::Merge { .. } if !path.join(Store::FOLDER).exists() => {
            Err(Failure::of_merge(&path, &MissingShards::default()))
        }
        Command::Merge { .. } => invocation.work(&Mode::default(), true).map(drop),
        Command::Slurm { submission, .. } => {
            invocation.refuse_foreign_files()?;
            slurm::submit(target, submission, &run.name, console)
        }
    }
}

/// A run for a program that calls the library: no output, signal handlers or threads of its own.
pub(super) fn execute_silently<S: Study<Settings: Settings>>(
    document: &Document,
    path: &Path,
) -> Result<Results, Failure> {
    let (start, console, signals) = (Instant::now(), Console::silent(), Signals::default());
    let run = Run::<S>::new(document)?;
    run.warnings.iter().for_each(|warning| console.warn(warning));
    let config = document.path().into();
    let target = &Target { config, out: None, assignments: Vec::new(), quiet: true };
    let mut hardware = Hardware::cpu_only();
    hardware.fit(&run.plan);
    let invocation = Invocation {
        run: &run,
        target,
        path,
        console: &console,
        signals: &signals,
        hardware: &hardware,
        start,
    };
    let summary = invocation.work(&Mode::default(), false)?.expect("this is not a shard");
    Ok(Results { variants: run.labels.names, summary, warnings: console.into_warnings() })
}

struct Invocation<'a, S: Study> {
    run: &'a Run<S>,
    target: &'a Target,
    /// The results folder.
    path: &'a Path,
    console: &'a Console,
    signals: &'a Signals,
    hardware: &'a Hardware,
    start: Instant,
}

impl<S: Study> Invocation<'_, S> {
    fn refuse_foreign_files(&self) -> Result<(), Failure> {
        let foreign =
            Folder::find_foreign(self.path, &self.path.join(Store::FOLDER), &possible_files::<S>());
        match foreign.map_err(|error| Failure::unusable(self.path, &error))? {
            None => Ok(()),
            Some(file) => {
                let complaint = Complaint::new(format!(
                    "simrun did not write {}, and will not overwrite it",
                    file.display()
                ));
                Err(complaint.help("move it, or choose another folder with --out").nowhere().into())
            }
        }
    }

    /// A shard has no summary.
    fn work(&self, mode: &Mode, merging: bool) -> Result<Option<Summary>, Failure> {
        let Self { run, path, console, hardware, start, .. } = *self;
        let workshop = path.join(Store::FOLDER);
        self.refuse_foreign_files()?;
        let (mut store, ledger) =
            Store::open(&workshop, mode.shard, mode.fresh).map_err(|error| {
                let missing = (merging && matches!(error, StoreError::InUse))
                    .then(|| self.missing_shards(&workshop))
                    .flatten();
                missing.map_or_else(
                    || Failure::of_store(path, error),
                    |missing| Failure::of_merge(path, &missing),
                )
            })?;
        store.warnings.iter().for_each(|warning| console.warn(warning));
        let shards = merging
            .then(|| run.plan.check_shards(&ledger))
            .transpose()
            .map_err(|missing| Failure::of_merge(path, &missing))?;

        let (progress, warn) = (Progress::default(), |warning| console.warn(warning));
        let folder = mode.shard.is_none().then(|| Folder::open(path, &workshop, &warn)).transpose();
        let mut publisher =
            folder.map_err(|error| Failure::unusable(path, &error))?.map(|folder| Publisher {
                run,
                ledger: &ledger,
                progress: &progress,
                folder,
                config_path: self.target.config.display().to_string(),
                hardware,
                threads: rayon::current_num_threads(),
                start,
            });
        self.announce(mode, merging, &ledger);

        let halt = self.signals.defer();
        let scheduler = Scheduler {
            plan: &run.plan,
            ledger: &ledger,
            progress: &progress,
            backend: hardware.cpu,
            gpu: hardware.gpu.as_ref(),
            halt,
            shard: mode.shard.unwrap_or(Shard::WHOLE),
            start: Some(start).filter(|_| shards != Some(ShardState::OutOfTime)),
        };
        let meter = Meter::new(console, work_unit::<S>(), start, run.plan.max_time());
        let unwritten = |error| Failure::unwritten(path, &error);
        supervise(&scheduler, &mut store, publisher.as_mut(), meter).map_err(unwritten)?;
        let published = publisher
            .map(|mut publisher| publisher.publish_final(halt))
            .transpose()
            .map_err(unwritten)?;
        match scheduler.gpu.and_then(|gpu| Some((gpu.failure()?, gpu.is_set_aside()))) {
            Some((error, true)) => console.warn(format_args!("{error}. The CPU took over")),
            Some((error, false)) => return Err(Failure::of_gpu(error)),
            None => {}
        }
        if halt.load(Ordering::SeqCst) {
            return Err(Failure::Interrupted);
        }

        let effort = overview::effort::<S>(progress.status().played, start.elapsed());
        let Some(published) = published else {
            let Shard { index, count } = scheduler.shard;
            console.print(format_args!("Shard {index}/{count} is done{effort}. Once all are, `simrun merge` writes the results."));
            return Ok(None);
        };
        overview::warnings(run, &published.summary)
            .iter()
            .for_each(|warning| console.warn(warning));
        console.print(overview::results(run, &ledger, &published.summary));
        if !published.held_open.is_empty() {
            return Err(Failure::WhileRunning(format!(
                "could not replace {} in {}\nAll the work is stored. Close what holds them open, and give the same command again.",
                published.held_open.join(", "),
                path.display()
            )));
        }
        console.print(format_args!(
            "\nDone{effort}. The results are in {}:\n  {}",
            path.display(),
            published.files.join("  ")
        ));
        Ok(Some(published.summary))
    }

    /// Looks into a store that shards are still using, as another shard would.
    fn missing_shards(&self, workshop: &Path) -> Option<MissingShards> {
        let (_, ledger) = Store::open(workshop, Some(Shard::WHOLE), false).ok()?;
        self.run.plan.check_shards(&ledger).err()
    }

    fn announce(&self, mode: &Mode, merging: bool, ledger: &Ledger) {
        let Self { run, console, .. } = *self;
        let variants = plural(run.plan.variants.len(), "variant");
        let shard = mode
            .shard
            .map(|Shard { index, count }| format!(", shard {index}/{count}"))
            .unwrap_or_default();
        let hardware = self.hardware.description();
        console.say(format_args!(
            "{}: {} {}, {variants}{shard}, on {hardware}",
            run.name,
            S::GAME,
            S::NAME
        ));
        if let Some(shard) = mode.shard {
            if run.plan.has_started(shard, ledger) {
                console.say("Resuming this shard from its stored work. --fresh starts it over.");
            }
        } else if !merging && let Some(stored) = run.plan.stored(ledger) {
            if stored.work == 0.0 && stored.finished == 0 {
                return console.say("Reusing the stored exact results.");
            }
            let work = if stored.work > 0.0 {
                format!(", {} {} in all", count(stored.work), work_unit::<S>())
            } else {
                String::new()
            };
            console.say(format_args!(
                "Resuming from stored work: {} of {variants} finished{work}. --fresh starts over.",
                stored.finished
            ));
        }
    }
}
