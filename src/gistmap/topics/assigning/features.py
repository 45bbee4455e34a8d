"""What the assigner knows of a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, group_sums, one_hot, text_keys, unit_rows
from gistmap.parallel import spans

TERM_SPACE = 2**31 - 1
"""Terms are known by a hash below this, so new words need no new vocabulary."""
CHUNK = 2048
"""How many texts are cleaned, tokenised, encoded and judged together."""
_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class Features:
    terms: Sparse
    """Texts by hashed terms (stems, senses, concepts), holding ln(1 + count)."""
    vectors: Array
    """The encoder's, in int8 at any scale. No columns without an encoder."""

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: Array | slice) -> "Features":
        return Features(self.terms[rows], self.vectors[rows])

    @property
    def unit_vectors(self) -> Array | None:
        return unit_rows(self.vectors.astype(np.float32)) if self.vectors.shape[1] else None

    @staticmethod
    def stack(parts: Sequence["Features"]) -> "Features":
        terms = sparse.vstack([part.terms for part in parts], format="csr")
        return Features(terms, np.concatenate([part.vectors for part in parts]))


def as_int8(vectors: Array) -> Array:
    """Directions in a quarter of the memory, and in whole numbers, which sum exactly."""
    whole = np.empty(vectors.shape, np.int8)
    for span in spans(len(vectors), _AT_ONCE):
        largest = np.abs(vectors[span]).max(axis=1, keepdims=True, initial=0)
        whole[span] = np.round(vectors[span] / np.maximum(largest, 1e-30) * 127)
    return whole


@dataclass(frozen=True, eq=False)
class Distinct:
    """The different texts among some rows, in the order of their keys."""

    texts: list[str]
    keys: Array
    of_row: Array
    """Each row's place in `texts`; -1 for a blank row."""
    copies: Array
    """How many documents hold each text."""
    embeddings: Array | None = None
    """The caller's own vectors, averaged over each text's rows."""

    def __len__(self) -> int:
        return len(self.texts)

    @staticmethod
    def among(
        texts: Sequence[str], embeddings: Array | None = None, copies: Array | None = None
    ) -> "Distinct":
        """With `copies`, each row stands for that many documents."""
        rows = [row for row, text in enumerate(texts) if text]
        all_keys = text_keys(texts[row] for row in rows)
        keys, first, places = np.unique(all_keys, return_index=True, return_inverse=True)
        of_row = np.full(len(texts), -1)
        of_row[rows] = places
        if embeddings is not None:
            # Whole numbers first, so that the sum does not depend on the rows' order.
            whole, rows_of = as_int8(embeddings), one_hot(of_row, len(keys)).T.tocsr()
            embeddings = np.empty((len(keys), whole.shape[1]), np.int8)
            for span in spans(len(keys), _AT_ONCE):
                some = rows_of[span]
                embeddings[span] = as_int8(group_sums(whole[some.indices], some.tocoo().row))
        copies = np.bincount(places, None if copies is None else copies[rows]).astype(np.int64)
        return Distinct([texts[rows[place]] for place in first], keys, of_row, copies, embeddings)

    def take(self, places: Array | slice) -> "Distinct":
        """Some of the texts, each as its own only row."""
        embeddings = None if self.embeddings is None else self.embeddings[places]
        texts = self.texts[places] if isinstance(places, slice) else [self.texts[i] for i in places]
        own_rows = np.arange(len(texts))
        return Distinct(texts, self.keys[places], own_rows, self.copies[places], embeddings)

    @property
    def key_of_row(self) -> Array:
        """0 for a blank row, which no text has but by a chance of one in 2**64."""
        return np.append(self.keys, np.uint64(0))[self.of_row]

    def chunks(self) -> Iterator["Distinct"]:
        return map(self.take, spans(len(self), CHUNK))
