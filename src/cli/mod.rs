//! The command line: arguments, the list of studies, progress and the terminal.

mod arguments;
mod console;
mod execute;
mod meter;
mod overview;

use std::fmt;
use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;
use console::Console;

use crate::blackjack::Edge;
use crate::config::{Document, InputError, Settings};
use crate::engine::Study;

/// Runs the `simrun` command line on this process's arguments.
pub fn main() -> ExitCode {
    main_with(&[Listed::new::<Edge>()])
}

/// Runs the same command line for a study of your own.
pub fn main_for<S: Study<Settings: Settings>>() -> ExitCode {
    main_with(&[Listed::new::<S>()])
}

/// A study that a config can name.
struct Listed {
    names: (&'static str, &'static str),
    execute: fn(&Document, &Arguments, &Console) -> Result<(), Failure>,
}

impl Listed {
    fn new<S: Study<Settings: Settings>>() -> Self {
        Self { names: (S::GAME, S::NAME), execute: execute::execute::<S> }
    }
}

fn main_with(studies: &[Listed]) -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.quiet);
    let run = || {
        let document = Document::load(&arguments.config, &arguments.assignments)?;
        let names: Vec<_> = studies.iter().map(|study| study.names).collect();
        (studies[document.choose_study(&names)?].execute)(&document, &arguments, &console)
    };
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            console.report(&failure);
            ExitCode::from(failure.exit_status())
        }
    }
}

/// Why a command did not finish.
enum Failure {
    /// Found before anything was written.
    BadInput(InputError),
    WhileRunning(String),
    Interrupted(String),
}

impl Failure {
    fn exit_status(&self) -> u8 {
        match self {
            Self::WhileRunning(_) => 1,
            Self::BadInput(_) => 2,
            Self::Interrupted(_) => 130,
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::BadInput(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadInput(error) => error.fmt(formatter),
            Self::WhileRunning(cause) => write!(formatter, "error: {cause}"),
            Self::Interrupted(state) => write!(formatter, "Interrupted. {state}"),
        }
    }
}
