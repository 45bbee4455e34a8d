"""Counting topics against one of the user's columns."""

from typing import TYPE_CHECKING, Any

import numpy as np

from gistmap.arrays import Array
from gistmap.io.arrow import as_text
from gistmap.io.documents import Documents
from gistmap.io.tables import find_name

if TYPE_CHECKING:
    from gistmap.topics.result import Result


def column_cells(documents: Documents, name: str) -> list[str]:
    """A column as text; a missing value is blank."""
    column = documents.table[find_name(documents.table.column_names, name, documents.source)]
    return [cell or "" for cell in as_text(column).to_pylist()]


def places(ids: list[int], labels: Array) -> Array:
    """Where each label stands in `ids`; one past the end for a label that is not there."""
    place_of = np.full(max([*ids, int(labels.max(initial=0))]) + 2, len(ids))
    place_of[ids] = np.arange(len(ids))
    return np.asarray(place_of[labels])


def counts_by_topic(result: "Result", codes: Array, width: int) -> Array:
    """Documents for each topic, then no topic, and each code. Negative codes are left out."""
    rows, kept = places([topic.id for topic in result.topics], result.labels), codes >= 0
    cells = rows[kept] * width + codes[kept]
    return np.bincount(cells, minlength=(len(result.topics) + 1) * width).reshape(-1, width)


def topic_columns(result: "Result", times: int = 1) -> dict[str, Any]:
    """The ids and names that go with the rows of `counts_by_topic`."""
    return {
        "topic": np.tile([*(topic.id for topic in result.topics), -1], times),
        "topic_name": [*(topic.name for topic in result.topics), ""] * times,
    }
