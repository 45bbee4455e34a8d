"""Work over chunks, on this machine's cores or on whatever executor the caller installs."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Out = TypeVar("Out")

_MOST_PROCESSES = 61  # Windows allows a pool no more
_has_one_core = ContextVar("has_one_core", default=False)


class Workers:
    """Where the per-document work runs: here on threads, or elsewhere in a subclass."""

    remote = False

    def all_see(self, path: Path) -> bool:
        """Whether a file or folder of this machine is in the same place for every worker."""
        return True

    def map(self, work: Callable[[Item], Out], chunks: Iterable[Item]) -> Iterator[Out]:
        """Results in order. Chunks are drawn only a few ahead, and each gets one core."""
        rest, ahead = iter(chunks), 2 * cores()
        first = list(islice(rest, ahead))
        # Chunks too few to fill the cores go one by one, and each may use them all.
        if len(first) < ahead or _has_one_core.get():
            yield from map(work, chain(first, rest))
            return
        with ThreadPoolExecutor(cores()) as pool:
            yield from map_in_order(pool, partial(on_one_core, work), chain(first, rest), ahead)


HERE = Workers()


def on_one_core(work: Callable[[Item], Out], item: Item) -> Out:
    """Other chunks have the other cores, so the work inside starts no threads of its own."""
    before = _has_one_core.set(True)
    try:
        return work(item)
    finally:
        _has_one_core.reset(before)


def cores() -> int:
    """The cores to use: `GISTMAP_THREADS`, else all that this process may run on."""
    asked = os.environ.get("GISTMAP_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    executor: Executor, work: Callable[[Item], Out], items: Iterable[Item], ahead: int
) -> Iterator[Out]:
    """Like `Executor.map`, but with few items in flight, so that memory stays flat."""
    running: deque[Future[Out]] = deque()
    try:
        for item in items:
            running.append(executor.submit(work, item))
            if len(running) >= ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def map_threads(work: Callable[[Item], Out], items: Iterable[Item]) -> Iterator[Out]:
    """For work that releases the interpreter lock: NumPy, SciPy, Numba, ONNX Runtime."""
    if _has_one_core.get():
        yield from map(work, items)
        return
    with ThreadPoolExecutor(cores()) as pool:
        yield from map_in_order(pool, work, items, 4 * cores())


def map_processes(work: Callable[[Item], Out], items: Iterable[Item]) -> Iterator[Out]:
    """For pure Python work. `work` must be importable, and a script needs a `__main__` guard."""
    with ProcessPoolExecutor(
        min(cores(), _MOST_PROCESSES), mp_context=get_context("spawn")
    ) as pool:
        yield from map_in_order(pool, work, items, 2 * cores())


def spans(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `count` items."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
