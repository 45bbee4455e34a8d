"""Work over chunks, on this machine's cores or on whatever executor the caller installs."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

Item = TypeVar("Item")
Out = TypeVar("Out")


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
    with ThreadPoolExecutor(cores()) as pool:
        yield from map_in_order(pool, work, items, 4 * cores())


def map_processes(work: Callable[[Item], Out], items: Iterable[Item]) -> Iterator[Out]:
    """For pure Python work. `work` must be importable, and a script needs a `__main__` guard."""
    with ProcessPoolExecutor(cores(), mp_context=get_context("spawn")) as pool:
        yield from map_in_order(pool, work, items, 2 * cores())


def spans(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `count` items."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
