"""Whole commands, from the start of the process to its end, at the usual size and ten times it.

Give words to time only the commands that hold one. Memory is the peak of the largest process.
Chess needs Stockfish, and the reference data in PLAYSENSE_REFERENCE_DATA.
"""

import gzip
import os
import random
import re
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
COMMANDS = (
    ("fit --items items1000.csv --attempts attempts{0}.csv --picks taken{0}.csv --out fit.json",
     10_000, 100_000),
    ("rate chess chess{}.pgn --cores 1", 10, 100),
    ("rate results results{}.csv", 8000, 80_000),
    ("taste picks{}.csv --cores 1", 20_000, 200_000),
    ("spar arena --matches {}", 3, 30),
    ("spar connect-four --matches {}", 3, 30),
    ("replay keys{}.csv --hp 9999 --seconds {} --frames out.csv", 3600, 36_000),
    ("rate connect-four games{}.csv --cores 1", 100, 1000),
)  # fmt: skip
ON_CORES = (
    "calibrate connect-four --out scale.json",
    "study even connect-four --matches 10 --out even",
    "taste picks200000.csv",
)


def wanted(label):
    return len(sys.argv) == 1 or any(word in label for word in sys.argv[1:])


def run(label, *arguments, folder, repeats=2):
    """Report the last of `repeats` runs, so that the first has filled every cache."""
    environment = os.environ | {"PLAYSENSE_HOME": folder}
    command = [sys.executable, *(() if arguments[0] == "-c" else ("-m", "playsense")), *arguments]
    for _ in range(repeats):
        started = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{label} failed")
    seconds = time.perf_counter() - started
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{label}: {cpu:.1f} s of CPU, {seconds:.1f} s in all, {megabytes:.0f} MB", flush=True)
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
    items = [f"i{it},{'|'.join(dice.sample('abcdefghijkl', 2))}" for it in range(1000)]
    attempts, taken = [], []
    for row in range(100_000):
        offer = dice.sample(range(len(items)), 3)
        taken.append(f"p{row // 50},{'|'.join(f'i{it}' for it in offer)},i{min(offer)}")
        attempts.append(f"p{row // 50},i{offer[0]},{int(dice.randrange(1500) > offer[0])}")
    if data := os.environ.get("PLAYSENSE_REFERENCE_DATA"):
        with gzip.open(Path(data, "chess/january-2013.pgn.gz"), "rt") as file:
            recorded = re.split(r"(?=\[Event )", file.read())[1:]
        for count in 10, 100:
            Path(folder, f"chess{count}.pgn").write_text("".join(recorded[:count]))
    for name, header, lines in (
        ("picks", "player,offered,chosen", picks),
        ("items", "item,tags", items),
        ("attempts", "player,item,result", attempts),
        ("taken", "player,offered,chosen", taken),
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
        if wanted("first arena move"):
            run("first arena move", "-c", FIRST_MOVE, folder=folder)
        for line, usual, large in COMMANDS:
            if wanted(line) and ("chess" not in line or Path(folder, "chess10.pgn").exists()):
                for size, repeats in (usual, 2), (large, 1):
                    sized = line.format(size, size // 60)
                    run(sized, *sized.split(), folder=folder, repeats=repeats)
        for line in ON_CORES if wanted("cores") else ():
            one, two = (
                run(sized, *sized.split(), folder=folder, repeats=1)
                for sized in (f"{line} --cores {cores}" for cores in (1, 2))
            )
            print(f"Two cores are {one / two:.2f} times as fast as one")


if __name__ == "__main__":
    main()
