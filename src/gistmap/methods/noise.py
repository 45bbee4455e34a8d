"""Tests of whether texts are language at all, or words drawn at random."""

import numpy as np

from gistmap.arrays import Sparse, unit_rows
from gistmap.text.corpus import Corpus, number
from gistmap.views.words import document_frequency

_LEAST_TEXTS, _LEAST_WORDS = 50, 4
"""Fewer texts, or fewer content words in the median text, are too little to test."""
_COMMON_TERMS = 1000
_LEAST_SHARED = 0.05
"""Real texts share at least this part of their words with another text."""
_ASSOCIATION_RATIO = 1.04
"""Random words stay below this ratio to chance, and so do a few hundred varied titles."""
_ORDER_RATIO, _ORDER_DEVIATIONS = 1.1, 3
"""In 50 to 600 real texts, pairs recur at least 1.5 times as often as by chance; in random words,
as often."""


def words_are_unrelated(corpus: Corpus, weights: Sparse) -> bool:
    """Whether half of the vocabulary says no more about the other half than after a shuffle.

    `weights` are the texts' TF-IDF, without the terms that only one text of the corpus holds.
    """
    lengths = np.diff(corpus.counts.indptr)
    if len(corpus) < _LEAST_TEXTS or np.median(lengths) < _LEAST_WORDS:
        return False
    common = np.argsort(-document_frequency(weights), kind="stable")[:_COMMON_TERMS]
    halves = [unit_rows(weights[:, common[half::2]]) for half in (0, 1)]
    both = np.flatnonzero(np.diff(halves[0].indptr) * np.diff(halves[1].indptr))
    if len(both) < _LEAST_TEXTS // 2:
        return bool(weights.nnz < _LEAST_SHARED * lengths.sum())
    first, second = halves[0][both].T.tocsr(), halves[1][both]
    expected = np.outer(first.sum(axis=1), second.mean(axis=0))
    random = np.random.default_rng(0)
    orders = [np.arange(len(both)), *(random.permutation(len(both)) for _ in range(2))]
    found, *chance = (np.square((first @ second[it]).toarray() - expected).sum() for it in orders)
    return bool(found < _ASSOCIATION_RATIO * np.mean(chance))


def has_word_order(corpus: Corpus) -> bool:
    """Whether pairs of adjacent words recur more than by chance, as they do in any language.

    Stop words count, so this finds language in texts too few and varied to share content words.
    """
    word_of_form = number([form.lower() for form in corpus.forms])[1].astype(np.int64)
    word_of_form[[not form.isalpha() for form in corpus.forms]] = -1
    words = np.insert(word_of_form[corpus.tokens], corpus.offsets, -1)
    is_pair = (words[:-1] >= 0) & (words[1:] >= 0)
    first, second = words[:-1][is_pair] * len(corpus.forms), words[1:][is_pair]
    shuffled = np.random.default_rng(0).permutation(second)
    found, chance = (len(first) - len(np.unique(first + each)) for each in (second, shuffled))
    return bool(found > _ORDER_RATIO * chance + _ORDER_DEVIATIONS * np.sqrt(chance + 1))
