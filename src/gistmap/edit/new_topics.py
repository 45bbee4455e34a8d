"""Making topics of the groups that an update, or a search for rare ones, has found."""

from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, members
from gistmap.edit.placing import moved_to_free_space
from gistmap.edit.revise import described, reassigned, rescored, with_new_leaves
from gistmap.features.parts import Parts
from gistmap.features.seed_matches import Matches
from gistmap.features.surges import find_surges
from gistmap.model.result import Result
from gistmap.model.topic import Node

_MOST_JOINING, _ROUNDS = 8000, 4
_MOST_TELLING = 20
"""How many of a group's texts must match a seed, for the group to fill it."""


def with_new_topics(
    result: Result, texts: Array, groups: Array, finer: Array, new: Array
) -> Result:
    """With a topic for each group of `texts`, divided as `finer`. Other `new` texts may join."""
    ids = _ids_for(result, texts, groups)
    topics = np.unique(ids).tolist()
    nodes = (Node(id=it, is_topic=True) for it in topics if it not in result.tree.nodes)
    result = with_new_leaves(
        replace(result, tree=result.tree.changed(nodes)), texts, finer, ids[groups]
    )
    for _ in range(_ROUNDS):  # grow each topic from its most central texts
        others = np.setdiff1d(new[:_MOST_JOINING], texts)
        leaves = result.classifier.classify(result.texts.features.take(others))["leaf"]
        joining = result.tree.places(leaves, topics) >= 0
        if not joining.any():
            break
        leaves = np.append(result.predictions["leaf"][texts], leaves[joining])
        texts = np.append(texts, others[joining])
        result = with_new_leaves(result, texts, leaves, result.tree.topic_of(leaves))
    result = rescored(result, texts, "confidence", "second", "fit")
    result = reassigned(result, np.setdiff1d(new, texts))
    return described(moved_to_free_space(result, np.array(topics)), topics, rename=True)


def with_surges(result: Result, movable: Array, parts: Parts, rows: Array) -> Result:
    """With a topic for each surge among the `movable` texts.

    `parts` are those of some unique documents, each of which so many `rows` hold.
    """
    # Stock clauses recur in any feedback; only a whole message that recurs makes a surge.
    rows = rows * (rows > 1) if result.has_mentions else rows
    copies = np.bincount(parts.texts, rows[parts.rows], len(result.texts)).astype(int)
    surges = find_surges(result.texts.features, result.topic_of_text, copies, movable)
    texts = np.flatnonzero(surges >= 0)
    if not len(texts):
        return result
    misfits = np.flatnonzero(movable & (result.predictions["leaf"] == -1))
    return with_new_topics(result, texts, surges[texts], surges[texts], misfits)


def _ids_for(result: Result, texts: Array, groups: Array) -> Array:
    """A group fills the empty seed topic that it matches, or gets a new id."""
    ids, seeded = np.full(groups.max() + 1, -1), range(len(result.seeds))
    if empty := [it for it in seeded if it in result.tree.nodes and it not in result.topic_of_text]:
        seeds = [result.seeds[topic] for topic in empty]
        matches = Matches.of(result.featurizer, result.texts.features, seeds)
        for group, rows in enumerate(members(groups)):
            strength = matches.strength(texts[rows], min(len(rows) // 2, _MOST_TELLING))
            ids[group] = empty[strength.argmax()] if strength.max() > 1 else -1
    ids[ids < 0] = result.tree.new_ids(int((ids < 0).sum()), topics=True)
    return ids
