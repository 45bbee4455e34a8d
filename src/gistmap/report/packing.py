"""The documents inside the page: which of them, how much of each, and in what form.

Each piece is deflated and in base64, which also keeps users' text from ever being read as markup.
"""

import base64
import json
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from gistmap.arrays import Array, rank_in_group
from gistmap.model.result import Result
from gistmap.parallel import map_threads, spans

_LEAST_PER_TOPIC = 10
_TRIAL_TEXTS = 400
_CHARACTERS_PER_PIECE = 1_000_000


@dataclass(frozen=True)
class Limits:
    documents: int
    file_bytes: int

    @property
    def points(self) -> int:
        """The most mentions. They take less room than texts, but each must be drawn."""
        return 2 * self.documents


FILE = Limits(150_000, 24_500_000)
APP = Limits(150_000, 100_000_000)
NOTEBOOK = Limits(30_000, 4_000_000)


def choose_rows(topic_of_row: Array, most: int) -> Array:
    """All rows, or a random sample in which even the smallest topic has a few."""
    if len(topic_of_row) <= most:
        return np.arange(len(topic_of_row))
    shuffled = np.random.default_rng(0).permutation(len(topic_of_row))
    wanted = rank_in_group(topic_of_row[shuffled]) < _LEAST_PER_TOPIC
    return np.sort(shuffled[np.argsort(~wanted, kind="stable")[:most]])


def pack_columns(columns: dict[str, Array]) -> dict[str, Any]:
    """Whole numbers below 2**32, column after column, each byte place apart: it deflates well."""
    table = np.stack(list(columns.values())).astype("<u4")
    data = table.view(np.uint8).reshape(*table.shape, 4).transpose(0, 2, 1).tobytes()
    return {"names": list(columns), "length": table.shape[1], "data": _packed(data)}


@dataclass(frozen=True)
class Texts:
    pieces: list[str]
    """Each holds a JSON list of columns: text, id, then `cell_names`."""
    cell_names: list[str]
    kept_characters: int
    shortened: Array
    """Whether each text was cut to `kept_characters`."""
    has_ids: bool
    """Whether the ids are the user's own, and not the rows' numbers."""


def pack_texts(result: Result, rows: Array, budget: int) -> Texts:
    """Where the pieces would pass `budget` bytes, the longest texts are cut first."""
    documents, settings, chosen = result.documents, result.settings.columns, rows.tolist()
    shown = [settings.date, *settings.groups, *settings.scores]
    cell_names = list(dict.fromkeys(filter(None, shown)))
    whole = [documents.ids, *(documents.cells(name) for name in cell_names)]
    texts, ids, *cells = ([column[row] for row in chosen] for column in [documents.texts, *whole])
    lengths = np.fromiter(map(len, texts), int, len(texts))

    def pack(kept: int) -> list[str]:
        columns = [[text[:kept] for text in texts], ids, *cells]
        pieces = 1 + int(np.minimum(lengths, kept).sum()) // _CHARACTERS_PER_PIECE
        parts = spans(len(rows), 1 + len(rows) // pieces)
        return list(map_threads(lambda part: _packed_json([c[part] for c in columns]), parts))

    # An estimate first. Where it proves low, as with long ids, cut again by the excess.
    characters = budget / _bytes_per_character(texts) if 6 * lengths.sum() > budget else budget
    for _ in range(3):
        kept = _longest_within(lengths, characters)
        pieces = pack(kept)
        size = sum(map(len, pieces))
        if size <= budget:
            break
        characters = np.minimum(lengths, kept).sum() * (budget / size) ** 2
    return Texts(pieces, cell_names, kept, lengths > kept, bool(documents.id_column))


def _bytes_per_character(texts: list[str]) -> float:
    trial = [text[:2000] for text in texts[:: 1 + len(texts) // _TRIAL_TEXTS]]
    # A little high, so that one packing is usually enough.
    return 1.03 * len(_packed_json(trial)) / max(sum(map(len, trial)), 1)


def _longest_within(lengths: Array, characters: float) -> int:
    """The greatest length to which texts can be cut for `characters` in all."""
    ordered = np.sort(lengths)
    before, left = np.cumsum(ordered) - ordered, np.arange(len(ordered), 0, -1)
    fair = (characters - before) // left
    over = np.flatnonzero(ordered > fair)
    return int(fair[over[0]] if len(over) else ordered.max(initial=0))


def _packed_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _packed(text.encode(errors="replace"))


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()
