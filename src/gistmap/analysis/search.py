"""The topics and documents nearest to a query."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.features.similarity import cosines, shared_terms
from gistmap.features.unique import UniqueTexts
from gistmap.model.result import Result
from gistmap.naming.describe import as_example

_WORDS_PART = 0.25  # enough to put an exact name or code first
_MOST_TOPICS = 5


@dataclass(frozen=True)
class TopicHit:
    topic: int
    name: str
    score: float
    """The mean over the tenth of its texts that is nearest."""


@dataclass(frozen=True)
class DocumentHit:
    document: str
    row: int
    """Counted from 0. Of documents with equal texts, the first."""
    topic: int
    text: str
    """Its opening or, with mentions, the part that matches."""
    score: float


@dataclass(frozen=True)
class Found:
    """Nearest first. Scores are at most 1."""

    topics: tuple[TopicHit, ...]
    documents: tuple[DocumentHit, ...]


def search(result: Result, query: str, most: int = 10, embedding: Array | None = None) -> Found:
    """By meaning and by words; by words and senses alone where the query cannot be encoded."""
    if not isinstance(query, str) or not query.strip():
        raise GistmapError("The query is empty. Give some words to search for.")
    if not isinstance(most, Integral) or most < 1:
        raise GistmapError(f"The number of documents must be at least 1, not {most!r}.")
    scores = _scores(result, query, embedding)
    topics = []
    for topic in result.topics:
        own = np.sort(scores[result.texts_in([topic.id])])[::-1]
        if len(own) and (score := float(own[: max(len(own) // 10, 3)].mean())) > 0:
            topics.append(TopicHit(topic.id, topic.name, score))
    documents = result.documents
    best = np.lexsort((result.texts.keys, -scores))
    best = best[scores[best] > 0]
    firsts = result.first_parts[best]
    once = np.sort(np.unique(firsts["row"], return_index=True)[1])[:most]
    hits = (
        DocumentHit(
            documents.ids[row], row, topic, as_example(documents.texts[row][start:end]), score
        )
        for (row, start, end), topic, score in zip(
            firsts[once][["row", "start", "end"]].tolist(),
            result.topic_of_text[best[once]].tolist(),
            scores[best[once]].tolist(),
            strict=True,
        )
    )
    return Found(tuple(sorted(topics, key=lambda hit: -hit.score)[:_MOST_TOPICS]), tuple(hits))


def _scores(result: Result, query: str, embedding: Array | None) -> Array:
    featurizer = result.featurizer.for_queries(has_vectors=embedding is not None)
    asked = featurizer.features(UniqueTexts.of([query.strip()], embedding))
    by_words = shared_terms(result.texts.features, asked, np.zeros(1, int), 1)[:, 0]
    if asked.unit_vectors is None:
        return by_words
    by_meaning = cosines(result.texts.features, asked.unit_vectors)[:, 0]
    return np.asarray((1 - _WORDS_PART) * by_meaning + _WORDS_PART * by_words)
