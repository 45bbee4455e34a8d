"""The per-document work on a `dask.distributed` cluster. Needs the extra `dask`."""

import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import dask
from distributed import Client, KilledWorker

from gistmap.errors import GistmapError
from gistmap.fit.shipping import Stage, check_version, pack
from gistmap.parallel import Item, Out, Workers
from gistmap.progress import log

_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 10
_NO_WORKER_SECONDS = 120
_AHEAD = 3
"""Chunks under way for each thread."""


class DaskWorkers(Workers):
    remote = True

    def __init__(self, client: Client) -> None:
        self.client, self.address = client, getattr(client.scheduler, "address", "")
        with self._explained():
            self._wait_for_a_worker(_FIRST_WORKER_SECONDS)
            found = client.run(version, "gistmap", on_error="return")
            try:
                found[self.address] = client.run_on_scheduler(version, "gistmap")
            except ImportError as error:
                found[self.address] = error
        for address, theirs in found.items():
            check_version(address, theirs if isinstance(theirs, str) else None, version("gistmap"))
        log.info("Workers at %s: %s", self.address, len(found) - 1)

    def map(self, work: Callable[[Item], Out], chunks: Iterable[Item]) -> Iterator[Out]:
        # A task, not scattered data: the scheduler can then make it again if its workers die.
        stage = self._submit(Stage, pack(work), version("gistmap"))
        running: deque[tuple[Any, str | None]] = deque()
        for chunk in chunks:
            with self._explained():
                threads = self.client.nthreads()
            # Left to itself, Dask would send every chunk to the worker that holds the stage.
            load = Counter(worker for future, worker in running if not future.done())
            idlest = min(threads, key=lambda worker: load[worker] / threads[worker], default=None)
            # As bytes, or Dask would search every text for futures.
            future = self._submit(Stage.run, stage, pickle.dumps(chunk), worker=idlest)
            running.append((future, idlest))
            while len(running) >= _AHEAD * max(sum(threads.values()), 1):
                yield self._result(running.popleft()[0])
        while running:
            yield self._result(running.popleft()[0])

    def all_see(self, path: Path) -> bool:
        with self._explained():
            return all(self.client.run(path.resolve().exists).values())

    def _submit(self, task: Callable[..., Any], *arguments: Any, worker: str | None = None) -> Any:
        preferred = {"workers": [worker], "allow_other_workers": True} if worker else {}
        unwarned = dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
        with self._explained(), unwarned:
            return self.client.submit(task, *arguments, pure=False, **preferred)

    def _result(self, future: Any) -> Any:
        with self._explained():
            while True:
                try:
                    error = future.exception(timeout=5)
                    break
                except TimeoutError:
                    self._wait_for_a_worker(_NO_WORKER_SECONDS)
            if error is None or isinstance(error, KilledWorker | CancelledError):
                return future.result()
        raise error

    def _wait_for_a_worker(self, seconds: int) -> None:
        deadline = time.monotonic() + seconds
        while not self.client.nthreads():
            if time.monotonic() > deadline:
                raise GistmapError(
                    f"The scheduler at {self.address} has had no worker for {seconds} seconds. "
                    f"Start one with `dask worker {self.address}`."
                )
            time.sleep(0.2)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise GistmapError(
                "One chunk of texts has killed several workers. Give each worker more memory."
            ) from error
        except Exception as error:  # a closed client raises several kinds, some of them bare
            if isinstance(error, OSError | CancelledError) or self.client.status != "running":
                raise GistmapError(
                    f"Lost the connection to the scheduler at {self.address}. "
                    "Check that it is running, and run again."
                ) from error
            raise


@contextmanager
def connected(scheduler: Any) -> Iterator[DaskWorkers]:
    """Through the caller's client, which stays open, or through our own to an address."""
    if isinstance(scheduler, Client):
        yield DaskWorkers(scheduler)
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise GistmapError(f"Expected a Dask client or a scheduler's address, not {scheduler!r}.")
    try:
        client = Client(scheduler.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise GistmapError(
            f"Cannot reach a Dask scheduler at {scheduler}. Give the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786."
        ) from error
    try:
        yield DaskWorkers(client)
    finally:
        client.close()
