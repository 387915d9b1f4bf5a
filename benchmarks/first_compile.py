"""The CPU time of a process that warms up one part, with the compile cache empty and then full.

Name parts to time only those. Each figure is the least of three runs, and includes the imports.
"""

import os
import subprocess
import sys
import tempfile

from playsense.warming import PARTS


def cpu_seconds(part, cache):
    program = f"import playsense, time; playsense.warm_up({part!r}); print(time.process_time())"
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", program]
    return float(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)


def empty_then_full(part):
    with tempfile.TemporaryDirectory() as cache:
        return cpu_seconds(part, cache), cpu_seconds(part, cache)


if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        empty, full = map(min, zip(*(empty_then_full(part) for _ in range(3)), strict=True))
        print(f"{part:14}{empty:5.1f} s, and later {full:.1f} s", flush=True)
