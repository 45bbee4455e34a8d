"""Counting topics against one of the user's columns."""

from typing import Any

import numpy as np

from gistmap.arrays import Array, one_hot
from gistmap.model.result import Result


def places(ids: list[int], labels: Array) -> Array:
    """Where each label stands in `ids`; one past the end for a label that is not there."""
    place_of = np.full(max([*ids, int(labels.max(initial=0))]) + 2, len(ids))
    place_of[ids] = np.arange(len(ids))
    return np.asarray(place_of[labels])


def counts_by_topic(result: Result, codes: Array, width: int) -> Array:
    """Documents for each topic, then no topic, and each code.

    Negative codes and empty documents are left out.
    """
    topics = places([topic.id for topic in result.topics], result.labelling.topics)
    counts = one_hot(topics, len(result.topics) + 1).T @ one_hot(
        np.where(result.labelling.main_texts < 0, -1, codes), width
    )
    return np.asarray(counts.toarray(), np.int64)


def topic_columns(result: Result, times: int = 1) -> dict[str, Any]:
    """The ids and names that go with the rows of `counts_by_topic`."""
    return {
        "topic": np.tile([*(topic.id for topic in result.topics), -1], times),
        "topic_name": [*(topic.name for topic in result.topics), ""] * times,
    }
