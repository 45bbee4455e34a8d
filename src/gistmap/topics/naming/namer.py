"""Choose each group's name."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np

from gistmap.arrays import Array, group_sums
from gistmap.text.corpus import Corpus


@dataclass(frozen=True)
class Description:
    name: str
    keywords: tuple[str, ...]
    senses: tuple[str, ...] = ()


class Namer:
    def __init__(
        self,
        corpus: Corpus,
        *,
        vectors: Array | None = None,
        encode: Callable[[list[str]], Array] | None = None,
        wordnet: Path | None = None,
    ) -> None:
        self._corpus = corpus

    def topics(self, labels: Array, taken: Collection[str] = ()) -> list[Description]:
        counts = group_sums(self._corpus.counts.sign(), labels)
        total = self._corpus.counts.sign().sum(axis=0)
        used = {name.casefold() for name in taken}
        described = []
        for label in range(counts.shape[0]):
            row = counts[[label]]
            best = row.indices[np.argsort(-(row.data**2) / total[row.indices])[:8]]
            keywords = tuple(self._corpus.words[word] for word in best)
            base = " ".join(keywords[:2]).capitalize() or "Topic"
            names = chain([base], (f"{base} {number}" for number in count(2)))
            name = next(name for name in names if name.casefold() not in used)
            used.add(name.casefold())
            described.append(Description(name, keywords))
        return described

    def subtopics(
        self, labels: Array, topic_of_label: Array, topic_names: Sequence[str]
    ) -> list[Description]:
        return self.topics(labels, topic_names)

    def parents(
        self, labels: Array, parent_of_topic: Array, topics: Sequence[Description]
    ) -> list[str]:
        return [one.name for one in self.topics(np.append(parent_of_topic, -1)[labels])]
