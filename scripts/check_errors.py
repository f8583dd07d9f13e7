#!/usr/bin/env python3
"""Checks at full size that estimates are unbiased and their error bars honest.

`agreement` holds the simulation to the exact solver at a standard error of 1e-6, over rule sets
that use every classic key, and `family` does so at 5e-6 for the other games. `anchor` holds the
anchored estimator to the `luck` one at 2e-6, on tables with a cut card. `coverage` counts how many
95% intervals, over 1,000 seeds, hold the true value, `ramps` does the same for a counter with every
kind of ramp, and `few_games` for Monopoly where few games finish or differ. `searches` does it for
the value that a search finds, and `details` for the standard figures and side bets. The exit status
is 1 if an estimate is four errors out, or a coverage is outside 93 to 97%. The errors of
`few_games` are cautious on purpose, so they may cover more.
"""

import argparse
import csv
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import REPOSITORY, build_simrun

Row = dict[str, str]

SEEDS = 1000
SWEEP_SEEDS = f"sweep.seed={{from=1,to={SEEDS}}}"
# Student's t for the 32 batches that the errors of `diff` and of counting come from.
BATCH_QUANTILE = 2.0395
CHART = f"player.strategy = '{REPOSITORY / 'configs' / 'charts' / 's17_das.csv'}'"

RULE_SETS = {
    "usual": "",
    "two decks": "rules = { decks = 2, hit_soft_17 = true }\nplayer.strategy = 'composition'",
    "infinite": "rules = { decks = 'infinite', surrender = 'late', double_on = '9-11' }",
    "European": "rules = { hole_card = 'enhc', double_on = '10-11', surrender = 'early_vs_ten' }",
    "original bets": "rules = { decks = 8, hole_card = 'obo', surrender = 'early' }",
    "free splits": "rules = { max_hands = 8, resplit_aces = true, hit_split_aces = true }",
    "strict": "rules = { max_hands = 1, double_on = 'none', blackjack_pays = '6:5' }",
    "Charlie": "rules = { charlie = 5, dealer_22_pushes = true, double_after_split = false }",
    "short of tens": f"table.shoe = [32, 32, 32, 32, 32, 32, 32, 32, 32, 96]\n{CHART}",
    "mimic": "player.stand_on = 17\ntable.burn_cards = 3",
    "crowd": "rules.decks = 24\ntable = { other_players = 2, rounds_per_shoe = 2 }",
}

FAMILY = {
    "Spanish 21": "rules.game = 'spanish_21'",
    "redoubling": "rules = { game = 'spanish_21', decks = 2, hit_soft_17 = true, redoubles = 2 }",
    "Free Bet": "rules.game = 'free_bet'",
    "Free Bet, ENHC": "rules = { game = 'free_bet', decks = 1, hole_card = 'enhc' }",
    "Double Exposure": "rules.game = 'double_exposure'",
    "Switch": "rules = { game = 'switch', max_hands = 1 }",
    "infinite Switch": "rules = { game = 'switch', decks = 'infinite' }",
    "prizes": "rules = { decks = 2, suited_blackjack_pays = 2, three_sevens_pay = '6:5' }\n"
    "player.strategy = 'composition'",
}

# Each has a number of decks, a penetration, burn cards, and any other keys.
CUT_TABLES = [
    (1, 0.5, 0, ""),
    (1, 0.75, 1, "player.strategy = 'composition'"),
    (1, 0.82, 0, "player.stand_on = 17"),
    (2, 0.5, 5, CHART),
    (2, 0.75, 0, "rules.blackjack_pays = '6:5'\nrules.surrender = 'late'"),
    (2, 0.91, 1, "rules.max_hands = 8\nrules.resplit_aces = true"),
    (8, 0.5, 1, "player.stand_on = 12"),
    (8, 0.75, 0, "rules.hole_card = 'enhc'\nplayer.strategy = 'composition'"),
    (8, 0.95, 3, CHART),
]

STANDARD_FIGURES = ["final_wager", "element_of_risk", "sd", "natural_rate", "bust_rate"]
SIDE_BETS = ["twenty_one_plus_3", "lucky_ladies", "super_sevens", "buster", "insurance"]

STEPS = "ramp = { 1 = 2, 2 = 4, 3 = 8, 4 = 12 }"
RAMPS = {
    "given ramp": STEPS,
    "given back-counting": f"{STEPS}, sit_out_below = 2",
    "optimal ramp": "",
    "whole units": "whole_units = true",
    "leaving bad counts": "sit_out_below = -1",
    "back-counting": "sit_out_below = 2, spread = 100",
    "back-counting to a cap": "sit_out_below = 1, spread = 4",
    "back-counting in whole units": "sit_out_below = 2, spread = 20, whole_units = true",
}


