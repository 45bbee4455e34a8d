"""Everything needed to put texts into topics, without the documents themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gistmap.arrays import Array, find
from gistmap.io.documents import Documents
from gistmap.io.tables import with_columns
from gistmap.parallel import HERE, Workers, spans
from gistmap.topics.assigning.assigner import Assigner, unjudged
from gistmap.topics.assigning.features import CHUNK, Distinct, Features
from gistmap.topics.assigning.reader import Reader
from gistmap.topics.settings import Settings
from gistmap.topics.topic import Topic
from gistmap.views.encoder import Encoder


@dataclass(frozen=True, eq=False)
class Judged:
    """Some different cleaned texts."""

    keys: Array
    verdicts: Array
    features: Features


@dataclass(frozen=True, eq=False)
class Met:
    """What a model made of some rows."""

    key_of_row: Array
    verdict_of_row: Array
    unseen: Judged


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    reader: Reader
    assigner: Assigner
    topics: tuple[Topic, ...]
    """Largest first."""
    keys: Array
    """Of the cleaned texts that the model has seen."""
    verdicts: Array
    """For each key; see `assigner.VERDICT`."""
    text_columns: tuple[str, ...] = ()
    """Where to look for the text in a new file."""

    @cached_property
    def names(self) -> dict[int, str]:
        return {topic.id: topic.name for topic in self.topics}

    def places(self, keys: Array) -> Array:
        """Where some texts stand in `keys`; -1 for one that the model has not seen."""
        order, ascending = self._lookup
        return np.append(order, -1)[find(ascending, keys)]

    def recall(self, keys: Array) -> Array:
        """The stored verdicts; an unseen text gets a blank one."""
        return spread(self.verdicts, self.places(keys))

    def judge(self, texts: Distinct) -> tuple[Array, Features]:
        """Verdicts for texts that the model has not seen, and the features behind them."""
        features = self.reader.features(texts)
        return self.assigner.judge(features, force=self.settings.assign_all), features

    def meet(self, raw: Distinct) -> Met:
        """All the work on one chunk of raw texts, wherever it runs and whichever command asks."""
        texts = self.reader.distinct(raw.texts, raw.embeddings)
        places = self.places(texts.keys)
        verdicts, unseen = spread(self.verdicts, places), np.flatnonzero(places < 0)
        verdicts[unseen], features = self.judge(texts.take(unseen))
        judged = Judged(texts.keys[unseen], verdicts[unseen], features)
        return Met(texts.key_of_row, spread(verdicts, texts.of_row), judged)

    def predict(
        self, texts: Sequence[str], embeddings: Array | None = None, workers: Workers = HERE
    ) -> tuple[Array, Array]:
        """A verdict for each row, and which rows hold no words."""
        raw = Distinct.among(texts, embeddings)
        verdicts, blank = unjudged(len(raw)), np.ones(len(raw) + 1, bool)
        parts = workers.map(self._predict, raw.chunks())
        for span, part in zip(spans(len(raw), CHUNK), parts, strict=True):
            verdicts[span], blank[span] = part
        return spread(verdicts, raw.of_row), blank[raw.of_row]

    def _predict(self, raw: Distinct) -> tuple[Array, Array]:
        met = self.meet(raw)
        return met.verdict_of_row, met.key_of_row == 0

    def probabilities(self, texts: Sequence[str], embeddings: Array | None = None) -> Array:
        """Rows by topics in the order of their ids. A row without words is even over them."""
        distinct = self.reader.distinct(texts, embeddings)
        ids = np.array(sorted(self.names), int)
        columns = find(ids, self.assigner.topic_ids)
        chances = np.zeros((len(distinct) + 1, len(ids)))
        for span in spans(len(distinct), CHUNK):
            some = distinct.take(span)
            found = self.assigner.probabilities(self.reader.features(some), self.recall(some.keys))
            chances[span, columns[columns >= 0]] = found[:, columns >= 0]
        chances[chances.sum(axis=1) == 0] = 1
        return np.asarray((chances / chances.sum(axis=1, keepdims=True))[distinct.of_row])

    def assign(self, documents: Documents) -> Any:
        """The documents' table with our columns added."""
        return self.table(documents, *self.predict(documents.texts))

    def table(self, documents: Documents, verdicts: Array, blank: Array) -> Any:
        topics = verdicts["topic"]
        finer = {sub.id: sub.name for topic in self.topics for sub in topic.subtopics}
        ours = {
            "topic": topics.astype(np.int64),
            "topic_name": [self.names.get(topic, "") for topic in topics.tolist()],
            "confidence": np.round(verdicts["confidence"].astype(np.float64), 4),
            "second_topic": verdicts["second"].astype(np.int64),
            "status": statuses(documents, topics, blank),
            "subtopic_name": [finer.get(sub, "") for sub in verdicts["subtopic"].tolist()],
        }
        return with_columns(documents.table, ours)

    def relocated(self, encoder: str | Encoder | None, wikipedia: str | None) -> "Model":
        """Told where its encoder (a folder, or the caller's own) and its pack are now."""
        reader = self.reader
        if isinstance(encoder, str) and reader.encoder:
            reader = replace(reader, encoder=replace(reader.encoder, name=encoder))
        elif not isinstance(encoder, str | None):
            reader = replace(reader, supplied=encoder)
        if wikipedia and reader.wikipedia:
            reader = replace(reader, wikipedia=str(Path(wikipedia).resolve()))
        return replace(self, reader=reader)

    def assigning_all(self) -> "Model":
        """One that gives every misfit its nearest topic."""
        verdicts = self.verdicts.copy()
        misfits = verdicts["topic"] < 0
        verdicts["topic"][misfits], verdicts["second"][misfits] = verdicts["second"][misfits], -1
        return replace(self, settings=replace(self.settings, assign_all=True), verdicts=verdicts)

    @cached_property
    def _lookup(self) -> tuple[Array, Array]:
        order = np.argsort(self.keys, kind="stable")
        return order, self.keys[order]


def spread(verdicts: Array, places: Array) -> Array:
    """The verdicts at some places; -1 gives a blank one."""
    chosen = unjudged(len(places))
    chosen[places >= 0] = verdicts[places[places >= 0]]
    return chosen


def statuses(documents: Documents, topics: Array, blank: Array) -> list[str]:
    kinds = np.array(["ok", "no_fit", "empty"], object)
    status: list[str] = kinds[np.where(blank, 2, topics < 0)].tolist()
    for row, why in documents.problems.items():
        status[row] = f"unreadable: {why}"
    return status
