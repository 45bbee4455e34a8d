"""Adding documents to a result. Those that it holds keep their topics."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.arrays import Array, members, row_norms
from gistmap.errors import GistmapError
from gistmap.io.documents import Documents
from gistmap.parallel import HERE
from gistmap.progress import stage
from gistmap.topics.assigning.features import Distinct, Features
from gistmap.topics.assigning.placing import place
from gistmap.topics.changing.arrivals import aligned, unknown_rows
from gistmap.topics.changing.history import recorded
from gistmap.topics.changing.novelty import new_subjects
from gistmap.topics.changing.revise import described, new_topic, reassigned, regrouped, rescored
from gistmap.topics.comparing.trends import check_dates
from gistmap.topics.model import Judged
from gistmap.topics.result import Result
from gistmap.topics.seeding.affinity import Matches

_MOST_JOINING = 8000


@dataclass(frozen=True)
class Update:
    """What an update did, in documents."""

    added: int
    skipped: int
    """Those that were there already."""
    new_topics: dict[int, int]
    """From a topic's id to its size."""
    grown: dict[int, int]
    """From an earlier topic's id to what it gained, most first."""


def update(
    result: Result, new: Documents, embeddings: Array | None = None, id_column: str | None = None
) -> Result:
    """The same object if no document is new."""
    old = result.documents
    new = aligned(new, old)
    rows = unknown_rows(new, old, id_column or result.settings.id_column)
    if not rows:
        return result
    added = new.take(rows)
    documents = replace(Documents.concat([old, added]), source=old.source, id_column=old.id_column)
    check_dates(documents, result.settings)
    if embeddings is not None and result.model.reader.encoder is None:
        raise GistmapError("These topics were made without embeddings. Leave them out.")
    raw = Distinct.among(added.texts, None if embeddings is None else embeddings[rows])
    with threadpool_limits(1, "blas"):
        after = _with_new_topics(_with_documents(result, documents, raw), result).counted()
    return recorded(result, after, f"the update from {new.source}")


def summarise(before: Result, after: Result, offered: int) -> Update:
    sizes, added = (
        {it.id: it.size for it in before.topics},
        len(after.documents) - len(before.documents),
    )
    gains = sorted(
        ((it.id, it.size - sizes.get(it.id, 0)) for it in after.topics), key=lambda pair: -pair[1]
    )
    return Update(
        added,
        offered - added,
        {topic: gain for topic, gain in gains if topic not in sizes},
        {topic: gain for topic, gain in gains if topic in sizes and gain},
    )


def _with_documents(result: Result, documents: Documents, raw: Distinct) -> Result:
    """With the new documents labelled as `assign` would label them."""
    keys, batches = [np.zeros(0, np.uint64)], []
    with stage("Reading the new texts", len(raw)) as advance:
        for met in HERE.map(result.model.meet, raw.chunks()):
            keys.append(met.key_of_row)
            batches.append(met.unseen)
            advance(len(met.key_of_row))
    if batches:
        # Different raw texts can be the same once they are cleaned.
        unseen, first = np.unique(np.concatenate([it.keys for it in batches]), return_index=True)
        verdicts = np.concatenate([it.verdicts for it in batches])[first]
        features = Features.stack([it.features for it in batches]).take(first)
        result = _with_texts(result, Judged(unseen, verdicts, features))
    of_row = np.append(result.model.places(np.concatenate(keys)), -1)[raw.of_row]
    text_of_row = np.concatenate([result.text_of_row, of_row])
    return replace(result, documents=documents, text_of_row=text_of_row)


def _with_texts(result: Result, new: Judged) -> Result:
    """With texts that it has not seen, placed on the map; no document holds them yet."""
    model = result.model
    drawn = np.flatnonzero(model.verdicts["learned"])
    known = (result.features.take(drawn), model.verdicts[drawn], result.text_positions[drawn])
    positions = place(new.features, new.verdicts, *known)
    keys, verdicts = np.append(model.keys, new.keys), np.append(model.verdicts, new.verdicts)
    return replace(
        result,
        model=replace(model, keys=keys, verdicts=verdicts),
        features=Features.stack([result.features, new.features]),
        text_positions=np.concatenate([result.text_positions, positions]),
    )


