"""What the measuring scripts share: building simrun, and timing a process."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def build_simrun() -> Path:
    """Builds the release binary and returns its path."""
    command = ["cargo", "build", "--release", "--quiet", "--message-format=json"]
    messages = subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout
    programs = (json.loads(line).get("executable") for line in messages.splitlines())
    return Path(next(filter(None, programs)))


def cost_of(command: Sequence[str | Path], typed: str = "") -> Cost:
    """Runs a command silently, with `typed` as its input, and exits if it fails."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(typed.encode())
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(
        wall_seconds=time.perf_counter() - start,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_megabytes=usage.ru_maxrss * bytes_per_unit / 1e6,
    )


def blackjack_seconds(simrun: Path, settings: list[str], rounds: float) -> float:
    """Returns the CPU time of the default blackjack game with these settings, on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "run.toml"
        config.write_text("game = 'blackjack'\noutput.xlsx = false", encoding="utf-8")
        flags = [f"--set={it}" for it in [*settings, f"simulation.rounds={rounds}"]]
        return cost_of([simrun, config, "--threads=1", f"--out={folder}/out", *flags]).cpu_seconds


def playing_seconds(simrun: Path, settings: list[str], rounds: float) -> float:
    """Does the same, less the time of the shortest run."""
    return blackjack_seconds(simrun, settings, rounds) - blackjack_seconds(simrun, settings, 1)


def show_medians(name: str, runs: list[list[float]]) -> None:
    print(f"{name:<24}", *(f"{statistics.median(it):8.2f}" for it in zip(*runs, strict=True)))
