"""The steps that edits, updates and seeds share. Each keeps a result in agreement with itself."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, find, renumber
from gistmap.topics.assigning.assigner import Assigner
from gistmap.topics.assigning.features import Features
from gistmap.topics.assigning.placing import place
from gistmap.topics.finding.describe import (
    examples,
    name_subtopics,
    namer_for,
    points_for_examples,
    wikipedia_links,
)
from gistmap.topics.model import Model
from gistmap.topics.result import Result
from gistmap.topics.topic import Topic

_DESCRIBED, _LEAST_EACH, _BACKGROUND = 1200, 150, 600
"""How many texts are read again to describe topics."""


def with_topics(result: Result, changed: Iterable[Topic], gone: Collection[int] = ()) -> Result:
    """A changed topic that stands alone gives its parent its name."""
    new = {topic.id: topic for topic in changed}
    topics = {topic.id: topic for topic in result.topics if topic.id not in gone} | new
    children = Counter(topic.parent for topic in topics.values())
    for topic in new.values():
        if children[topic.parent] == 1:
            topics[topic.id] = replace(topic, parent_name=topic.name)
    history = replace(result.history, next_topic=result.next_topic)
    model = replace(result.model, topics=tuple(topics.values()))
    return replace(result, model=model, history=history).counted()


def with_verdicts(result: Result, verdicts: Array, assigner: Assigner | None = None) -> Result:
    model = replace(result.model, verdicts=verdicts, assigner=assigner or result.model.assigner)
    return replace(result, model=model)


def regrouped(result: Result, texts: Array, topics: Array, groups: Array) -> Result:
    """With these texts in these topics, each of their `groups` a new subtopic, and learned anew."""
    verdicts = result.model.verdicts.copy()
    verdicts["topic"][texts], verdicts["learned"][texts] = topics, True
    verdicts["subtopic"][texts] = result.model.assigner.subtopics.max() + 1 + renumber(groups)
    subtopics = verdicts["subtopic"]
    # A subtopic that has lost all the texts it was learned from is learned from those it has left.
    verdicts["learned"] |= (subtopics >= 0) & ~np.isin(subtopics, subtopics[verdicts["learned"]])
    return replace(result, model=retrained(result.model, result.features, verdicts))


def retrained(model: Model, features: Features, verdicts: Array) -> Model:
    """With these verdicts, and an assigner trained on those that are marked as learned."""
    subtopics = np.where(verdicts["learned"], verdicts["subtopic"], -1)
    assigner = Assigner.train(features, subtopics, verdicts["topic"])
    return replace(model, assigner=assigner, verdicts=verdicts)


def placed(model: Model, old: Features, positions: Array, new: Features, verdicts: Array) -> Array:
    """The `positions` of the model's texts, then those of new ones, among their learned like."""
    drawn = np.flatnonzero(model.verdicts["learned"])
    known = (old.take(drawn), model.verdicts[drawn], positions[drawn])
    return np.concatenate([positions, place(new, verdicts, *known)])


def rescored(result: Result, texts: Array, *fields: str) -> Result:
    """With some fields of these texts' verdicts from today's assigner. Their topics stay."""
    verdicts = result.model.verdicts.copy()
    given = verdicts[texts]
    given["confidence"] = 0
    judged = result.model.assigner.judge(result.features.take(texts), given)
    # A text without a topic keeps none, and the topic that would now take it is its runner-up.
    outside = (given["topic"] < 0) & (judged["topic"] >= 0)
    judged["second"][outside], judged["confidence"][outside] = judged["topic"][outside], 0
    for name in fields:
        verdicts[name][texts] = judged[name]
    return with_verdicts(result, verdicts)


def reassigned(result: Result, texts: Array, among: Sequence[int] = ()) -> Result:
    """With these texts judged as if they were new."""
    model = result.model
    verdicts = model.verdicts.copy()
    features, force = result.features.take(texts), model.settings.assign_all
    verdicts[texts] = model.assigner.judge(features, force=force, among=among)
    return with_verdicts(result, verdicts)


def described(result: Result, topics: Sequence[Topic], *, afresh: bool = False) -> Result:
    """With these topics' keywords and examples taken from their texts as they now are.

    `afresh` also names them, unless the user has, and their subtopics.
    """
    each = max(_DESCRIBED // len(topics), _LEAST_EACH)
    inside = {topic.id: result.texts_in([topic.id])[:each] for topic in topics}
    emptied = [_blank(topic) for topic in topics if not len(inside[topic.id])]
    topics = sorted((topic for topic in topics if len(inside[topic.id])), key=lambda it: it.id)
    if not topics:
        return with_topics(result, emptied)
    others = [topic for topic in result.topics if topic.id not in inside]
    background = result.texts_in([topic.id for topic in others])[:_BACKGROUND]
    texts = np.concatenate([*inside.values(), background])
    verdicts, reader = result.model.verdicts[texts], result.model.reader
    labels = find(np.array([topic.id for topic in topics]), verdicts["topic"])
    corpus = reader.tokenise(result.cleaned(texts))
    vectors = result.features.take(texts).unit_vectors
    # Only names need the encoder, so that a merge works where it is not at hand.
    namer = namer_for(reader, corpus, vectors if afresh else None)
    taken = [topic.name for topic in (*others, *(it for it in topics if it.named_by_user))]
    found, links = namer.topics(labels, taken), wikipedia_links(reader, corpus, labels)
    points, changed = points_for_examples(corpus, vectors), []
    for label, (topic, description) in enumerate(zip(topics, found, strict=True)):
        rows = np.flatnonzero(labels == label)
        changed.append(
            replace(
                topic,
                name=description.name if afresh and not topic.named_by_user else topic.name,
                keywords=description.keywords,
                examples=examples([corpus.texts[row] for row in rows.tolist()], points[rows]),
                senses=description.senses,
                articles=links[label][0],
                categories=links[label][1],
            )
        )
    if afresh:
        parts = np.where(labels >= 0, verdicts["subtopic"], -1)
        named = name_subtopics(namer, labels, parts, [topic.name for topic in changed])
        changed = [replace(it, subtopics=own) for it, own in zip(changed, named, strict=True)]
    return with_topics(result, [*changed, *emptied])


def new_topic(topic: int, parent: int, parent_name: str = "") -> Topic:
    """One that has yet to be `described`."""
    return Topic(topic, "", 0, 0.0, (), (), parent, parent_name)


def _blank(topic: Topic) -> Topic:
    bare = new_topic(topic.id, topic.parent, topic.parent_name)
    return replace(bare, name=topic.name, named_by_user=topic.named_by_user)
