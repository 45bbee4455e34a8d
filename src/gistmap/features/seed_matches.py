"""How much each text has to do with each seed topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, find, group_sums, text_keys, unit_rows
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer
from gistmap.features.similarity import cosines, shared_terms, unrelated_cosine
from gistmap.seeds.seed import Seed

_MOST_EXAMPLES = 20  # that are read for each seed; those that are documents all count
_WORDS_PART = 0.15
_POINTS_SCALE = 0.6  # centred points lie further apart than an encoder's vectors
_BY_MEANING, _BY_WORDS = 0.36, 0.15
"""What a seed's best texts must reach for its subject to be there at all."""
_RIVAL_PART = 0.67
"""Of a text's cosine with its own cluster's texts, which a seed must beat. At 0.8, broad names such
as "Sports" fail."""


@dataclass(frozen=True, eq=False)
class Matches:
    """Texts by seeds."""

    words: Array
    meaning: Array | None

    @staticmethod
    def of(featurizer: Featurizer, features: Features, seeds: Sequence[Seed]) -> "Matches":
        wordings = [[_wording(seed), *sorted(seed.examples)[:_MOST_EXAMPLES]] for seed in seeds]
        owners = np.repeat(np.arange(len(seeds)), [len(each) for each in wordings])
        texts = featurizer.unique([it for each in wordings for it in each])
        if not len(texts):
            return Matches(np.zeros((len(features), len(seeds)), np.float32), None)
        kept = texts.of_row >= 0
        asked, owners = (
            featurizer.for_queries().features(texts).take(texts.of_row[kept]),
            owners[kept],
        )
        words = shared_terms(features, asked, owners, len(seeds))
        if asked.unit_vectors is None:
            return Matches(words, None)
        directions = unit_rows(group_sums(asked.unit_vectors, owners, len(seeds)))
        unrelated = unrelated_cosine(features)
        return Matches(words, (cosines(features, directions) - unrelated) / (1 - unrelated))

    @cached_property
    def evidence(self) -> Array:
        """Above one where a text is plainly about a seed."""
        if self.meaning is None:
            return self.words / _BY_WORDS
        return np.asarray((self.meaning + 2 * _WORDS_PART * self.words) / _BY_MEANING)

    def lead(self, features: Features, clusters: Array) -> Array:
        """Above zero where a seed is nearly as close to a text as the texts of its cluster are.

        Among bank customers' questions, "Mortgage" is near to all, but not that near.
        """
        if (vectors := features.unit_vectors) is None or self.meaning is None:
            return np.ones_like(self.words)
        sums, others = group_sums(vectors, clusters), np.bincount(clusters)[clusters] - 1
        alike = ((vectors * sums[clusters]).sum(axis=1) - 1) / np.maximum(others, 1)
        unrelated = unrelated_cosine(features)
        rival = (alike - unrelated) / (1 - unrelated)
        return np.asarray(_BY_MEANING * self.evidence - _RIVAL_PART * rival[:, None])

    def strength(self, rows: Array | slice, best: int) -> Array:
        """For each seed, above one if the `best` of these texts are about it."""
        return np.asarray(np.sort(self.evidence[rows], axis=0)[-best:].mean(axis=0))

    def affinities(self, points: Array, known: Array) -> Array:
        """Above or below the average text's, in cosines. `known` gives some texts' seeds."""
        seeds = self.words.shape[1]
        centres = group_sums(points, known, seeds)
        examples = np.bincount(known + 1, minlength=seeds + 1)[1:]
        trust = examples / (examples + 2)
        if self.meaning is None:  # the texts that use a seed's words stand in for it
            centres = centres + 2 * unit_rows(self.words.T**2 @ points)
        found = _POINTS_SCALE * points @ unit_rows(centres).T
        if self.meaning is not None:
            found = trust * found + (1 - trust) * self.meaning
        found = found + _WORDS_PART * self.words
        found -= found.mean(axis=0)
        # A vague name moves all cosines less than an exact one, and would lose every contest.
        spread = np.maximum(found.std(axis=0), 1e-6)
        return np.asarray(found / np.sqrt(spread / spread.mean()), np.float32)


def known_seeds(featurizer: Featurizer, keys: Array, seeds: Sequence[Seed]) -> Array:
    """For each text, the seed that most often has it as an example; -1 if none has."""
    owners = np.repeat(np.arange(len(seeds)), [len(seed.examples) for seed in seeds])
    examples = featurizer.clean([text for seed in seeds for text in seed.examples])
    texts = find(keys, text_keys(examples), np.argsort(keys))
    pairs, votes = np.unique(np.column_stack([texts, owners]), axis=0, return_counts=True)
    known = np.full(len(keys) + 1, -1)
    for text, seed in pairs[np.argsort(votes, kind="stable")].tolist():
        known[text] = seed
    return known[:-1]


def _wording(seed: Seed) -> str:
    parts = [seed.name.replace("_", " "), seed.description, ", ".join(seed.keywords)]
    return ". ".join(filter(None, parts))
