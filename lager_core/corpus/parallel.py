"""The one map over shards: on this machine's cores, or on a Dask cluster that shares the project folder."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from lager_core import progress
from lager_core.errors import LagerError

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 8)  # each holds a shard in memory

_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


def map_shards(function: Callable[[T], R], shards: Iterable[T], stage: str | None = None) -> Iterator[R]:
    """`function` of each shard, in order, with only a few under way at a time so that memory stays flat.

    `function` may run on another machine and more than once: it returns its result or writes a file atomically.
    """
    with ThreadPoolExecutor(CORES) as threads:
        cluster = _cluster.get()
        pool = cluster.get_executor(pure=False) if cluster else threads
        width = max(CORES, sum(cluster.nthreads().values())) if cluster else CORES
        for done, result in enumerate(_in_order(pool, width, function, shards), 1):
            if stage:
                progress.report(stage, done / len(shards) if isinstance(shards, Sized) else None)
            yield result


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Run the block's maps on the Dask scheduler at this address, or locally for None."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise LagerError("--scheduler needs Dask. Install Lager with its `dask` extra.") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LagerError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    token = _cluster.set(client)
    try:
        yield
    finally:
        _cluster.reset(token)
        client.close()


def _in_order(pool: Any, width: int, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    pending: deque[Any] = deque()
    for item in items:
        pending.append(pool.submit(function, item))
        if len(pending) > width:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
