//! Standard output and standard error. A closed pipe is no reason to stop a run.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};

use indicatif::{ProgressBar, ProgressDrawTarget};

pub(super) struct Console {
    quiet: bool,
    /// Drawn only on a terminal. Messages go round it.
    bar: ProgressBar,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let shown = !quiet && stderr().is_terminal();
        let target =
            if shown { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        Self { quiet, bar: ProgressBar::with_draw_target(None, target) }
    }

    /// The progress bar, if there is a terminal to draw it on.
    pub fn bar(&self) -> Option<&ProgressBar> {
        Some(&self.bar).filter(|bar| !bar.is_hidden())
    }

    /// Results, to standard output.
    pub fn print(&self, text: impl Display) {
        if !self.quiet {
            let _ = writeln!(stdout(), "{text}");
        }
    }

    /// What is going on, to standard error.
    pub fn say(&self, text: impl Display) {
        if !self.quiet {
            self.report(text);
        }
    }

    pub fn warn(&self, text: impl Display) {
        self.report(format_args!("warning: {text}"));
    }

    /// What even `--quiet` does not silence.
    pub fn report(&self, text: impl Display) {
        let write = || drop(writeln!(stderr(), "{text}"));
        match self.bar().filter(|bar| bar.length().is_some() && !bar.is_finished()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}
