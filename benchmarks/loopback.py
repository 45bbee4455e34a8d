"""A real Dask cluster on loopback: separate processes, working folders and caches."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder, self.address = folder, ""
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start_scheduler(self) -> None:
        self._start("scheduler", ["scheduler", "--port", "0", "--scheduler-file", "address.json"])
        for _ in range(1200):
            try:
                facts = (self.folder / "scheduler" / "address.json").read_text()
                self.address = json.loads(facts)["address"]
                return
            except (FileNotFoundError, ValueError):
                time.sleep(0.1)
        raise RuntimeError((self.folder / "scheduler" / "log").read_text())

    def start_worker(self, name: str, **environment: str) -> None:
        """It has one thread, and nobody restarts it."""
        options = ["--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", "work"]
        self._start(name, ["worker", self.address, *options], **environment)

    def wait_for(self, workers: int) -> None:
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)

    def kill(self, name: str) -> None:
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def _start(self, name: str, words: list[str], **environment: str) -> None:
        home = self.folder / name
        home.mkdir(parents=True)
        own = {"GISTMAP_CACHE": str(home / "cache"), "HF_HOME": str(home / "cache")}
        own |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        with (home / "log").open("wb") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *_PRIVATE],
                cwd=home,
                env=os.environ | own | environment,
                stdout=log,
                stderr=log,
            )


@contextmanager
def cluster(folder: Path, workers: int) -> Iterator[Cluster]:
    """The workers are called `worker0`, `worker1`, ..."""
    started = Cluster(folder)
    try:
        started.start_scheduler()
        for number in range(workers):
            started.start_worker(f"worker{number}")
        if workers:
            started.wait_for(workers)
        yield started
    finally:
        for name in list(started.processes):
            started.kill(name)
