"""Checks a user's game in a process of its own, where bounds checks are on and a crash is safe."""

import json
import os
import subprocess
import sys
import tempfile
import time

from playsense.compiled import new_stream
from playsense.errors import InputError, PlaysenseError
from playsense.games.checker import check_rules
from playsense.games.turns import Board, TurnRules
from playsense.matches.catalogue import game
from playsense.search.settings import Budget, Settings
from playsense.turns.evaluators import SearchEvaluator

_PATIENCE_SECONDS = 120
_SLOW_MOVE_SECONDS = 1.0
_FOUND_FAULT = 3  # an exit code; Python's own for a traceback is 1


def time_search(rules: TurnRules) -> list[str]:
    stream = new_stream(0)
    search = SearchEvaluator(rules, Settings(), Budget(seconds=0.3), stream)
    board = Board(rules, stream)
    search.decide(board)  # compiles
    started = time.perf_counter()
    speed = search.decide(board).simulations / (time.perf_counter() - started)
    seconds = rules.simulations / speed
    findings = [
        f"The search runs {speed:,.0f} simulations a second, so a move takes {seconds:.2g} s."
    ]
    if seconds > _SLOW_MOVE_SECONDS:
        findings.append("That is slow. Add copy() or a horizon, or compile the rules with Numba.")
    return findings


def check_in_own_process(name: str) -> list[str]:
    """Return what was found to be in order. Raise InputError with the first fault."""
    # Cached machine code has no bounds checks, so the process gets an empty cache.
    with tempfile.TemporaryDirectory() as cache:
        guarded = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": cache}
        guarded["PYTHONIOENCODING"] = "utf-8"  # Windows' code page may lack a move's letters
        try:
            done = subprocess.run(
                [sys.executable, "-m", __name__, name],
                env=guarded,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise InputError(
                f"{name} did not finish in {_PATIENCE_SECONDS} s. A rule may loop for ever."
            ) from None
    last_line = done.stdout.rstrip().rpartition("\n")[2]
    if done.returncode == _FOUND_FAULT:
        raise InputError(last_line)
    if done.returncode:
        trace = done.stderr[max(done.stderr.find("Traceback"), 0) :].rstrip()
        raise InputError(f"The rules of {name} crashed (exit code {done.returncode}).\n{trace}")
    return list(json.loads(last_line))


if __name__ == "__main__":
    try:
        print(f"\n{json.dumps(check_rules(game(sys.argv[1]).rules))}")
    except PlaysenseError as error:
        print(f"\n{error}")
        sys.exit(_FOUND_FAULT)
