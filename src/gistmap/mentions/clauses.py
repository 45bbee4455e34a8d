"""The parts of some documents, as every step of this package takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot, unit_rows
from gistmap.text.corpus import Corpus

Encode = Callable[[list[str]], Any]
"""Texts to a row of numbers each, such as an encoder's `encode`."""


@dataclass(frozen=True, eq=False)
class Clauses:
    """A document's parts are consecutive rows, in the order of its text."""

    corpus: Corpus
    documents: Array
    """Each part's document, as a number from 0."""
    vectors: Array | None = None
    """The encoder's vector of each part's own text, at any scale; None without an encoder."""

    def __len__(self) -> int:
        return len(self.documents)

    def take(self, rows: Array) -> "Clauses":
        vectors = None if self.vectors is None else self.vectors[rows]
        return Clauses(self.corpus.take(rows), self.documents[rows], vectors)

    def document_counts(self, matrix: Sparse) -> Array:
        """For each column of a matrix with a row for each part, how many documents have it."""
        return np.asarray((one_hot(self.documents).T @ matrix).sign().sum(axis=0))


def directions(vectors: Any) -> Array:
    """Rows as float32 of length one."""
    return np.asarray(unit_rows(np.asarray(vectors, np.float32)))


def word_marks(corpus: Corpus, words: Sequence[str]) -> Sparse:
    """Texts by `words`, with a one where the text holds the word."""
    places = {word: place for place, word in enumerate(words)}
    columns = np.array([places.get(word, -1) for word in corpus.words], np.int64)
    marks = sparse.csr_array((corpus.counts @ one_hot(columns, len(words))).sign())
    marks.sort_indices()  # so that sums run in the same order in any batch
    return marks
