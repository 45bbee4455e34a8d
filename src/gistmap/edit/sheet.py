"""Reading the corrections in a copy of `documents` or `codes` that was edited in a spreadsheet."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.documents import OPENING, Documents, is_table
from gistmap.io.formats import TABLES
from gistmap.io.reading import read
from gistmap.io.tables import listing, match_name, name_key
from gistmap.model.lookup import find_node
from gistmap.model.result import Result
from gistmap.seeds.seed import split_codes

Change = dict[str, Any]
_YES, _NO = {"1", "1.0", "x", "y", "yes", "true", "✓"}, {"", "0", "0.0", "n", "no", "false", "-"}


def is_sheet(given: Any) -> bool:
    """Whether it is a table, or the path of one, and no file of changes."""
    if isinstance(given, str | os.PathLike):
        return Path(given).suffix.lower().lstrip(".") in TABLES.keys() - {"json"}
    return is_table(given)


def changes_in_sheet(result: Result, source: str | os.PathLike[str] | Any) -> list[Change]:
    """The changes that make a run agree with a table. Rows may be sorted, or left out."""
    sheet = _read(result, source)
    names = sheet.table.column_names
    if any(_ours(result, sheet, it) for it in ("topic", "topic_name", "topics", "topic_names")):
        return list(_from_documents(result, sheet))
    if match_name(names, "id") and any(match_name(names, it) for it in result.tree.names.values()):
        return list(_from_codes(result, sheet))
    raise GistmapError(
        f"{sheet.source} is no copy of the run's documents or codes: it needs a column 'topic' or "
        f"'topic_name', or 'id' and a column for a topic. Its columns: {listing(names)}."
    )


def _read(result: Result, source: Any) -> Documents:
    """`codes` has no text, so its ids stand in for one."""
    own = [*result.documents.text_columns] or [OPENING]
    try:
        return read(source, prefer_text=own)
    except GistmapError:
        return read(source, prefer_text=["id"])


def _from_codes(result: Result, sheet: Documents) -> Iterator[Change]:
    """A column that is no topic, and holds only yes and no, is a new code."""
    rows = _matched(sheet, sheet.cells("id"), result.documents.ids)
    topics = {name_key(name): topic for topic, name in result.tree.names.items()}
    for column in (it for it in sheet.table.column_names if name_key(it) != "id"):
        cells, topic = (
            [it.strip().lower() for it in sheet.cells(column)],
            topics.get(name_key(column)),
        )
        odd = next((it for it in cells if it not in _YES | _NO), None)
        if topic is None:
            if odd is None and (
                marked := [row for row, it in zip(rows, cells, strict=True) if it in _YES]
            ):
                yield {"op": "add", "name": column, "examples": [_named(row) for row in marked]}
            continue
        if odd is not None:
            raise GistmapError(
                f"The column {column!r} of {sheet.source} holds {odd!r:.40}. Use 1 and 0."
            )
        has = result.labelling.membership([topic]).toarray()[rows, 0] > 0
        for wanted in (True, False):
            for row, cell, now in zip(rows, cells, has.tolist(), strict=True):
                if (cell in _YES) == wanted != now:
                    yield _coding(row, topic, has=wanted)


def _from_documents(result: Result, sheet: Documents) -> Iterator[Change]:
    rows, labelling = _rows_of(result, sheet), result.labelling
    topics = list(result.tree.names)
    main = _wanted(
        result,
        sheet,
        ("topic", "topic_name"),
        [{it} - {-1} for it in labelling.topics[rows].tolist()],
    )
    held = labelling.membership(topics)[rows].tolil().rows
    now = [{topics[it] for it in own} for own in held]
    every = _wanted(result, sheet, ("topics", "topic_names"), now)
    for at, (topic, *others) in ((at, [*it] or [-1]) for at, it in main.items()):
        if others:
            raise GistmapError(
                f"Row {at + 2} of {sheet.source} has several main topics. "
                "List them under 'topic_names', or correct a copy of the codes."
            )
        yield {"op": "move", "document": _named(rows[at]), "topic": topic}
    codings = [(topic in own, topic, at) for at, own in every.items() for topic in own ^ now[at]]
    for has, topic, at in sorted(codings):
        yield _coding(rows[at], topic, has=has)


def _wanted(
    result: Result, sheet: Documents, columns: tuple[str, str], now: list[set[int]]
) -> dict[int, set[int]]:
    """The topics of the sheet's rows that differ from `now`, in its column of ids or of names."""
    wanted: dict[int, set[int]] = {}
    tree, known = result.tree, [it.name for it in result.tree.nodes.values()]
    for column in filter(None, (_ours(result, sheet, it) for it in columns)):
        cells = split_codes(sheet.cells(column), known)
        try:
            ids = {
                it: find_node(tree, it.removesuffix(".0")).id
                for own in cells
                for it in own
                if it not in ("-1", "-1.0")
            }
        except GistmapError as error:
            raise GistmapError(
                f"In the column {column!r} of {sheet.source}: {error} "
                "If the topics have changed since you made the copy, correct a fresh one."
            ) from error
        for at, own in enumerate(cells):
            typed = {ids[it] for it in own if it in ids}
            if typed != now[at] and wanted.setdefault(at, typed) != typed:
                raise GistmapError(
                    f"In row {at + 2} of {sheet.source}, {columns[0]!r} and {columns[1]!r} were "
                    "changed to different topics. Change only one of them."
                )
    return wanted


