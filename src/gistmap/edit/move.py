"""Putting documents in a topic or subtopic by hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array
from gistmap.edit.coding import check_not_empty, code
from gistmap.edit.revise import described, with_new_leaves
from gistmap.errors import GistmapError
from gistmap.model.lookup import find_node, find_rows
from gistmap.model.result import Result
from gistmap.model.tree import Tree
from gistmap.naming.describe import as_example


def move(result: Result, moves: Sequence[tuple[int | str, int | str]]) -> Result:
    """Put each document, with its copies, in a node; -1 is no topic."""
    rows = np.array(find_rows(result, [document for document, _ in moves]))
    check_not_empty(result, rows)
    ids = {to: target(result.tree, to) for to in {to for _, to in moves}}
    last = dict(zip(rows.tolist(), (ids[to] for _, to in moves), strict=True))
    rows, nodes = np.array(list(last)), np.array(list(last.values()))
    if result.has_mentions:
        return _recoded(result, rows, nodes)
    texts = dict(zip(result.labelling.main_texts[rows].tolist(), nodes.tolist(), strict=True))
    keys = result.parts.keys
    kept = result.codings[~np.isin(keys[result.codings["row"]], keys[rows])]
    return pinned(
        replace(result, codings=kept), np.array(list(texts)), np.array(list(texts.values()))
    )


def _recoded(result: Result, rows: Array, nodes: Array) -> Result:
    """With mentions, a node takes the place of the main topic, and -1 takes every topic away."""
    labelling, topics = result.labelling, list(result.tree.names)
    has = labelling.membership(topics)[rows].toarray() > 0
    for topic, holds in zip(topics, has.T, strict=True):
        leaves_it = (labelling.topics[rows] == topic) & ~np.isin(nodes, result.tree.subtree(topic))
        result = code(result, rows[leaves_it | (holds & (nodes < 0))], topic, has=False)
    for node in np.unique(nodes[nodes >= 0]).tolist():
        result = code(result, rows[nodes == node], node, leads=True)
    return result


def pinned(result: Result, texts: Array, nodes: Array) -> Result:
    """With these texts in these nodes at full confidence. Later texts like them will follow."""
    before, old_topics = result.predictions[texts], result.topic_of_text[texts]
    moves = np.where(nodes < 0, old_topics >= 0, True)
    for node in np.unique(nodes[nodes >= 0]).tolist():
        moves[nodes == node] = result.tree.places(before["leaf"][nodes == node], [node]) < 0
    if moves.any():
        # Texts that go from one leaf to one node form a new leaf, which draws similar texts.
        routes = np.column_stack([before["leaf"], nodes])[moves]
        groups = np.unique(routes, axis=0, return_inverse=True)[1].ravel()
        result = with_new_leaves(result, texts[moves], groups, nodes[moves])
    tree, topics, predictions = result.tree, result.topic_of_text[texts], result.predictions.copy()
    # The topic that a text leaves is its runner-up.
    second = np.where((old_topics >= 0) & (old_topics != topics), before["leaf"], before["second"])
    predictions["second"][texts] = np.where(tree.topic_of(second) == topics, -1, second)
    predictions["confidence"][texts] = nodes >= 0
    shown = set(map(as_example, result.cleaned(texts[old_topics != topics])))
    stale = [
        node.id
        for node in map(tree.__getitem__, tree.names)
        if (node.id in old_topics and shown.intersection(node.examples))
        or (node.id in topics and not node.examples)
    ]
    return described(result.with_predictions(predictions), stale)


def target(tree: Tree, wanted: int | str) -> int:
    if str(wanted) == "-1":
        return -1
    node = find_node(tree, wanted)
    if tree.is_parent(node.id):
        topics = ", ".join(repr(tree[it].name) for it in tree.topics_in(node.id)[:5])
        raise GistmapError(f"{node.name!r} is the heading of several topics. Name one: {topics}.")
    return node.id
