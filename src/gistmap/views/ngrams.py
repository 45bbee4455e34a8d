"""Kumar's view: n-grams weighted by their position, and matched to communities of anchor texts."""

import re
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, compact, rank_in_group, with_values
from gistmap.knowledge.wikipedia.pack import Pack
from gistmap.parallel import map_threads, spans
from gistmap.text.corpus import Corpus

_SENTENCE_END = re.compile(r"[.!?。！？؟।]\W*")
_LONGEST = 3


@dataclass(frozen=True, eq=False)
class NGrams:
    """One entry for each distinct n-gram of each text."""

    texts: Array
    words: Array
    """Rows of three places in the corpus's `words`, padded with -1."""
    weights: Array

    @property
    def importance(self) -> Array:
        """The weights as standard scores within their text."""
        sizes = np.bincount(self.texts)[self.texts]
        centred = self.weights - np.bincount(self.texts, self.weights)[self.texts] / sizes
        spread = np.sqrt(np.bincount(self.texts, centred**2)[self.texts] / sizes)
        return np.where(spread > 1e-9, centred / np.maximum(spread, 1e-9), 0)


def ngram_weight(
    length: Array | int, frequency: Array, prominent: Array, first: Array, sentences: Array
) -> Array:
    """`prominent` counts uses in a sentence's first half or last quarter; `first` counts from 1."""
    earliness = (sentences - first) / sentences
    placement = np.log2((frequency + 1) / (frequency - prominent + 1))
    return np.asarray((earliness + length + placement) * prominent)


class NGramFinder:
    """Trigrams and then bigrams that a text repeats, and then its remaining words.

    Stop words and punctuation end a phrase, and a word belongs to one n-gram only.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._stem_of_word = corpus.stem_of_word.astype(np.int64)
        self._ends = np.array([bool(_SENTENCE_END.fullmatch(form)) for form in corpus.forms], bool)
        self._breaks = np.array([form == "\n" for form in corpus.forms], bool)

    def __call__(self, span: slice) -> NGrams:
        offsets = self._corpus.offsets[span.start : span.stop + 1]
        forms = self._corpus.tokens[offsets[0] : offsets[-1]]
        texts = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        words = self._corpus.word_of_form[forms]
        # A blank line ends a sentence, and a single line break is only a space.
        breaks = self._breaks[forms]
        blank = breaks & np.roll(breaks, 1)
        ends, kept = self._ends[forms] | blank, ~breaks | blank
        phrases = np.cumsum((words < 0) & kept) + texts
        content = words >= 0
        places = _Places.of(texts[content], (np.cumsum(ends) + texts)[content])
        words, phrases = words[content], phrases[content]
        free = np.ones(len(words), bool)
        found = [self._take(length, words, phrases, places, free) for length in (3, 2, 1)]
        texts, words, weights = map(np.concatenate, zip(*found, strict=True))
        return NGrams(texts, words, weights)

    def _take(
        self, length: int, words: Array, phrases: Array, places: "_Places", free: Array
    ) -> tuple[Array, Array, Array]:
        """The texts, words and weights of the n-grams of one length, whose words become taken."""
        windows = np.arange(len(words) - length + 1)[:, None] + np.arange(length)
        windows = windows[free[windows].all(axis=1) & (np.ptp(phrases[windows], axis=1) == 0)]
        grams = places.texts[windows[:, 0]]
        for stems in self._stem_of_word[words[windows]].T:
            grams = np.unique(grams * len(self._stem_of_word) + stems, return_inverse=True)[1]
        if length > 1:
            repeated = np.flatnonzero(np.bincount(grams)[grams] > 1)
            chosen = repeated[_apart(windows[repeated, 0], length)]
            chosen = chosen[np.bincount(grams[chosen])[grams[chosen]] > 1]
            windows, grams = windows[chosen], grams[chosen]
        free[windows] = False
        _, firsts, grams = np.unique(grams, return_index=True, return_inverse=True)
        prominent, starts = np.bincount(grams, places.prominent[windows[:, 0]]), windows[firsts, 0]
        weights = ngram_weight(
            length, np.bincount(grams), prominent, places.sentence[starts], places.sentences[starts]
        )
        padding = ((0, 0), (0, _LONGEST - length))
        padded = np.pad(words[windows[firsts]], padding, constant_values=-1)
        return places.texts[starts], padded, weights


@dataclass(frozen=True, eq=False)
class _Places:
    """Where each content word stands."""

    texts: Array
    sentence: Array
    sentences: Array
    prominent: Array

    @staticmethod
    def of(texts: Array, sentence_marks: Array) -> "_Places":
        _, starts, sentence, sizes = np.unique(sentence_marks, True, True, True)
        along = (np.arange(len(texts)) - starts[sentence]) / sizes[sentence]
        first = sentence[np.searchsorted(texts, texts)]
        last = sentence[np.searchsorted(texts, texts, "right") - 1]
        return _Places(
            texts, sentence - first + 1, last - first + 1, (along < 0.5) | (along >= 0.75)
        )


def _apart(starts: Array, length: int) -> Array:
    """The places of the ascending `starts` that a left-to-right scan takes without overlap."""
    taken, free_from = [], 0
    for place, start in enumerate(starts.tolist()):
        if start >= free_from:
            taken.append(place)
            free_from = start + length
    return np.array(taken, int)


def community_importance(corpus: Corpus, pack: Pack) -> Sparse:
    """Texts by anchor communities: the greatest importance of an n-gram in each.

    A stored entry means that the community is present, even if its value is zero or less.
    """
    find, keys = NGramFinder(corpus), np.append(pack.term_keys(corpus.words), np.uint64(0))

    def block(span: slice) -> tuple[Array, Array, Array]:
        ngrams = find(span)
        communities = pack.communities(pack.anchors_matching(keys[ngrams.words]))
        importance = ngrams.importance
        cells = ngrams.texts * pack.n_anchors + communities
        best = np.flatnonzero(communities >= 0)
        best = best[rank_in_group(cells[best], importance[best]) == 0]
        return ngrams.texts[best] + span.start, communities[best], importance[best]

    blocks = map_threads(block, spans(len(corpus), 1000))
    texts, communities, importance = map(np.concatenate, zip(*blocks, strict=True))
    columns, used = compact(communities)
    entries = (importance.astype(np.float32), (texts, columns))
    return sparse.csr_array(entries, shape=(len(corpus), len(used)))


def kumar_similarity(left: Sparse, right: Sparse) -> Array:
    """The harmonic mean of shared importance and overlap, for rows of `community_importance`."""

    def dots(first: Array, second: Array) -> Array:
        return np.asarray((with_values(left, first) @ with_values(right, second).T).toarray())

    ours, theirs = np.maximum(left.data, 0), np.maximum(right.data, 0)
    sums = dots(ours, np.sign(theirs)) + dots(np.sign(ours), theirs)
    importance = sums / np.maximum(2 * dots(np.sign(ours), np.sign(theirs)), 1)
    fewer = np.minimum.outer(np.diff(left.indptr), np.diff(right.indptr)).astype(np.float32)
    overlap = dots(np.ones_like(ours), np.ones_like(theirs)) / np.maximum(fewer, 1)
    return np.asarray(2 * importance * overlap / np.maximum(importance + overlap, 1e-12))
