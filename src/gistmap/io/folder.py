"""Changing several entries of a folder as one step, one command at a time.

New entries are written aside, and one rename commits them. They are then moved into place,
each file over its old self, so that none is ever missing or half written. If that is cut short,
the next command to open the folder finishes it. The folder itself is never replaced, so other
files in it are safe.
"""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gistmap.errors import GistmapError
from gistmap.progress import log

HIDDEN = ".gistmap"
"""The folder's lock and work in progress live under this name."""
OUT_OF_DATE = "OUT-OF-DATE.txt"
"""A file that is there for as long as the folder's outputs may disagree."""


@contextmanager
def locked(folder: Path, *, writing: bool = True) -> Iterator[None]:
    """Lock the folder. A reader goes on without the lock if the folder is read-only."""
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
        _apply_committed(folder)
        yield
    finally:
        lock.release()


@contextmanager
def changing(folder: Path, remove: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose entries then replace those of `folder`; the caller has the lock.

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
        mark_out_of_date(draft)
        for path in filter(Path.is_file, draft.rglob("*")):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        for path in filter(Path.is_file, (folder / name for name in {*written, *remove})):
            path.replace(path)  # Windows refuses while it is open in Excel: learn that in time.
        draft.rename(folder / HIDDEN / "binding")
        _apply_committed(folder)
    except OSError as error:
        raise _cannot_write(folder, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        _apply_committed(folder)  # Again, if an interrupt cut it short.


def mark_out_of_date(folder: Path) -> None:
    (folder / OUT_OF_DATE).write_text(
        "The tables and the report here lack your latest changes, which are safe.\n"
        "The next gistmap command on this folder brings them up to date, and removes this file.\n"
    )


def _apply_committed(folder: Path) -> None:
    binding, done = folder / HIDDEN / "binding", folder / HIDDEN / "done"
    if not binding.exists():
        return
    try:
        shutil.rmtree(done, ignore_errors=True)
        _move_aside(binding / OUT_OF_DATE, folder)
        for new in sorted((binding / "new").iterdir()):
            if new.is_dir() or (folder / new.name).is_dir():  # Only a file can replace another.
                _move_aside(folder / new.name, binding / "old")
            new.replace(folder / new.name)
        for name in (binding / "remove").read_text("utf-8").splitlines():
            _move_aside(folder / Path(name).name, binding / "old")
        (folder / OUT_OF_DATE).unlink(missing_ok=True)
        binding.rename(done)
    except OSError as error:
        raise _cannot_write(folder, error) from error
    shutil.rmtree(done, ignore_errors=True)


def _move_aside(entry: Path, bin: Path) -> None:
    with suppress(FileNotFoundError):
        entry.replace(bin / entry.name)


def _cannot_write(folder: Path, error: OSError) -> GistmapError:
    return GistmapError(
        f"Cannot write to {folder}: {error.strerror or error}. "
        "Close its files if they are open, free some space, or choose another folder."
    )
