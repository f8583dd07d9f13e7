#!/usr/bin/env python3
"""Plays the benchmark game on simrun and on freebj 1.2.2, side by side.

freebj's rate is also the yardstick for Monopoly's, which is measured in the same run.
The programs take turns, so that a noisy machine slows both alike, and the median is reported.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from measure import REPOSITORY, Cost, build_simrun, cost_of

FREEBJ_ROUNDS = 20_000_000
SIMRUN_ROUNDS = 1_000_000_000
MONOPOLY = {
    "cities walk": ("cities_walk.toml", "turns=3e8"),
    "four traders": ("four_traders.toml", "games=5e4"),
}


def install_freebj(folder: Path) -> Path:
    command = ["cargo", "install", "--quiet", "freebj@1.2.2", "--root", str(folder)]
    subprocess.run(command, check=True)
    return folder / "bin" / "freebj"


def compare(freebj: Path, scratch: Path, repeats: int) -> None:
    program = build_simrun()
    simrun: list[str | Path] = [program, REPOSITORY / "configs" / "bj_benchmark.toml"]
    simrun += ["--out", scratch / "out", f"--set=simulation.rounds={SIMRUN_ROUNDS}"]
    backends = [
        backend
        for backend in ("scalar", "avx2", "avx512")
        if subprocess.run(
            [*simrun, "--dry-run", f"--backend={backend}"], capture_output=True, check=False
        ).returncode
        == 0
    ]
    game = ["-j1", "-d6", "--s17", "--das", "-p", "75%"]
    commands: dict[str, list[str | Path]] = {"freebj": [freebj, "-n", str(FREEBJ_ROUNDS), *game]}
    for backend in backends:
        commands[backend] = [*simrun, "--fresh", "--threads=1", f"--backend={backend}"]
    commands["two threads"] = [*simrun, "--fresh", "--threads=2"]
    for name, (config, amount) in MONOPOLY.items():
        commands[name] = [program, REPOSITORY / "benches" / config, f"--set=simulation.{amount}"]
        commands[name] += ["--out", scratch / name, "--fresh", "--threads=1"]

    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            costs[name].append(cost_of(command))

    def rate(name: str, rounds: int) -> float:
        return rounds / median(cost.cpu_seconds for cost in costs[name])

    def wall_seconds(name: str) -> float:
        return median(cost.wall_seconds for cost in costs[name])

    peer = rate("freebj", FREEBJ_ROUNDS)
    print(f"{'freebj':<14}{peer / 1e6:7.2f} million rounds per CPU-second")
    for backend in backends:
        own = rate(backend, SIMRUN_ROUNDS)
        print(f"simrun {backend:<7}{own / 1e6:7.2f}  {own / peer:5.1f} times freebj")
    speedup = wall_seconds(backends[-1]) / wall_seconds("two threads")
    print(f"two threads are {speedup:.2f} times as fast as one")
    for name in MONOPOLY:
        with (scratch / name / "summary.csv").open(encoding="utf-8") as summary:
            own = rate(name, int(next(csv.DictReader(summary))["turns"]))
        print(f"{name:<14}{own / 1e6:7.2f} million turns, {own / peer:.1f} times freebj's rounds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--freebj", type=Path, help="its path (default: install it with cargo)")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        freebj = arguments.freebj or install_freebj(Path(folder))
        compare(freebj, Path(folder), arguments.repeats)


if __name__ == "__main__":
    main()
