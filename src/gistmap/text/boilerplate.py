"""Telling boilerplate from a subject that many texts put in the same words.

Both repeat. But boilerplate comes on top of a message, and tells nothing about that message.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse
from gistmap.text.corpus import number
from gistmap.text.detection import detect
from gistmap.text.language import stop_words
from gistmap.text.passages import LONGEST_SLOT, SHINGLE, SURE_LENGTH, Passage, Words

_LEAST_TEXTS = 5
_LEAST_SHARE = 0.01
_WIDESPREAD = 0.05
_MOST_TRIED = 400
_TOGETHER = 0.7
"""Wording belongs to a passage if this share of the passage's texts have it."""
_LONG = 12
"""Words that make a passage wherever they stand; shorter ones must open or close the text."""
_VERY_LONG = 20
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
    return list(filter(None, starmap(judge.judge, repeats.candidates())))


class _Stretches(NamedTuple):
    """The longest stretch of a passage in each of its texts."""

    rows: Array
    opens: Array
    closes: Array
    length: float
    """The median, in words that are not numbers."""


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

    def candidates(self) -> Iterator[tuple[Array, Array]]:
        """Masks of shingles that come together, each with the texts that hold them."""
        holders = self.holds.T.tocsr()
        tried = np.zeros(len(self.spread), bool)
        for _ in range(_MOST_TRIED):
            seed = np.where(tried, 0, self.spread).argmax()
            if tried[seed]:
                return
            rows = holders.indices[holders.indptr[seed] : holders.indptr[seed + 1]]
            shingles = self.holds[rows].sum(axis=0) >= _TOGETHER * len(rows)
            tried |= shingles
            yield shingles, rows


