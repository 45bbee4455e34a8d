"""Corrections. Each gives a new result, and changes no topic that it does not name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.tables import name_key
from gistmap.methods.table import find_method, run_method
from gistmap.topics.assigning.assigner import unjudged
from gistmap.topics.changing.revise import (
    described,
    new_topic,
    reassigned,
    regrouped,
    rescored,
    with_topics,
    with_verdicts,
)
from gistmap.topics.finding.describe import as_example
from gistmap.topics.finding.levels import by_size, subdivide
from gistmap.topics.finding.method_job import job_for
from gistmap.topics.finding.prepare import MOST_TOPICS
from gistmap.topics.lookup import find_rows, find_topic
from gistmap.topics.result import Result
from gistmap.topics.seeding.seeds import tidy_name
from gistmap.topics.topic import Subtopic, Topic

_MOST_SPLIT = 10_000
"""A split learns from this many of a topic's texts, and assigns the rest."""


def rename(result: Result, topic: int | str, name: str) -> Result:
    chosen, name = find_topic(result, topic), tidy_name(name)
    for other in result.topics:
        if other is not chosen and name_key(other.name) == name_key(name):
            raise GistmapError(
                f"Topic {other.id} is already called {other.name!r}. "
                "Choose another name, or merge the two."
            )
    return with_topics(result, [replace(chosen, name=name, named_by_user=True)])


def merge(result: Result, topics: Sequence[int | str]) -> Result:
    """The first id survives, under the first name that the user gave, else under its own."""
    chosen = list(dict.fromkeys(find_topic(result, topic) for topic in topics))
    if len(chosen) < 2:
        raise GistmapError("A merge needs at least two different topics.")
    kept, gone = chosen[0], [topic.id for topic in chosen[1:]]
    named = next((topic for topic in chosen if topic.named_by_user), kept)
    joined = replace(
        kept,
        name=named.name,
        named_by_user=named.named_by_user,
        subtopics=_as_subtopics(result, chosen),
        summary="",
    )
    verdicts, assigner = result.model.verdicts.copy(), result.model.assigner
    for field in ("topic", "second"):
        verdicts[field][np.isin(verdicts[field], gone)] = kept.id
    owners = np.where(np.isin(assigner.topics, gone), kept.id, assigner.topics)
    result = with_verdicts(result, verdicts, replace(assigner, topics=owners))
    inside = np.flatnonzero(verdicts["topic"] == kept.id)
    result = rescored(result, inside[verdicts["confidence"][inside] < 1], "confidence")
    result = rescored(result, inside[verdicts["second"][inside] == kept.id], "second")
    return described(with_topics(result, [joined], gone), [joined])


def split(result: Result, topic: int | str, k: int = 2) -> Result:
    """By the run's own method. The largest part keeps the id, and a name that the user gave."""
    chosen = find_topic(result, topic)
    texts = result.texts_in([chosen.id])
    _check_parts(chosen, k, len(texts), len(result.topics))
    sample, rest = texts[:_MOST_SPLIT], texts[_MOST_SPLIT:]
    model, settings = result.model, result.settings
    corpus = model.reader.tokenise(result.cleaned(sample))
    job = job_for(model.reader, corpus, result.features.take(sample), int(k), settings.seed)
    parts = run_method(find_method(settings.method), job, settings.params)
    parts = np.maximum(by_size(parts, result.copies[sample]), 0)
    ids = [chosen.id, *range(result.next_topic, result.next_topic + parts.max())]
    finer = subdivide(job.space.points, parts, settings.seed)
    verdicts = model.verdicts.copy()
    verdicts[rest] = unjudged(len(rest))
    result = regrouped(with_verdicts(result, verdicts), sample, np.array(ids)[parts], finer)
    result = reassigned(rescored(result, sample, "confidence", "second"), rest, ids)
    result = rescored(result, _outsiders_near(result, ids), "second")
    new = [new_topic(each, chosen.parent, chosen.parent_name) for each in ids[1:]]
    return described(result, [replace(chosen, summary=""), *new], afresh=True)


