"""The published preference study from the command line, and one turn of a story by each route.

The authors' program, which drives an Inform story, is not run here.
"""

import resource
import subprocess
import sys
import tempfile
import time

from playsense.story import Manager, load_world, simulate


class AlwaysRead(Manager):
    def choose(self, offer):
        return "read"


def study(trials):
    with tempfile.TemporaryDirectory() as folder:
        command = ["playsense", "study", "preferences", "--trials", str(trials), "--out", folder]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", *command], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def turn(manager, trials):
    town = load_world("town")
    options = {"preferences": dict.fromkeys(town.kinds, 1), "turns": 100, "seed": 1}
    simulate(town, "goal", manager, **options)
    start = time.process_time()
    simulate(town, "goal", manager, trials=trials, **options)
    return (time.process_time() - start) / (100 * trials) * 1e6


if __name__ == "__main__":
    print(f"One turn, built-in player and manager: {turn('thompson', 5000):.2f} µs")
    print(f"One turn, manager in plain Python:     {turn(AlwaysRead, 200):.1f} µs")
    seconds = study(50)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"18,000 runs with the report:  {seconds:.1f} s, {peak:.0f} MB")
    print(f"180,000 runs with the report: {study(500):.1f} s")
