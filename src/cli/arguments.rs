//! The commands and flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;

use crate::engine::Shard;

const MAX_THREADS: i64 = 4096;
const MAX_SHARDS: u32 = 100_000;

const EXAMPLES: &str = "\
Examples:
  simrun init                    # lists the configs to start from
  simrun init bj_first && simrun bj_first.toml
  simrun configs/bj_rules.toml --dry-run
  simrun configs/bj_first.toml --set rules.decks=2 --set rules.surrender=late
  simrun configs/bj_first.toml --set 'sweep.rules.decks=[1, 2, 6]' --out decks
  simrun hand 10,4,2 9           # says how to play one blackjack hand
  simrun slurm configs/bj_overnight.toml --shards 16 -- --cpus-per-task=8

A run that is stopped goes on from where it was when you give the same command again.";

const HAND_EXAMPLES: &str = "\
Examples:
  simrun hand 10,4,2 9
  simrun hand 8,8 A --set rules.hit_soft_17=true --set rules.surrender=late
  simrun hand K,6 Q --gone 5,5,4 --set rules.decks=1 --csv";

const SCHEMA_EXAMPLE: &str = "\
Example:
  simrun schema > simrun.schema.json

Then start a config with the line `#:schema ./simrun.schema.json`.";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(simrun completions bash)
  simrun completions fish > ~/.config/fish/completions/simrun.fish";

/// Compares rule variants of games of chance, exactly and by simulation: from a TOML file to CSVs.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
#[command(
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
struct Arguments {
    #[command(subcommand)]
    request: Option<Request>,
    #[command(flatten)]
    target: Option<RunTarget>,
    #[command(flatten)]
    hardware: HardwareFlags,
    #[command(flatten)]
    flags: RunFlags,
}

#[derive(Subcommand)]
pub(super) enum Request {
    #[command(flatten)]
    Study(Command),
    /// Prints the exact EV of each way to play one blackjack hand
    #[command(after_help = HAND_EXAMPLES)]
    Hand(HandQuestion),
    /// Plays a fixed workload for each game, and prints speeds and a digest of the results
    #[command(mut_arg("threads", |threads| threads.help("How many threads to use [default: 1]")))]
    Bench(HardwareFlags),
    /// Lists the configs that come with simrun, or writes one with the files that it names
    #[command(after_help = "Examples:\n  simrun init\n  simrun init bj_rules --out my_study")]
    Init {
        /// Which config to write. No file is ever overwritten
        name: Option<String>,
        /// Where to write it [default: the current folder]
        #[arg(long, value_name = "DIR", requires = "name")]
        out: Option<PathBuf>,
    },
    /// Prints a JSON Schema of configs, for completion and checks in an editor
    #[command(after_help = SCHEMA_EXAMPLE)]
    Schema,
    /// Prints a script that completes simrun's arguments in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: Shell },
}

/// What to do with a config.
#[derive(Subcommand)]
pub(super) enum Command {
    #[command(skip)]
    Run { target: RunTarget, hardware: HardwareFlags, flags: RunFlags },
    /// Writes the results of a run that was done in shards
    Merge {
        #[command(flatten)]
        target: RunTarget,
        #[command(flatten)]
        hardware: HardwareFlags,
    },
    /// Submits a run to Slurm, as a job array and a merge job that waits for it
    Slurm {
        #[command(flatten)]
        target: RunTarget,
        #[command(flatten)]
        submission: Submission,
    },
}

impl Request {
    /// Exits with status 2 if the arguments are wrong.
    pub fn from_arguments() -> Self {
        let Arguments { request, target, hardware, flags } = Arguments::parse();
        request.unwrap_or_else(|| {
            let target = target.expect("clap demands a config");
            Self::Study(Command::Run { target, hardware, flags })
        })
    }
}

pub(super) fn completions(shell: Shell) -> String {
    // The script does not go straight to standard output, where a closed pipe would make clap panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "simrun", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

impl Command {
    pub fn target(&self) -> &RunTarget {
        match self {
            Self::Run { target, .. } | Self::Merge { target, .. } | Self::Slurm { target, .. } => {
                target
            }
        }
    }
}

/// What to run, and where to put it.
#[derive(Args)]
pub(super) struct RunTarget {
    /// The TOML file that describes the run
    pub config: PathBuf,

    /// Where the results go [default: results/<name>]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Overrides one setting of the config; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<String>,

    /// Prints nothing but warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}

impl RunTarget {
    pub fn results_folder(&self, run_name: &str) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("results").join(run_name))
    }
}

#[derive(Args)]
pub(super) struct HandQuestion {
    /// The hand, such as T,4,2
    pub cards: String,

    /// The dealer's up card, or both of his cards where both show
    pub up_card: String,

    /// Other cards that have left the shoe, such as 5,5
    #[arg(long, value_name = "CARDS")]
    pub gone: Vec<String>,

    /// A blackjack config to take the rules and the shoe from [default: six decks, usual rules]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Sets a rule, as in --set rules.decks=2. It may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<String>,

    /// Prints `action,ev` as CSV, and all else to standard error
    #[arg(long)]
    pub csv: bool,
}

/// What to run it on. It has no effect on the results.
#[derive(Args)]
pub(super) struct HardwareFlags {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,

    /// What simulates; all give the same results. `gpu` needs a build with that feature
    #[arg(long, value_enum, default_value_t = BackendChoice::Auto)]
    pub backend: BackendChoice,
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct RunFlags {
    /// Checks the config and lists its variants, and runs nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Discards the stored work and starts over
    #[arg(long)]
    pub fresh: bool,

    /// Does only share I of N, counted from 0; `simrun merge` then writes the results
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub(super) struct Submission {
    /// How many tasks share the work
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    pub shards: u32,

    /// Lets at most this many tasks run at once [default: as many as Slurm allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    pub max_running: Option<u32>,

    /// What the shards simulate on. For `gpu`, ask Slurm for one too, as with `-- --gpus=1`
    #[arg(long, value_enum, default_value_t = BackendChoice::Auto)]
    pub backend: BackendChoice,

    /// Gives sbatch an option for the merge alone, such as `--partition=short`; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    pub merge_option: Vec<OsString>,

    /// Prints the scripts, and submits nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Options for sbatch, given to both jobs, except that the merge asks for no GPU
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    pub sbatch_arguments: Vec<OsString>,
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let (index, count) = text.split_once('/').unwrap_or_default();
    match index.parse().ok().zip(count.parse().ok()) {
        Some((index, count @ 1..=MAX_SHARDS)) if index < count => Ok(Shard { index, count }),
        Some((_, count @ 1..=MAX_SHARDS)) => {
            Err(format!("shards count from 0, so the last is {}/{count}", count - 1))
        }
        _ => Err(format!("write I/N, such as 0/8, with N from 1 to {MAX_SHARDS}")),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum BackendChoice {
    Auto,
    Scalar,
    Avx2,
    Avx512,
    Neon,
    Gpu,
}
