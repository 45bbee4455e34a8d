"""The word view: stem counts, weighted."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, group_sums, renumber, unit_rows, with_values
from gistmap.text.corpus import Corpus, number


def document_frequency(counts: Sparse) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequency(counts: Sparse) -> Array:
    """ln(n / df) for each column."""
    frequency = np.maximum(document_frequency(counts), 1)
    return np.asarray(np.log(max(counts.shape[0], 1) / frequency), np.float32)


def tfidf(counts: Sparse, idf: Array | None = None, *, sublinear: bool = False) -> Sparse:
    """Unit-length rows of tf * idf, or of ln(1 + tf) * idf."""
    weights = inverse_frequency(counts) if idf is None else idf
    values = np.log1p(counts.data) if sublinear else counts.data
    return unit_rows(with_values(counts, values * weights[counts.indices]))


def repeated(counts: Sparse) -> Sparse:
    """Without the columns that only one text holds, which relate it to no other."""
    return counts[:, np.flatnonzero(document_frequency(counts) > 1)]


def evenness(counts: Sparse, groups: Array) -> Array:
    """For each column, from 0 if one of several groups holds it to 1 if all do equally often."""
    groups = renumber(groups)
    held = group_sums(counts.sign(), groups).toarray()
    rates = held / np.bincount(groups)[:, None]
    shares = rates / rates.sum(axis=0)
    return np.asarray((1 - (shares**2).sum(axis=0)) / (1 - 1 / len(shares)), np.float32)


def character_counts(corpus: Corpus) -> Sparse:
    """Texts by Chinese characters. Each has a meaning, and words are often cut wrongly."""
    if not any(code in corpus.language for code in ("zh", "ja")):
        return sparse.csr_array((len(corpus), 0), dtype=np.float32)
    letters = [[each for each in word if "\u3400" <= each <= "\u9fff"] for word in corpus.words]
    characters, places = number([each for word in letters for each in word])
    ends = np.cumsum([0, *map(len, letters)], dtype=np.int32)
    entries = (np.ones(len(places), np.float32), places, ends)
    return corpus.counts @ sparse.csr_array(entries, shape=(len(letters), len(characters)))
