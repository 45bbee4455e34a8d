"""Wu-Palmer similarity in compiled loops.

One synset's distances to its ancestors are marked in a table; another's lineage is then read,
deepest first, until it meets a mark. That ancestor is their least common subsumer.
"""

import numpy as np
from numpy.typing import ArrayLike

from gistmap.arrays import Array, Sparse, kernel
from gistmap.knowledge.wordnet.lexicon import Lexicon
from gistmap.parallel import cores, map_threads

Taxonomy = tuple[Array, Array, Array, Array]
_UNMARKED = 255


def wu_palmer(lexicon: Lexicon, first: ArrayLike, second: ArrayLike) -> Array:
    left, right = np.broadcast_arrays(np.asarray(first, np.int32), np.asarray(second, np.int32))
    pairs = np.stack([left.ravel(), right.ravel()])
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < len(lexicon.heads):
        raise IndexError(f"synsets are numbered from 0 to {len(lexicon.heads) - 1}")
    return _pair_similarities(_taxonomy(lexicon), pairs[0], pairs[1]).reshape(left.shape)


def context_scores(lexicon: Lexicon, nouns: Sparse, candidates: Array) -> Array:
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
        np.repeat(np.arange(nouns.shape[0]), np.diff(offsets))[entries],
    )

    def score(some: Array) -> None:
        _score_nouns(_taxonomy(lexicon), candidates, (offsets, columns), by_noun, some, scores)

    list(map_threads(score, np.array_split(ambiguous, 4 * cores())))
    return scores


def _taxonomy(lexicon: Lexicon) -> Taxonomy:
    return lexicon.lineage_offsets, lexicon.lineage, lexicon.lineage_distances, lexicon.depths


@kernel
def _mark(taxonomy: Taxonomy, synset: int, marks: Array, on: bool) -> None:
    offsets, lineage, distances, _ = taxonomy
    for place in range(offsets[synset], offsets[synset + 1]):
        marks[lineage[place]] = distances[place] if on else _UNMARKED


@kernel
def _similarity(taxonomy: Taxonomy, marks: Array, synset: int) -> float:
    offsets, lineage, distances, depths = taxonomy
    if marks[synset] == 0:
        return 1.0
    for place in range(offsets[synset], offsets[synset + 1]):
        shared = lineage[place]
        if marks[shared] != _UNMARKED:
            both = 2.0 * depths[shared]
            return float(both / (both + marks[shared] + distances[place]))
    return 0.0


@kernel
def _pair_similarities(taxonomy: Taxonomy, first: Array, second: Array) -> Array:
    marks = np.full(len(taxonomy[3]), _UNMARKED, np.uint8)
    similarities = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        if pair == 0 or first[pair] != first[pair - 1]:
            _mark(taxonomy, first[max(pair - 1, 0)], marks, False)
            _mark(taxonomy, first[pair], marks, True)
        similarities[pair] = _similarity(taxonomy, marks, second[pair])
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
    """Works sense by sense, so that its similarity to a noun is computed once for all texts."""
    text_offsets, columns = by_text
    noun_offsets, entries, texts = by_noun
    marks = np.full(len(taxonomy[3]), _UNMARKED, np.uint8)
    known = np.empty(len(candidates), np.float32)
    for noun in nouns:
        for rank, sense in enumerate(candidates[noun]):
            if sense < 0:
                break
            _mark(taxonomy, sense, marks, True)
            known[:] = -1
            known[noun] = 0
            for place in range(noun_offsets[noun], noun_offsets[noun + 1]):
                total = 0.0
                for entry in range(text_offsets[texts[place]], text_offsets[texts[place] + 1]):
                    other = columns[entry]
                    if known[other] < 0:
                        for theirs in range(candidates.shape[1]):
                            if candidates[other, theirs] >= 0:
                                similarity = _similarity(taxonomy, marks, candidates[other, theirs])
                                known[other] = max(known[other], similarity)
                    total += known[other]
                scores[entries[place], rank] = total
            _mark(taxonomy, sense, marks, False)
