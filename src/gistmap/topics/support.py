"""The terms that speak for a text's place, from the assigner's own scores."""

from collections.abc import Sequence

import numpy as np

from gistmap.arrays import Array, find, rank_in_group
from gistmap.topics.model import Model


def supporting_terms(
    model: Model, cleaned: Sequence[str], subtopics: Array, kind: str, most: int
) -> list[list[tuple[str, float]]]:
    """For each text, its strongest terms of one kind for its subtopic, with their scores."""
    corpus, assigner = model.reader.tokenise(cleaned), model.assigner
    found: list[list[tuple[str, float]]] = [[] for _ in cleaned]
    terms = next((each for each in model.reader.term_kinds(corpus) if each.kind == kind), None)
    if terms is None:
        return found
    support = assigner.term_support(model.reader.terms(corpus), subtopics).tocoo()
    # Walk from each word of each text, so that a stem is shown as that text spells it.
    pairs = corpus.counts if kind == "word" else corpus.counts @ terms.of_word
    pairs = pairs.tocoo()
    names = corpus.words if kind == "word" else terms.names
    hashes = terms.hashes[corpus.stem_of_word] if kind == "word" else terms.hashes
    width = max(len(assigner.terms), 1)
    columns = find(assigner.terms, hashes)[pairs.col]
    entries = find(
        support.row.astype(np.int64) * width + support.col,
        pairs.row.astype(np.int64) * width + columns,
    )
    usable = (columns >= 0) & (entries >= 0) & (assigner.places(subtopics)[pairs.row] >= 0)
    entries, first = np.unique(entries[usable], return_index=True)
    rows, shown, scores = support.row[entries], pairs.col[usable][first], support.data[entries]
    ranks = rank_in_group(rows, scores)
    best = np.flatnonzero((ranks < most) & (scores > 0))
    best = best[np.argsort(ranks[best])]
    for row, name, score in zip(*(a[best].tolist() for a in (rows, shown, scores)), strict=True):
        found[row].append((names[name], score))
    return found
