//! The command line: arguments, the list of studies, progress and the terminal.

mod arguments;
mod bench;
mod console;
mod execute;
mod failure;
mod hardware;
mod init;
mod library;
mod meter;
mod overview;
mod publish;
mod signals;
mod slurm;
mod supervise;

use std::path::Path;
use std::process::ExitCode;

use arguments::{Command, Request};
use console::Console;
use failure::Failure;
pub use library::{Config, Error, Results};

use crate::blackjack::{Counting, Edge, Learn};
use crate::config::{Document, Schema, Settings};
use crate::engine::Study;
use crate::monopoly::{Advice, Bots, DeedValue, Games, Landing};
use crate::run::Run;
use signals::Signals;

/// Runs the `simrun` command line on this process's arguments.
pub fn main() -> ExitCode {
    main_with_bots::<()>()
}

/// Runs the same command line, with Monopoly bots of your own.
pub fn main_with_bots<B: Bots>() -> ExitCode {
    main_with(&built_in::<B>())
}

fn built_in<B: Bots>() -> Vec<Listed> {
    vec![
        Listed::new::<Edge>(),
        Listed::new::<Counting>(),
        Listed::new::<Learn>(),
        Listed::new::<Landing>(),
        Listed::new::<DeedValue>(),
        Listed::new::<Games<B>>(),
        Listed::new::<Advice<B>>(),
    ]
}

/// Runs the same command line for a study of your own.
pub fn main_for<S: Study<Settings: Settings>>() -> ExitCode {
    main_with(&[Listed::new::<S>()])
}

/// A study that a config can name.
struct Listed {
    names: (&'static str, &'static str),
    execute: fn(&Command, &Document, &Console, &Signals) -> Result<(), Failure>,
    execute_silently: fn(&Document, &Path) -> Result<Results, Failure>,
    describe: fn(&mut Schema),
}

impl Listed {
    fn new<S: Study<Settings: Settings>>() -> Self {
        Self {
            names: (S::GAME, S::NAME),
            execute: execute::execute::<S>,
            execute_silently: execute::execute_silently::<S>,
            describe: |schema| schema.add((S::GAME, S::NAME), Run::<S>::read_variant),
        }
    }

    fn choose<'a>(studies: &'a [Self], document: &Document) -> Result<&'a Self, Failure> {
        let names: Vec<_> = studies.iter().map(|study| study.names).collect();
        Ok(&studies[document.choose_study(&names)?])
    }
}

fn main_with(studies: &[Listed]) -> ExitCode {
    let console = Console::new(false);
    let result = match Request::from_arguments() {
        Request::Study(command) => return run_study(&command, studies),
        Request::Bench(machine) => bench::bench(&machine, &console),
        Request::Init { name: None, .. } => console.deliver(&init::listing()),
        Request::Init { name: Some(name), out } => {
            init::write(&name, &out.unwrap_or_default()).map(|done| console.print(done))
        }
        Request::Schema => {
            let mut schema = Schema::default();
            studies.iter().for_each(|study| (study.describe)(&mut schema));
            console.deliver(&format!("{:#}", schema.to_json()))
        }
        Request::Completions { shell } => console.deliver(&arguments::completions(shell)),
    };
    exit_code(result, &console)
}

fn exit_code(result: Result<(), Failure>, console: &Console) -> ExitCode {
    result
        .inspect_err(|failure| console.report(failure))
        .map_or_else(|failure| failure.exit_status().into(), |()| ExitCode::SUCCESS)
}

fn run_study(command: &Command, studies: &[Listed]) -> ExitCode {
    let target = command.target();
    let console = Console::new(target.quiet);
    let run = || {
        let signals = Signals::catch()
            .map_err(|error| Failure::WhileRunning(format!("cannot catch signals: {error}")))?;
        let document = Document::load(&target.config, &target.assignments)?;
        (Listed::choose(studies, &document)?.execute)(command, &document, &console, &signals)
    };
    let result = run();
    let was_cut_short = !matches!(result, Ok(()) | Err(Failure::BadInput(_)));
    let code = exit_code(result, &console);
    if was_cut_short && matches!(command, Command::Run { mode, .. } if mode.fresh) {
        console.report("Leave out --fresh next time, or it will discard the stored work.");
    }
    code
}
