"""Dividing a node: a topic or subtopic by its texts, a parent by its topics."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from gistmap.arrays import group_sums, members, unit_rows
from gistmap.cluster.levels import by_size, subdivide
from gistmap.cluster.vote import join
from gistmap.edit.revise import (
    anchors,
    described,
    job_for,
    reassigned,
    rescored,
    with_new_leaves,
    with_valid_runners_up,
)
from gistmap.errors import GistmapError
from gistmap.methods.table import find_method, run_method
from gistmap.model.predictions import blank_predictions
from gistmap.model.result import Result
from gistmap.model.settings import MOST_TOPICS
from gistmap.model.topic import Node

_MOST_SPLIT = 10_000
"""A split learns from this many of a node's texts, and assigns the rest."""
_TEXTS_PER_CHILD = 200


def split(result: Result, node: Node, k: int = 2) -> Result:
    """Into `k` siblings. The largest keeps the id, and a name that the user gave."""
    if result.tree.is_parent(node.id):
        return _split_parent(result, node, k)
    texts, clustering = result.texts_in([node.id]), result.settings.clustering
    _check_count(node, k, min(len(texts), max(MOST_TOPICS - len(result.topics) + 1, 2)), "texts")
    sample, rest = texts[:_MOST_SPLIT], texts[_MOST_SPLIT:]
    job = job_for(result, sample, int(k))
    labels = run_method(find_method(clustering.method), job, clustering.params)
    labels = np.maximum(by_size(labels, result.copies[sample]), 0)
    finer = subdivide(job.space.points, labels, clustering.seed)

    old_leaves, tree = (
        result.tree.leaves(node.id),
        result.tree.changed(gone=result.tree.subtree(node.id)[1:]),
    )
    above = node.above
    if above is None:  # the parts of a topic that stood alone stay together under its name
        above = tree.next_inner
        tree = tree.changed([Node(id=above, name=node.name)])
    ids = [node.id, *tree.new_ids(int(labels.max()), topics=node.is_topic)]
    new = [Node(id=it, above=above, is_topic=node.is_topic) for it in ids[1:]]
    leaves = tuple(it for it in result.tree.leaves(node.id) if it in anchors(result))
    tree = tree.changed(
        [replace(node, above=above, leaves=leaves, summary="", is_general=False), *new]
    )

    predictions = result.predictions.copy()
    predictions[rest] = blank_predictions(len(rest))
    result = replace(result.with_predictions(predictions), tree=tree)
    result = with_new_leaves(result, sample, finer, np.array(ids)[labels])
    if not result.has_mentions:
        result = rescored(result, sample, "confidence", "second")
    among = np.unique(result.predictions["leaf"][sample]).tolist()
    result = _with_mentions_following(reassigned(result, rest, among), old_leaves, among)
    return described(with_valid_runners_up(result), ids, rename=True)


def _with_mentions_following(result: Result, old: list[int], new: list[int]) -> Result:
    """With the second mentions and the codes of the `old` leaves divided among the `new` ones."""
    predictions = result.predictions.copy()
    texts = np.flatnonzero((predictions["also"] > 0) & np.isin(predictions["second"], old))
    features = result.texts.features.take(texts)
    predictions["second"][texts] = result.classifier.classify(features, among=new)["leaf"]
    coders = tuple(
        replace(it, leaves=[[*own, *new] if set(own) & set(old) else own for own in it.leaves])
        for it in result.coders
    )
    return replace(result.with_predictions(predictions), coders=coders)


def _split_parent(result: Result, node: Node, k: int) -> Result:
    """The most alike of its topics stay together. `tidied` then names the families."""
    tree = result.tree
    children = [it for it in tree.children(node.id) if result.counts.sizes[it]]
    _check_count(node, k, len(children), "topics")
    inside = [result.texts_in([it])[:_TEXTS_PER_CHILD] for it in children]
    labels = np.repeat(np.arange(len(children)), list(map(len, inside)))
    centres = unit_rows(group_sums(job_for(result, np.concatenate(inside)).space.points, labels))
    families = join(centres @ centres.T, np.ones(len(children)), int(k))
    sizes = np.array([result.counts.sizes[it] for it in children])
    for family in members(by_size(families, sizes))[1:]:
        parent = Node(id=tree.next_inner)
        moved = [replace(tree[children[it]], above=parent.id) for it in family]
        tree = tree.changed([parent, *moved])
    kept = node if node.named_by_user else replace(node, name="")
    return replace(result, tree=tree.changed([kept]))


def _check_count(node: Node, k: object, most: int, things: str) -> None:
    if most < 2:
        raise GistmapError(f"{node.name!r} holds fewer than two different {things} to split.")
    if not isinstance(k, Integral) or not 2 <= int(k) <= most:
        raise GistmapError(f"{node.name!r} can be split in 2 to {most:,} parts, not in {k!r}.")
