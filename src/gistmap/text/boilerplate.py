"""Telling boilerplate from a subject that many texts put in the same words.

Both repeat. But boilerplate comes on top of a message, and tells nothing about that message.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse
from gistmap.text.corpus import number
from gistmap.text.language import detect, stop_words
from gistmap.text.passages import SHINGLE, Passage, Words
from gistmap.text.scan import UNSPACED

_LEAST_TEXTS = 5
_LEAST_SHARE = 0.01
_MOST_TRIED = 400
_TOGETHER = 0.7
"""Wording belongs to a passage if this share of the passage's texts have it."""
_LONG = 12
"""Words that make a passage wherever they stand; shorter ones must open or close the text."""
_SMALL_PRINT = re.compile(
    "confiden[tcz]|recipient|disclaim|unsubscribe|rights reserved|copyright|©|privacy|registered"
    "|do not reply|newsletter|opinions|vertraulich|geschäftsführ|datenschutz|destinata|riservat"
    "|vertrouwelijk|конфиденциальн|保密|机密|版权|免责|機密|配信停止",
    re.IGNORECASE,
)
_STOP = re.compile(r"[.:!?\n\0|。！？：]| - ")


class Found(NamedTuple):
    passage: Passage
    texts: int


def find_boilerplate(texts: Sequence[str]) -> list[Found]:
    """The boilerplate of distinct texts, the most widespread first."""
    repeats = _Repeats(texts)
    if not repeats.holds.nnz:
        return []
    judge = _Judge(repeats, stop_words(detect(texts).code))
    return [found for found in map(judge.judge, repeats.candidates()) if found]


class _Candidate(NamedTuple):
    rows: Array
    """The texts that hold it."""
    shingles: Array
    """For each repeated shingle, whether it belongs."""


