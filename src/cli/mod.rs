//! The command line: arguments, the list of studies, progress and the terminal.

mod arguments;
mod console;
mod execute;
mod failure;
mod meter;
mod overview;
mod publish;
mod signals;
mod slurm;
mod supervise;

use std::process::ExitCode;

use arguments::Command;
use console::Console;
use failure::Failure;

use crate::blackjack::{Counting, Edge, Learn};
use crate::config::{Document, Settings};
use crate::engine::Study;
use crate::monopoly::{Bots, DeedValue, Games, Landing};
use signals::Signals;

/// Runs the `simrun` command line on this process's arguments.
pub fn main() -> ExitCode {
    main_with_bots::<()>()
}

/// Runs the same command line, with Monopoly bots of your own.
pub fn main_with_bots<B: Bots>() -> ExitCode {
    main_with(&[
        Listed::new::<Edge>(),
        Listed::new::<Counting>(),
        Listed::new::<Learn>(),
        Listed::new::<Landing>(),
        Listed::new::<DeedValue>(),
        Listed::new::<Games<B>>(),
    ])
}

/// Runs the same command line for a study of your own.
pub fn main_for<S: Study<Settings: Settings>>() -> ExitCode {
    main_with(&[Listed::new::<S>()])
}

/// A study that a config can name.
struct Listed {
    names: (&'static str, &'static str),
    execute: fn(&Command, &Document, &Console, &Signals) -> Result<(), Failure>,
}

impl Listed {
    fn new<S: Study<Settings: Settings>>() -> Self {
        Self { names: (S::GAME, S::NAME), execute: execute::execute::<S> }
    }
}

fn main_with(studies: &[Listed]) -> ExitCode {
    let command = Command::from_arguments();
    let target = command.target();
    let console = Console::new(target.quiet);
    let run = || {
        let signals = Signals::catch()
            .map_err(|error| Failure::WhileRunning(format!("cannot catch signals: {error}")))?;
        let document = Document::load(&target.config, &target.assignments)?;
        let names: Vec<_> = studies.iter().map(|study| study.names).collect();
        (studies[document.choose_study(&names)?].execute)(&command, &document, &console, &signals)
    };
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            console.report(&failure);
            if matches!(&command, Command::Run { mode, .. } if mode.fresh)
                && !matches!(failure, Failure::BadInput(_))
            {
                console.report("Leave out --fresh next time, or it will discard the stored work.");
            }
            ExitCode::from(failure.exit_status())
        }
    }
}
