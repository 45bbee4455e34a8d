"""Files that are either whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gistmap.errors import GistmapError


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which replaces it if the block ends well."""
    target = Path(path).resolve()
    draft = target.parent / f".gistmap-{os.urandom(6).hex()}{target.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise GistmapError(f"Cannot write {path}: it is not a file. Give a file's name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        if target.exists():
            draft.chmod(target.stat().st_mode)  # A private file stays private.
        yield draft
        draft.replace(target)
    except OSError as error:
        raise GistmapError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Close it if it is open, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