class _Judge:
    """Judges candidates from the most widespread down, and remembers the words it has removed."""

    def __init__(self, repeats: _Repeats, stops: frozenset[str]) -> None:
        self.repeats = repeats
        self.words = words = repeats.words
        self.count = len(words.offsets) - 1
        self.removed = np.zeros(len(words), bool)
        self.spread = np.zeros(len(words), np.int64)
        """For each word, how many texts have the wording around it."""
        spreads = np.repeat(repeats.spread[repeats.ids], SHINGLE)
        np.maximum.at(self.spread, _cover(repeats.firsts).ravel(), spreads)
        _, firsts, form_ids = np.unique(words.hashes, return_index=True, return_inverse=True)
        forms = words.block.strings(words.starts[firsts], words.ends[firsts])
        self.size = np.where(words.is_unspaced, 0.5, 1) * ~words.is_number
        self.is_capitalised = np.array([form.istitle() for form in forms])[form_ids]
        lowered, word_of_form = number([form.lower() for form in forms])
        self.ids = word_of_form[form_ids]
        is_stop = np.array([it in stops or (len(it) < 2 and it.isascii()) for it in lowered])
        self.worth = self.size * ~is_stop[self.ids] * np.where(self.is_capitalised, 0.4, 1)
        """How much a word adds to a message. A capitalised one may be only a name."""
        self.holds = _incidence(words.text_of, self.ids, (self.count, len(lowered)))
        self.texts_with = self.holds.sum(axis=0)

    def judge(self, shingles: Array, rows: Array) -> Found | None:
        words, repeats = self.words, self.repeats
        firsts = repeats.firsts[shingles[repeats.ids]]
        firsts = firsts[np.isin(words.text_of[firsts], rows)]
        firsts = firsts[~self.removed[_cover(firsts)].all(axis=1)]
        if not len(firsts):
            return None
        inside = np.unique(_cover(firsts))
        inside = inside[~self.removed[inside]]
        stretches = self._longest_stretches(inside)
        if stretches.length < (SHINGLE if len(rows) >= _WIDESPREAD * self.count else SURE_LENGTH):
            return None
        passage = self._wording(firsts)
        if not self._is_boilerplate(stretches, inside, " ".join(passage)):
            return None
        self.removed[inside] = True
        return Found(passage, len(rows))

    def _longest_stretches(self, inside: Array) -> _Stretches:
        texts = self.words.text_of[inside]
        apart = (np.diff(inside) > LONGEST_SLOT + 1) | (np.diff(texts) != 0)
        opens, closes = np.flatnonzero(np.append(True, apart)), np.append(apart, True)
        lengths = np.add.reduceat(self.size[inside], opens)
        order = np.lexsort((-lengths, texts[opens]))
        rows, best = np.unique(texts[opens][order], return_index=True)
        longest = order[best]
        length = float(np.median(lengths[longest]))
        return _Stretches(rows, inside[opens][longest], inside[closes][longest], length)

    def _is_boilerplate(self, found: _Stretches, inside: Array, wording: str) -> bool:
        starts, ends = self.words.offsets[found.rows], self.words.offsets[found.rows + 1]
        rest = np.concatenate([np.arange(*span) for span in zip(starts, ends, strict=True)])
        rest = rest[~(np.isin(rest, inside) | self.removed[rest])]
        before = np.searchsorted(rest, found.opens) - np.searchsorted(rest, starts)
        after = np.searchsorted(rest, ends) - np.searchsorted(rest, found.closes)
        is_footer = found.length >= _LONG and np.median(after) <= np.median(before) > 0
        if is_footer and _SMALL_PRINT.search(wording):
            return True
        # The message is the wording that is rarer than the passage. Otherwise a stock phrase
        # would pass for the message, and the subject that it comes with for boilerplate.
        message = rest[self.spread[rest] < _TOGETHER * len(found.rows)]
        worths = np.bincount(self.words.text_of[message], self.worth[message], self.count)
        is_everywhere = len(found.rows) >= 0.9 * self.count
        is_long_footer = is_footer and found.length >= _VERY_LONG
        if np.median(worths[found.rows]) < (0.4 if is_long_footer else 1 if is_everywhere else 2):
            return False
        if found.length < _LONG and not self._stands_apart(found, np.minimum(before, after)):
            return False
        # The names beside a signature would give its texts away.
        beside = np.isin(message, inside[:, None] + np.arange(-LONGEST_SLOT, LONGEST_SLOT + 1))
        message = message[~(beside & self.is_capitalised[message])]
        return is_everywhere or self._likeness(found.rows, message) <= (
            2.5 if is_long_footer else 1.5
        )

    def _stands_apart(self, found: _Stretches, words_to_edge: Array) -> bool:
        """Whether a passage opens or closes its texts and, if short, is a sentence of its own."""
        if np.mean(words_to_edge <= LONGEST_SLOT) < _TOGETHER:
            return False
        starts, ends = self.words.starts[found.opens], self.words.ends[found.closes]
        strings = self.words.block.strings
        edges = zip(strings(starts - 3, starts), strings(ends, ends + 3), strict=True)
        is_sentence = np.mean([all(map(_STOP.search, pair)) for pair in edges]) >= _TOGETHER
        is_widespread = len(found.rows) >= _WIDESPREAD * self.count
        return bool(is_sentence or (is_widespread and found.length >= SURE_LENGTH))

    def _likeness(self, rows: Array, message: Array) -> float:
        """How many times as often these texts share their words with each other as with others."""
        ids = self.ids[message]
        here = self.holds[rows].sum(axis=0)[ids]
        weights = self.worth[message] * np.log(self.count / self.texts_with[ids]) ** 2
        among_them = weights @ (here - 1) / max(len(rows) - 1, 1)
        with_others = weights @ (self.texts_with[ids] - here) / (self.count - len(rows))
        return float(among_them / max(with_others, 1e-9))

    def _wording(self, firsts: Array) -> Passage:
        """The passage as the text with the most of it has it."""
        words = self.words
        texts = words.text_of[firsts]
        opens, closes = words.spans(firsts[texts == np.bincount(texts).argmax()])
        pieces = words.block.strings(words.starts[opens], words.ends[closes])
        return tuple(dict.fromkeys(" ".join(piece.split()) for piece in pieces))


def _cover(firsts: Array) -> Array:
    """A row for each shingle, holding its words."""
    return firsts[:, None] + np.arange(SHINGLE)


def _incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.int32)
