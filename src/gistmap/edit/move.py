"""Putting documents in a topic or subtopic by hand."""

from collections.abc import Sequence

import numpy as np

from gistmap.arrays import Array
from gistmap.edit.revise import described, with_new_leaves
from gistmap.errors import GistmapError
from gistmap.model.lookup import find_node, find_rows
from gistmap.model.result import Result
from gistmap.model.tree import Tree
from gistmap.naming.describe import as_example


def move(result: Result, moves: Sequence[tuple[int | str, int | str]]) -> Result:
    """Put each document, with its copies, in a node; -1 is no topic."""
    texts = result.labelling.main_texts[find_rows(result, [document for document, _ in moves])]
    if (texts < 0).any():
        document = moves[int(texts.argmin())][0]
        raise GistmapError(f"The document {document!r} is empty, so it can have no topic.")
    ids = {to: _target(result.tree, to) for to in {to for _, to in moves}}
    last = dict(zip(texts.tolist(), (ids[to] for _, to in moves), strict=True))
    return pinned(result, np.array(list(last)), np.array(list(last.values())))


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


def _target(tree: Tree, wanted: int | str) -> int:
    if str(wanted) == "-1":
        return -1
    node = find_node(tree, wanted)
    if tree.is_parent(node.id):
        topics = ", ".join(repr(tree[it].name) for it in tree.topics_in(node.id)[:5])
        raise GistmapError(f"{node.name!r} is the heading of several topics. Name one: {topics}.")
    return node.id
