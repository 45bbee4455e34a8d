"""Writing a file atomically, so that it is never left half written."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gistmap.errors import GistmapError

_LARGEST_EXPORT = 2**28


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
            "Close it if it is open, free some space, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_export(path: str | os.PathLike[str], content: bytes, *, overwrite: bool) -> None:
    """Write a page or picture. An existing file is replaced only if it ends in its own digest."""
    with atomic_file(path) as draft:
        if Path(path).is_file() and not overwrite:
            with Path(path).open("rb") as file:
                old = file.read(_LARGEST_EXPORT)
            if old and old != _with_digest(old[: -len(_with_digest(b""))]):
                raise GistmapError(
                    f"{path} already exists, and is not as gistmap wrote it. "
                    "Choose another name, or give overwrite=True."
                )
        draft.write_bytes(_with_digest(content))


def _with_digest(content: bytes) -> bytes:
    """Append a digest, which is a comment in HTML and SVG and is ignored in PNG and PDF."""
    return content + f"<!-- gistmap {hashlib.sha256(content).hexdigest()} -->\n".encode()
