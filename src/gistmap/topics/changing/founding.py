"""Making topics of the subjects that an update, or a search for rare ones, has found."""

import numpy as np

from gistmap.arrays import Array, members
from gistmap.topics.changing.islands import on_islands
from gistmap.topics.changing.revise import described, new_topic, reassigned, regrouped, rescored
from gistmap.topics.result import Result
from gistmap.topics.seeding.affinity import Matches

_MOST_JOINING = 8000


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
    return described(on_islands(result, np.unique(ids)), topics, afresh=True)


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
