"""The one way to spread work over cores or a Dask cluster."""

import functools
import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, closing, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

import joblib
from rich.console import Console
from rich.progress import Progress
from threadpoolctl import threadpool_limits

from playsense.errors import InputError, PlaysenseError, import_extra

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_CLUSTER_WAIT_SECONDS = 10
_SILENT_SECONDS = 30


@dataclass(frozen=True)
class _Place:
    """Where work runs: on so many cores of this machine, or through a Dask client."""

    cores: int | None = None
    client: Any = None
    within_job: bool = False


_EVERY_CORE = _Place()
_place: ContextVar[_Place] = ContextVar("place", default=_EVERY_CORE)


@contextmanager
def workers(cores: int | None = None, cluster: str | None = None) -> Iterator[None]:
    """Run the block's studies, tournaments and analyses on so many cores, or on a Dask cluster.

    Without this they use every core of this machine. The results are the same either way.
    """
    if cores is not None and cores < 1:
        raise InputError(f"The number of cores must be at least 1, not {cores}.")
    with ExitStack() as stack:
        client = None
        if cluster is not None:
            distributed = import_extra("distributed", "cluster")
            try:
                client = distributed.Client(cluster, timeout=_CLUSTER_WAIT_SECONDS)
                stack.enter_context(client)
                client.wait_for_workers(1, timeout=_CLUSTER_WAIT_SECONDS)
            except (OSError, ValueError) as error:
                raise InputError(f"Cannot use the Dask cluster at {cluster}: {error}") from error
        stack.callback(_place.reset, _place.set(_Place(cores, client)))
        yield


def worker_count() -> int:
    """Return how many jobs would run at once here."""
    place = _place.get()
    if place.client is not None:
        return max(sum(place.client.nthreads().values()), 1)
    return place.cores or int(joblib.cpu_count())


def spread(
    function: Callable[[_Job], _Result], jobs: Iterable[_Job], *, label: str = "Working"
) -> list[_Result]:
    """Return `function(job)` for each job, in order, and show progress.

    Each job must carry its own seed, so that no result depends on which worker ran it.
    """
    place = _place.get()
    if place.within_job:  # the other cores are busy with the other jobs
        return [function(job) for job in jobs]
    calls = [functools.partial(function, job) for job in jobs]
    if len(calls) < 2:
        return [call() for call in calls]
    results = _on_cluster(calls, place.client) if place.client else _on_cores(calls, place.cores)
    with closing(results), showing_progress(label) as show:
        done = []
        for result in results:
            done.append(result)
            show(len(done) / len(calls))
        return done


@contextmanager
def showing_progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done, and moves a bar.

    With no terminal for a bar, long work still says now and then how far it is.
    """
    console, said_at = Console(stderr=True), time.monotonic()

    def log(share: float) -> None:
        nonlocal said_at
        if time.monotonic() - said_at > _SILENT_SECONDS:
            said_at = time.monotonic()
            logging.getLogger("playsense").warning("%s: %d%% done.", label, 100 * share)

    if not console.is_terminal:
        yield log
        return
    with Progress(console=console, transient=True) as progress:
        task = progress.add_task(label, total=1)
        yield lambda share: progress.update(task, completed=share)


def _as_job(call: Callable[[], _Result]) -> _Result:
    outer = _place.set(_Place(within_job=True))
    try:
        return call()
    finally:
        _place.reset(outer)


def _on_cores(
    calls: Sequence[Callable[[], _Result]], cores: int | None
) -> Generator[_Result, None, None]:
    # joblib would otherwise hand large arrays over read-only, which compiled code cannot take.
    pool = joblib.Parallel(cores or -1, return_as="generator", max_nbytes=None)
    try:
        # joblib limits the BLAS threads of its workers, but not of jobs that it runs here.
        with threadpool_limits(1) if cores == 1 else nullcontext():
            yield from pool(joblib.delayed(_as_job)(call) for call in calls)
    except BrokenExecutor as error:
        raise PlaysenseError(
            "A worker process died, perhaps for lack of memory. Try fewer cores."
        ) from error


def _on_cluster(
    calls: Sequence[Callable[[], _Result]], client: Any
) -> Generator[_Result, None, None]:
    """Send each job whole, so that the scheduler can run it again if its worker dies.

    joblib's Dask back end stores large arguments on one worker, and they are lost with it.
    """
    distributed = import_extra("distributed", "cluster")
    futures = client.map(_as_job, calls, pure=False)
    try:
        for future in futures:
            yield future.result()
    except (distributed.KilledWorker, CancelledError) as error:
        raise PlaysenseError(f"The Dask cluster could not finish the work: {error}") from error
