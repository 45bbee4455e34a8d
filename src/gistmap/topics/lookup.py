"""Finding the topic or the document that a user means."""

import difflib
from collections import defaultdict
from collections.abc import Iterable
from numbers import Integral

from gistmap.errors import GistmapError
from gistmap.io.tables import name_key
from gistmap.topics.result import Result
from gistmap.topics.topic import Topic

_ROW = "row:"


def find_topic(result: Result, wanted: int | str) -> Topic:
    """By its id, else by its name."""
    typed = str(wanted).strip()
    by_id = {str(topic.id): topic for topic in result.topics}
    by_name = {name_key(topic.name): topic for topic in result.topics}
    found = by_id.get(typed)
    if not isinstance(wanted, Integral):
        found = found or by_name.get(name_key(typed))
    if found:
        return found
    hint = "The table of topics lists their ids and names."
    if any(name_key(topic.parent_name) == name_key(typed) for topic in result.topics):
        hint = "That is the heading of several topics; name one of those."
    elif typed.isascii() and typed.isdecimal() and len(typed) < 9:
        if int(typed) < result.next_topic:
            hint = f"It was merged, dropped or undone. {hint}"
    elif near := difflib.get_close_matches(name_key(typed)[:200], by_name, 1):
        hint = f"Did you mean {by_name[near[0]].name!r}?"
    raise GistmapError(f"There is no topic {typed[:200]!r}. {hint}")


def find_rows(result: Result, wanted: Iterable[int | str]) -> list[int]:
    """By their ids, or as `row:N` with N counted from 1."""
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
        if len(set(result.text_of_row[rows].tolist())) > 1:
            choices = ", ".join(f"{_ROW}{row + 1}" for row in rows[:5])
            raise GistmapError(f"{len(rows)} documents have the id {name!r}. Name one: {choices}.")
    return [rows_of[name][0] for name in names]
