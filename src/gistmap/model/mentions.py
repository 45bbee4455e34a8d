"""Mentions: which topics each part of a document raises, and in which tone."""

import numpy as np

from gistmap.arrays import Array, rank_in_group
from gistmap.model.parts import PART, Parts
from gistmap.model.tree import Tree

MENTION = np.dtype([*PART.descr, ("leaf", "<i4"), ("topic", "<i4"), ("confidence", "<f4")])
CODING = np.dtype(
    [
        ("row", "<i4"),
        ("node", "<i4"),
        ("part", "<i4"),  # which of the document's parts is quoted; -1 if it lacks the node
    ]
)
"""What the user has said of one document and one node, which no prediction overrides."""
TONES = {1: "positive", -1: "negative", 0: "neutral"}


def find_mentions(parts: Parts, predictions: Array, codings: Array, tree: Tree) -> Array:
    """A row of `MENTION` for each part and topic, in the order of the documents' texts."""
    own = predictions[parts.texts]
    has_second = np.flatnonzero(own["also"] > 0)
    places = np.append(np.arange(len(own)), has_second)
    leaves = np.append(own["leaf"], own["second"][has_second])
    confidence = np.append(own["confidence"], own["also"][has_second])
    for node in np.unique(codings["node"]).tolist():
        said = codings[codings["node"] == node]
        inside = tree.places(leaves, [node]) >= 0
        kept = ~(inside & np.isin(parts.rows[places], said["row"][said["part"] < 0]))
        has = said[said["part"] >= 0]
        quoted = np.searchsorted(parts.rows, has["row"]) + has["part"]
        confidence[inside & np.isin(places, quoted)] = 1
        added = np.setdiff1d(quoted, places[inside])
        places = np.append(places[kept], added)
        leaves = np.append(leaves[kept], np.repeat(tree.leaves(node)[:1], len(added)).astype(int))
        confidence = np.append(confidence[kept], np.ones(len(added)))
    topics = tree.topic_of(leaves)
    order = np.lexsort((-confidence, places))
    order = order[topics[order] >= 0]
    # After a merge, a part's two topics may be one.
    pairs = places[order] * (topics.max(initial=0) + 1) + topics[order]
    order = order[np.sort(np.unique(pairs, return_index=True)[1])]
    mentions = np.empty(len(order), MENTION)
    mentions[list(PART.names or ())] = parts.table[places[order]]
    mentions["leaf"], mentions["topic"] = leaves[order], topics[order]
    mentions["confidence"] = confidence[order]
    return mentions


def ranked_topics(mentions: Array, tree: Tree) -> tuple[Array, Array]:
    """The surest mention of each document and topic, and that topic's rank in its document.

    The topic that takes up most of the text is first, and a general one such as "Overall" last.
    """
    pairs = mentions["row"].astype(np.int64) << 32 | mentions["topic"]
    groups = np.unique(pairs, return_inverse=True)[1]
    weights = np.bincount(
        groups, mentions["confidence"] * np.sqrt(mentions["end"] - mentions["start"])
    )
    best = np.flatnonzero(rank_in_group(groups, mentions["confidence"]) == 0)
    general = [it for it in tree.names if tree[it].is_general]
    merit = np.where(np.isin(mentions["topic"][best], general), 0, weights[groups[best]])
    return mentions[best], rank_in_group(mentions["row"][best], merit)
