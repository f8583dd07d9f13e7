#!/usr/bin/env python3
"""Measures what side bets and the exact distribution cost, on one thread.

Each figure is a median, and the cases take turns.
"""

from pathlib import Path

from measure import blackjack_seconds, build_simrun, playing_seconds, show_medians

ROUNDS = 5e7
REPEATS = 7
BETS = (
    "twenty_one_plus_3 perfect_pairs lucky_ladies royal_match match_the_dealer lucky_lucky "
    "super_sevens over_13 under_13 buster insurance"
)
OFFERS = [["lucky_ladies"], ["buster"], BETS.split()]
TABLES = {
    "plain rounds": ["simulation.variance_reduction=false"],
    "anchored": [],
    "one deck": ["rules.decks=1"],
    "one deck, 95% dealt": ["rules.decks=1", "table.penetration=0.95"],
    "counting": ["study=counting"],
}
GAMES = {
    "infinite deck": ["rules.decks=infinite"],
    "six decks, no splits": ["rules.max_hands=1"],
    "Switch, infinite deck": ["rules.game=switch", "rules.decks=infinite"],
    "Switch, no splits": ["rules.game=switch", "rules.max_hands=1"],
}


def speeds(simrun: Path, table: list[str]) -> list[float]:
    def playing(bets: list[str]) -> float:
        return playing_seconds(simrun, table + [f"side_bets.{bet}=true" for bet in bets], ROUNDS)

    without = playing([])
    return [without / playing(bets) for bets in OFFERS]


def solves(simrun: Path, game: list[str]) -> list[float]:
    choices = (f"output.exact_distribution={it}" for it in ("false", "true"))
    return [1000 * blackjack_seconds(simrun, [*game, choice], 0) for choice in choices]


def main() -> None:
    simrun = build_simrun()
    print("Share of the speed without side bets, with Lucky Ladies, Buster, and all:")
    for name, table in TABLES.items():
        show_medians(name, [speeds(simrun, table) for _ in range(REPEATS)])
    print("Milliseconds for an exact run, without the distribution and with it:")
    for name, game in GAMES.items():
        show_medians(name, [solves(simrun, game) for _ in range(REPEATS)])


if __name__ == "__main__":
    main()
