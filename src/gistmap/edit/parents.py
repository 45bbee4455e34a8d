"""Keeping parents true to their topics after an edit."""

import re
from collections.abc import Iterable
from dataclasses import replace

from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.model.tree import Tree
from gistmap.naming.parents import listed
from gistmap.text.language import stem, stop_words


def tidied(before: Result, after: Result) -> Result:
    """`after`, without parents that hold nothing together, and with outdated names made anew.

    A parent that the user has named keeps its name, and stays while it has a topic.
    """
    tree, language = after.tree, after.featurizer.language
    lowest_first = (it for top in tree.children(None) for it in reversed(tree.subtree(top)))
    for parent in [tree[it] for it in lowest_first if tree.is_parent(it)]:
        children = [tree[it] for it in tree.children(parent.id)]
        if len(children) < 2 - parent.named_by_user:
            tree = tree.changed([replace(it, above=parent.above) for it in children], [parent.id])
        elif not parent.named_by_user and _is_outdated(parent, children, before.tree, language):
            sizes = [int(after.copies[after.texts_in([it.id])].sum()) for it in children]
            tree = tree.changed([replace(parent, name=listed(children, sizes, language))])
    return after if tree is after.tree else replace(after, tree=tree)


def _is_outdated(parent: Node, children: list[Node], old: Tree, language: str) -> bool:
    """Whether it has taken in topics from elsewhere, or its name speaks of one that is gone."""
    if not parent.name:
        return True
    if parent.id not in old.nodes or parent.name != old[parent.id].name:
        return False
    if any(it.id in old.nodes and old[it.id].above != parent.id for it in children):
        return True
    earlier = [old[it].name for it in old.children(parent.id)]
    lost = _stems(earlier, language) - _stems((it.name for it in children), language)
    return bool(lost & _stems([parent.name], language))


def _stems(names: Iterable[str], language: str) -> set[str]:
    words = set(re.findall(r"\w+", " ".join(names).lower())) - stop_words(language)
    return set(stem(list(words), language))
