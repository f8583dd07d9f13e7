//! Writes a run's files: the summary while it runs, and everything when it ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Map, Value as Json, json};

use super::hardware::Hardware;
use crate::engine::{Ledger, Progress, Study, work_unit};
use crate::report::{Draft, FileSet, Folder, PAGE_FILE, RUN_FILE, Sheet, WORKBOOK_FILE};
use crate::run::{Run, Summary, Unfinished};

/// How long a finished run waits for a spreadsheet to let go of a file.
const PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Publisher<'a, S: Study> {
    pub run: &'a Run<S>,
    pub ledger: &'a Ledger,
    pub progress: &'a Progress,
    pub folder: Folder<'a>,
    pub config_path: String,
    pub hardware: &'a Hardware,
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
    ["summary.csv", "convergence.csv", PAGE_FILE, WORKBOOK_FILE, RUN_FILE]
        .iter()
        .chain(S::FILES)
        .map(|&name| name.to_owned())
        .collect()
}

impl<S: Study> Publisher<'_, S> {
    /// The results so far, unless `ended` is set meanwhile.
    pub fn publish_interim(&mut self, ended: &AtomicBool) -> io::Result<()> {
        let Some(summary) = self.run.summary(self.ledger, Unfinished::Running, ended) else {
            return Ok(());
        };
        let (drafts, _) = self.summary_drafts(&summary)?;
        self.publish(drafts, "running", || false).map(drop)
    }

    /// All the files or, once `halt` is set, only the summary.
    pub fn publish_final(&mut self, halt: &AtomicBool) -> io::Result<Published> {
        let is_halted = || halt.load(Ordering::SeqCst);
        let unfinished = if is_halted() { Unfinished::Interrupted } else { Unfinished::OutOfTime };
        let summary = self
            .run
            .summary(self.ledger, unfinished, &AtomicBool::new(false))
            .expect("nothing abandons it");
        let (mut drafts, mut sheets) = self.summary_drafts(&summary)?;
        let mut details = FileSet::new(&self.folder, self.run.output);
        let portraits = self.run.write_details(self.ledger, &summary, &mut details, halt)?;
        let (details, more_sheets) = details.finish();
        if is_halted() {
            let (files, held_open) = self.publish(drafts, "interrupted", || false)?;
            return Ok(Published { summary, files, held_open });
        }
        drafts.extend(details);
        sheets.extend(more_sheets);
        let (run, folder) = (self.run, &self.folder);
        let (workbook, page) = rayon::join(
            || run.output.sheet_cells.map(|_| folder.draft_workbook(&sheets)).transpose(),
            || folder.draft_of(PAGE_FILE, run.page(&summary, portraits).into_html().as_bytes()),
        );
        drafts.extend(workbook?.into_iter().chain([page?]));
        let deadline = Instant::now() + PATIENCE;
        let (files, held_open) =
            self.publish(drafts, "finished", || Instant::now() < deadline && !is_halted())?;
        self.folder.remove_others(&files)?;
        Ok(Published { summary, files, held_open })
    }

    fn summary_drafts(&self, summary: &Summary) -> io::Result<(Vec<Draft>, Vec<Sheet>)> {
        let mut files = FileSet::new(&self.folder, self.run.output);
        self.run.write_summary(summary, &mut files)?;
        Ok(files.finish())
    }

    /// Adds `run.json`. Returns the names of all the files, and of those that are held open.
    fn publish(
        &mut self,
        drafts: Vec<Draft>,
        status: &str,
        is_patient: impl Fn() -> bool,
    ) -> io::Result<(Vec<String>, Vec<String>)> {
        let mut files: Map<String, Json> = drafts.iter().map(Draft::listing).collect();
        let names = files.keys().cloned().chain([RUN_FILE.to_owned()]).collect();
        let mut held_open = self.folder.publish(drafts, &is_patient)?;
        files.retain(|name, _| !held_open.contains(name));
        let status =
            if status == "finished" && !held_open.is_empty() { "interrupted" } else { status };
        let mut record = self.folder.draft(RUN_FILE.to_owned())?;
        writeln!(record, "{:#}", self.record(status, &files))?;
        held_open.extend(self.folder.publish(vec![record], is_patient)?);
        Ok((names, held_open))
    }

    /// All about the run that the CSVs leave out, so that they stay the same from run to run.
    fn record(&self, status: &str, files: &Map<String, Json>) -> Json {
        let elapsed = self.start.elapsed();
        json!({
            "program": "simrun",
            "version": env!("CARGO_PKG_VERSION"),
            "status": status,
            "started": humantime::format_rfc3339_seconds(SystemTime::now() - elapsed).to_string(),
            "seconds": elapsed.as_secs_f64(),
            "backend": self.hardware.name(),
            "adapter": self.hardware.adapter(),
            "threads": self.threads,
            "variants": self.run.plan.variants.len(),
            "played": { work_unit::<S>(): self.progress.status().played as u64 },
            "files": files,
            "config_path": self.config_path,
            "config": self.run.resolved,
        })
    }
}
