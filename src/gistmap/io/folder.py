"""Changing several entries of a folder as one step, one command at a time.

New entries are written aside, and one rename makes them binding. They are then moved into place;
if that is cut short, the next command to open the folder finishes it. The folder itself is never
replaced, so other files in it are safe.
"""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gistmap.errors import GistmapError
from gistmap.progress import log

HIDDEN = ".gistmap"
"""The folder's lock and work in progress live under this name."""


@contextmanager
def locked(folder: Path, *, writing: bool = True) -> Iterator[None]:
    """Hold the folder. Reading needs no lock where nobody can write."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / HIDDEN / "lock", is_singleton=True)
    try:
        (folder / HIDDEN).mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("Waiting for another gistmap command on %s", folder)
            lock.acquire()
    except OSError as error:
        if writing or error.errno not in (errno.EACCES, errno.EROFS, errno.EPERM):
            raise _cannot_write(folder, error) from error
    try:
        _finish(folder)
        yield
    finally:
        lock.release()


@contextmanager
def changing(folder: Path, remove: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose entries then replace those of `folder`; the caller holds it.

    Entries named in `remove` go in the same step.
    """
    draft = folder / HIDDEN / "draft"
    try:
        shutil.rmtree(draft, ignore_errors=True)
        (draft / "new").mkdir(parents=True)
        (draft / "old").mkdir()
        yield draft / "new"
        written = {entry.name for entry in (draft / "new").iterdir()}
        (draft / "remove").write_text("\n".join(sorted(set(remove) - written)), "utf-8")
        for path in filter(Path.is_file, draft.rglob("*")):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        draft.rename(folder / HIDDEN / "binding")
    except OSError as error:
        raise _cannot_write(folder, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        _finish(folder)


def _finish(folder: Path) -> None:
    binding, done = folder / HIDDEN / "binding", folder / HIDDEN / "done"
    if not binding.exists():
        return
    try:
        shutil.rmtree(done, ignore_errors=True)
        new = [entry.name for entry in (binding / "new").iterdir()]
        # All the old entries leave before any new one comes, so the two never stand together.
        for name in new + (binding / "remove").read_text("utf-8").splitlines():
            with suppress(FileNotFoundError):
                (folder / Path(name).name).replace(binding / "old" / Path(name).name)
        for name in new:
            (binding / "new" / name).rename(folder / name)
        binding.rename(done)
    except OSError as error:
        raise _cannot_write(folder, error) from error
    shutil.rmtree(done, ignore_errors=True)


def _cannot_write(folder: Path, error: OSError) -> GistmapError:
    return GistmapError(
        f"Cannot write to {folder}: {error.strerror or error}. "
        "Close its files if they are open, free some space, or choose another folder."
    )
