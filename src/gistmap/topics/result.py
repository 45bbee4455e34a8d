"""A model together with its documents. Every table, report and edit derives from this."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gistmap.arrays import Array
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.topics.assigning.features import Features
from gistmap.topics.assigning.reader import clean
from gistmap.topics.census import Census
from gistmap.topics.model import Model, spread, statuses
from gistmap.topics.seeding.seeds import Seed
from gistmap.topics.settings import Settings
from gistmap.topics.support import supporting_terms
from gistmap.topics.topic import Topic

EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class Step:
    """How things stood before a change."""

    what: str
    """Such as "the merge of topics 3, 7"."""
    model: Model
    rows: int
    columns: tuple[str, ...]
    retyped: Any
    """An Arrow table of the columns whose type the change widened."""


@dataclass(frozen=True)
class History:
    steps: tuple[Step, ...] = ()
    """The latest changes, oldest first."""
    changes: int = 0
    fingerprint: str = ""
    next_topic: int = 0


@dataclass(frozen=True, eq=False)
class Result:
    """A "text" is a distinct cleaned text; texts stand in the order of `model.keys`."""

    model: Model
    documents: Documents
    text_of_row: Array
    """-1 for a row that is empty or unreadable."""
    features: Features
    text_positions: Array
    """Each text's place on the map."""
    notes: tuple[str, ...] = ()
    """What the reader of the result should know."""
    set_aside: tuple[tuple[str, int], ...] = ()
    """What was ignored as noise, and in how many documents."""
    seeds: tuple[Seed, ...] = ()
    history: History = History()
    corpus_statuses: dict[str, int] | None = None
    """Set where the documents are a sample, and the topics' sizes are of the whole corpus."""

    @property
    def settings(self) -> Settings:
        return self.model.settings

    @property
    def topics(self) -> tuple[Topic, ...]:
        return self.model.topics

    @property
    def language(self) -> str:
        return self.model.reader.language

    @property
    def encoder_name(self) -> str:
        return self.model.reader.encoder.name if self.model.reader.encoder else "none"

    @cached_property
    def verdicts(self) -> Array:
        """For each row."""
        return spread(self.model.verdicts, self.text_of_row)

    @property
    def labels(self) -> Array:
        return self.verdicts["topic"].astype(np.int64)

    @property
    def subtopics(self) -> Array:
        """-1 where the row's topic does not divide."""
        named = [sub.id for topic in self.topics for sub in topic.subtopics]
        return np.where(np.isin(self.verdicts["subtopic"], named), self.verdicts["subtopic"], -1)

    @property
    def confidence(self) -> Array:
        return self.verdicts["confidence"].copy()

    @property
    def second(self) -> Array:
        return self.verdicts["second"].astype(np.int64)

    @cached_property
    def status(self) -> list[str]:
        return statuses(self.documents, self.labels, self.text_of_row < 0)

    @property
    def status_counts(self) -> Counter[str]:
        return Counter(self.corpus_statuses or self.status)

    @cached_property
    def positions(self) -> Array:
        nowhere = np.full((1, 2), np.nan, np.float32)
        return np.asarray(np.concatenate([self.text_positions, nowhere])[self.text_of_row])

    @cached_property
    def fingerprint(self) -> str:
        """Tells this clustering from another, so that a file of changes meets the right ids."""
        if self.history.fingerprint:
            return self.history.fingerprint
        order = np.argsort(self.model.keys)
        pairs = self.model.keys[order].tobytes() + self.model.verdicts["topic"][order].tobytes()
        return hashlib.sha256(pairs).hexdigest()[:12]

    @property
    def next_topic(self) -> int:
        """The least id that no topic has ever had."""
        return max(self.history.next_topic, max(self.model.names, default=-1) + 1)

    @cached_property
    def row_of_text(self) -> Array:
        """The first row that holds each text."""
        texts, rows = np.unique(self.text_of_row, return_index=True)
        return np.asarray(rows[texts >= 0])

    @property
    def copies(self) -> Array:
        """How many rows hold each text."""
        return np.bincount(self.text_of_row + 1, minlength=len(self.model.keys) + 1)[1:]

    def texts_in(self, topics: Sequence[int]) -> Array:
        """In the random but fixed order of their keys."""
        texts = np.flatnonzero(np.isin(self.model.verdicts["topic"], topics))
        return np.asarray(texts[np.argsort(self.model.keys[texts])])

    def cleaned(self, texts: Sequence[int] | Array) -> list[str]:
        raw = [self.documents.texts[row] for row in self.row_of_text[texts]]
        return clean(self.model.reader.cleaner, raw)

    def deciding_words(self, rows: Sequence[int] | Array, most: int = 5) -> list[list[str]]:
        """The words that did most to put each row in its topic."""
        texts = clean(self.model.reader.cleaner, [self.documents.texts[row] for row in rows])
        found = supporting_terms(self.model, texts, self.verdicts["subtopic"][rows], "word", most)
        return [[word for word, _ in terms] for terms in found]

    def counted(self, corpus: Census | None = None) -> "Result":
        """With every topic's size and share taken from the rows, and the largest first.

        Or from the census of a `corpus`, of which the rows are a sample.
        """
        census = corpus or Census.of(self.verdicts, [])
        sizes, finer = census.topics, census.subtopics

        def count(topic: Topic) -> Topic:
            size = sizes.get(topic.id, 0)
            subtopics = [replace(sub, size=finer.get(sub.id, 0)) for sub in topic.subtopics]
            share = size / sizes.total()
            return replace(topic, size=size, share=share, subtopics=_largest_first(subtopics))

        topics = _largest_first([count(topic) for topic in self.topics])
        model = replace(self.model, topics=topics)
        return replace(self, model=model, corpus_statuses=dict(census.statuses) or None)

    def document_table(self) -> Any:
        return self.model.table(self.documents, self.verdicts, self.text_of_row < 0)

    def topic_table(self) -> Any:
        return topic_table(self.topics)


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


def _largest_first(groups: list[Any]) -> tuple[Any, ...]:
    return tuple(sorted(groups, key=lambda group: (-group.size, group.id)))
