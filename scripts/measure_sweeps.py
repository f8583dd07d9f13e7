#!/usr/bin/env python3
"""Measures how time, memory and the store grow with the number of variants.

Every variant is a simulation of its own, of the fewest blocks, and one in 25 has rules of its own
to solve. Each sweep is run fresh, and then again when it is finished.
"""

import argparse
import tempfile
from pathlib import Path

from measure import build_simrun, cost_of

VARIANTS_PER_DECK_COUNT = 2_000
CONFIG = """
game = "blackjack"
simulation.rounds = 3e5

[sweep]
rules.decks = {{ from = 1, to = {deck_counts} }}
rules.hit_soft_17 = [false, true]
rules.double_after_split = [true, false]
rules.max_hands = [1, 2, 3, 4, 5]
rules.resplit_aces = [false, true]
rules.surrender = ["none", "late"]
table.penetration = {{ from = 0.5, to = 0.74, step = 0.01 }}
"""


def megabytes_in(folder: Path, pattern: str) -> float:
    return sum(path.stat().st_size for path in folder.glob(pattern)) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000])
    sizes = parser.parse_args().sizes
    simrun = build_simrun()
    print("variants  seconds  CPU-seconds  peak MB  store MB  CSV MB  rerun seconds  rerun peak MB")
    for size in sizes:
        deck_counts = max(1, size // VARIANTS_PER_DECK_COUNT)
        with tempfile.TemporaryDirectory() as folder:
            config, out = Path(folder, "sweep.toml"), Path(folder, "out")
            config.write_text(CONFIG.format(deck_counts=deck_counts))
            first, again = (cost_of([simrun, config, "--out", out]) for _ in range(2))
            print(
                f"{deck_counts * VARIANTS_PER_DECK_COUNT:8}{first.wall_seconds:9.1f}"
                f"{first.cpu_seconds:13.1f}{first.peak_megabytes:9.0f}"
                f"{megabytes_in(out, 'simrun-store/*'):10.1f}{megabytes_in(out, '*.csv'):8.0f}"
                f"{again.wall_seconds:15.1f}{again.peak_megabytes:15.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
