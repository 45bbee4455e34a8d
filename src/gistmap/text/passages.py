"""Passages that many texts repeat and that say nothing about them: footers, stock openings.

Wording is compared by shingles, runs of four words in which all numbers count as the same word.
A passage is the shingles that come together in the same texts, so it may share a line with the
message, be wrapped anywhere, and have a name in the middle.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array
from gistmap.parallel import map_threads
from gistmap.text.scan import DIGIT, UNSPACED, Block, batches, join

SHINGLE = 4
SURE_LENGTH = 7
"""So many words of a passage in a row are that passage, even where the rest of it is missing."""
LONGEST_SLOT = 3
_CLOSING_MARKS = ".,:;!?)]*-。，！？： "

Passage = tuple[str, ...]
"""The fixed pieces of a passage, between which a name may vary."""


class Words:
    """The words of some texts, in one row. In unspaced scripts each character is a word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.block = block = Block(join(texts))
        self.starts, self.ends = block.runs(block.kinds >= DIGIT, alone=block.kinds == UNSPACED)
        self.offsets = np.searchsorted(self.starts, block.borders)
        self.text_of = np.repeat(np.arange(len(texts)), np.diff(self.offsets))
        self.is_unspaced = block.kinds[self.starts] == UNSPACED
        self.is_number = block.kinds[self.ends - 1] == DIGIT
        self.hashes = np.where(self.is_number, np.uint64(1), block.hashes(self.starts, self.ends))

    def __len__(self) -> int:
        return len(self.starts)

    def shingles(self) -> tuple[Array, Array]:
        """The first word and the hash of each shingle."""
        firsts = np.flatnonzero(self.text_of[: 1 - SHINGLE] == self.text_of[SHINGLE - 1 :])
        hashes = self.hashes[firsts]
        for step in range(1, SHINGLE):
            hashes = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
            hashes += self.hashes[firsts + step]
        return firsts, hashes

    def spans(self, firsts: Array) -> tuple[Array, Array]:
        """The first and last word of each stretch that the shingles at `firsts` cover."""
        apart = (np.diff(firsts) > SHINGLE) | (np.diff(self.text_of[firsts]) != 0)
        opens, closes = np.ones((2, len(firsts)), bool)
        opens[1:] = closes[:-1] = apart
        return firsts[opens], firsts[closes] + SHINGLE - 1


@dataclass(frozen=True)
class _Shingles:
    hashes: Array
    """In rising order."""
    least_words: Array
    """How long a stretch with that shingle must be to count as its passage."""


def strip_passages(texts: Sequence[str], passages: Sequence[Passage]) -> list[str]:
    """The texts without the passages; one that holds nothing else stays whole."""
    if not passages:
        return list(texts)
    shingles = _index(passages)
    parts = map_threads(lambda batch: _strip_batch(batch, shingles), batches(texts))
    return [text for part in parts for text in part]


def _index(passages: Sequence[Passage]) -> _Shingles:
    words = Words([piece for passage in passages for piece in passage])
    passage_of = np.repeat(np.arange(len(passages)), list(map(len, passages)))[words.text_of]
    firsts, hashes = words.shingles()
    sure = SURE_LENGTH * np.where(words.is_unspaced[firsts], 2, 1)
    least_words = np.minimum(np.bincount(passage_of)[passage_of[firsts]], sure)
    order = np.lexsort((least_words, hashes))
    return _Shingles(hashes[order], least_words[order])


def _strip_batch(texts: list[str], shingles: _Shingles) -> list[str]:
    words = Words(texts)
    firsts, hashes = words.shingles()
    places = np.searchsorted(shingles.hashes, hashes).clip(max=len(shingles.hashes) - 1)
    known = shingles.hashes[places] == hashes
    firsts, least_words = firsts[known], shingles.least_words[places[known]]
    if not len(firsts):
        return texts
    opens, closes = _bridge_slots(words, *words.spans(firsts))
    least = np.minimum.reduceat(least_words, np.searchsorted(firsts, opens))
    long_enough = closes - opens + 1 >= least
    return _cut(texts, words, opens[long_enough], closes[long_enough])


def _bridge_slots(words: Words, opens: Array, closes: Array) -> tuple[Array, Array]:
    """Join stretches that only a name or a number keeps apart."""
    same_text = words.text_of[opens[1:]] == words.text_of[closes[:-1]]
    bridged = same_text & (opens[1:] - closes[:-1] <= LONGEST_SLOT + 1)
    near = np.flatnonzero(bridged)
    gaps = words.block.strings(words.ends[closes[near]], words.starts[opens[near + 1]])
    bridged[near] = [_is_slot(gap) for gap in gaps]
    return opens[np.append(True, ~bridged)], closes[np.append(~bridged, True)]


def _is_slot(gap: str) -> bool:
    """A short message between an opening and a footer is none: it is set off from them."""
    first, last = gap.lstrip(" ")[:1], gap.rstrip(" ")[-1:]
    is_message = first in ":：" or (first in ".!?\n。" and last in ".!?\n。")
    return not is_message and not any(word[0].islower() for word in gap.split())


def _cut(texts: list[str], words: Words, opens: Array, closes: Array) -> list[str]:
    rows = words.text_of[opens]
    words_before = np.append(0, np.cumsum(~words.is_number))
    removed = np.bincount(rows, words_before[closes + 1] - words_before[opens], len(texts))
    has_more = (removed < np.diff(words_before[words.offsets]))[rows]
    rows, opens, closes = rows[has_more], opens[has_more], closes[has_more]
    origins = words.block.borders[rows] + 1
    cuts: dict[int, list[int]] = {}
    spans = np.stack([rows, words.starts[opens] - origins, words.ends[closes] - origins], axis=1)
    for row, start, end in spans.tolist():
        cuts.setdefault(row, []).extend((start, end))
    stripped = list(texts)
    for row, edges in cuts.items():
        text = texts[row]
        kept = zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True)
        pieces = (text[start:end].lstrip(_CLOSING_MARKS if start else "") for start, end in kept)
        stripped[row] = "\n".join(piece.strip() for piece in pieces).strip()
    return stripped
