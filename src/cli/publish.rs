//! Writes a run's files: the summary while it runs, and everything when it ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value as Json, json};

use crate::engine::{Backend, Ledger, Progress, Study, work_unit};
use crate::report::{CsvFiles, Draft, Folder, RUN_FILE};
use crate::run::{Run, Summary, Unfinished};

/// How long a finished run waits for a spreadsheet to let go of a file.
const PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Publisher<'a, S: Study> {
    pub run: &'a Run<S>,
    pub ledger: &'a Ledger,
    pub progress: &'a Progress,
    pub folder: Folder<'a>,
    pub config_path: String,
    pub backend: Backend,
    pub threads: usize,
    pub start: Instant,
}

pub(super) struct Published {
    pub summary: Summary,
    pub files: Vec<String>,
    /// Files that could not be replaced, because another program holds them.
    pub held_open: Vec<String>,
}

/// Every file that a run of this study might write.
pub(super) fn possible_files<S: Study>() -> Vec<String> {
    let tables = ["summary", "convergence"].iter().chain(S::TABLES);
    tables.map(|table| format!("{table}.csv")).chain([RUN_FILE.to_owned()]).collect()
}

impl<S: Study> Publisher<'_, S> {
    /// The results so far, unless `ended` is set meanwhile.
    pub fn publish_interim(&mut self, ended: &AtomicBool) -> io::Result<()> {
        let Some(summary) = self.run.summary(self.ledger, Unfinished::Running, ended) else {
            return Ok(());
        };
        let drafts = self.summary_drafts(&summary)?;
        self.publish(drafts, "running", Duration::ZERO).map(drop)
    }

    /// All the files or, once `halt` is set, only the summary.
    pub fn publish_final(&mut self, halt: &AtomicBool) -> io::Result<Published> {
        let is_halted = || halt.load(Ordering::SeqCst);
        let unfinished = if is_halted() { Unfinished::Interrupted } else { Unfinished::OutOfTime };
        let summary = self
            .run
            .summary(self.ledger, unfinished, &AtomicBool::new(false))
            .expect("nothing abandons it");
        let mut drafts = self.summary_drafts(&summary)?;
        let mut details = CsvFiles::new(&self.folder);
        self.run.write_details(self.ledger, &mut details, halt)?;
        let details = details.into_drafts();
        if is_halted() {
            let (files, held_open) = self.publish(drafts, "interrupted", Duration::ZERO)?;
            return Ok(Published { summary, files, held_open });
        }
        drafts.extend(details);
        let (files, held_open) = self.publish(drafts, "finished", PATIENCE)?;
        self.folder.remove_others(&files)?;
        Ok(Published { summary, files, held_open })
    }

    fn summary_drafts(&self, summary: &Summary) -> io::Result<Vec<Draft>> {
        let mut files = CsvFiles::new(&self.folder);
        self.run.write_summary(summary, &mut files)?;
        Ok(files.into_drafts())
    }

    /// Adds `run.json`. Returns the names of all the files, and of those that are held open.
    fn publish(
        &mut self,
        mut drafts: Vec<Draft>,
        status: &str,
        patience: Duration,
    ) -> io::Result<(Vec<String>, Vec<String>)> {
        let mut record = self.folder.draft(RUN_FILE.to_owned())?;
        let names: Vec<String> =
            drafts.iter().chain([&record]).map(|draft| draft.name().to_owned()).collect();
        writeln!(record, "{:#}", self.record(status, &names))?;
        drafts.push(record);
        Ok((names, self.folder.publish(drafts, patience)?))
    }

    /// All about the run that the CSVs leave out, so that they stay the same from run to run.
    fn record(&self, status: &str, files: &[String]) -> Json {
        let elapsed = self.start.elapsed();
        json!({
            "program": "simrun",
            "version": env!("CARGO_PKG_VERSION"),
            "status": status,
            "started": humantime::format_rfc3339_seconds(SystemTime::now() - elapsed).to_string(),
            "seconds": elapsed.as_secs_f64(),
            "backend": self.run.backend_that_plays(self.backend).name(),
            "threads": self.threads,
            "variants": self.run.plan.variants.len(),
            "played": { work_unit::<S>(): self.progress.status().played as u64 },
            "files": files,
            "config_path": self.config_path,
            "config": self.run.resolved,
        })
    }
}
