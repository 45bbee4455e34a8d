"""Fodeh's core semantic features: the senses of nouns that disambiguation makes more telling."""

import numpy as np
from scipy import sparse
from scipy.special import entr

from gistmap.arrays import Array, Sparse, compact, group_sums
from gistmap.knowledge.wordnet.lexicon import Lexicon
from gistmap.views.senses import Senses
from gistmap.views.weighting import binary
from gistmap.views.words import document_frequency


def core_senses(
    senses: Senses,
    noun_labels: Array,
    sense_labels: Array,
    gain: float,
    frequent: float,
    lexicon: Lexicon | None = None,
) -> Array:
    """The core columns of `senses.counts`, given a clustering on nouns and one on senses.

    A noun counts if it is among the `frequent` share, is polysemous or has a synonym, and the
    entropy of its senses over the clusters is zero, or lower than its own by `gain`. Polysemy and
    synonymy are those of the `lexicon` or, without one, those seen in these texts.

    Entropy is in base k, so that it runs from 0 to 1. In bits, with many clusters, nearly any rare
    noun gains 0.5 by chance, and the core covers every text.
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
    gains = (before - after) / np.log2(max(noun_labels.max() + 1, 2))
    if lexicon:
        meanings = np.diff(lexicon.sense_offsets)[senses.nouns.lemmas]
        nouns_of_sense = np.bincount(lexicon.sense_synsets)[senses.synsets]
    else:
        meanings, nouns_of_sense = np.bincount(noun_of_reading), np.bincount(sense_of_reading)
    has_synonym = np.bincount(noun_of_reading, nouns_of_sense[sense_of_reading] > 1) > 0
    by_frequency = np.argsort(-document_frequency(nouns), kind="stable")
    common = np.argsort(by_frequency) < frequent * nouns.shape[1]
    kept = ((meanings > 1) | has_synonym) & common & ((gains >= gain) | (after == 0))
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
