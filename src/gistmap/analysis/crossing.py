"""Counting the documents that mention each topic against one of the user's columns."""

from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from gistmap.analysis.caching import cached_per_object
from gistmap.arrays import Array, Sparse, one_hot
from gistmap.io.arrow import from_numpy
from gistmap.model.result import Result

Rows: TypeAlias = Array | None
"""Some of a result's documents, as row numbers or as a mask; None for all."""


def places(ids: list[int], labels: Array) -> Array:
    """Where each label stands in `ids`; one past the end for a label that is not there."""
    place_of = np.full(max([*ids, int(labels.max(initial=0))]) + 2, len(ids))
    place_of[ids] = np.arange(len(ids))
    return np.asarray(place_of[labels])


def counted(result: Result, rows: Rows = None) -> Array:
    """Whether each document counts: it is among `rows`, and neither empty nor unreadable."""
    is_chosen = np.zeros(len(result.documents), bool)
    is_chosen[slice(None) if rows is None else rows] = True
    return np.asarray(is_chosen & (result.parts.per_document > 0))


@cached_per_object
def membership(result: Result, tone: int | None) -> Sparse:
    """Documents by `result.topics`: 1 where the document mentions the topic, in `tone` if given."""
    return result.labelling.membership([it.id for it in result.topics], tone).astype(np.float64)


def counts_by_topic(
    result: Result, codes: Array, width: int, rows: Rows = None
) -> tuple[Array, Array]:
    """The documents of each topic, then of no topic, by code; and all documents by code.

    Negative codes are left out. A document counts once for each topic that it mentions, and once
    in the totals.
    """
    marks = membership(result, None)
    marks = sparse.hstack([marks, one_hot(np.where(np.diff(marks.indptr), -1, 0), 1)], "csr")
    by_code = one_hot(np.where(counted(result, rows), codes, -1), width).astype(np.int64)
    return (marks.T @ by_code).toarray().astype(np.int64), by_code.sum(axis=0)


def topic_columns(result: Result, times: int = 1) -> dict[str, Any]:
    """The ids and names that go with the rows of `counts_by_topic`."""
    return {
        "topic": np.tile([*(topic.id for topic in result.topics), -1], times),
        "topic_name": [*(topic.name for topic in result.topics), ""] * times,
    }


def figures(values: Array, decimals: int | None = 6) -> Any:
    """A table's column of numbers, blank where there is NaN."""
    rounded = values if decimals is None else values.round(decimals) + 0.0  # not -0
    return from_numpy(rounded, np.isnan(values))
