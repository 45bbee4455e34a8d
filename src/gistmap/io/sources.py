"""Resolving an input (a path, pattern, zip file, URL or `-`) to the files in it."""

import glob
import importlib
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import IO, Any

from gistmap.errors import GistmapError
from gistmap.io import limits
from gistmap.io.limits import Unreadable

STANDARD_INPUT = "standard input"

_COMPRESSIONS = {
    rb"\x1f\x8b\x08": "gzip",
    rb"BZh[1-9]1AY&SY": "bz2",
    rb"\xfd7zXZ\x00": "lzma",
    rb"\x28\xb5\x2f\xfd": "zstd",
}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$")
_IGNORED_NAME = re.compile(
    r"\.[^.]|~\$|__MACOSX$|(?i:thumbs\.db|desktop\.ini)$|_SUCCESS$|_\w*metadata$"
)


@dataclass(frozen=True)
class Source:
    path: str
    """As the user would write it; inside a zip file, `archive.zip/member`."""
    open_raw: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def suffix(self) -> str:
        """In lower case, without the dot or a compression suffix."""
        return PurePosixPath(_COMPRESSED_SUFFIX.sub("", self.name.lower())).suffix[1:]

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The content, decompressed if need be."""
        with self.open_raw() as raw:
            head = raw.read(10)
            raw.seek(0)
            compression = next(
                (name for magic, name in _COMPRESSIONS.items() if re.match(magic, head)), None
            )
            stream: Any = _Decompressed(raw, compression) if compression else raw
            with io.BufferedReader(stream) as file:
                yield file


class _Decompressed(io.RawIOBase):
    """A decompressed stream that refuses to grow past the limit."""

    def __init__(self, packed: IO[bytes], compression: str) -> None:
        self._packed, self._size = packed, 0
        if compression == "zstd":
            import pyarrow

            self._stream = pyarrow.CompressedInputStream(packed, compression)
        else:
            self._stream = importlib.import_module(compression).open(packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._size += count
        limits.check_unpacked(self._size, self._packed.tell())
        return count


@dataclass(frozen=True)
class Input:
    name: str
    sources: list[Source]
    is_folder: bool = False


def resolve(given: str | os.PathLike[str], cleanup: ExitStack) -> Input:
    """A file, folder, zip file, pattern, URL, or `-`. The sources work until `cleanup` closes."""
    typed = os.fspath(given)
    if is_url(typed):
        return _at_url(typed)
    if typed == "-":
        return Input(STANDARD_INPUT, _spooled(sys.stdin.buffer, STANDARD_INPUT, cleanup))
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's own raises on "~name")
    if typed and _is_output(path):
        raise GistmapError(
            f"{typed} is a folder that gistmap wrote, not documents. "
            "Name the original files, or one table inside it."
        )
    if typed and path.exists():
        if not path.is_dir() and not path.is_file():  # A pipe can be read only once.
            with path.open("rb") as pipe:
                return Input(path.name, _spooled(pipe, typed, cleanup))
        name = os.path.basename(os.path.abspath(path))  # noqa: PTH100, PTH119 (keeps a link's name)
        return Input(name, list(_walk(path, set(), cleanup)), path.is_dir())
    matches = sorted(map(Path, glob.glob(str(path), recursive=True))) if typed else []  # noqa: PTH207
    if not matches:
        raise GistmapError(f"There is no file or folder {typed!r}. Check the path.")
    wanted = [
        match
        for match in matches
        if not _IGNORED_NAME.match(match.name) and not any(map(_is_output, [match, *match.parents]))
    ]
    seen: set[Path] = set()
    found = {source.path: source for match in wanted for source in _walk(match, seen, cleanup)}
    return Input(path.name, list(found.values()))


def is_url(place: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]+://", place))


def _at_url(url: str) -> Input:
    if not find_spec("fsspec"):
        raise GistmapError(
            'Reading a URL needs fsspec. Install it with: pip install "gistmap[dask]"'
        )
    import fsspec

    try:
        system, path = fsspec.url_to_fs(url)
        if system.isfile(path):
            return Input(PurePosixPath(path).name, [Source(url, partial(system.open, path))])
        found = system.glob(path if "*" in path else f"{path.rstrip('/')}/**", detail=True)
    except Exception as error:  # each file system has errors of its own
        raise GistmapError(f"Cannot read {url}: {str(error) or type(error).__name__}") from error
    start = len(path.partition("*")[0].rpartition("/")[0] if "*" in path else path)
    sources = [
        Source(system.unstrip_protocol(name), partial(system.open, name))
        for name, facts in sorted(found.items(), key=lambda pair: pair[0].split("/"))
        if facts["type"] == "file" and not any(map(_IGNORED_NAME.match, name[start:].split("/")))
    ]
    if not sources:
        raise GistmapError(f"There are no files at {url}. Check the address and your access.")
    return Input(PurePosixPath(path).name, sources, is_folder=True)


def _spooled(pipe: IO[bytes], name: str, cleanup: ExitStack) -> list[Source]:
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # Windows keeps an open file.
    copy = Path(cleanup.enter_context(folder)) / "input"
    with copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return [Source(name, partial(_open, copy))]


def _open(path: Path) -> IO[bytes]:
    if path.exists() and not path.is_file():
        raise Unreadable("not an ordinary file")
    return path.open("rb")


def _is_output(folder: Path) -> bool:
    return os.path.isfile(folder / "model" / "model.json")  # noqa: PTH113 (never raises)


def _failed(path: str, error: Exception) -> Source:
    """A source that raises `error` when opened, so that it is listed like any unreadable file."""

    def fail() -> IO[bytes]:
        raise error

    return Source(path, fail)


def _walk(path: Path, seen: set[Path], cleanup: ExitStack) -> Iterator[Source]:
    shown = os.fsencode(path.as_posix()).decode(errors="backslashreplace")
    try:
        if not path.is_dir():
            is_zip = path.suffix.lower() == ".zip"
            yield from (
                _members(path, shown, cleanup) if is_zip else [Source(shown, partial(_open, path))]
            )
            return
        if path.resolve() in seen:  # A link leads back here.
            return
        seen.add(path.resolve())
        children = sorted(path.iterdir(), key=lambda child: child.name)
    except (OSError, Unreadable, zipfile.BadZipFile, NotImplementedError) as error:
        yield _failed(shown, error)
        return
    for child in children:
        if not _IGNORED_NAME.match(child.name) and not _is_output(child):
            yield from _walk(child, seen, cleanup)


def _members(path: Path, shown: str, cleanup: ExitStack) -> list[Source]:
    archive = cleanup.enter_context(zipfile.ZipFile(path))
    limits.check_zip(archive, limits.ARCHIVE_BYTES)
    marker = "model/model.json"
    outputs = tuple(n.removesuffix(marker) for n in archive.namelist() if n.endswith(f"/{marker}"))
    return [
        Source(f"{shown}/{entry.filename}", partial(_open_member, archive, entry))
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename.split("/"))
        if not entry.is_dir()
        and not entry.filename.startswith(outputs)
        and not any(map(_IGNORED_NAME.match, entry.filename.split("/")))
    ]


def _open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise Unreadable("encrypted; unpack the zip file with its password")
    return archive.open(entry)