def _ours(result: Result, sheet: Documents, name: str) -> str | None:
    """Our column of that name, which has a prefix if the user has one of their own."""
    is_theirs = match_name(result.documents.table.column_names, name)
    return match_name(sheet.table.column_names, f"gistmap_{name}" if is_theirs else name)


def _rows_of(result: Result, sheet: Documents) -> list[int]:
    """By the id column, else by the file and place, else by the text."""
    documents, names = result.documents, sheet.table.column_names
    own = [it for it in documents.table.column_names if it in ("path", "place")]
    for columns in ([documents.id_column], own * (OPENING in names), documents.text_columns):
        if columns and all(it and match_name(names, it) for it in columns):
            theirs, ours = (
                zip(*(it.cells(str(name)) for name in columns), strict=True)
                for it in (sheet, documents)
            )
            return _matched(sheet, list(map(" ".join, theirs)), list(map(" ".join, ours)))
    raise GistmapError(
        f"{sheet.source} lacks the column {documents.id_column or documents.text_columns[0]!r}, "
        "by which its rows are known. Keep that column in your copy."
    )


def _matched(sheet: Documents, theirs: list[str], ours: list[str]) -> list[int]:
    """Each of the sheet's rows in the run. Equal keys pair up in their order."""
    rows = defaultdict(list)
    for row in reversed(range(len(ours))):
        rows[_key(ours[row])].append(row)
    found = []
    for at, key in enumerate(map(_key, theirs)):
        if not rows[key]:
            raise GistmapError(
                f"Row {at + 2} of {sheet.source} ({theirs[at]!r:.60}) is not in the run. Change "
                "only the topics in your copy; `gistmap update` adds documents."
            )
        found.append(rows[key].pop() if rows[key][1:] else rows[key][0])
    return found


def _key(cell: str) -> str:
    """Without what a spreadsheet, or our guard against formulas, changes in a cell."""
    cell = " ".join(cell.split()).lstrip("'")[:30_000]
    return cell.removesuffix(".0").lstrip("0") if cell.removesuffix(".0").isdecimal() else cell


def _named(row: int) -> str:
    return f"row:{row + 1}"


def _coding(row: int, topic: int, *, has: bool) -> Change:
    return {"op": "code", "document": _named(row), "topic": topic, "remove": not has}
