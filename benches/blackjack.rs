//! The speed of blackjack simulation and solving. Run with `cargo bench --bench blackjack`.

mod common;

use common::{bench, group};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const GAME: &str = "configs/bj_benchmark.toml";

fn simulation(criterion: &mut Criterion) {
    let mut group = group(criterion, "rounds");
    let cases: [(&str, u64, &[&str]); 8] = [
        ("avx512", 200_000_000, &["--threads=1", "--backend=avx512"]),
        ("avx2", 200_000_000, &["--threads=1", "--backend=avx2"]),
        ("scalar", 50_000_000, &["--threads=1", "--backend=scalar"]),
        ("two threads", 400_000_000, &["--threads=2"]),
        ("composition", 200_000_000, &["--threads=1", "--set=player.strategy=composition"]),
        ("one deck", 100_000_000, &["--threads=1", "--set=rules.decks=1"]),
        ("fresh shoe", 50_000_000, &["--threads=1", "--set=table.rounds_per_shoe=1"]),
        ("three other players", 2_000_000, &["--threads=1", "--set=table.other_players=3"]),
    ];
    for (name, rounds, flags) in cases {
        let amount = format!("--set=simulation.rounds={rounds}");
        bench(
            group.throughput(Throughput::Elements(rounds)),
            name,
            GAME,
            &[flags, &[&amount]].concat(),
        );
    }
}

fn solving(criterion: &mut Criterion) {
    let mut group = group(criterion, "solve");
    let exact = ["--threads=1", "--set=simulation.rounds=0"];
    for strategy in ["composition", "total"] {
        let choice = format!("--set=player.strategy={strategy}");
        bench(&mut group, strategy, GAME, &[&exact[..], &[&choice]].concat());
    }
    bench(&mut group, "main sweep", "configs/bj_rules.toml", &exact);
}

criterion_group!(benches, simulation, solving);
criterion_main!(benches);
