"""Telling boilerplate from a subject that many texts put in the same words.

Both repeat. But boilerplate comes on top of a message, and tells nothing about that message.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from gistmap.arrays import Array
from gistmap.text.judge import EVERYWHERE, Judge, incidence, least_texts
from gistmap.text.passages import LONGEST_SLOT, SHINGLE, SURE_LENGTH, Passage, Words

_WIDESPREAD = 0.05
_MOST_TRIED = 400
_TOGETHER = 0.7
"""Wording belongs to a passage if this share of the passage's texts have it."""
_LONG = 12
"""Words that make a passage wherever they stand; shorter ones must open or close the text."""
_FOOTER, _SURE_FOOTER = 20, 40
"""Words in a closing passage that is seldom a message, and in one that never is."""
_LEAST_WORTH, _MOST_LIKENESS = 2, 1.5
_LEAST_WORTH_ABOVE_FOOTER, _MOST_LIKENESS_ABOVE_FOOTER = 0.4, 2.5
_SMALL_PRINT = re.compile(
    "confiden[tcz]|recipient|disclaim|unsubscribe|rights reserved|copyright|©|privacy|registered"
    "|do not reply|newsletter|opinions|vertraulich|geschäftsführ|datenschutz|destinata|riservat"
    "|vertrouwelijk|конфиденциальн|保密|机密|版权|免责|機密|配信停止",
    re.IGNORECASE,
)
_STOP = re.compile(r"[.,:!?\n\0|。！？：]| - ")


def find_boilerplate(texts: Sequence[str]) -> Iterator[tuple[Passage, Array]]:
    """The boilerplate of distinct texts, the most widespread first, and the rows that hold each."""
    words = Words(texts)
    firsts, hashes = words.shingles()
    _, ids, totals = np.unique(hashes, return_inverse=True, return_counts=True)
    often = totals[ids] >= least_texts(len(texts))
    if not often.any():
        return
    firsts, ids = firsts[often], np.unique(ids[often], return_inverse=True)[1]
    holds = incidence(words.text_of[firsts], ids, (len(texts), ids.max() + 1))
    holders, untried = holds.T.tocsr(), holds.sum(axis=0)
    spread = np.zeros(len(words), np.int64)
    np.maximum.at(spread, _cover(firsts).ravel(), np.repeat(untried[ids], SHINGLE))
    judge = Judge(words)
    for _ in range(_MOST_TRIED):
        seed = untried.argmax()
        if untried[seed] < least_texts(len(texts)):
            return
        rows = holders.indices[holders.indptr[seed] : holders.indptr[seed + 1]]
        together = holds[rows].sum(axis=0) >= _TOGETHER * len(rows)
        untried[together] = 0
        found = firsts[together[ids]]
        found = found[np.isin(words.text_of[found], rows)]
        found = found[~judge.removed[_cover(found)].all(axis=1)]
        if len(found) and _is_boilerplate(judge, found, spread):
            judge.removed[_cover(found)] = True
            yield _wording(words, found), rows


def _is_boilerplate(judge: Judge, firsts: Array, spread: Array) -> bool:
    """Judge the shingles at `firsts`. `spread` counts the texts that repeat each word's wording."""
    words, inside = judge.words, np.unique(_cover(firsts))
    inside = inside[~judge.removed[inside]]
    rows, opens, closes, length = _longest_stretches(judge, inside)
    is_widespread = len(rows) >= _WIDESPREAD * judge.count
    if length < (SHINGLE if is_widespread else SURE_LENGTH):
        return False
    rest = judge.rest(inside)
    before = np.searchsorted(rest, opens) - np.searchsorted(rest, words.offsets[rows])
    after = np.searchsorted(rest, words.offsets[rows + 1]) - np.searchsorted(rest, closes)
    is_footer = length >= _LONG and np.median(after) <= np.median(before) > 0
    if is_footer and _SMALL_PRINT.search(" ".join(_wording(words, firsts))):
        return True
    if length < _LONG:
        is_at_edge = np.mean(np.minimum(before, after) <= LONGEST_SLOT) >= _TOGETHER
        is_sure = is_widespread and length >= SURE_LENGTH
        if not (is_at_edge and (is_sure or _is_sentence(words, opens, closes))):
            return False
    rest = rest[spread[rest] < _TOGETHER * len(rows)]
    if len(rows) >= EVERYWHERE * judge.count:
        return judge.said(rows, rest) >= 1
    if is_footer and length >= _FOOTER:
        least, most = _LEAST_WORTH_ABOVE_FOOTER, _MOST_LIKENESS_ABOVE_FOOTER
    else:  # Other stock wording must not pass for the message: a staff note under a canned reason.
        least, most = _LEAST_WORTH, _MOST_LIKENESS
        rest = rest[spread[rest] < least_texts(judge.count)]
    is_sure = is_footer and length >= _SURE_FOOTER and judge.said(rows, rest) >= 1
    if not (is_sure or judge.is_message(rows, rest, least)):
        return False
    # The names beside a signature would give its texts away.
    beside = np.isin(rest, inside[:, None] + np.arange(-LONGEST_SLOT, LONGEST_SLOT + 1))
    rest = rest[~(beside & judge.is_capitalised[rest])]
    return judge.likeness(rows, np.zeros_like(rows), rest) <= most


def _longest_stretches(judge: Judge, inside: Array) -> tuple[Array, Array, Array, float]:
    """The rows with these words, the first and last word of each one's longest run of them, and
    the median length of those runs."""
    texts = judge.words.text_of[inside]
    apart = (np.diff(inside) > LONGEST_SLOT + 1) | (np.diff(texts) != 0)
    opens, closes = np.flatnonzero(np.append(True, apart)), np.append(apart, True)
    lengths = np.add.reduceat(judge.size[inside], opens)
    order = np.lexsort((-lengths, texts[opens]))
    rows, best = np.unique(texts[opens][order], return_index=True)
    longest = order[best]
    return rows, inside[opens][longest], inside[closes][longest], float(np.median(lengths[longest]))


def _is_sentence(words: Words, opens: Array, closes: Array) -> bool:
    """Whether punctuation sets most of these runs off at both ends."""
    starts, ends, strings = words.starts[opens], words.ends[closes], words.block.strings
    edges = zip(strings(starts - 3, starts), strings(ends, ends + 3), strict=True)
    return bool(np.mean([all(map(_STOP.search, pair)) for pair in edges]) >= _TOGETHER)


def _wording(words: Words, firsts: Array) -> Passage:
    """The passage as the text with the most of it has it."""
    texts = words.text_of[firsts]
    opens, closes = words.spans(firsts[texts == np.bincount(texts).argmax()])
    pieces = words.block.strings(words.starts[opens], words.ends[closes])
    return tuple(dict.fromkeys(" ".join(piece.split()) for piece in pieces))


def _cover(firsts: Array) -> Array:
    """A row for each shingle, holding its words."""
    return firsts[:, None] + np.arange(SHINGLE)
