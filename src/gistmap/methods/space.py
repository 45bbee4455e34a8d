"""One set of points for a corpus, joined from its views, and their neighbours."""

from functools import cached_property

import numpy as np

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.cluster import graph
from gistmap.cluster.svd import leading_components
from gistmap.text.corpus import Corpus
from gistmap.views.words import document_frequency, tfidf


class Space:
    def __init__(self, corpus: Corpus, vectors: Array | None, seed: int) -> None:
        self.corpus, self.vectors, self.seed = corpus, vectors, seed

    @cached_property
    def counts(self) -> Sparse:
        counts = self.corpus.stem_counts
        return counts[:, np.flatnonzero(document_frequency(counts) > 1)]

    @cached_property
    def points(self) -> Array:
        words = (
            centred(leading_components(tfidf(self.counts, sublinear=True), 100, self.seed))
            if self.counts.nnz
            else np.zeros((len(self.corpus), 2), np.float32)
        )
        views = [words] if self.vectors is None else [0.6 * words, centred(self.vectors)]
        joined = np.hstack([*views, np.zeros((len(words), 2), np.float32)])
        directions = np.linalg.eigh(joined.T @ joined)[1][:, ::-1][:, :128]
        return np.asarray(unit_rows(joined @ directions))

    @cached_property
    def graph(self) -> Sparse:
        if len(self.points) < 2:
            return graph.edges(np.zeros((1, 0), np.int32), np.zeros((1, 0)))
        return graph.fuzzy_graph(*graph.neighbours(self.points, 15))


def centred(points: Array) -> Array:
    points = unit_rows(points)
    return np.asarray(unit_rows(points - points.mean(axis=0)))
