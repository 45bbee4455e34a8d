"""The folder whose runs the app shows, with the uploads and jobs that make or extend them."""

import json
import os
import secrets
import shutil
import tempfile
import threading
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from gistmap.app.jobs import Job
from gistmap.app.session import Session
from gistmap.app.uploads import Upload
from gistmap.errors import GistmapError
from gistmap.io.folder import HIDDEN
from gistmap.run.pipelines import default_folder

_MOST_OPEN = 3
"""Runs that are kept in memory."""


class Missing(GistmapError):
    """The page asked for a run, an upload or a job that is not there."""


class Workspace:
    def __init__(self, home: Path) -> None:
        self.home = home.absolute()
        self._scratch = tempfile.TemporaryDirectory(prefix="gistmap-", ignore_cleanup_errors=True)
        self._lock = threading.Lock()
        self._sessions: dict[str, Session] = {}
        self._uploads: dict[str, Upload] = {}
        self._jobs: dict[str, tuple[Job, dict[str, str]]] = {}

    def listing(self) -> dict[str, Any]:
        """`Listing` of `page/types.d.ts`."""
        runs = [_describe_run(it) for it in self.home.iterdir() if is_run(it)]
        jobs = map(self.progress, list(self._jobs))
        return {
            "home": str(self.home),
            "runs": sorted(runs, key=lambda it: -it["time"]),
            "jobs": [it for it in jobs if (it["task"], it["status"]) == ("cluster", "running")],
        }

    def session(self, name: str) -> Session:
        folder = self._run_folder(name)
        with self._lock:
            session = self._sessions.pop(name) if name in self._sessions else Session(folder)
            self._sessions[name] = session
            closed = [self._sessions.pop(it) for it in list(self._sessions)[:-_MOST_OPEN]]
        for each in closed:
            each.export()
        return session

    def expect(self, files: list[tuple[str, int]]) -> str:
        """The id of a new upload of files with these names and sizes."""
        return self.add(Upload.announced(files, Path(self._scratch.name)))

    def add(self, upload: Upload) -> str:
        self._uploads[id := secrets.token_hex(8)] = upload
        return id

    def upload(self, id: str) -> Upload:
        if id not in self._uploads:
            raise Missing("The app no longer holds that input. Choose it again.")
        return self._uploads[id]

    def discard(self, id: str) -> None:
        if upload := self._uploads.pop(id, None):
            upload.discard()

    def start(self, task: str, upload_id: str, arguments: dict[str, Any], run: str = "") -> str:
        """The id of a new job on an upload. An update is of `run`, and a clustering makes one."""
        upload = self.upload(upload_id)
        if upload.awaited:
            raise GistmapError("Some of the files have not arrived. Choose them again.")
        if task == "cluster":
            run = self._reserve(default_folder(str(upload.folder / upload.inputs[0])).name)
            arguments = arguments | {"out": str(self.home / run)}
        elif task == "update":
            arguments = arguments | {"out": str(self._run_folder(run))}

        def finish(status: str) -> None:
            if status == "done" and task != "preview":
                self.discard(upload_id)
            elif task == "cluster":
                _remove_unfinished(self.home / run)

        job = Job(task, arguments | {"inputs": upload.inputs}, upload.folder, finish)
        id = secrets.token_hex(8)
        self._jobs[id] = job, {"id": id, "task": task, "run": run}
        return id

    def job(self, id: str) -> Job:
        if id not in self._jobs:
            raise Missing("The app has no such job. Reload the page.")
        return self._jobs[id][0]

    def progress(self, id: str) -> dict[str, Any]:
        return self.job(id).state | self._jobs[id][1]

    def close(self) -> None:
        for job, _ in list(self._jobs.values()):
            job.cancel()
        self._scratch.cleanup()
        for session in list(self._sessions.values()):
            session.export()

    def _run_folder(self, name: str) -> Path:
        folder = self.home / name
        if name == ".." or folder.name != name or not is_run(folder):
            raise Missing(f"There is no run called {name[:200]!r} in {self.home}.")
        return folder

    def _reserve(self, name: str) -> str:
        """Make a folder of this name, with a number if need be, so that no run is replaced."""
        names = chain([name], (f"{name}-{it}" for it in count(2)))
        with self._lock:
            free = next(it for it in names if not os.path.lexists(self.home / it))
            try:
                (self.home / free).mkdir()
            except OSError as error:
                raise GistmapError(
                    f"Cannot write to {self.home}: {error.strerror}. "
                    "Start `gistmap app` in a folder of your own."
                ) from error
        return free


def is_run(folder: Path) -> bool:
    return os.path.isfile(folder / "store" / "store.json")  # noqa: PTH113 (never raises)


def _describe_run(folder: Path) -> dict[str, Any]:
    source, changed = "", 0.0
    with suppress(OSError, ValueError, KeyError):  # Opening it will say what is wrong.
        changed = (folder / "store").stat().st_mtime
        source = json.loads((folder / "store" / "store.json").read_bytes())["source"]
    return {"name": folder.name, "source": source, "time": changed}


def _remove_unfinished(folder: Path) -> None:
    """Unless the run was being moved into place, which the next command would finish."""
    if not is_run(folder) and not (folder / HIDDEN / "binding").exists():
        shutil.rmtree(folder / HIDDEN, ignore_errors=True)
        with suppress(OSError):
            folder.rmdir()
