"""The folder of prepared encoders, and the checksums that show when one is damaged."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

from gistmap.errors import GistmapError

_FORMAT = 2  # raise it when a prepared folder's contents change
_MANIFEST = "manifest.json"


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gistmap"
    return Path(os.environ.get("GISTMAP_CACHE") or usual)


def prepared_folder(cache: Path, key: str, version: str) -> Path:
    """Where the `version` of a model's files is prepared. `key` is its name and our options."""
    label = hashlib.sha256(os.fsencode(key)).hexdigest()[:12]
    return cache / f"encoders-{_FORMAT}" / label / version[:40]


def is_intact(folder: Path) -> bool:
    """Whether it is complete and unchanged. Only files with a new size or time are read."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        return "encoder.json" in manifest and all(
            stamp == list(file_stamp(folder / name)) or checksum == _checksum(folder / name)
            for name, (stamp, checksum) in manifest.items()
        )
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def build(folder: Path, fill: Callable[[Path], None]) -> None:
    """Have `fill` write the folder anew, unless another process just did."""
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".lock"):
            if is_intact(folder):
                return
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                fill(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            # Written last, so that an interrupted build counts as damaged.
            files = {path.name: (file_stamp(path), _checksum(path)) for path in folder.iterdir()}
            (folder / _MANIFEST).write_text(json.dumps(files), "utf-8")
    except OSError as error:
        raise GistmapError(
            f"Cannot prepare the encoder in {folder}: {error}. "
            "Set GISTMAP_CACHE to a folder that you can write to."
        ) from error


def file_stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
