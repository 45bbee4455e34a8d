"""Giving the nodes of a tree their names, keywords and examples, from their texts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, members, unit_rows
from gistmap.cluster.svd import leading_components
from gistmap.features.featurizer import Featurizer
from gistmap.model.topic import EXAMPLES, Node
from gistmap.model.tree import Tree
from gistmap.naming.namer import Description, Namer
from gistmap.text.corpus import Corpus
from gistmap.views.words import tfidf

_EXAMPLE_LENGTH = 300
_EXAMPLE_CANDIDATES, _EXAMPLE_AXES = 30, 32


class Describer:
    """Describes nodes from some texts and their `leaves`. Other nodes' texts are the background.

    With `rename` it also names them, unless the user has. Only that needs the encoder.
    """

    def __init__(
        self,
        featurizer: Featurizer,
        corpus: Corpus,
        vectors: Array | None,
        leaves: Array,
        *,
        rename: bool,
    ) -> None:
        self._corpus, self._vectors, self._leaves, self._rename = corpus, vectors, leaves, rename
        self._knowledge = featurizer.knowledge
        encode = featurizer.embed if rename and featurizer.can_encode else None
        self._namer = Namer(
            corpus,
            vectors=vectors,
            encode=encode,
            wordnet=self._knowledge.wordnet,
            mentions=featurizer.space is not None,
        )

    def nodes(self, tree: Tree, ids: Sequence[int], points: Array | None = None) -> Tree:
        """Describe topics, or subtopics of one node. `points` tell which texts are typical."""
        labels, texts = tree.places(self._leaves, ids), self._corpus.texts
        points = self._points() if points is None else points
        rivals = {*tree.names, *tree.children(tree[ids[0]].above)}
        taken = [tree[it].name for it in rivals if it not in ids or _keeps_name(tree[it])]
        nodes = self._with_links([tree[it] for it in ids], labels)
        titles = [[it.title for it in (*node.categories, *node.articles)] for node in nodes]
        described = [
            replace(
                node,
                name=found.name if self._rename and not _keeps_name(node) else node.name,
                description=found.line,
                keywords=found.keywords,
                senses=found.senses,
                examples=examples([texts[row] for row in rows], points[rows]),
            )
            for node, found, rows in zip(
                nodes,
                self._namer.topics(labels, taken, titles),
                members(labels, len(ids)),
                strict=True,
            )
        ]
        tree = tree.changed(described)
        return self._with_subtopics(tree, ids, labels) if self._rename else tree

    def parents(self, tree: Tree, topics: Sequence[int], family_of_topic: Array) -> Tree:
        """Put each family of several topics under a new, named parent."""
        below = [Description(tree[it].name, tree[it].keywords) for it in topics]
        names = self._namer.parents(tree.places(self._leaves, topics), family_of_topic, below)
        for name, family in zip(names, members(family_of_topic), strict=True):
            if len(family) > 1:
                parent = Node(id=tree.next_inner, name=name)
                children = [replace(tree[topics[it]], above=parent.id) for it in family]
                tree = tree.changed([parent, *children])
        return tree

    def _with_subtopics(self, tree: Tree, ids: Sequence[int], labels: Array) -> Tree:
        """Where a node's texts lie in several leaves, each leaf becomes a named node."""
        leaves, first = np.unique(self._leaves[labels >= 0], return_index=True)
        owners = labels[labels >= 0][first]
        divides = np.bincount(owners)[owners] > 1
        leaves, owners = leaves[divides], owners[divides]
        if not len(leaves):
            return tree
        finer = np.where(np.isin(self._leaves, leaves), np.searchsorted(leaves, self._leaves), -1)
        found = self._namer.subtopics(finer, owners, [tree[it].name for it in ids])
        new_ids, named = tree.new_ids(len(leaves), topics=False), leaves.tolist()
        subtopics = [
            Node(
                id=new,
                name=it.name,
                description=it.line,
                keywords=it.keywords,
                above=ids[owner],
                leaves=(leaf,),
            )
            for new, leaf, owner, it in zip(new_ids, named, owners, found, strict=True)
        ]
        above = (tree[it] for it in ids)
        rest = [replace(it, leaves=tuple(sorted({*it.leaves} - {*named}))) for it in above]
        return tree.changed([*rest, *subtopics])

    def _with_links(self, nodes: list[Node], labels: Array) -> list[Node]:
        if not self._knowledge.wikipedia:
            return nodes
        from gistmap.naming.links import topic_links

        links = topic_links(self._corpus, labels, self._knowledge.pack)
        return [
            replace(node, articles=articles, categories=categories)
            for node, (articles, categories) in zip(nodes, links, strict=True)
        ]

    def _points(self) -> Array:
        """Cheaper than a method's points, and enough to tell the typical texts."""
        counts = self._corpus.stem_counts
        if self._vectors is not None:
            return self._vectors
        if not counts.nnz:
            return np.zeros((len(self._corpus), 1), np.float32)
        found = leading_components(tfidf(counts, sublinear=True), _EXAMPLE_AXES)
        return np.asarray(unit_rows(found))


def _keeps_name(node: Node) -> bool:
    return node.named_by_user or node.is_general


def examples(texts: Sequence[str], points: Array) -> tuple[str, ...]:
    """Typical members that do not say the same thing."""
    typical = points @ unit_rows(points.sum(axis=0, keepdims=True))[0]
    shortlist = np.argsort(-typical, kind="stable")[:_EXAMPLE_CANDIDATES]
    merit, chosen = typical[shortlist], list[str]()
    for _ in shortlist:
        best = shortlist[merit.argmax()]
        shown = as_example(texts[best])
        if shown.casefold() not in map(str.casefold, chosen):
            chosen.append(shown)
        if len(chosen) == EXAMPLES:
            break
        merit = merit - 0.5 * np.maximum(points[shortlist] @ points[best], 0) ** 4
        merit[shortlist == best] = -np.inf
    return tuple(chosen)


def as_example(text: str) -> str:
    length = _EXAMPLE_LENGTH
    line = " ".join(text[: 4 * length].split())
    if len(line) <= length and len(text) <= 4 * length:
        return line
    return line[: length - 30] + line[length - 30 : length - 1].rsplit(" ", 1)[0] + "…"
