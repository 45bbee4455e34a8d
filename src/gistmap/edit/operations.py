"""The edits that only rearrange the tree. Each works on topics, parents and subtopics alike."""

from collections.abc import Sequence
from dataclasses import replace

from gistmap.edit.revise import with_tree
from gistmap.errors import GistmapError
from gistmap.io.tables import name_key
from gistmap.model.lookup import find_node
from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.model.tree import Tree
from gistmap.seeds.seed import tidy_name

TOP = "-1"
"""As the parent in `regroup`: none."""


def rename(result: Result, node: Node, name: str) -> Result:
    renamed = replace(node, name=tidy_name(name), named_by_user=True)
    check_name_is_free(result.tree, renamed)
    return replace(result, tree=result.tree.changed([renamed]))


def merge(result: Result, nodes: Sequence[Node]) -> Result:
    """The first node takes in the others, under the first name that the user gave, else its own.

    Merged parents share their topics. A topic takes in what it is merged with as subtopics.
    """
    tree, (kept, *others) = result.tree, list(dict.fromkeys(nodes)) or [Node(id=-1)]
    if not others:
        raise GistmapError("A merge needs at least two different topics.")
    for node in (kept, *others):
        if inner := next((it for it in nodes if it.id in tree.subtree(node.id)[1:]), None):
            raise GistmapError(f"{inner.name!r} is already part of {node.name!r}.")
    peers = [it for it in (kept, *others) if tree.level(it.id) == tree.level(kept.id)]
    named = next((it for it in peers if it.named_by_user), kept)
    if tree.is_parent(kept.id):
        for other in others:
            moved = tree.children(other.id) if tree.is_parent(other.id) else [other.id]
            for it in moved:
                tree = _hung_from(tree, tree[it], kept.id)
    else:
        tree = _absorbed(
            tree, kept, others, nested=result.labelling.has_several or bool(result.coders)
        )
    joined = replace(
        tree[kept.id],
        name=named.name,
        named_by_user=named.named_by_user,
        is_general=all(it.is_general for it in nodes),
        summary="",
    )
    return with_tree(result, tree.changed([joined]))


def regroup(result: Result, node: Node, parent: int | str) -> Result:
    """Hang a node from another, from a new parent of that name, or from none.

    Beneath a topic it is a subtopic, and a subtopic that leaves its topic becomes a topic.
    """
    tree, typed = result.tree, str(parent).strip()
    is_known = typed.isdecimal() or name_key(typed) in (
        name_key(it.name) for it in tree.nodes.values()
    )
    above = find_node(tree, parent).id if is_known else None
    if not is_known and typed != TOP:
        above = tree.next_inner
        tree = tree.changed([Node(id=above, name=tidy_name(typed), named_by_user=True)])
    if above in tree.subtree(node.id):
        raise GistmapError(f"{node.name!r} cannot be put inside itself.")
    if above is not None and tree.is_parent(node.id):
        raise GistmapError(f"{node.name!r} is a parent. Merge it, or regroup its topics.")
    return with_tree(result, _hung_from(tree, node, above))


def drop(result: Result, node: Node) -> Result:
    """Its documents, and later ones like them, get no topic; with `assign_all`, the next best."""
    tree = result.tree.changed(gone=result.tree.subtree(node.id))
    if tree.topic_of(result.predictions["leaf"]).max() < 0:
        raise GistmapError(f"{node.name!r} is the only one with documents, and so must stay.")
    return with_tree(result, tree)


def check_name_is_free(tree: Tree, node: Node) -> None:
    if other := _namesake(tree, node):
        raise GistmapError(
            f"Topic {other.id} is already called {other.name!r}. "
            "Choose another name, or merge the two."
        )


def with_free_name(tree: Tree, node: Node, origin: str) -> Tree:
    """Where another has the node's name, its `origin` is added to tell them apart."""
    while _namesake(tree, node):
        node = replace(node, name=f"{node.name} ({origin})")
    return tree.changed([node])


def _namesake(tree: Tree, node: Node) -> Node | None:
    """Topics differ from all topics, and any node from its siblings."""
    rivals = {*tree.children(node.above), *(tree.names if node.is_topic else ())} - {node.id}
    return next((tree[it] for it in rivals if name_key(tree[it].name) == name_key(node.name)), None)


def _absorbed(tree: Tree, kept: Node, others: Sequence[Node], *, nested: bool) -> Tree:
    """With a topic or subtopic holding all that the others held.

    With `nested`, topics stay whole beneath it, as the codes that refer to them need.
    """
    if kept.is_topic and (nested or (kept.leaves and not tree.children(kept.id))):
        # It becomes its own first subtopic, as the others do, and so keeps its name.
        own = replace(kept, id=tree.next_inner, above=kept.id, is_topic=False, named_by_user=False)
        children = [replace(tree[it], above=own.id) for it in tree.children(kept.id)]
        tree = tree.changed([replace(kept, leaves=()), own, *children])
    for other in (tree[it] for node in others for it in tree.topics_in(node.id) or [node.id]):
        if kept.is_topic and (nested or not (other.is_topic and tree.children(other.id))):
            tree = _hung_from(tree, replace(other, named_by_user=False), kept.id)
            continue
        for child in tree.children(other.id):
            tree = _hung_from(tree, tree[child], kept.id)
        leaves = (*tree[kept.id].leaves, *other.leaves)
        tree = tree.changed([replace(tree[kept.id], leaves=leaves)], [other.id])
    return tree


def _hung_from(tree: Tree, node: Node, above: int | None) -> Tree:
    """With a node in another place. One that crosses the topics' cut gets a new id."""
    is_topic = (above is None or tree.is_parent(above)) and not tree.is_parent(node.id)
    new_id = node.id if is_topic == node.is_topic else tree.new_ids(1, topics=is_topic)[0]
    moved = replace(node, id=new_id, above=above, is_topic=is_topic)
    children = [replace(tree[it], above=new_id) for it in tree.children(node.id)]
    origin = tree[node.id if node.above is None else node.above].name
    tree = tree.changed([moved, *children], {node.id} - {new_id})
    return with_free_name(tree, moved, origin)
