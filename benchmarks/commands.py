"""Whole commands, from the start of the process to its end: cold, warm, and at ten times the size.

Cold means an empty cache of machine code. Memory is the peak of the largest process.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import playsense
from playsense.compiled import new_stream
from playsense.matches.sparring import play_bots

FIRST_MOVE = """
import playsense
match = playsense.Opponent(playsense.game("arena")).new_match()
while not match.decisions:
    match.step(0)
"""


def run(label, *arguments, folder, repeats=2):
    """Report the last of `repeats` runs, so that the first has filled every cache."""
    environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/cache", "PLAYSENSE_HOME": folder}
    command = [sys.executable, *(() if arguments[0] == "-c" else ("-m", "playsense")), *arguments]
    for _ in range(repeats):
        started = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{label} failed")
    print(
        f"{label}: {time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 1024:.0f} MB",
        flush=True,
    )


def write_samples(folder):
    dice, four = random.Random(1), playsense.game("connect-four")
    games = [play_bots(four, "uct:100", "uct:300", new_stream(seed)).moves for seed in range(1000)]
    rows = [
        f"p{dice.randrange(20)},q{dice.randrange(20)},{' '.join(map(str, moves))}"
        for moves in games
    ]
    results = [
        f"t{dice.randrange(150)},u{dice.randrange(150)},{dice.randrange(4)},{dice.randrange(4)}"
        for _ in range(80_000)
    ]
    keys = [f"{dice.randrange(128)},{dice.randrange(128)}" for _ in range(36_000)]
    for name, header, lines in (
        ("games", "first,second,moves", rows),
        ("results", "home_team,away_team,home_score,away_score", results),
        ("keys", "p1_keys,p2_keys", keys),
    ):
        for count in len(lines) // 10, len(lines):
            Path(folder, f"{name}{count}.csv").write_text("\n".join([header, *lines[:count]]))


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_samples(folder)
        run("--help", "--help", folder=folder)
        run("first arena move, cold", "-c", FIRST_MOVE, folder=folder, repeats=1)
        run("first arena move, warm", "-c", FIRST_MOVE, folder=folder)
        for line in (
            "spar arena --matches 3",
            "spar arena --matches 30",
            "spar connect-four --matches 3",
            "spar connect-four --matches 30",
            "replay keys3600.csv --hp 9999 --frames out.csv",
            "replay keys36000.csv --hp 9999 --seconds 600 --frames out.csv",
            "rate connect-four games100.csv",
            "rate connect-four games1000.csv",
            "rate results results8000.csv",
            "rate results results80000.csv",
        ):
            run(line, *line.split(), folder=folder, repeats=1 if line.endswith("1000.csv") else 2)
        for cores in "1", "2":
            arguments = "calibrate", "connect-four", "--out", "scale.json", "--cores", cores
            run(f"calibrate connect-four --cores {cores}", *arguments, folder=folder, repeats=1)


if __name__ == "__main__":
    main()
