"""A lexicon's file: a compressed NumPy archive of integers and UTF-8 text."""

import functools
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.knowledge.wordnet.lexicon import Lexicon

FORMAT = 1
SHIPPED = Path(__file__).with_name("nouns.npz")
_NUMBERS = ("sense_synsets", "depths", "lineage", "lineage_steps", "lineage_distances")
_OFFSETS = ("sense_offsets", "lineage_offsets")


def load_lexicon(path: str | Path | None = None) -> Lexicon:
    """The lexicon that `gistmap wordnet build` wrote to `path`, or the shipped WordNet 3.0."""
    file = Path(path or SHIPPED)
    try:
        return _read(file.resolve(), file.stat().st_mtime_ns)
    except GistmapError:
        raise
    except FileNotFoundError:
        problem = "does not exist"
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        problem = "is damaged, or is not a WordNet lexicon"
    raise GistmapError(f"{file} {problem}. Make one with `gistmap wordnet build FOLDER -o FILE`.")


def write_lexicon(lexicon: Lexicon, file: IO[bytes]) -> None:
    irregular = ["\t".join([form, *bases]) for form, bases in lexicon.irregular.items()]
    arrays: dict[str, Any] = {
        "wordnet_format": np.array(FORMAT),
        "notice": _pack(lexicon.notice.split("\n")),
        "lemmas": _pack(lexicon.lemmas),
        "heads": _pack(lexicon.heads),
        "irregular": _pack(irregular),
        **{name: getattr(lexicon, name) for name in _NUMBERS},
        # Row lengths compress far better than their running totals.
        **{name: np.diff(getattr(lexicon, name)).astype(np.uint16) for name in _OFFSETS},
    }
    np.savez_compressed(file, **arrays)


@functools.lru_cache(maxsize=2)
def _read(path: Path, _modified: int) -> Lexicon:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if int(stored["wordnet_format"]) > FORMAT:
            raise GistmapError(f"{path} was built by a newer gistmap. Upgrade, or build it again.")
        irregular = (line.split("\t") for line in _unpack(stored["irregular"]))
        return Lexicon(
            notice="\n".join(_unpack(stored["notice"])),
            lemmas=_unpack(stored["lemmas"]),
            heads=_unpack(stored["heads"]),
            irregular={form: bases for form, *bases in irregular},
            **{name: stored[name] for name in _NUMBERS},
            **{name: np.insert(np.cumsum(stored[name], dtype=np.int32), 0, 0) for name in _OFFSETS},
        )


def _pack(lines: list[str]) -> Array:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _unpack(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n")
