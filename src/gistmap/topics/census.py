"""Counts of documents, which add up over the parts of a corpus."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gistmap.arrays import Array


@dataclass(frozen=True)
class Census:
    topics: Counter[int] = field(default_factory=Counter)
    subtopics: Counter[int] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)

    @staticmethod
    def of(verdicts: Array, statuses: list[str]) -> "Census":
        return Census(_tally(verdicts["topic"]), _tally(verdicts["subtopic"]), Counter(statuses))

    def add(self, other: "Census") -> None:
        self.topics.update(other.topics)
        self.subtopics.update(other.subtopics)
        self.statuses.update(other.statuses)


def _tally(ids: Array) -> Counter[int]:
    values, counts = np.unique(ids, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
