//! The flags.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::config::{Complaint, InputError};
use crate::engine::Backend;

const MOST_THREADS: i64 = 4096;

/// Compares rule variants of games of chance, exactly and by simulation: from a TOML file to CSVs.
#[derive(Parser)]
#[command(version, arg_required_else_help = true, after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The TOML file that describes the run
    pub config: PathBuf,

    /// Where the results go [default: results/<name>]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Overrides one setting of the config; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<String>,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,

    /// Which instructions simulate; all give the same results
    #[arg(long, value_enum, default_value_t = BackendChoice::Auto)]
    pub backend: BackendChoice,

    /// Prints nothing but warnings and errors
    #[arg(long, short)]
    pub quiet: bool,

    /// Checks the config and lists its variants, and runs nothing
    #[arg(long)]
    pub dry_run: bool,
}

const EXAMPLES: &str = "\
Examples:
  simrun configs/bj_first.toml
  simrun configs/bj_rules.toml --dry-run
  simrun configs/bj_first.toml --set rules.decks=2 --set rules.surrender=late
  simrun configs/bj_first.toml --set 'sweep.rules.decks=[1, 2, 6]' --out decks";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum BackendChoice {
    Auto,
    Scalar,
    Avx2,
    Avx512,
    #[value(hide = true)]
    Gpu,
}

impl BackendChoice {
    pub fn resolve(self) -> Result<Backend, InputError> {
        let name = match self {
            Self::Auto => return Ok(Backend::fastest()),
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Gpu => "gpu",
        };
        let available = Backend::available();
        available.iter().copied().find(|backend| backend.name() == name).ok_or_else(|| {
            let lacking = if self == Self::Gpu { "this build of simrun" } else { "this machine" };
            let names: Vec<&str> = available.iter().map(|backend| backend.name()).collect();
            let help = format!(
                "use --backend auto, or one of: {}. All give the same results",
                names.join(", ")
            );
            Complaint::new(format!("{lacking} has no `{name}` back end")).help(help).nowhere()
        })
    }
}