class _Repeats:
    """The shingles that enough texts share, and where they are."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.words = words = Words(texts)
        firsts, hashes = words.shingles()
        _, ids, totals = np.unique(hashes, return_inverse=True, return_counts=True)
        least = max(_LEAST_TEXTS, _LEAST_SHARE * len(texts))
        often = totals[ids] >= least
        firsts, ids = firsts[often], ids[often]
        spread = _incidence(words.text_of[firsts], ids, (len(texts), len(totals))).sum(axis=0)
        widespread = spread[ids] >= least
        self.firsts = firsts[widespread]
        kept, self.ids = np.unique(ids[widespread], return_inverse=True)
        self.spread = spread[kept]
        self.holds = _incidence(words.text_of[self.firsts], self.ids, (len(texts), len(kept)))

    def candidates(self) -> Iterator[_Candidate]:
        holders = self.holds.T.tocsr()
        tried = np.zeros(len(self.spread), bool)
        for _ in range(_MOST_TRIED):
            seed = np.where(tried, 0, self.spread).argmax()
            if tried[seed]:
                return
            rows = holders.indices[holders.indptr[seed] : holders.indptr[seed + 1]]
            shingles = self.holds[rows].sum(axis=0) >= _TOGETHER * len(rows)
            tried |= shingles
            yield _Candidate(rows, shingles)


class _Judge:
    """Judges candidates from the most widespread down, and remembers the words it has removed."""

    def __init__(self, repeats: _Repeats, stops: frozenset[str]) -> None:
        self.repeats = repeats
        self.words = words = repeats.words
        self.removed = np.zeros(len(words), bool)
        self.spread = np.zeros(len(words))
        np.maximum.at(self.spread, _cover(repeats.firsts), repeats.spread[repeats.ids][:, None])
        _, firsts, self.ids = np.unique(words.hashes, return_index=True, return_inverse=True)
        forms = words.block.strings(words.starts[firsts], words.ends[firsts])
        self.size = np.where(words.block.kinds[words.starts] == UNSPACED, 0.5, 1)
        worth = np.array([_worth(form, stops) for form in forms])
        self.worth = worth[self.ids] * self.size * ~words.is_number
        lowered, lower_of_form = number([form.lower() for form in forms])
        self.ids = lower_of_form[self.ids]
        self.holds = _incidence(words.text_of, self.ids, (len(words.offsets) - 1, len(lowered)))
        self.texts_with = self.holds.sum(axis=0)

    def judge(self, candidate: _Candidate) -> Found | None:
        words, repeats, rows = self.words, self.repeats, candidate.rows
        firsts = repeats.firsts[candidate.shingles[repeats.ids]]
        firsts = firsts[np.isin(words.text_of[firsts], rows)]
        firsts = firsts[~self.removed[_cover(firsts)].all(axis=1)]
        inside = np.unique(_cover(firsts))
        inside = inside[~self.removed[inside]]
        length = self._typical(inside, self.size, rows)
        share = len(rows) / self.holds.shape[0]
        if length < (SHINGLE if share >= 0.05 else 7):
            return None
        passage = self._wording(firsts)
        if not self._is_boilerplate(rows, inside, length, " ".join(passage)):
            return None
        self.removed[inside] = True
        return Found(passage, len(rows))

    def _is_boilerplate(self, rows: Array, inside: Array, length: float, wording: str) -> bool:
        words = self.words
        sizes = np.diff(words.offsets)[rows]
        rest = np.repeat(words.offsets[rows] - sizes.cumsum() + sizes, sizes)
        rest = np.setdiff1d(rest + np.arange(len(rest)), inside, assume_unique=True)
        rest = rest[~self.removed[rest]]
        texts = words.text_of[inside]
        opens = inside[np.append(True, texts[1:] != texts[:-1])]
        closes = inside[np.append(texts[1:] != texts[:-1], True)]
        before = np.searchsorted(rest, opens) - np.searchsorted(
            rest, words.offsets[np.unique(texts)]
        )
        after = np.searchsorted(rest, words.offsets[np.unique(texts) + 1]) - np.searchsorted(
            rest, closes
        )
        # The message is the wording that is rarer than the passage: the other way round, a
        # stock phrase would pass for the message of a subject that is often put the same way.
        message = rest[self.spread[rest] < _TOGETHER * len(rows)]
        worth = self._typical(message, self.worth, rows)
        is_everywhere = len(rows) >= 0.9 * self.holds.shape[0]
        is_last = np.median(after) <= np.median(before)
        if length >= _LONG and is_last and _SMALL_PRINT.search(wording):
            return bool(np.median(before) > 0)
        if worth < (1 if is_everywhere or (is_last and length >= 2 * _LONG) else 2.5):
            return False
        if length < _LONG:
            is_at_edge = np.mean(np.minimum(before, after) <= 3) >= _TOGETHER
            if not is_at_edge or not (length >= 7 or self._is_set_off(opens, closes)):
                return False
        return is_everywhere or not self._foretells(rows, message)

    def _typical(self, places: Array, weights: Array, rows: Array) -> float:
        """The median over texts of the weight of their words among `places`."""
        totals = np.bincount(self.words.text_of[places], weights[places], self.holds.shape[0])
        return float(np.median(totals[rows]))

    def _is_set_off(self, opens: Array, closes: Array) -> bool:
        """Whether a passage is a sentence or a line of its own."""
        words = self.words
        starts, ends = words.starts[opens], words.ends[closes]
        edges = words.block.strings(starts - 3, starts), words.block.strings(ends, ends + 3)
        set_off = [all(map(_STOP.search, pair)) for pair in zip(*edges, strict=True)]
        return bool(np.mean(set_off) >= _TOGETHER)

    def _foretells(self, rows: Array, message: Array) -> bool:
        """Whether much of the texts' message is in words that other texts seldom have."""
        others = self.holds.shape[0] - len(rows)
        here = self.holds[rows].sum(axis=0)
        elsewhere = (self.texts_with - here + 0.5) / others
        telling = (here >= max(3, 0.05 * len(rows))) & (here / len(rows) >= 4 * elsewhere)
        # Capitalised words are left out, as the names in a signature would tell.
        worth = self.worth[message]
        told = worth[telling[self.ids[message]] & (worth >= 0.5)]
        return bool(told.sum() >= 0.15 * worth.sum())

    def _wording(self, firsts: Array) -> Passage:
        """The passage as the text with the most of it has it."""
        words = self.words
        texts = words.text_of[firsts]
        opens, closes = words.spans(firsts[texts == np.bincount(texts).argmax()])
        pieces = words.block.strings(words.starts[opens], words.ends[closes])
        return tuple(dict.fromkeys(" ".join(piece.split()) for piece in pieces))


def _worth(form: str, stops: frozenset[str]) -> float:
    """How much a word adds to a message. A capitalised one may be only a name."""
    if form.lower() in stops or (len(form) == 1 and form.isascii()):
        return 0
    return 0.4 if form.istitle() else 1


def _cover(firsts: Array) -> Array:
    """A row for each shingle, holding its words."""
    return firsts[:, None] + np.arange(SHINGLE)


def _incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.int32)
