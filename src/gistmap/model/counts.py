"""Counts of documents, which add up over the chunks of a corpus."""

from collections import Counter
from dataclasses import dataclass, field, fields

from gistmap.model.topic import Topic
from gistmap.model.tree import Tree


@dataclass(frozen=True)
class Counts:
    sizes: Counter[int] = field(default_factory=Counter)
    """By node."""
    statuses: Counter[str] = field(default_factory=Counter)
    positive: Counter[int] = field(default_factory=Counter)
    negative: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    @property
    def answers(self) -> int:
        """The documents that say something, of which all shares are taken."""
        return self.statuses["ok"] + self.statuses["no_fit"]

    def topics(self, tree: Tree) -> tuple[Topic, ...]:
        """The tree's topics with their sizes, largest first."""
        return self._largest_first(tree, list(tree.names))

    def topic(self, tree: Tree, node: int) -> Topic:
        own, size = vars(tree[node]), self.sizes[node]
        parent = tree[node if own["above"] is None else own["above"]]
        beneath = [it for it in tree.children(node) if self.sizes[it] or tree[it].named_by_user]
        return Topic(
            **{it.name: own[it.name] for it in fields(Topic) if it.name in own},
            size=size,
            share=size / max(self.answers, 1),
            positive=self.positive[node],
            negative=self.negative[node],
            parent=parent.id,
            parent_name=parent.name,
            subtopics=self._largest_first(tree, beneath),
        )

    def _largest_first(self, tree: Tree, nodes: list[int]) -> tuple[Topic, ...]:
        return tuple(self.topic(tree, it) for it in sorted(nodes, key=lambda it: -self.sizes[it]))
