"""The terms that speak for a text's place, from the classifier's own scores."""

from collections.abc import Sequence

import numpy as np

from gistmap.arrays import Array, find, rank_in_group
from gistmap.model.result import Result


def supporting_terms(
    result: Result, cleaned: Sequence[str], leaves: Array, kind: str, most: int
) -> list[list[tuple[str, float]]]:
    """For each text, its strongest terms of one kind for its leaf, with their scores."""
    featurizer, classifier = result.featurizer, result.classifier
    corpus = featurizer.tokenise(cleaned)
    found: list[list[tuple[str, float]]] = [[] for _ in cleaned]
    terms = next((each for each in featurizer.term_kinds(corpus) if each.kind == kind), None)
    if terms is None:
        return found
    support = classifier.term_support(featurizer.terms(corpus), leaves).tocoo()
    # Walk from each word of each text, so that a stem is shown as that text spells it.
    pairs = corpus.counts if kind == "word" else corpus.counts @ terms.of_word
    pairs = pairs.tocoo()
    names = corpus.words if kind == "word" else terms.names
    hashes = terms.hashes[corpus.stem_of_word] if kind == "word" else terms.hashes
    width = max(len(classifier.terms), 1)
    columns = find(classifier.terms, hashes)[pairs.col]
    entries = find(
        support.row.astype(np.int64) * width + support.col,
        pairs.row.astype(np.int64) * width + columns,
    )
    usable = (columns >= 0) & (entries >= 0) & (classifier.places(leaves)[pairs.row] >= 0)
    entries, first = np.unique(entries[usable], return_index=True)
    rows, shown, scores = support.row[entries], pairs.col[usable][first], support.data[entries]
    ranks = rank_in_group(rows, scores)
    best = np.flatnonzero((ranks < most) & (scores > 0))
    best = best[np.argsort(ranks[best])]
    for row, name, score in zip(*(a[best].tolist() for a in (rows, shown, scores)), strict=True):
        found[row].append((names[name], score))
    return found
