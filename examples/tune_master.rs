//! This program tunes Monopoly's `master`, and prints the style that it plays by. The same seed and
//! steps give the same text on every machine. `docs/monopoly-expert.md` has the method.
//!
//! ```sh
//! cargo run --release --features tuning --example tune_master > style.txt
//! ```

use clap::Parser;
use indicatif::ProgressBar;

/// The defaults give the style that simrun comes with.
#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 1000)]
    seed: u64,
    #[arg(long, default_value_t = 1400)]
    steps: usize,
}

fn main() {
    let Options { seed, steps } = Options::parse();
    let progress = ProgressBar::new(steps as u64);
    let report = |done: usize| progress.set_position(done as u64);
    print!("{}", simrun::monopoly::tune_master(seed, steps, &report));
}
