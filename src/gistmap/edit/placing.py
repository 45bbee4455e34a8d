"""Places on an existing map for texts and topics that were not there when it was drawn."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, find, members, row_norms, unit_rows
from gistmap.cluster.graph import nearest
from gistmap.features.features import Features, known_columns
from gistmap.model.predictions import Classified
from gistmap.model.result import Result
from gistmap.model.tree import Tree
from gistmap.parallel import spans

_MOST_ANCHORS = 512
_NEIGHBOURS = 4
_AT_ONCE = 8192


def place(new: Classified, old: Classified, positions: Array, tree: Tree) -> Array:
    """Each new text's position, among the most similar learned texts of its leaf.

    A text without a leaf on the map goes by its topic, else its runner-up, else all texts.
    """
    drawn = np.flatnonzero(old.predictions["learned"])
    known, leaves, positions = (
        old.features.take(drawn),
        old.predictions["leaf"][drawn],
        positions[drawn],
    )
    own, topics = new.predictions["leaf"], tree.topic_of(leaves)
    placed, waiting = np.zeros((len(new), 2), np.float32), np.ones(len(new), bool)
    for ours, theirs in (
        (own, leaves),
        (tree.topic_of(own), topics),
        (tree.topic_of(new.predictions["second"]), topics),
        (0 * own, 0 * leaves),
    ):
        ids = np.unique(theirs[theirs >= 0])
        groups = np.where(waiting, find(ids, ours), -1)
        anchors = members(find(ids, theirs), len(ids))
        for rows, some in zip(members(groups, len(ids)), anchors, strict=True):
            placed[rows] = _among(new.features, rows, known, some, positions)
        waiting &= groups < 0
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


def moved_to_free_space(result: Result, topics: Array) -> Result:
    """With each of these topics moved to the free spot on the map nearest its like."""
    positions, labels = result.positions.copy(), result.topic_of_text
    drawn = ~np.isin(labels, topics)
    for topic in topics:
        inside, others = labels == topic, positions[drawn]
        others = others[:: len(others) // 2000 + 1]
        reach = max(float(np.median(row_norms(others - np.median(others, axis=0)))), 1.0)
        radius = reach * np.clip(np.sqrt(inside.sum() / drawn.sum()), 0.05, 1)
        spots = np.median(positions[inside], axis=0) + _disc(600) * (3 * reach + 2 * radius)
        room = np.linalg.norm(spots[:, None] - others, axis=2).min(axis=1)
        centre = spots[np.minimum(room, 1.3 * radius).argmax()]
        positions[inside] = centre + radius * _by_leaf(result.predictions["leaf"][inside])
        drawn |= inside
    return replace(result, positions=positions)


def _disc(count: int) -> Array:
    """Points spread evenly over the unit disc from its centre out, as a sunflower's seeds are."""
    steps = np.arange(count)
    points = np.sqrt(steps / count) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * steps)
    return np.column_stack([points.real, points.imag])


def _by_leaf(leaves: Array) -> Array:
    """Places on the unit disc, a slice for each leaf."""
    disc = _disc(len(leaves))
    places = np.empty_like(disc)
    places[np.argsort(leaves, kind="stable")] = disc[np.argsort(np.arctan2(*disc.T))]
    return places
