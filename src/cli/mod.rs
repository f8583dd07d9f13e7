//! The command line: arguments, signals, the terminal and Slurm. A library caller needs none of it.

mod arguments;
mod bench;
mod console;
mod execute;
mod hand;
mod hardware;
mod init;
mod overview;
mod progress;
mod signals;
mod slurm;

use std::process::ExitCode;

use arguments::{Command, Request};
use console::Console;

use crate::config::Settings;
use crate::monopoly::Bots;
use crate::run::{Catalog, Failure};
use crate::study::Study;

const INTERRUPTED_STATUS: u8 = 130;

/// Runs the `simrun` command line on this process's arguments.
pub fn main() -> ExitCode {
    main_with_bots::<()>()
}

/// Runs the same command line, with Monopoly bots of your own.
pub fn main_with_bots<B: Bots>() -> ExitCode {
    main_with(&Catalog::built_in(B::BOTS))
}

/// Runs the same command line for a study of your own.
pub fn main_for<S: Study<Settings: Settings>>() -> ExitCode {
    main_with(&Catalog::only::<S>())
}

fn main_with(catalog: &Catalog) -> ExitCode {
    let request = Request::from_arguments();
    let console =
        Console::new(matches!(&request, Request::Study(command) if command.target().quiet));
    let result = match &request {
        Request::Study(command) => execute::execute(command, catalog, &console),
        Request::Hand(question) => hand::answer(question, &console),
        Request::Bench(flags) => bench::bench(flags, &console),
        Request::Init { name: None, .. } => console.deliver(&init::listing()),
        Request::Init { name: Some(name), out } => {
            init::write(name, &out.clone().unwrap_or_default()).map(|done| console.print(done))
        }
        Request::Schema => console.deliver(&format!("{:#}", catalog.schema().to_json())),
        Request::Completions { shell } => console.deliver(&arguments::completions(*shell)),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    console.report(&failure);
    let is_fresh = matches!(request, Request::Study(Command::Run { flags, .. }) if flags.fresh);
    if is_fresh && !matches!(failure, Failure::BadInput(_)) {
        console.report("Leave out --fresh next time, or it will discard the stored work.");
    }
    ExitCode::from(match failure {
        Failure::WhileRunning(_) => 1,
        Failure::BadInput(_) => 2,
        Failure::Interrupted => INTERRUPTED_STATUS,
    })
}
