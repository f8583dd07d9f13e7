#!/usr/bin/env python3
"""Solves blackjack exactly on simrun and on Eric Farmer's analyzer, side by side.

The peer is the `strategy` program of github.com/possibly-wrong/blackjack, version 7.6, which you
must build yourself. The programs take turns on one thread, and the median CPU time is reported.
"""

import argparse
import csv
import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from measure import REPOSITORY, build_simrun, cost_of

RuleSet = Mapping[str, str]

REFERENCE = REPOSITORY / "tests" / "reference" / "blackjack" / "overall.csv"
SIX_DECKS: RuleSet = {
    "decks": "6",
    "hit_soft_17": "false",
    "double_on": "any",
    "double_after_split": "true",
    "max_hands": "4",
    "resplit_aces": "false",
    "surrender": "none",
    "blackjack_pays": "1.5",
}
TEXT_KEYS = ("double_on", "surrender")
TOLERANCE = 1e-9


def config(rule_sets: Sequence[RuleSet]) -> str:
    lines = ["game = 'blackjack'", "simulation.rounds = 0", "player.strategy = 'composition'"]
    for number, rules in enumerate(rule_sets):
        lines += ["[[variant]]", f"name = 'row {number}'"]
        for key in SIX_DECKS:
            lines.append(f"rules.{key} = {repr(rules[key]) if key in TEXT_KEYS else rules[key]}")
    return "\n".join(lines)


def peer_can_solve(rules: RuleSet) -> bool:
    return rules["max_hands"] == "4"


def peer_answers(rules: RuleSet, report: Path) -> str:
    """What to type at the peer's prompts.

    It cannot stop at three hands. At two it also finds the distribution of a round's result, which
    takes far longer, unless split hands get a strategy of their own (CDP1). So both kinds of rule
    set are put to it as two hands with CDP1, and their EVs are not compared.
    """
    any_total = rules["double_on"] == "any"
    switches = [rules["hit_soft_17"] == "true", any_total]
    switches += [] if any_total else [rules["double_on"] == "9-11"]
    switches += [any_total, False, rules["double_after_split"] == "true"]
    if peer_can_solve(rules):
        switches += [True, rules["resplit_aces"] == "true", True]
    else:
        switches += [False, False, True]
    switches.append(rules["surrender"] == "late")
    letters = ["y" if switch else "n" for switch in switches]
    return "\n".join([rules["decks"], *letters, rules["blackjack_pays"], str(report), "0 0\n"])


def time_simrun(
    program: Path, rule_sets: Sequence[RuleSet], scratch: Path
) -> tuple[float, list[float]]:
    """Returns the CPU-seconds of one run, and the EVs."""
    (scratch / "solve.toml").write_text(config(rule_sets), encoding="utf-8")
    out = scratch / "out"
    cost = cost_of([program, scratch / "solve.toml", "--out", out, "--fresh", "--threads=1"])
    with (out / "summary.csv").open(encoding="utf-8") as summary:
        return cost.cpu_seconds, [float(row["exact_ev"]) for row in csv.DictReader(summary)]


def time_peer(peer: Path, rules: RuleSet, ev: float, scratch: Path) -> float:
    """Returns the CPU-seconds of one solve, and exits if the peer does not find `ev`."""
    report = scratch / "report"
    cost = cost_of([peer], typed=peer_answers(rules, report))
    total = re.search(r"Total \| +(\S+)", report.read_text(encoding="utf-8"))
    if not total or peer_can_solve(rules) and abs(float(total[1]) / 100 - ev) > TOLERANCE:
        sys.exit(f"the peer does not agree with an EV of {ev} for {rules}")
    return cost.cpu_seconds


def compare(peer: Path, scratch: Path, repeats: int) -> None:
    program = build_simrun()
    with REFERENCE.open(encoding="utf-8") as reference:
        all_rows: list[RuleSet] = list(csv.DictReader(reference))
    cases = {
        "six decks, split to four": [SIX_DECKS],
        "reference rule sets": all_rows,
        "those that split to four": list(filter(peer_can_solve, all_rows)),
    }
    for name, rule_sets in cases.items():
        own_seconds, peer_seconds = [], []
        for _ in range(repeats):
            seconds, evs = time_simrun(program, rule_sets, scratch)
            own_seconds.append(seconds)
            solves = zip(rule_sets, evs, strict=True)
            peer_seconds.append(sum(time_peer(peer, rules, ev, scratch) for rules, ev in solves))
        own, other = median(own_seconds), median(peer_seconds)
        print(
            f"{len(rule_sets):3} {name:<26}simrun {own:.4f} CPU-seconds, the peer {other:7.3f}:"
            f" {other / own:5.1f} times as fast"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the path of the peer's `strategy` program")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    # The peer has room for only a short file name.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        compare(arguments.peer.resolve(), Path(folder), arguments.repeats)


if __name__ == "__main__":
    main()
