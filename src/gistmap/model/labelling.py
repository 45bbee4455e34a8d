"""Documents with their topics: the one source of the tables, whether of a run or of new texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gistmap.arrays import Array, Sparse
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.io.tables import with_columns
from gistmap.model.counts import Counts
from gistmap.model.parts import Parts
from gistmap.model.predictions import take_predictions
from gistmap.model.topic import EXAMPLES, Topic
from gistmap.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Labelling:
    """Each array that it gives has an entry for each document, and -1 where there is none."""

    documents: Documents
    parts: Parts
    predictions: Array
    """For the texts that the parts refer to."""
    tree: Tree

    @cached_property
    def main_texts(self) -> Array:
        """The text that gives each document its topic."""
        texts = np.full(len(self.documents), -1)
        texts[self.parts.rows] = self.parts.texts
        return texts

    @cached_property
    def main(self) -> Array:
        """The predictions for `main_texts`."""
        return take_predictions(self.predictions, self.main_texts)

    @property
    def topics(self) -> Array:
        return self.tree.topic_of(self.main["leaf"])

    @property
    def subtopics(self) -> Array:
        return self.tree.subtopic_of(self.main["leaf"])

    @property
    def second(self) -> Array:
        return self.tree.topic_of(self.main["second"])

    @cached_property
    def status(self) -> list[str]:
        kinds = np.array(["ok", "no_fit", "empty"], object)
        status: list[str] = kinds[np.where(self.main_texts < 0, 2, self.topics < 0)].tolist()
        for row, why in self.documents.problems.items():
            status[row] = f"unreadable: {why}"
        return status

    def membership(self, nodes: Sequence[int]) -> Sparse:
        """Documents by `nodes`: 1 where a part of the document is in the node."""
        leaves = self.predictions["leaf"][self.parts.texts]
        return self.tree.membership(self.parts.rows, leaves, len(self.documents), nodes)

    @cached_property
    def counts(self) -> Counts:
        nodes = list(self.tree.nodes)
        sizes = np.bincount(self.membership(nodes).indices, minlength=len(nodes)).tolist()
        return Counts(Counter(dict(zip(nodes, sizes, strict=True))), Counter(self.status))

    def document_table(self) -> Any:
        """The documents' own table, with our columns added."""
        names = {-1: ""} | {node.id: node.name for node in self.tree.nodes.values()}
        ours = {
            "topic": self.topics,
            "topic_name": [names[topic] for topic in self.topics.tolist()],
            "confidence": np.round(self.main["confidence"].astype(np.float64), 4),
            "second_topic": self.second,
            "status": self.status,
            "subtopic_name": [names[node] for node in self.subtopics.tolist()],
        }
        return with_columns(self.documents.table, ours)


def topic_table(topics: Sequence[Topic]) -> Any:
    columns: dict[str, list[Any]] = {
        "topic": [topic.id for topic in topics],
        "name": [topic.name for topic in topics],
        "size": [topic.size for topic in topics],
        "share": [round(topic.share, 6) for topic in topics],
        "parent": [topic.parent for topic in topics],
        "parent_name": [topic.parent_name for topic in topics],
        "keywords": [", ".join(topic.keywords) for topic in topics],
    }
    for place in range(EXAMPLES):
        examples = ["".join(topic.examples[place : place + 1]) for topic in topics]
        columns[f"example_{place + 1}"] = examples
    optional = {
        "subtopics": ["; ".join(sub.name for sub in topic.subtopics) for topic in topics],
        "summary": [topic.summary for topic in topics],
        "wikipedia_articles": ["; ".join(a.title for a in topic.articles) for topic in topics],
        "wikipedia_categories": ["; ".join(c.title for c in topic.categories) for topic in topics],
    }
    return table_of(columns | {name: cells for name, cells in optional.items() if any(cells)})
