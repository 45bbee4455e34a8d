"""Documents with their topics: the one source of the tables, whether of a run or of new texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from gistmap.arrays import Array, Sparse, rank_in_group
from gistmap.features.parts import Parts
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.io.tables import unique_names, with_columns
from gistmap.mentions.tone import TONE_NAMES
from gistmap.model.counts import Counts
from gistmap.model.mentions import CODING, find_mentions, weighed_topics
from gistmap.model.predictions import blank_predictions, take_predictions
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

    has_mentions: bool = False
    """Whether a document may have several parts and topics, each mention with a tone."""
    codings: Array = field(default_factory=lambda: np.zeros(0, CODING))
    assign_all: bool = False

    @property
    def has_several(self) -> bool:
        """Whether a document may have several topics: by its parts, or by the user's codes."""
        return self.has_mentions or bool(len(self.codings))

    @cached_property
    def mentions(self) -> Array:
        """Of `MENTION`. Without `has_mentions`, one for each document that has a topic."""
        return find_mentions(
            self.parts, self.predictions, self.codings, self.tree, assign_all=self.assign_all
        )

    @cached_property
    def main_texts(self) -> Array:
        """The text that gives each document its main topic, else its first."""
        texts = np.full(len(self.documents), -1)
        texts[self.parts.rows[::-1]] = self.parts.texts[::-1]
        if self.has_mentions:
            first = self._ranked(0)
            texts[first["row"]] = first["text"]
        return texts

    @cached_property
    def main(self) -> Array:
        """A prediction for each document. With mentions, `second` is the next topic it raises."""
        if not self.has_several:
            return take_predictions(self.predictions, self.main_texts)
        main, first, second = (
            blank_predictions(len(self.documents)),
            self._ranked(0),
            self._ranked(1),
        )
        main["leaf"][first["row"]], main["confidence"][first["row"]] = (
            first["leaf"],
            first["confidence"],
        )
        main["second"][second["row"]] = second["leaf"]
        own = take_predictions(self.predictions, self.main_texts)
        main["fit"] = own["fit"]
        if not self.has_mentions:
            uncoded = ~np.isin(np.arange(len(main)), self.codings["row"])
            main[uncoded] = own[uncoded]
        return main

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

    def membership(self, nodes: Sequence[int], tone: int | None = None) -> Sparse:
        """Documents by `nodes`: 1 where the document mentions the node, in that `tone` if given."""
        if not self.has_several and tone is None:
            rows, leaves = self.parts.rows, self.predictions["leaf"][self.parts.texts]
        else:
            some = self.mentions if tone is None else self.mentions[self.mentions["tone"] == tone]
            rows, leaves = some["row"], some["leaf"]
        return self.tree.membership(rows, leaves, len(self.documents), nodes)

    @cached_property
    def counts(self) -> Counts:
        nodes = list(self.tree.nodes)

        def count(tone: int | None) -> Counter[int]:
            sizes = np.bincount(self.membership(nodes, tone).indices, minlength=len(nodes))
            return Counter(dict(zip(nodes, sizes.tolist(), strict=True)))

        tones = map(count, (1, -1) if self.has_mentions else ())
        return Counts(count(None), Counter(self.status), *tones)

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
        if self.has_several:
            best, ranks = self._ranking
            listed: list[list[int]] = [[] for _ in self.documents]
            for row, topic in best[np.argsort(ranks, kind="stable")][["row", "topic"]].tolist():
                listed[row].append(topic)
            ours["topics"] = ["; ".join(map(str, own)) for own in listed]
            ours["topic_names"] = ["; ".join(map(names.__getitem__, own)) for own in listed]
        return with_columns(self.documents.table, ours)

    def mention_table(self) -> Any:
        mentions, documents = self.mentions, self.documents
        ids, texts, names = documents.ids, documents.texts, self.tree.names
        spans = mentions[["row", "start", "end"]].tolist()
        return table_of(
            {
                "row": mentions["row"].astype(np.int64) + documents.start + 1,
                "id": [ids[row] for row, _, _ in spans],
                "topic": mentions["topic"].astype(np.int64),
                "topic_name": [names[topic] for topic in mentions["topic"].tolist()],
                "start": mentions["start"].astype(np.int64),
                "end": mentions["end"].astype(np.int64),
                "quote": [texts[row][start:end] for row, start, end in spans],
                "tone": [TONE_NAMES[tone] for tone in mentions["tone"].tolist()],
                "confidence": np.round(mentions["confidence"].astype(np.float64), 4),
            }
        )

    def code_table(self) -> Any:
        """Each document's id, then a column of 0 and 1 for each topic, under its name."""
        names = self.tree.names
        marks = self.membership(list(names)).astype(np.int8).toarray(order="F")
        columns = dict(zip(unique_names(["id", *names.values()])[1:], marks.T, strict=True))
        return table_of({"id": self.documents.ids} | columns)

    def weights(self) -> Array:
        """Documents by topics in the order of their ids: each topic's part of the document."""
        (best, weights), topics = self._weighed, np.array(list(self.tree.names))
        table = np.zeros((len(self.documents), len(topics)))
        table[best["row"], np.searchsorted(topics, best["topic"])] = weights
        return table

    @cached_property
    def _weighed(self) -> tuple[Array, Array]:
        return weighed_topics(self.mentions, self.codings, self.tree)

    @cached_property
    def _ranking(self) -> tuple[Array, Array]:
        best, weights = self._weighed
        return best, rank_in_group(best["row"], weights)

    def _ranked(self, rank: int) -> Array:
        """The surest mention of each document's first, or second, topic."""
        best, ranks = self._ranking
        return np.asarray(best[ranks == rank])


def topic_table(topics: Sequence[Topic], has_mentions: bool = False) -> Any:
    columns: dict[str, list[Any]] = {
        "topic": [topic.id for topic in topics],
        "name": [topic.name for topic in topics],
        "size": [topic.size for topic in topics],
        "share": [round(topic.share, 6) for topic in topics],
        "parent": [topic.parent for topic in topics],
        "parent_name": [topic.parent_name for topic in topics],
        "description": [topic.description for topic in topics],
        "keywords": [", ".join(topic.keywords) for topic in topics],
    }
    for place in range(EXAMPLES):
        examples = ["".join(topic.examples[place : place + 1]) for topic in topics]
        columns[f"example_{place + 1}"] = examples
    if has_mentions:
        columns["positive"] = [topic.positive for topic in topics]
        columns["negative"] = [topic.negative for topic in topics]
    optional = {
        "subtopics": ["; ".join(sub.name for sub in topic.subtopics) for topic in topics],
        "summary": [topic.summary for topic in topics],
        "wikipedia_articles": ["; ".join(a.title for a in topic.articles) for topic in topics],
        "wikipedia_categories": ["; ".join(c.title for c in topic.categories) for topic in topics],
    }
    return table_of(columns | {name: cells for name, cells in optional.items() if any(cells)})
