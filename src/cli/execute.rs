//! One run from start to finish: validate, work, write, show.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use serde_json::json;

use super::arguments::Arguments;
use super::console::Console;
use super::meter::Meter;
use super::{Failure, overview};
use crate::config::{Complaint, Document, Settings};
use crate::engine::{Ledger, Progress, Scheduler, Study, work_unit};
use crate::report::{CsvFiles, Folder};
use crate::run::{Run, Unfinished};

pub(super) fn execute<S: Study<Settings: Settings>>(
    document: &Document,
    arguments: &Arguments,
    console: &Console,
) -> Result<(), Failure> {
    let start = Instant::now();
    let backend = arguments.backend.resolve()?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.unwrap_or(0).into())
        .build_global()
        .unwrap();
    let run = Run::<S>::new(document)?;
    run.warnings.iter().for_each(|warning| console.warn(warning));
    if arguments.dry_run {
        console.print(overview::listing(&run));
        return Ok(());
    }
    let path = arguments.out.clone().unwrap_or_else(|| Path::new("results").join(&run.name));
    let folder = Folder::open(&path).map_err(|error| {
        Complaint::new(format!("cannot write to {}: {error}", path.display())).nowhere()
    })?;
    let (ledger, progress, halt) = (Ledger::default(), Progress::default(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let (running, ended) = channel::<()>();
        scope.spawn(|| {
            let _running = running;
            Scheduler {
                plan: &run.plan,
                ledger: &ledger,
                progress: &progress,
                backend,
                halt: &halt,
                start,
            }
            .run();
        });
        let mut meter = Meter::new(console, work_unit::<S>(), start, None);
        while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            meter.show(&progress.status());
        }
    });
    let summary = run.summary(&ledger, Unfinished::OutOfTime);
    let mut files = CsvFiles::new(&folder);
    run.write_summary(&summary, &mut files)
        .and_then(|()| run.write_details(&ledger, &mut files))
        .and_then(|()| folder.publish(files.into_drafts()))
        .map_err(|error| Failure::WhileRunning(error.to_string()))?;
    run.close_up(&ledger).inspect(|text| console.print(text));
    console.print(overview::results_table(&run, &summary));
    overview::notes(&run).iter().for_each(|note| console.print(note));
    Ok(())
}
