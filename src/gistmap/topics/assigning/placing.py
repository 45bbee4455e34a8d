"""Places on an existing map for texts that were not there when it was drawn."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, find, members, unit_rows
from gistmap.cluster.graph import nearest
from gistmap.parallel import spans
from gistmap.topics.assigning.assigner import known_columns
from gistmap.topics.assigning.features import Features

_MOST_ANCHORS = 512
_NEIGHBOURS = 4
_AT_ONCE = 8192


def place(
    features: Features, verdicts: Array, known: Features, known_verdicts: Array, positions: Array
) -> Array:
    """Each new text's position, among the most similar known texts of its subtopic.

    A text without a subtopic on the map goes by its topic, else its runner-up, else all texts.
    """
    placed = np.zeros((len(features), 2), np.float32)
    waiting = np.ones(len(features), bool)
    for ours, theirs in (("subtopic", "subtopic"), ("topic", "topic"), ("second", "topic")):
        ids = np.unique(known_verdicts[theirs][known_verdicts[theirs] >= 0])
        groups = np.where(waiting, find(ids, verdicts[ours]), -1)
        anchors = members(find(ids, known_verdicts[theirs]), len(ids))
        for rows, some in zip(members(groups, len(ids)), anchors, strict=True):
            placed[rows] = _among(features, rows, known, some, positions)
        waiting &= groups < 0
    rest = np.flatnonzero(waiting)
    placed[rest] = _among(features, rest, known, np.arange(len(known)), positions)
    return placed


def _among(
    features: Features, rows: Array, known: Features, anchors: Array, positions: Array
) -> Array:
    placed = np.zeros((len(rows), 2), np.float32)
    if not len(rows):
        return placed
    anchors = anchors[:: len(anchors) // _MOST_ANCHORS + 1]
    spots, known = positions[anchors], known.take(anchors)
    for span in spans(len(rows), _AT_ONCE):
        found, likeness = _most_alike(features.take(rows[span]), known)
        near = spots[found]
        # Neighbours on a far island count for little, or the text would land in the sea between.
        gaps = np.linalg.norm(near - near[:, :1], axis=2)
        weights = np.exp(10 * (likeness - likeness[:, :1])) / (1 + gaps**2)
        placed[span] = (near * weights[:, :, None]).sum(axis=1) / weights.sum(axis=1)[:, None]
    return placed


def _most_alike(texts: Features, known: Features) -> tuple[Array, Array]:
    ours, theirs = texts.unit_vectors, known.unit_vectors
    if ours is not None and theirs is not None:
        return nearest(ours, theirs, _NEIGHBOURS)
    terms, frequency = np.unique(known.terms.indices, return_counts=True)
    rarity = sparse.diags_array(np.log1p(len(known) / frequency).astype(np.float32))
    ours, theirs = (unit_rows(known_columns(each.terms, terms) @ rarity) for each in (texts, known))
    likeness = (ours @ theirs.T).toarray()
    count = min(_NEIGHBOURS, len(known))
    found = np.argpartition(-likeness, range(count), axis=1)[:, :count]
    return found, np.take_along_axis(likeness, found, axis=1)
