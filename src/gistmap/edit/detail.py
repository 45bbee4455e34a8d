"""Moving the cut that makes the topics one level up or down the tree. Every edit stays."""

from collections.abc import Collection
from dataclasses import replace

from gistmap.edit.operations import with_free_name
from gistmap.edit.parents import tidied
from gistmap.edit.revise import anchors, with_tree
from gistmap.edit.split import split
from gistmap.errors import GistmapError
from gistmap.model.result import Result
from gistmap.model.settings import MOST_TOPICS
from gistmap.model.topic import Node
from gistmap.model.tree import Tree

_LEAST_TO_GROUP = 3


def change_detail(result: Result, to: object) -> Result:
    if to not in ("broader", "finer"):
        raise GistmapError(f'The detail can go to "broader" or "finer", not to {to!r:.80}.')
    return _broader(result) if to == "broader" else _finer(result)


def _broader(result: Result) -> Result:
    """The lowest parents become topics. Where there are none, similar topics get some first."""
    if not _lowest_parents(result.tree):
        result = _with_parents(result)
    tree, parents = result.tree, _lowest_parents(result.tree)
    kept = [it for it in tree.names if tree[it].above not in parents]
    return with_tree(result, _cut_at(tree, {*parents, *kept}))


def _finer(result: Result) -> Result:
    """Subtopics become topics. A topic that the user's codes refer to as a whole stays whole."""
    tree, fixed = result.tree, anchors(result)
    divided = [
        tree[it]
        for it in tree.names
        if tree.children(it) and not tree[it].is_general and fixed.isdisjoint(tree[it].leaves)
    ]
    if not divided:
        raise GistmapError("No topic has subtopics that could take its place. Split one instead.")
    for topic in (it for it in divided if it.leaves):  # A parent holds no texts of its own.
        own = replace(topic, id=tree.next_inner, above=topic.id, is_topic=False)
        tree = tree.changed([replace(topic, leaves=()), own])
    topics = tree.names.keys() - {it.id for it in divided}
    topics |= {child for topic in divided for child in tree.children(topic.id)}
    if len(topics) > MOST_TOPICS:
        raise GistmapError(f"That would make more than {MOST_TOPICS:,} topics. Split one instead.")
    return with_tree(result, _cut_at(tree, topics))


def _lowest_parents(tree: Tree) -> set[int]:
    """Those that hold topics alone."""
    parents = (it for it in tree.nodes if tree.is_parent(it))
    return {it for it in parents if all(tree[child].is_topic for child in tree.children(it))}


def _with_parents(result: Result) -> Result:
    """With the topics in half as many families."""
    tree = result.tree
    subjects = [tree[it.id] for it in result.topics if it.size and not it.is_general]
    if len(subjects) < _LEAST_TO_GROUP:
        raise GistmapError("There are too few topics to make broader ones. Merge two instead.")
    root = Node(id=tree.next_inner)
    tree = tree.changed([root, *(replace(it, above=root.id) for it in subjects)])
    return tidied(result, split(replace(result, tree=tree), root, (len(subjects) + 1) // 2))


def _cut_at(tree: Tree, topics: Collection[int]) -> Tree:
    """With just these nodes as topics. As in `regroup`, one that crosses the cut gets a new id."""
    risen, sunk = sorted(set(topics) - set(tree.names)), sorted(set(tree.names) - set(topics))
    new_ids: dict[int | None, int] = dict(
        zip(sunk, tree.new_ids(len(sunk), topics=False), strict=True)
    )
    spent = replace(tree, next_inner=tree.next_inner + len(sunk))
    new_ids.update(zip(risen, spent.new_ids(len(risen), topics=True), strict=True))
    nodes = (
        replace(
            node,
            id=new_ids.get(node.id, node.id),
            above=new_ids.get(node.above, node.above),
            is_topic=node.id in topics,
        )
        for node in tree.nodes.values()
    )
    cut = tree.changed(nodes, [*risen, *sunk])
    for old in reversed(risen):
        origin = tree[old].above if tree.level(old) == "subtopic" else tree.children(old)[0]
        cut = with_free_name(cut, cut[new_ids[old]], tree[origin or 0].name)
    return cut
