"""The topic tree. Texts are assigned to leaves; their topics and all sizes follow from the tree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, Sparse, one_hot
from gistmap.model.topic import Node

FIRST_INNER_ID = 10_000
"""Parents and subtopics are numbered from here, which keeps the topics' ids short."""
NO_ANSWER, OTHER = -2, -3
"""The leaves of texts that say there is nothing to say, and of documents that a closed codebook
does not cover. Like -1, they index from the end of a table."""


@dataclass(frozen=True)
class Tree:
    """A leaf that hangs from no node, as a dropped topic's do, stands for "no topic"."""

    nodes: dict[int, Node] = field(default_factory=dict)
    next_topic: int = 0
    next_inner: int = FIRST_INNER_ID

    def __getitem__(self, node: int) -> Node:
        return self.nodes[node]

    @cached_property
    def names(self) -> dict[int, str]:
        """Of the topics, by ascending id."""
        return {it: self[it].name for it in sorted(self.nodes) if self[it].is_topic}

    def children(self, node: int | None) -> list[int]:
        """By ascending id; for None, the nodes at the top."""
        return self._children.get(node, [])

    def subtree(self, node: int) -> list[int]:
        """The node and everything beneath it."""
        return [node, *(it for child in self.children(node) for it in self.subtree(child))]

    def leaves(self, node: int) -> list[int]:
        return [leaf for it in self.subtree(node) for leaf in self[it].leaves]

    def has_leaf(self, leaf: int) -> bool:
        return self.owner(leaf) >= 0

    def owner(self, leaf: int) -> int:
        """The node that a leaf hangs from, or -1."""
        return self._owners.get(leaf, -1)

    def topics_in(self, node: int) -> list[int]:
        """The topics at or beneath a node; none for a subtopic."""
        return [it for it in self.subtree(node) if self[it].is_topic]

    def is_parent(self, node: int) -> bool:
        above = self[node].above
        return not self[node].is_topic and (above is None or self.is_parent(above))

    def level(self, node: int) -> str:
        """`parent`, `topic` or `subtopic`."""
        return "topic" if self[node].is_topic else "parent" if self.is_parent(node) else "subtopic"

    def places(self, leaves: Array, nodes: Sequence[int]) -> Array:
        """For each leaf, the place in `nodes` of the one that holds it, or -1."""
        owned = [self.leaves(node) for node in nodes]
        table = np.full(max([0, *(max(it) for it in owned if it)]) + 5, -1, np.int32)
        for place, own in enumerate(owned):
            table[own] = place
        return np.asarray(table[np.minimum(leaves, len(table) - 4)])

    def node_of(self, leaves: Array, nodes: Sequence[int]) -> Array:
        """For each leaf, the one of `nodes` that holds it, or -1."""
        return np.asarray(np.array([*nodes, -1], np.int64)[self.places(leaves, nodes)])

    def topic_of(self, leaves: Array) -> Array:
        return self.node_of(leaves, list(self.names))

    def subtopic_of(self, leaves: Array) -> Array:
        """The node just beneath each leaf's topic; -1 where the topic does not divide."""
        return self.node_of(leaves, [it for topic in self.names for it in self.children(topic)])

    def membership(self, rows: Array, leaves: Array, count: int, nodes: Sequence[int]) -> Sparse:
        """`count` documents by `nodes`, from each part's row and leaf: 1 where any part is in."""
        owned = [self.leaves(node) for node in nodes]
        flat = np.array([leaf for own in owned for leaf in own], int) - OTHER
        leaves = leaves - OTHER
        width = max(leaves.max(initial=0), flat.max(initial=0)) + 1
        columns = np.repeat(np.arange(len(nodes)), list(map(len, owned)))
        above = one_hot(flat, width).T @ one_hot(columns, len(nodes))
        return ((one_hot(rows, count).T @ one_hot(leaves, width)) @ above).sign().tocsr()

    def new_ids(self, count: int, *, topics: bool) -> list[int]:
        """Ids that no node has had. They count as used once `changed` has put them in."""
        is_short = topics and self.next_topic + count <= FIRST_INNER_ID
        first = self.next_topic if is_short else self.next_inner
        return list(range(first, first + count))

    def changed(self, nodes: Iterable[Node] = (), gone: Collection[int] = ()) -> "Tree":
        """A copy with some nodes added or replaced, and some removed."""
        every = self.nodes | {node.id: node for node in nodes}
        return Tree(
            {it: every[it] for it in sorted(every) if it not in gone},
            max([self.next_topic, *(it + 1 for it in every if it < FIRST_INNER_ID)]),
            max([self.next_inner, *(it + 1 for it in every)]),
        )

    @cached_property
    def _owners(self) -> dict[int, int]:
        return {leaf: node.id for node in self.nodes.values() for leaf in node.leaves}

    @cached_property
    def _children(self) -> dict[int | None, list[int]]:
        children = defaultdict(list)
        for node in sorted(self.nodes):
            children[self[node].above].append(node)
        return dict(children)