def move(result: Result, moves: Sequence[tuple[int | str, int | str]]) -> Result:
    """Put each document, with its copies, in a topic; -1 is no topic."""
    texts = result.text_of_row[find_rows(result, [document for document, _ in moves])]
    if (texts < 0).any():
        document = moves[int(texts.argmin())][0]
        raise GistmapError(f"The document {document!r} holds no words, so it can have no topic.")
    ids = {to: -1 if str(to) == "-1" else find_topic(result, to).id for _, to in moves}
    last = dict(zip(texts.tolist(), (ids[to] for _, to in moves), strict=True))
    return pinned(result, np.array(list(last)), np.array(list(last.values())))


def pinned(result: Result, texts: Array, topics: Array) -> Result:
    """With these texts in these topics beyond doubt. Texts much like them will follow."""
    before = result.model.verdicts[texts]
    moved = before["topic"] != topics
    if moved.any():
        # Texts that make the same journey form a subtopic, which draws their like.
        journeys = np.column_stack([before["subtopic"], topics])[moved]
        groups = np.unique(journeys, axis=0, return_inverse=True)[1].ravel()
        result = regrouped(result, texts[moved], topics[moved], groups)
        result = rescored(result, texts[moved], "second")
    verdicts = result.model.verdicts.copy()
    verdicts["confidence"][texts] = topics >= 0
    result = with_verdicts(result, verdicts)
    shown = set(map(as_example, result.cleaned(texts[moved])))
    stale = [
        topic
        for topic in result.topics
        if (topic.id in before["topic"][moved] and shown.intersection(topic.examples))
        or (topic.id in topics and not topic.examples)
    ]
    return described(result, stale) if stale else result.counted()


def drop(result: Result, topic: int | str) -> Result:
    """Its documents, and later ones like them, get no topic; with `assign_all`, the next best."""
    chosen, assigner = find_topic(result, topic), result.model.assigner
    if not any(other.size for other in result.topics if other is not chosen):
        raise GistmapError(f"Topic {chosen.id} is the only one with documents, and so must stay.")
    verdicts = result.model.verdicts.copy()
    inside = np.flatnonzero(verdicts["topic"] == chosen.id)
    near = _outsiders_near(result, [chosen.id])
    verdicts["topic"][inside] = -1
    owners = np.where(assigner.topics == chosen.id, -1, assigner.topics)
    result = with_verdicts(result, verdicts, replace(assigner, topics=owners))
    if result.settings.assign_all:
        result = reassigned(result, inside)
    else:
        result = rescored(result, inside, "confidence", "second")
    return with_topics(rescored(result, near, "second"), [], [chosen.id])


def _outsiders_near(result: Result, topics: list[int]) -> Array:
    verdicts = result.model.verdicts
    return np.flatnonzero(np.isin(verdicts["second"], topics) & ~np.isin(verdicts["topic"], topics))


def _check_parts(topic: Topic, k: object, texts: int, topics: int) -> None:
    if texts < 2:
        raise GistmapError(f"Topic {topic.id} holds fewer than two different texts to split.")
    most = min(texts, max(MOST_TOPICS - topics + 1, 2))
    if not isinstance(k, Integral) or not 2 <= int(k) <= most:
        raise GistmapError(f"Topic {topic.id} can be split in 2 to {most:,} parts, not in {k!r}.")


def _as_subtopics(result: Result, topics: Sequence[Topic]) -> tuple[Subtopic, ...]:
    """The topics' subtopics; a topic without any becomes one, and so keeps its name."""
    assigner, parts = result.model.assigner, []
    for topic in topics:
        own = np.flatnonzero(assigner.topics == topic.id)
        whole = assigner.subtopics[own[np.argsort(-assigner.sizes[own], kind="stable")[:1]]]
        alone = [Subtopic(int(part), topic.name, 0, topic.keywords) for part in whole]
        parts += [(topic, part) for part in topic.subtopics or alone]
    uses = Counter(name_key(part.name) for _, part in parts)
    return tuple(
        replace(part, name=f"{part.name} ({topic.name})") if uses[name_key(part.name)] > 1 else part
        for topic, part in parts
    )