FEW_GAMES = """
study = 'games'
table.max_rounds = 100
output.xlsx = false
variant = [
  { name = 'usual' },
  { name = 'six hotels', rules.hotels = 6 },
  { name = 'short', rules.free_parking_pot = true, table.max_rounds = 35 },
  { name = 'two players', table.players = 2 },
]
"""
GAME_FIGURES = {
    "summary": [
        "rounds_p10",
        "rounds_median",
        "rounds_p90",
        "rounds_mean",
        "rounds_mean_diff",
        "diff",
    ],
    "seats": ["win_rate", "diff"],
}

HALF_FINISH = "search = { vary = 'rules.salary', from = 100, to = 800, target = 0.5 }"
# Each has a game, a config, the limit of its runs, and that of the long run which gives the truth.
SEARCHES = {
    "the payout for an ev of 0": (
        "blackjack",
        f"{CHART}\nsearch = {{ vary = 'rules.blackjack_pays', from = 1, to = 2, target = 0 }}",
        ("rounds=1e6", "rounds=1e9"),
    ),
    "the salary that ends half of the games": (
        "monopoly",
        f"study = 'games'\ntable.max_rounds = 200\n{HALF_FINISH}",
        ("games=1000", "games=5e5"),
    ),
}


class Simrun:
    def __init__(self, scratch: Path) -> None:
        self.program = build_simrun()
        self.scratch = scratch

    def summary(self, config: str, *settings: str, game: str = "blackjack") -> list[Row]:
        path, out = self.scratch / "run.toml", self.scratch / "out"
        path.write_text(f"game = '{game}'\n{config}", encoding="utf-8")
        flags = [f"--set={setting}" for setting in settings]
        subprocess.run([self.program, path, "--out", out, "--quiet", *flags], check=True)
        return self.table("summary")

    def table(self, name: str) -> list[Row]:
        with (self.scratch / "out" / f"{name}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))


def agreement(simrun: Simrun) -> Iterator[bool]:
    return agree(simrun, RULE_SETS, 1e-6)


def family(simrun: Simrun) -> Iterator[bool]:
    return agree(simrun, FAMILY, 5e-6)


def agree(simrun: Simrun, games: dict[str, str], target: float) -> Iterator[bool]:
    variants = "".join(f"[[variant]]\nname = '{name}'\n{keys}\n" for name, keys in games.items())
    for row in simrun.summary(
        f"simulation.target_error = {target}\ntable.rounds_per_shoe = 1\n{variants}"
    ):
        error = float(row["ev_se"])
        miss = (float(row["ev"]) - float(row["exact_ev"])) / error
        print(f"{row['variant']:<16}error {error:.1e}, off by {miss:+.2f} errors")
        yield abs(miss) < 4


def anchor(simrun: Simrun) -> Iterator[bool]:
    for decks, penetration, burnt, keys in CUT_TABLES:
        table = f"table = {{ penetration = {penetration}, burn_cards = {burnt} }}"
        config = f"rules.decks = {decks}\n{table}\n{keys}"
        # The seeds differ, so that the errors are independent.
        [luck] = simrun.summary(config, "seed=1", "simulation={estimator='luck',target_error=2e-6}")
        [own] = simrun.summary(
            config, "seed=2", "simulation={estimator='anchored',target_error=2e-6}"
        )
        error = math.hypot(float(luck["ev_se"]), float(own["ev_se"]))
        miss = (float(own["ev"]) - float(luck["ev"])) / error
        effect = (float(own["exact_ev"]) - float(luck["ev"])) / error
        print(
            f"{decks} decks dealt to {penetration:.0%}: off by {miss:+.2f} errors of {error:.1e}, "
            f"where the cut card costs {effect:.0f}"
        )
        yield abs(miss) < 4 and own["estimator"] == "anchored"


def covers(name: str, hits: list[bool], at_most: float = 0.97) -> bool:
    share = sum(hits) / len(hits)
    print(f"{name:<52}{100 * share:.1f}% of {len(hits)}")
    return 0.93 <= share <= at_most


def holds(row: Row, column: str, truth: float) -> bool:
    if f"{column}_low" in row:
        return float(row[f"{column}_low"]) <= truth <= float(row[f"{column}_high"])
    return abs(float(row[column]) - truth) <= BATCH_QUANTILE * float(row[f"{column}_se"])


def coverage(simrun: Simrun) -> Iterator[bool]:
    pair = f"{CHART}\noutput.xlsx = false\nsweep.rules.hit_soft_17 = [false, true]"
    # With a fixed number of rounds a shoe, the solver knows the truth. With a cut card, it comes
    # from a run on another seed that is at least 200 times as long.
    for table, keys, target in [
        ("no cut card", "table.rounds_per_shoe = 10", 2.5e-5),
        ("six decks", "", 7e-6),
        ("one deck", "rules.decks = 1", 4e-5),
    ]:
        config, is_exact = f"{pair}\n{keys}", table == "no cut card"
        long_run = simrun.summary(config, "seed=0", f"simulation.rounds={1 if is_exact else 1e9}")
        ev = float(long_run[0]["exact_ev" if is_exact else "ev"])
        diff = float(long_run[1]["exact_diff" if is_exact else "diff"])
        for name, limit in [("short", "rounds=1"), ("to a target", f"target_error={target}")]:
            # A difference is paired within one seed, so each seed is a run of its own.
            runs = []
            for seed in range(1, SEEDS + 1):
                shutil.rmtree(simrun.scratch / "out")
                runs.append(simrun.summary(config, f"simulation.{limit}", f"seed={seed}"))
            yield covers(f"ev, {table}, {name}", [holds(s17, "ev", ev) for s17, _ in runs])
            yield covers(f"diff, {table}, {name}", [holds(h17, "diff", diff) for _, h17 in runs])


def ramps(simrun: Simrun) -> Iterator[bool]:
    # The ramps differ only in their bets, so each seed's rounds serve them all.
    variants = "".join(
        f"[[variant]]\nname = '{name}'\nbetting = {{ {keys} }}\n" for name, keys in RAMPS.items()
    )
    config = f"study = 'counting'\noutput.xlsx = false\n{CHART}\n{variants}"
    truths = simrun.summary(config, "seed=0", "simulation.rounds=2e9")
    for name, limit in [("short", "rounds=1"), ("to a target", "target_relative_error=0.03")]:
        rows = simrun.summary(config, SWEEP_SEEDS, f"simulation.{limit}")
        for place, (ramp, truth) in enumerate(zip(RAMPS, truths, strict=True)):
            own = rows[place * SEEDS : (place + 1) * SEEDS]
            # The win rate of a fitted ramp is that ramp's own, and has no one true value.
            for column in ["score", "ev"] if "given" in ramp else ["score"]:
                hits = [holds(row, column, float(truth[column])) for row in own]
                yield covers(f"{column}, {ramp}, {name}", hits)


def few_games(simrun: Simrun) -> Iterator[bool]:
    def tables(seed: int, games: str) -> dict[str, list[Row]]:
        shutil.rmtree(simrun.scratch / "out", ignore_errors=True)
        simrun.summary(FEW_GAMES, f"seed={seed}", f"simulation.games={games}", game="monopoly")
        return {name: simrun.table(name) for name in GAME_FIGURES}

    truths = tables(0, "5e5")
    runs = [tables(seed, "1") for seed in range(1, SEEDS + 1)]
    for table, columns in GAME_FIGURES.items():
        for place, truth in enumerate(truths[table]):
            for column in columns if truth.get("seat", "0") == "0" else []:
                rows = [run[table][place] for run in runs if run[table][place][column]]
                # The baseline has no difference, and some figures need more games than finish.
                if len(rows) >= SEEDS / 2 and not (place == 0 and "diff" in column):
                    hits = [holds(row, column, float(truth[column])) for row in rows]
                    yield covers(f"{table}, {column}, {truth['variant']}", hits, at_most=1)


def searches(simrun: Simrun) -> Iterator[bool]:
    def found(game: str, config: str, *settings: str) -> list[Row]:
        simrun.summary(config, "output={xlsx=false,tables=[]}", *settings, game=game)
        return simrun.table("search")

    for name, (game, config, (limit, long_limit)) in SEARCHES.items():
        [long_run] = found(game, config, "seed=0", f"simulation.{long_limit}")
        rows, truth = found(game, config, SWEEP_SEEDS, f"simulation.{limit}"), long_run["value"]
        yield covers(
            name, [bool(it["value_low"]) and holds(it, "value", float(truth)) for it in rows]
        )


def details(simrun: Simrun) -> Iterator[bool]:
    # With no splits and a fixed number of rounds a shoe, the solver knows every figure.
    rules = "rules = { max_hands = 1, surrender = 'late' }\ntable.rounds_per_shoe = 20"
    config = rules + "".join(f"\n[side_bets.{bet}]" for bet in SIDE_BETS)
    output = "output={xlsx=false,tables=[]}"
    rows = simrun.summary(config, SWEEP_SEEDS, "simulation.rounds=1", output)
    for column in STANDARD_FIGURES + [f"{bet}_edge" for bet in SIDE_BETS]:
        yield covers(column, [holds(row, column, float(row[f"exact_{column}"])) for row in rows])


def main() -> None:
    every = (agreement, family, anchor, coverage, ramps, few_games, searches, details)
    checks = {check.__name__: check for check in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=checks)
    only = parser.parse_args().only
    passed: list[bool] = []
    for name, check in checks.items():
        if only in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                passed += check(Simrun(Path(folder)))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
