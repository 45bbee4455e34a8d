"""Passages that many texts repeat and that say nothing about them: footers, stock openings.

Wording is compared by shingles, runs of four words in which all numbers count as the same word.
A passage is the shingles that come together in the same texts, so it may share a line with the
message, be wrapped anywhere, and have a name in the middle.
"""

import re
from collections.abc import Sequence

import numpy as np

from gistmap.arrays import Array
from gistmap.text.courtesies import NAME
from gistmap.text.scan import DIGIT, UNSPACED, Block, join
from gistmap.text.spans import Mark

PASSAGES = "repeated passages"
SHINGLE = 4
SURE_LENGTH = 7
"""So many words of a passage in a row are that passage, even where the rest of it is missing."""
LONGEST_SLOT = 3
_TAIL = re.compile(rf"(?:,(?: {NAME}){{1,{LONGEST_SLOT}}}(?=\s*\n))?[.,:;!?)\]*。，！？： -]*")
"""What goes with a passage that it follows: a name that ends the line, and punctuation."""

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

    def within(self, rows: Array, starts: Array, ends: Array) -> Array:
        """The words that start in these spans of these texts."""
        spans = np.searchsorted(
            self.starts, self.block.borders[rows] + 1 + np.stack([starts, ends])
        )
        return np.concatenate([np.arange(*span) for span in spans.T.tolist()])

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


def mark_passages(texts: Sequence[str], passages: Sequence[Passage]) -> list[list[Mark]]:
    """For each text, where it holds one of the passages."""
    known, least_words = _index(passages)
    words = Words(texts)
    firsts, hashes = words.shingles()
    places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
    is_known = known[places] == hashes
    firsts, least_words = firsts[is_known], least_words[places[is_known]]
    marks: list[list[Mark]] = [[] for _ in texts]
    if not len(firsts):
        return marks
    opens, closes = _bridge_slots(words, *words.spans(firsts))
    least = np.minimum.reduceat(least_words, np.searchsorted(firsts, opens))
    origins = words.block.borders[words.text_of[opens]] + 1
    found = [words.text_of[opens], words.starts[opens] - origins, words.ends[closes] - origins]
    for row, start, end in np.stack(found, axis=1)[closes - opens + 1 >= least].tolist():
        tail = _TAIL.match(texts[row], end)
        marks[row].append((start, tail.end() if tail else end, PASSAGES))
    return marks


def _index(passages: Sequence[Passage]) -> tuple[Array, Array]:
    """The passages' shingles in rising order, and how long a run with each must be to count."""
    words = Words([piece for passage in passages for piece in passage])
    passage_of = np.repeat(np.arange(len(passages)), list(map(len, passages)))[words.text_of]
    firsts, hashes = words.shingles()
    sure = SURE_LENGTH * np.where(words.is_unspaced[firsts], 2, 1)
    least_words = np.minimum(np.bincount(passage_of)[passage_of[firsts]], sure)
    order = np.lexsort((least_words, hashes))
    return hashes[order], least_words[order]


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
