"""Fodeh's core semantic features: the senses of nouns that disambiguation makes more telling."""

import numpy as np
from scipy import sparse
from scipy.special import entr

from gistmap.arrays import Array, Sparse, compact, group_sums
from gistmap.views.senses import Senses
from gistmap.views.weighting import binary
from gistmap.views.words import document_frequency


def core_senses(
    senses: Senses,
    noun_labels: Array,
    sense_labels: Array,
    gain: float,
    frequent: float,
    *,
    by_dictionary: bool = False,
) -> Array:
    """The core columns of `senses.counts`, given a clustering on nouns and one on senses.

    A noun counts if it is among the `frequent` share, took several senses or shared one with
    another noun, and its senses spread over clusters by `gain` bits less than it does, or not at
    all. With `by_dictionary`, it is enough that WordNet lists several senses.
    """
    nouns = binary(senses.nouns.counts)
    width = senses.candidates.shape[1]
    # A reading is one noun in one of its senses.
    columns, readings = compact(nouns.indices * width + senses.ranks)
    noun_of_reading = readings // width
    sense_of_reading = np.searchsorted(senses.synsets, senses.candidates.ravel()[readings])
    texts = sparse.csr_array((nouns.data, columns, nouns.indptr), (nouns.shape[0], len(readings)))
    before, after = entropies(
        group_sums(nouns, noun_labels).T, group_sums(texts, sense_labels).T, noun_of_reading
    )
    listed = (senses.candidates >= 0).sum(axis=1)
    polysemous = (listed if by_dictionary else np.bincount(noun_of_reading)) > 1
    shares_sense = np.bincount(sense_of_reading)[sense_of_reading] > 1
    synonymous = np.bincount(noun_of_reading, shares_sense) > 0
    by_frequency = np.argsort(-document_frequency(nouns), kind="stable")
    common = np.argsort(by_frequency) < frequent * nouns.shape[1]
    kept = (polysemous | synonymous) & common & ((before - after >= gain) | (after == 0))
    return np.unique(sense_of_reading[kept[noun_of_reading]])


def entropies(nouns: Sparse, readings: Sparse, noun_of_reading: Array) -> tuple[Array, Array]:
    """Each noun's entropy over clusters, and the mean entropy of its readings, in bits.

    The matrices count the texts of each noun, and of each reading, in each cluster.
    """
    sizes = readings.sum(axis=1)
    totals = np.bincount(noun_of_reading, sizes * _row_entropies(readings))
    return _row_entropies(nouns), totals / np.bincount(noun_of_reading, sizes)


def _row_entropies(counts: Sparse) -> Array:
    entries = counts.tocoo()
    shares = entries.data.astype(np.float64) / counts.sum(axis=1)[entries.row]
    return np.asarray(np.bincount(entries.row, entr(shares), counts.shape[0]) / np.log(2))
