"""How close names lie to groups of texts, by the encoder."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from gistmap.arrays import Array, group_sums, unit_rows
from gistmap.topics.naming.candidates import Candidate
from gistmap.topics.naming.groups import Groups

_TEXTS_READ = 1000
_GAIN_OF_TWO = 1.6
"""How much nearer texts must lie to the better of two subjects than to any one alone."""


class Meaning:
    def __init__(self, vectors: Array, encode: Callable[[list[str]], Array]) -> None:
        self._vectors, self._encode = vectors, encode
        self._middle = vectors.mean(axis=0)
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
        return np.asarray(unit_rows(centres - centring * self._middle))

    def closeness(self, candidates: Sequence[Candidate], directions: Array) -> Array:
        """Learned candidates by directions."""
        cosines = self._cosines(candidates, directions)
        # Any added word brings a phrase a little nearer to the middle of many texts.
        lengths = np.array([len(it.stems) or 2 for it in candidates])
        return np.asarray(cosines - 0.04 * lengths[:, None])

    def halves(self, subjects: list[Candidate], labels: Array, group: int) -> list[Candidate]:
        """Two subjects that divide a group, each foreign to the other's half; or none."""
        if len(subjects) < 2:
            return []
        members = np.flatnonzero(labels == group)
        sample = members[:: 1 + len(members) // _TEXTS_READ]
        leanings = self._cosines(subjects, self._vectors[sample] - self._middle)
        most, found = _GAIN_OF_TWO * leanings.sum(axis=1).max(), []
        for pair in map(list, combinations(range(len(subjects)), 2)):
            farther, nearer = np.sort(leanings[pair], axis=0).sum(axis=1)
            words = [word for it in pair for word in subjects[it].text.split()]
            if nearer > most and farther < 0 and len(words) == len(set(words)):
                most, found = nearer, [subjects[it] for it in pair]
        return found

    def _cosines(self, candidates: Sequence[Candidate], directions: Array) -> Array:
        vectors = np.array([self._known[it.gloss or it.text] for it in candidates])
        return np.asarray(vectors.reshape(-1, directions.shape[1]) @ directions.T)
