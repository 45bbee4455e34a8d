"""The files that a user hands to the app, kept in a private folder until they have been read."""

import re
import shutil
import tempfile
from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path, PurePosixPath

from gistmap.errors import GistmapError
from gistmap.io.limits import MB

MOST_FILES = 50_000
MOST_BYTES = 4096 * MB
_DEEPEST = 30
_NAME_BYTES, _LONGEST_SUFFIX = 200, 12
_UNFIT = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)
"""Names that Windows keeps for itself."""


class TooLarge(GistmapError):
    """A request that is past a limit."""


@dataclass
class Upload:
    folder: Path
    inputs: list[str]
    """What to read, from within `folder`."""
    awaited: dict[int, tuple[Path, int]] = field(default_factory=dict)
    """The path and size of each file that has not arrived yet, by its number."""
    is_ours: bool = True
    """False for an input that was named on the command line, and stays where it is."""

    @staticmethod
    def announced(files: Sequence[tuple[str, int]], parent: Path) -> "Upload":
        """Make room in `parent` for files of these names and sizes, or refuse them unsent."""
        total = sum(size for _, size in files)
        cure = "Start the app as `gistmap app PATH`, which reads an input where it is."
        if not files or min(size for _, size in files) < 0:
            raise GistmapError("There are no files in that. Choose a file, or a folder of them.")
        if len(files) > MOST_FILES:
            raise TooLarge(f"That is {len(files):,} files, and the limit is {MOST_FILES:,}. {cure}")
        if total > MOST_BYTES:
            raise TooLarge(
                f"That is {total // MB:,} MB, and the limit is {MOST_BYTES // MB:,} MB. {cure}"
            )
        if total > shutil.disk_usage(parent).free:
            raise TooLarge(f"The disk has no room for a copy of {total // MB:,} MB. {cure}")
        paths = _distinct([safe_path(name) for name, _ in files])
        folder = Path(tempfile.mkdtemp(dir=parent))
        # "./" keeps a name such as "-" or "~" a file's name.
        inputs = [f"./{top}" for top in dict.fromkeys(path.parts[0] for path in paths)]
        awaited = {at: (folder / path, files[at][1]) for at, path in enumerate(paths)}
        return Upload(folder, inputs, awaited)

    async def receive(self, number: int, content: AsyncIterable[bytes]) -> None:
        if number not in self.awaited:
            raise GistmapError("That file was not expected. Choose the files again.")
        path, left = self.awaited[number]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            async for block in content:
                if (left := left - len(block)) < 0:
                    raise TooLarge(f"{path.name} grew while it was read. Choose it again.")
                file.write(block)
        if left:
            raise GistmapError(f"Only part of {path.name} arrived. Choose it again.")
        self.awaited.pop(number, None)

    def discard(self) -> None:
        if self.is_ours:
            shutil.rmtree(self.folder, ignore_errors=True)


def safe_path(name: str) -> PurePosixPath:
    """A browser's name for a file as a relative path that stays inside a folder, on any system."""
    parts = (_UNFIT.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name))
    kept = [_shortened(f"_{it}" if _DEVICE.match(it) else it) for it in parts if it]
    return PurePosixPath(*kept[-_DEEPEST:] or ["file"])


def _shortened(name: str) -> str:
    suffix = PurePosixPath(name).suffix[:_LONGEST_SUFFIX]
    is_long = len(name.encode()) > _NAME_BYTES
    return name.encode()[:_NAME_BYTES].decode(errors="ignore") + suffix if is_long else name


def _distinct(paths: Sequence[PurePosixPath]) -> list[PurePosixPath]:
    """With a number added where a file would replace another, even if case is ignored."""
    taken = {str(folder).casefold() for path in paths for folder in path.parents}
    found, numbers = [], count(2)
    for path in paths:
        spellings = chain([path], (path.with_stem(f"{path.stem} ({it})") for it in numbers))
        found.append(next(it for it in spellings if str(it).casefold() not in taken))
        taken.add(str(found[-1]).casefold())
    return found
