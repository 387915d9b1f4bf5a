"""Whole commands, from the start of the process to its end: cold, warm, and at ten times the size.

Cold means an empty cache of machine code. Memory is the peak of the largest process.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from multiprocessing import Process
from pathlib import Path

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
    seconds = time.perf_counter() - started
    print(f"{label}: {seconds:.2f} s, {usage.ru_maxrss / 1024:.0f} MB", flush=True)
    return seconds


def write_samples(folder):
    import playsense
    from playsense.bots.sparring import play_bots
    from playsense.compiled import new_stream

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
    offers = [dice.sample("abcdefgh", 3) for _ in range(200_000)]
    picks = [f"p{row // 100},{'|'.join(it)},{min(it)}" for row, it in enumerate(offers)]
    fought = play_bots(playsense.game("arena"), "medium", "easy", new_stream(1)).key_log
    Path(folder, "round.csv").write_text(
        "p1_keys,p2_keys\n" + "".join(f"{a},{b}\n" for a, b in fought)
    )
    for name, header, lines in (
        ("picks", "player,offered,chosen", picks),
        ("games", "first,second,moves", rows),
        ("results", "home_team,away_team,home_score,away_score", results),
        ("keys", "p1_keys,p2_keys", keys),
    ):
        for count in len(lines) // 10, len(lines):
            Path(folder, f"{name}{count}.csv").write_text("\n".join([header, *lines[:count]]))


def main():
    with tempfile.TemporaryDirectory() as folder:
        # Apart, or every command's peak memory would start from this process's.
        writer = Process(target=write_samples, args=(folder,))
        writer.start()
        writer.join()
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
            "rate arena round.csv",
            "taste picks20000.csv",
            "taste picks200000.csv",
            "rate results results8000.csv",
            "rate results results80000.csv",
        ):
            run(line, *line.split(), folder=folder, repeats=1 if line.endswith("1000.csv") else 2)
        for line in (
            "calibrate connect-four --out scale.json",
            "study even connect-four --matches 10 --out even",
            "taste picks200000.csv",
        ):
            one, two = (
                run(
                    f"{line} --cores {cores}",
                    *line.split(),
                    "--cores",
                    cores,
                    folder=folder,
                    repeats=1,
                )
                for cores in "12"
            )
            print(f"Two cores are {one / two:.2f} times as fast as one")


if __name__ == "__main__":
    main()
