"""Results whose topics a test chooses, made without a fit."""

import numpy as np

from gistmap.features.parts import PART, Parts
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.model.predictions import Classified, blank_predictions
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.model.topic import Node
from gistmap.model.tree import Tree


def labelled(labels, general=(), **columns) -> Result:
    """A topic for each document: -1 for none, and None for an empty document.

    The column `when` is the date, those that start with `score` are scores, and others are groups.
    """
    rows = [row for row, label in enumerate(labels) if label is not None]
    return _result(len(labels), rows, [labels[it] for it in rows], 0, False, general, columns)


def mentioning(marks, tones=0, general=(), **columns) -> Result:
    """`marks` and `tones` are documents by topics. A document without marks has no topic."""
    marks = np.column_stack([~np.any(marks, axis=1), marks])
    rows, places = np.nonzero(marks)
    tones = np.broadcast_to(tones, marks[:, 1:].shape)[rows, places - 1]
    return _result(len(marks), rows, places - 1, tones, True, general, columns)


def _result(count, rows, topics, tones, has_mentions, general, columns):
    ids, texts = np.unique(topics, return_inverse=True)
    predictions, parts = blank_predictions(len(ids)), np.zeros(len(rows), PART)
    predictions["leaf"], predictions["confidence"] = ids, 1
    parts["row"], parts["end"], parts["text"], parts["tone"] = rows, 4, texts, tones
    nodes = (
        Node(id=it, name=f"T{it}", is_topic=True, leaves=(it,), is_general=it in general)
        for it in ids[ids >= 0].tolist()
    )
    settings = Settings().changed(
        mentions=has_mentions,
        date="when" if "when" in columns else None,
        scores=tuple(it for it in columns if it.startswith("score")),
        groups=tuple(it for it in columns if not it.startswith(("when", "score"))),
    )
    return Result(
        settings=settings,
        featurizer=None,
        documents=Documents(table_of(columns), ["text"] * count),
        parts=Parts(parts, np.ones(count, "u8")),
        texts=Classified(np.arange(len(ids), dtype="u8"), predictions, None),
        positions=None,
        tree=Tree().changed(nodes),
        training=None,
    )


def monthly(*counts, **options) -> Result:
    """Topic 0, 1, ... with these counts for each month of 2024."""
    pairs = [
        (topic, f"2024-{month + 1:02}-{1 + copy % 28:02}")
        for topic, row in enumerate(counts)
        for month, count in enumerate(row)
        for copy in range(count)
    ]
    return labelled([label for label, _ in pairs], when=[date for _, date in pairs], **options)


def by_topic(table):
    """A table's rows, in the order of the topics' ids."""
    return sorted(table.to_pylist(), key=lambda row: row["topic"])
