"""How close names lie to groups of texts, by the encoder."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from gistmap.arrays import Array, group_sums, unit_rows
from gistmap.topics.naming.candidates import Candidate
from gistmap.topics.naming.groups import Groups


class Meaning:
    def __init__(self, vectors: Array, encode: Callable[[list[str]], Array]) -> None:
        self._vectors, self._encode = vectors, encode
        self._known: dict[str, Array] = {}

    def learn(self, candidates: Iterable[Candidate]) -> None:
        """Encode, in one call, those that are new."""
        texts = dict.fromkeys(it.gloss or it.text for it in candidates)
        if new := [text for text in texts if text not in self._known]:
            self._known.update(zip(new, unit_rows(np.asarray(self._encode(new))), strict=True))

    def directions(self, groups: Groups, centring: float) -> Array:
        """Each group's mean vector, less `centring` times the corpus's."""
        sums = group_sums(self._vectors, groups.labels, len(groups.sizes))
        centres = sums / np.maximum(groups.sizes, 1)[:, None]
        return np.asarray(unit_rows(centres - centring * self._vectors.mean(axis=0)))

    def closeness(self, candidates: Sequence[Candidate], directions: Array) -> Array:
        """Learned candidates by directions."""
        vectors = np.array([self._known[it.gloss or it.text] for it in candidates])
        cosines = vectors.reshape(-1, directions.shape[1]) @ directions.T
        # Any added word brings a phrase a little nearer to the middle of many texts.
        lengths = np.array([len(it.stems) or 2 for it in candidates])
        return np.asarray(cosines - 0.04 * lengths[:, None])
