"""Wu-Palmer similarity in compiled loops.

One synset's distances to its ancestors are marked in a table; another's lineage is then read,
deepest first, until it meets a mark. That ancestor is their least common subsumer.
"""

import numpy as np
from numpy.typing import ArrayLike

from gistmap.arrays import Array, Sparse, kernel, rows_of
from gistmap.parallel import cores, map_threads

Taxonomy = tuple[Array, Array, Array, Array]
_UNMARKED = 255


def wu_palmer(taxonomy: Taxonomy, first: ArrayLike, second: ArrayLike) -> Array:
    left, right = np.broadcast_arrays(np.asarray(first, np.int32), np.asarray(second, np.int32))
    pairs = np.stack([left.ravel(), right.ravel()])
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < len(taxonomy[-1]):
        raise IndexError(f"synsets are numbered from 0 to {len(taxonomy[-1]) - 1}")
    return _pair_similarities(taxonomy, pairs[0], pairs[1]).reshape(left.shape)


def context_scores(taxonomy: Taxonomy, nouns: Sparse, candidates: Array) -> Array:
    """How well each sense of a noun fits each text that holds the noun.

    `nouns` is texts by nouns, and `candidates` lists each noun's synsets, padded with -1. The
    result has a row for each stored entry of `nouns`: for each candidate, the sum over the text's
    other nouns of its greatest similarity to one of theirs. Nouns with one sense score zero.
    """
    scores = np.zeros((nouns.nnz, candidates.shape[1]), np.float32)
    ambiguous = np.flatnonzero((candidates[:, 1:] >= 0).any(axis=1))
    offsets, columns = nouns.indptr.astype(np.int64), nouns.indices.astype(np.int32)
    entries = np.argsort(columns, kind="stable")
    by_noun = (
        np.searchsorted(columns[entries], np.arange(nouns.shape[1] + 1)),
        entries,
        rows_of(nouns)[entries],
    )

    def score(some: Array) -> None:
        _score_nouns(taxonomy, candidates, (offsets, columns), by_noun, some, scores)

    list(map_threads(score, np.array_split(ambiguous, 4 * cores())))
    return scores


@kernel
def _similarities(taxonomy: Taxonomy, marks: Array, synset: int, others: Array) -> Array:
    """Of one synset to many. `marks` is scratch space, all unmarked before and after."""
    offsets, lineage, distances, depths = taxonomy
    own = slice(offsets[synset], offsets[synset + 1])
    marks[lineage[own]] = distances[own]
    similarities = np.zeros(len(others), np.float32)
    for at, other in enumerate(others):
        for place in range(offsets[other], offsets[other + 1]):
            shared = lineage[place]
            if marks[shared] != _UNMARKED:
                both = 2.0 * depths[shared]
                similarities[at] = both / (both + marks[shared] + distances[place])
                break
        if other == synset:
            similarities[at] = 1
    marks[lineage[own]] = _UNMARKED
    return similarities


@kernel
def _pair_similarities(taxonomy: Taxonomy, first: Array, second: Array) -> Array:
    marks = np.full(len(taxonomy[3]), _UNMARKED, np.uint8)
    similarities = np.empty(len(first), np.float32)
    start = 0
    for end in range(1, len(first) + 1):
        if end == len(first) or first[end] != first[start]:
            others = second[start:end]
            similarities[start:end] = _similarities(taxonomy, marks, first[start], others)
            start = end
    return similarities


@kernel
def _score_nouns(
    taxonomy: Taxonomy,
    candidates: Array,
    by_text: tuple[Array, Array],
    by_noun: tuple[Array, Array, Array],
    nouns: Array,
    scores: Array,
) -> None:
    """Works noun by noun, so that two nouns are compared once however many texts they share."""
    text_offsets, columns = by_text
    noun_offsets, entries, texts = by_noun
    marks = np.full(len(taxonomy[3]), _UNMARKED, np.uint8)
    met_by = np.full(len(candidates), -1)
    owners, synsets = np.empty(candidates.size, np.int32), np.empty(candidates.size, np.int32)
    closest = np.zeros(len(candidates), np.float32)
    for noun in nouns:
        met_by[noun], closest[noun], met = noun, 0, 0
        for text in texts[noun_offsets[noun] : noun_offsets[noun + 1]]:
            for other in columns[text_offsets[text] : text_offsets[text + 1]]:
                if met_by[other] != noun:
                    met_by[other] = noun
                    for rank in range(candidates.shape[1]):
                        owners[met], synsets[met] = other, candidates[other, rank]
                        met += candidates[other, rank] >= 0
        for rank, sense in enumerate(candidates[noun][candidates[noun] >= 0]):
            similarities = _similarities(taxonomy, marks, sense, synsets[:met])
            closest[owners[:met]] = 0
            for at in range(met):
                closest[owners[at]] = max(closest[owners[at]], similarities[at])
            for place in range(noun_offsets[noun], noun_offsets[noun + 1]):
                total = 0.0
                for entry in range(text_offsets[texts[place]], text_offsets[texts[place] + 1]):
                    total += closest[columns[entry]]
                scores[entries[place], rank] = total
