import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack

import numpy as np
import pytest

from playsense.errors import InputError, PlaysenseError
from playsense.parallel import spread, workers

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)


def walker():
    """Return a seeded job. As a local function it reaches workers by value, not by import."""

    def walk(seed):
        return np.random.default_rng(seed).normal(size=1000).cumsum()[-1]

    return walk


@pytest.fixture
def cluster(tmp_path):
    """Start a real scheduler and two worker processes, and yield the address and the processes."""
    distributed = pytest.importorskip("distributed")
    description = tmp_path / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *loopback, *options]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", description)
        wait_until(lambda: description.exists() and description.read_text().endswith("}"))
        address = json.loads(description.read_text())["address"]
        options = [address, "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
        pair = [start("worker", *options) for _ in range(2)]
        with distributed.Client(address) as client:  # on a busy machine they are slow to start
            client.wait_for_workers(2, timeout=120)
        yield address, scheduler, pair


def test_two_cores_give_the_results_of_one_in_the_same_order():
    expected = [walker()(seed) for seed in range(40)]
    for cores in (1, 2):
        with workers(cores):
            assert spread(walker(), range(40)) == expected
            ran_here = set(spread(lambda _: os.getpid(), range(4))) == {os.getpid()}
            assert ran_here == (cores == 1)


def test_no_jobs_give_no_results():
    assert spread(abs, []) == []


def test_work_within_a_job_stays_in_its_process():
    def outer(_):
        return set(spread(lambda _: os.getpid(), range(3))) == {os.getpid()}

    for cores in (1, 2):
        with workers(cores):
            assert spread(outer, range(2)) == [True, True]


def test_large_arrays_reach_a_job_writable():
    with workers(2):
        assert all(spread(lambda array: array.flags.writeable, [np.zeros(500_000)] * 2))


def test_an_error_in_a_job_reaches_the_caller():
    def refuse(job):
        raise InputError(f"Job {job} is bad.")

    with workers(2), pytest.raises(InputError, match=r"Job \d is bad"):
        spread(refuse, range(4))


def test_a_dead_worker_process_is_a_clear_error():
    with workers(2), pytest.raises(PlaysenseError, match="worker process died"):
        spread(os._exit, [1, 1])


@pytest.mark.parametrize("options", [{"cores": 0}, {"cluster": "nonsense://127.0.0.1:0"}])
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError), workers(**options):
        pass


@posix_only
def test_a_cluster_survives_a_killed_worker_and_reports_a_killed_scheduler(cluster, tmp_path):
    address, scheduler, (victim, survivor) = cluster
    victim_id, scheduler_id, walk = victim.pid, scheduler.pid, walker()
    started = tmp_path / "victim-started"

    def walk_or_die(seeds):
        if os.getpid() == victim_id:
            if started.exists():  # by now it holds a finished result too
                os.kill(victim_id, signal.SIGKILL)
            started.touch()
        time.sleep(0.02)
        return walk(seeds)

    jobs = [np.full(1000, seed) for seed in range(30)]
    with workers(cores=1, cluster=address):
        both = {victim.pid, survivor.pid}
        wait_until(lambda: set(spread(lambda _: os.getpid(), range(8))) == both)
        assert spread(walk_or_die, jobs) == [walk(seeds) for seeds in jobs]
        assert victim.wait(10) == -signal.SIGKILL
        with pytest.raises(PlaysenseError, match="could not finish"):
            spread(lambda _: os.kill(scheduler_id, signal.SIGKILL), range(2))


@posix_only
@pytest.mark.parametrize("cores", [1, 2])
def test_ctrl_c_stops_promptly_and_leaves_no_half_written_output(cores, tmp_path):
    program = f"""
        import os, pathlib, signal, sys, time
        from playsense.parallel import spread, workers
        from playsense.saving import replacing

        def job(_):
            pathlib.Path("started", str(os.getpid())).touch()
            time.sleep(600)

        signal.signal(signal.SIGINT, signal.default_int_handler)  # background shells ignore it
        try:
            with workers({cores}), replacing("out/table.csv") as draft:
                draft.write_text("half")
                spread(job, range(20))
        except KeyboardInterrupt:
            sys.exit(130)
    """
    started, out = tmp_path / "started", tmp_path / "out"
    started.mkdir()
    out.mkdir()
    (out / "table.csv").write_text("earlier")
    command = [sys.executable, "-c", textwrap.dedent(program)]
    with subprocess.Popen(
        command, cwd=tmp_path, start_new_session=True, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            wait_until(lambda: len(list(started.iterdir())) == cores)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            _, complaints = process.communicate(timeout=15)  # ends once every worker has gone
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 130
    assert "Traceback" not in complaints
    assert {path.name: path.read_text() for path in out.iterdir()} == {"table.csv": "earlier"}
