"""Deduplicated texts, so that equal ones are worked on once and get equal topics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, group_sums, one_hot, text_keys
from gistmap.features.features import as_int8
from gistmap.parallel import spans

CHUNK = 2048
"""How many texts are cleaned, tokenised, encoded and classified together."""
_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class UniqueTexts:
    """The different texts of some rows, by ascending hash, with each row's index into them."""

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
    def of(
        texts: Sequence[str], embeddings: Array | None = None, copies: Array | None = None
    ) -> "UniqueTexts":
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
        return UniqueTexts(
            [texts[rows[place]] for place in first], keys, of_row, copies, embeddings
        )

    def take(self, places: Array | slice) -> "UniqueTexts":
        """Some of the texts, each as its own only row."""
        embeddings = None if self.embeddings is None else self.embeddings[places]
        texts = self.texts[places] if isinstance(places, slice) else [self.texts[i] for i in places]
        own_rows = np.arange(len(texts))
        return UniqueTexts(texts, self.keys[places], own_rows, self.copies[places], embeddings)

    def chunks(self) -> Iterator["UniqueTexts"]:
        return map(self.take, spans(len(self), CHUNK))
