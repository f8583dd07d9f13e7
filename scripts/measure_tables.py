#!/usr/bin/env python3
"""Measures the speed of fuller tables against that of a lone seat, on one thread.

Each figure is a median, and the cases take turns.
"""

from measure import build_simrun, playing_seconds, show_medians

ROUNDS = 3e7
REPEATS = 5
MODES = {
    "edge, anchored": [],
    "edge, luck": ["simulation.estimator=luck"],
    "edge, plain rounds": ["simulation.variance_reduction=false"],
    "counting": ["study=counting"],
    "counting, 18 indices": [
        "study=counting",
        "counting.indices=illustrious18",
        "counting.index_rounds=1e5",
    ],
}
TABLES = ["table.other_players=3", "table.other_players=6", "table.spots=2"]


def main() -> None:
    simrun = build_simrun()

    def speeds(mode: list[str]) -> list[float]:
        alone = playing_seconds(simrun, mode, ROUNDS)
        shares = [alone / playing_seconds(simrun, [*mode, table], ROUNDS) for table in TABLES]
        return [ROUNDS / alone / 1e6, *shares]

    print("Million rounds a second alone; the share of that with 3 and 6 others, and with 2 spots:")
    for name, mode in MODES.items():
        show_medians(name, [speeds(mode) for _ in range(REPEATS)])


if __name__ == "__main__":
    main()
