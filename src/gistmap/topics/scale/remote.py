"""The per-document work on a `dask.distributed` cluster. Needs the extra `dask`."""

import io
import pickle
import shutil
import tempfile
import time
import weakref
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import dask
from distributed import Client, KilledWorker, get_worker

from gistmap.errors import GistmapError
from gistmap.parallel import Item, Out, Workers, on_one_core
from gistmap.progress import log
from gistmap.topics.assigning.reader import Reader
from gistmap.views.encoder import OnnxEncoder

_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 10
_NO_WORKER_SECONDS = 120
_AHEAD = 3
"""Chunks under way for each thread."""
_unpacking = Lock()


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
            _check_version(address, theirs if isinstance(theirs, str) else None, version("gistmap"))
        log.info("Workers at %s: %s", self.address, len(found) - 1)

    def map(self, work: Callable[[Item], Out], chunks: Iterable[Item]) -> Iterator[Out]:
        # A task, not scattered data: the scheduler can then make it again if its workers die.
        stage = self._submit(_Stage, _pack(work), version("gistmap"))
        running: deque[tuple[Any, str | None]] = deque()
        for chunk in chunks:
            with self._explained():
                threads = self.client.nthreads()
            # Left to itself, Dask would send every chunk to the worker that holds the stage.
            load = Counter(worker for future, worker in running if not future.done())
            idlest = min(threads, key=lambda worker: load[worker] / threads[worker], default=None)
            # As bytes, or Dask would search every text for futures.
            future = self._submit(_Stage.run, stage, pickle.dumps(chunk), worker=idlest)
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


class _Stage:
    """One function for many chunks. It travels as bytes, and each worker unpacks it once."""

    def __init__(self, packed: bytes, sender: str) -> None:
        self.packed, self.sender = packed, sender

    def __reduce__(self) -> tuple[Any, ...]:
        return _Stage, (self.packed, self.sender)

    def run(self, chunk: bytes) -> Any:
        with _unpacking:
            work = self._work
        return on_one_core(work, pickle.loads(chunk))

    @cached_property
    def _work(self) -> Any:
        _check_version(get_worker().address, version("gistmap"), self.sender)  # it may be new
        return pickle.loads(self.packed)


def _check_version(address: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        raise GistmapError(
            f"The Dask process at {address} has {f'gistmap {theirs}' if theirs else 'no gistmap'}, "
            f"and the client has {ours}. Install the same version everywhere, and restart it."
        )


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the encoder's files along with a reader, and leaves its cache behind."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Reader):
            encoder = value.loaded_encoder() if value.can_encode else None
            reader = replace(value, supplied=encoder, cache=None)
            return Reader, tuple(getattr(reader, field.name) for field in fields(Reader))
        if isinstance(value, OnnxEncoder):
            return _encoder_of, ({path.name: path.read_bytes() for path in value.folder.iterdir()},)
        return super().reducer_override(value)


def _pack(work: Callable[..., Any]) -> bytes:
    packed = io.BytesIO()
    try:
        _Packer(packed).dump(work)
    except (pickle.PicklingError, TypeError) as error:
        raise GistmapError(
            f"Cannot send your encoder to the workers ({error}). Give one that can be pickled."
        ) from error
    return packed.getvalue()


def _encoder_of(files: dict[str, bytes]) -> OnnxEncoder:
    folder = Path(tempfile.mkdtemp(prefix="gistmap-", dir=get_worker().local_directory))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    encoder = OnnxEncoder(folder)
    weakref.finalize(encoder, shutil.rmtree, folder, ignore_errors=True)
    return encoder