def _with_new_topics(result: Result, before: Result) -> Result:
    new = np.arange(len(before.features), len(result.features))
    texts, subjects, parts = new_subjects(result, new)
    return with_subjects(result, texts, subjects, parts, new) if len(texts) else result


def with_subjects(
    result: Result, texts: Array, subjects: Array, parts: Array, new: Array
) -> Result:
    """With a topic for each of these texts' subjects, which the other `new` texts may join."""
    ids = _ids_for(result, texts, subjects)
    result = regrouped(result, texts, ids[subjects], parts)
    for _ in range(4):  # a subject's plainest texts draw the next plainest
        others = np.setdiff1d(new[:_MOST_JOINING], texts)
        verdicts = result.model.assigner.judge(result.features.take(others))
        joining = np.isin(verdicts["topic"], ids)
        if not joining.any():
            break
        parts = np.append(result.model.verdicts["subtopic"][texts], verdicts["subtopic"][joining])
        owners = np.append(result.model.verdicts["topic"][texts], verdicts["topic"][joining])
        texts = np.append(texts, others[joining])
        result = regrouped(result, texts, owners, parts)
    result = rescored(result, texts, "confidence", "second", "fit")
    result = reassigned(result, np.setdiff1d(new, texts))
    parent = max(topic.parent for topic in result.topics) + 1
    waiting = {topic.id: topic for topic in result.topics}
    topics = [
        waiting.get(it) or new_topic(it, parent + at)
        for at, it in enumerate(np.unique(ids).tolist())
    ]
    return described(_on_islands(result, np.unique(ids)), topics, afresh=True)


def _ids_for(result: Result, texts: Array, subjects: Array) -> Array:
    """A subject fills the empty seed topic that has been waiting for it, or gets a new id."""
    ids = np.full(subjects.max() + 1, -1)
    if empty := [it.id for it in result.topics if not it.size and it.id < len(result.seeds)]:
        seeds = [result.seeds[topic] for topic in empty]
        matches = Matches.of(result.model.reader, result.features, seeds)
        for subject, rows in enumerate(members(subjects)):
            strength = matches.strength(texts[rows], min(len(rows) // 2, 20))
            ids[subject] = empty[strength.argmax()] if strength.max() > 1 else -1
    ids[ids < 0] = result.next_topic + np.arange((ids < 0).sum())
    return ids


def _on_islands(result: Result, topics: Array) -> Result:
    """With each of these topics moved to the free spot on the map nearest its like."""
    positions, labels = result.text_positions.copy(), result.model.verdicts["topic"]
    drawn = ~np.isin(labels, topics)
    for topic in topics:
        inside, others = labels == topic, positions[drawn]
        others = others[:: len(others) // 2000 + 1]
        reach = max(float(np.median(row_norms(others - np.median(others, axis=0)))), 1.0)
        radius = reach * np.clip(np.sqrt(inside.sum() / drawn.sum()), 0.05, 1)
        spots = np.median(positions[inside], axis=0) + _disc(600) * (3 * reach + 2 * radius)
        room = np.linalg.norm(spots[:, None] - others, axis=2).min(axis=1)
        centre = spots[np.minimum(room, 1.3 * radius).argmax()]
        positions[inside] = centre + radius * _by_subtopic(
            result.model.verdicts["subtopic"][inside]
        )
        drawn |= inside
    return replace(result, text_positions=positions)


def _disc(count: int) -> Array:
    """Points spread evenly over the unit disc from its centre out, as a sunflower's seeds are."""
    steps = np.arange(count)
    points = np.sqrt(steps / count) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * steps)
    return np.column_stack([points.real, points.imag])


def _by_subtopic(subtopics: Array) -> Array:
    """Places on the unit disc, a slice for each subtopic."""
    disc = _disc(len(subtopics))
    places = np.empty_like(disc)
    places[np.argsort(subtopics, kind="stable")] = disc[np.argsort(np.arctan2(*disc.T))]
    return places
