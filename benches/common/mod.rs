//! Times the whole program, as a user waits for it: start, solve, play, store and write.

use std::process::Command;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_millis(1));
    group
}

/// Skips a case that simrun refuses, such as a back end that this machine lacks.
pub fn bench(group: &mut BenchmarkGroup<WallTime>, name: &str, config: &str, flags: &[&str]) {
    let out = tempfile::tempdir().expect("a scratch folder");
    let run = |mode: &str| {
        let mut simrun = Command::new(env!("CARGO_BIN_EXE_simrun"));
        simrun
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .args([config, "--quiet", mode, "--out"])
            .arg(out.path());
        simrun.args(flags).status().expect("simrun starts").success()
    };
    if run("--dry-run") {
        group.bench_function(name, |bencher| bencher.iter(|| assert!(run("--fresh"))));
    }
}
