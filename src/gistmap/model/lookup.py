"""Finding the node or the document that a user means."""

import difflib
from collections import defaultdict
from collections.abc import Iterable
from numbers import Integral

from gistmap.errors import GistmapError
from gistmap.io.tables import name_key
from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.model.tree import FIRST_INNER_ID, Tree

_ROW = "row:"


def find_node(tree: Tree, wanted: int | str) -> Node:
    """A topic, parent or subtopic by its id, else by its name. A topic's name comes first."""
    typed = str(wanted).strip()
    number = int(typed) if typed.isascii() and typed.isdecimal() and len(typed) < 9 else -1
    if number in tree.nodes:
        return tree[number]
    by_name = defaultdict(list)
    for node in () if isinstance(wanted, Integral) else tree.nodes.values():
        by_name[name_key(node.name)].append(node)
    named: list[Node] = by_name.get(name_key(typed), [])
    named = [node for node in named if node.is_topic] or named
    if len(named) == 1:
        return named[0]
    if named:
        ids = ", ".join(str(node.id) for node in named)
        raise GistmapError(f"Several subtopics are called {typed!r}. Name one by its id: {ids}.")
    hint = "The table of topics lists their ids and names."
    if 0 <= number < tree.next_topic or FIRST_INNER_ID <= number < tree.next_inner:
        hint = f"It was merged, dropped or undone. {hint}"
    elif near := difflib.get_close_matches(name_key(typed)[:200], by_name, 1):
        hint = f"Did you mean {by_name[near[0]][0].name!r}?"
    raise GistmapError(f"There is no topic {typed[:200]!r}. {hint}")


def find_rows(result: Result, wanted: Iterable[int | str]) -> list[int]:
    """Documents by their ids, or as `row:N` with N counted from 1."""
    ids, rows_of = result.documents.ids, defaultdict(list)
    names = [str(each).strip() for each in wanted]
    asked = set(names)
    for row, name in enumerate(map(str.strip, ids)):
        for spelling in asked & {name, f"{_ROW}{row + 1}"}:
            rows_of[spelling].append(row)
    for name in names:
        rows = rows_of[name]
        if not rows:
            raise GistmapError(
                f"There is no document {name[:200]!r}. Name one by its id, such as {ids[0]!r}, "
                f"or by its row, from {_ROW}1 to {_ROW}{len(ids)}."
            )
        if len(set(result.labelling.main_texts[rows].tolist())) > 1:
            choices = ", ".join(f"{_ROW}{row + 1}" for row in rows[:5])
            raise GistmapError(f"{len(rows)} documents have the id {name!r}. Name one: {choices}.")
    return [rows_of[name][0] for name in names]
