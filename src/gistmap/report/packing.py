"""The documents inside the page: which of them, how much of each, and in what form.

Each piece is deflated and in base64, which also keeps users' text from ever being read as markup.
"""

import base64
import json
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from gistmap.analysis.explain import deciding_words
from gistmap.arrays import Array, rank_in_group
from gistmap.model.result import Result
from gistmap.parallel import map_threads, spans

_LEAST_PER_TOPIC = 10
_TRIAL_TEXTS = 400
_CHARACTERS_PER_PIECE = 1_000_000
_SMALL_RUN_CHARACTERS = 2_000_000
_EXPLAINED_CHARACTERS = 400_000


@dataclass(frozen=True)
class Limits:
    documents: int
    file_bytes: int


FILE = Limits(150_000, 24_500_000)
NOTEBOOK = Limits(30_000, 4_000_000)


def choose_rows(topic_of_row: Array, most: int) -> Array:
    """All rows, or a random sample in which even the smallest topic has a few."""
    if len(topic_of_row) <= most:
        return np.arange(len(topic_of_row))
    shuffled = np.random.default_rng(0).permutation(len(topic_of_row))
    wanted = rank_in_group(topic_of_row[shuffled]) < _LEAST_PER_TOPIC
    return np.sort(shuffled[np.argsort(~wanted, kind="stable")[:most]])


def pack_columns(columns: dict[str, Array]) -> str:
    """Whole numbers below 2**32, column after column, each byte place apart: it deflates well."""
    table = np.stack(list(columns.values())).astype("<u4")
    return _packed(table.view(np.uint8).reshape(*table.shape, 4).transpose(0, 2, 1).tobytes())


@dataclass(frozen=True)
class Texts:
    pieces: list[str]
    """Each holds a JSON list of columns: text, id, deciding words, then `cell_names`."""
    cell_names: list[str]
    kept_characters: int
    shortened: Array
    """Whether each text was cut to `kept_characters`."""


def pack_texts(result: Result, rows: Array, budget: int) -> Texts:
    """Where the pieces would pass `budget` bytes, the longest texts are cut first."""
    documents, settings, chosen = result.documents, result.settings.columns, rows.tolist()
    cell_names = list(dict.fromkeys(filter(None, [settings.date, *settings.groups])))
    whole = [documents.ids, *(documents.cells(name) for name in cell_names)]
    texts, ids, *cells = ([column[row] for row in chosen] for column in [documents.texts, *whole])
    lengths = np.fromiter(map(len, texts), int, len(texts))
    words = _deciding_words(result, rows, lengths)

    def pack(kept: int) -> list[str]:
        columns = [[text[:kept] for text in texts], ids, words, *cells]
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
    return Texts(pieces, cell_names, kept, lengths > kept)


def _deciding_words(result: Result, rows: Array, lengths: Array) -> list[list[str]]:
    """For all documents of a small run. In a large one, for those that the page lists first:
    each topic's most and least confident, as far as the allowance for tokenising goes."""
    placed = np.flatnonzero(result.labelling.topics[rows] >= 0)
    placed = placed[np.argsort(result.labelling.main["confidence"][rows[placed]], kind="stable")]
    labels = result.labelling.topics[rows[placed]]
    from_an_end = np.minimum(rank_in_group(labels), rank_in_group(labels[::-1])[::-1])
    placed = placed[np.argsort(from_an_end, kind="stable")]
    if lengths.sum() > _SMALL_RUN_CHARACTERS:
        placed = placed[lengths[placed] <= _EXPLAINED_CHARACTERS // 10]
        placed = placed[np.cumsum(lengths[placed]) <= _EXPLAINED_CHARACTERS]
    found = dict(
        zip(
            placed.tolist(),
            deciding_words(result, result.labelling.main_texts[rows[placed]]),
            strict=True,
        )
    )
    return [found.get(at, []) for at in range(len(rows))]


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
