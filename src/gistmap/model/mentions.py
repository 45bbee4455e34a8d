"""Mentions: which topics each part of a document raises, and in which tone."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, find, members, rank_in_group
from gistmap.features.parts import PART, Parts
from gistmap.model.tree import OTHER, Tree

MENTION = np.dtype([*PART.descr, ("leaf", "<i4"), ("topic", "<i4"), ("confidence", "<f4")])
CODING = np.dtype(
    [
        ("row", "<i4"),
        ("leaf", "<i4"),  # stands for the node that it hangs from
        ("has", "?"),
        ("part", "<i4"),  # the one that it is about, counted within the document
        ("leads", "?"),  # whether it is the document's main topic
        ("origin", "i1"),
    ]
)
"""What the user has said of one document and one node, which no prediction overrides."""
GIVEN, CORRECTED, LEARNED = range(3)
"""A coding came with the documents, is a correction, or is one that similar texts now follow."""
_SLIGHT = 0.05


@dataclass(frozen=True, eq=False)
class Review:
    """How a codebook's model fared on the coded rows. Code `i` has the leaf `i`."""

    outcomes: Array
    """For each code, cross-validated: hits, false alarms, misses and right rejections."""
    rows: Array
    """The documents most worth checking, first to last."""
    codes: Array
    """For each of `rows`, the code in doubt."""
    chances: Array


def with_copies_coded(codings: Array, source_keys: Array, keys: Array) -> Array:
    """Codings of the documents with `source_keys`, for those with `keys` that equal them.

    Where both are one table, a document that has codings of its own keeps just those.
    """
    rows = np.unique(codings["row"])
    found = find(source_keys[rows], keys, np.argsort(source_keys[rows], kind="stable"))
    if keys is source_keys:
        found[rows] = np.arange(len(rows))
    own = members(np.searchsorted(rows, codings["row"]))
    targets = np.flatnonzero(found >= 0)
    copied = codings[np.concatenate([np.zeros(0, int), *(own[it] for it in found[targets])])]
    copied["row"] = np.repeat(targets, [len(own[it]) for it in found[targets]])
    return np.asarray(copied)


def find_mentions(
    parts: Parts, predictions: Array, codings: Array, tree: Tree, *, assign_all: bool = False
) -> Array:
    """A row of `MENTION` for each part and topic, in the order of the documents' texts.

    A document without any gets "Other" if the codebook is closed, or with `assign_all` the
    runner-up of its longest part.
    """
    own = predictions[parts.texts]
    has_second = np.flatnonzero(own["also"] > 0)
    places = np.append(np.arange(len(own)), has_second)
    leaves = np.append(own["leaf"], own["second"][has_second])
    confidence = np.append(own["confidence"], own["also"][has_second])
    for has, leaf in sorted(set(codings[["has", "leaf"]].tolist())):
        if (node := tree.owner(leaf)) < 0:
            continue
        said = codings[(codings["leaf"] == leaf) & (codings["has"] == has)]
        inside = tree.places(leaves, [node]) >= 0
        if not has:
            leaves[inside & np.isin(parts.rows[places], said["row"])] = -1
            continue
        quoted = np.searchsorted(parts.rows, said["row"]) + said["part"]
        confidence[inside & np.isin(places, quoted)] = 1
        added = np.setdiff1d(quoted, places[inside])
        places, leaves = np.append(places, added), np.append(leaves, np.full(len(added), leaf))
        confidence = np.append(confidence, np.ones(len(added)))
    if assign_all or tree.has_leaf(OTHER):
        bare = np.flatnonzero(~np.isin(parts.rows, parts.rows[places[tree.topic_of(leaves) >= 0]]))
        lengths = parts.table["end"][bare] - parts.table["start"][bare]
        bare = bare[rank_in_group(parts.rows[bare], lengths) == 0]
        rest = np.full(len(bare), OTHER) if tree.has_leaf(OTHER) else own["second"][bare]
        places, leaves = np.append(places, bare), np.append(leaves, rest)
        confidence = np.append(confidence, np.zeros(len(bare)))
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


def weighed_topics(mentions: Array, codings: Array, tree: Tree) -> tuple[Array, Array]:
    """The surest mention of each document and topic, and that topic's weight in its document.

    The topic that takes up most of the text weighs most, unless the user has chosen another to
    lead. A general one such as "Overall" weighs least.
    """
    pairs, groups = np.unique(_pairs(mentions["row"], mentions["topic"]), return_inverse=True)
    lengths = np.sqrt(mentions["end"] - mentions["start"] + 1)
    weights = np.bincount(groups, (mentions["confidence"] + _SLIGHT) * lengths).astype(float)
    best = np.flatnonzero(rank_in_group(groups, mentions["confidence"]) == 0)
    best = best[np.argsort(groups[best])]
    general = [it for it in tree.names if tree[it].is_general]
    weights[np.isin(mentions["topic"][best], general)] *= _SLIGHT**2
    added = codings[codings["has"] & (codings["origin"] != GIVEN)]
    for some, factor in ((added, _SLIGHT), (codings[codings["leads"]], _SLIGHT**-5)):
        weights[np.isin(pairs, _pairs(some["row"], tree.topic_of(some["leaf"])))] *= factor
    return mentions[best], weights


def _pairs(rows: Array, topics: Array) -> Array:
    return np.asarray(rows.astype(np.int64) << 32 | topics)
