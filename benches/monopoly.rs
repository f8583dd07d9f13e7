//! The speed of Monopoly's walks and games. Run with `cargo bench --bench monopoly`.

mod common;

use common::{bench, group};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn walks(criterion: &mut Criterion) {
    const TURNS: u64 = 100_000_000;
    let mut group = group(criterion, "turns");
    group.throughput(Throughput::Elements(TURNS));
    for board in ["cities", "classic"] {
        let flags = [
            "--threads=1",
            &format!("--set=board={board}"),
            &format!("--set=simulation.turns={TURNS}"),
        ];
        bench(&mut group, board, "benches/cities_walk.toml", &flags);
    }
}

fn games(criterion: &mut Criterion) {
    const GAMES: u64 = 20_000;
    let mut group = group(criterion, "games");
    let amount = format!("--set=simulation.games={GAMES}");
    bench(
        group.throughput(Throughput::Elements(GAMES)),
        "four traders",
        "benches/four_traders.toml",
        &["--threads=1", &amount],
    );
}

criterion_group!(benches, walks, games);
criterion_main!(benches);
