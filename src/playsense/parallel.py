"""The one way to spread work over cores or a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

import joblib
from rich.console import Console
from rich.progress import track

from playsense.errors import InputError, import_extra

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_ALL_CORES = -1
_cores: ContextVar[int] = ContextVar("cores", default=_ALL_CORES)


@contextmanager
def workers(cores: int | None = None, cluster: str | None = None) -> Iterator[None]:
    """Run the block's studies, tournaments and analyses on so many cores, or on a Dask cluster.

    Without this they use every core of this machine. The results are the same either way.
    """
    if cores is not None and cores < 1:
        raise InputError(f"The number of cores must be at least 1, not {cores}.")
    with ExitStack() as stack:
        stack.callback(_cores.reset, _cores.set(cores or _ALL_CORES))
        if cluster is not None:
            distributed = import_extra("distributed", "cluster")
            try:
                stack.enter_context(distributed.Client(cluster, timeout=10))
            except (OSError, ValueError) as error:
                raise InputError(f"Cannot reach a Dask scheduler at {cluster}: {error}") from error
            stack.enter_context(joblib.parallel_config(backend="dask"))
        yield


def spread(
    function: Callable[[_Job], _Result], jobs: Iterable[_Job], *, label: str = "Working"
) -> list[_Result]:
    """Return `function(job)` for each job, in order, with a progress bar on a terminal.

    Each job must carry its own seed, so that no result depends on which worker ran it.
    """
    waiting = list(jobs)
    pool = joblib.Parallel(_cores.get() if len(waiting) > 1 else 1, return_as="generator")
    results = pool(joblib.delayed(function)(job) for job in waiting)
    console = Console(stderr=True)
    hidden = not console.is_terminal
    return list(
        track(results, label, len(waiting), console=console, transient=True, disable=hidden)
    )
