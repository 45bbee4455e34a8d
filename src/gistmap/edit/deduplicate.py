"""Telling new documents from those that a run already holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.columns import joined_texts
from gistmap.io.dates import parse_dates
from gistmap.io.documents import OPENING, Documents
from gistmap.io.tables import find_name, match_name, name_key, stack
from gistmap.model.settings import Columns
from gistmap.progress import log

_TRIAL_ROWS = 200
_PART = re.compile(r"(?:(?:#|, )(?:page|paragraph) \d+)+$")


def aligned(new: Documents, old: Documents, id_column: str | None) -> Documents:
    """With its columns named as the run names them. A plain list goes in the text column."""
    known = old.table.column_names
    names = {name: match_name(known, name) or name for name in new.table.column_names}
    if new.table.column_names == ["text"] and len(old.text_columns) == 1:
        names["text"] = old.text_columns[0]
    # A named id alone decides what is skipped, so no other column may stand in for it.
    if new.id_column and old.id_column and not id_column:
        is_new = names[new.id_column] not in known and new.id_column not in new.text_columns
        if is_new and old.id_column not in names.values():
            log.info("Taking %r as the run's id column %r", new.id_column, old.id_column)
            names[new.id_column] = old.id_column
    if len(set(names.values())) < len(names):
        return new
    fields = [field.with_name(names[field.name]) for field in new.table.schema]
    return replace(
        new,
        table=pa.Table.from_arrays(new.table.columns, schema=pa.schema(fields)),
        text_columns=tuple(names[name] for name in new.text_columns),
        id_column=new.id_column and names[new.id_column],
    )


def check_compared(new: Documents, old: Documents, columns: Columns) -> None:
    """Refuse a date or group column that seems to have come under another name.

    Its documents would drop out of the trends, or form a blank group.
    """
    own, known = new.table.column_names, old.table.column_names
    others = [it for it in own if it not in (*known, *new.text_columns, new.id_column, OPENING)]
    for name in filter(None, [columns.date, *columns.groups]):
        if match_name(own, name):
            continue
        for other in others:
            cells = [it for it in new.cells(other) if it.strip()][:_TRIAL_ROWS]
            if _are_dates(cells) if name == columns.date else _recur(cells, old, name):
                raise GistmapError(
                    f"{new.source} lacks the run's column {name!r}. If {other!r} is that column, "
                    f"rename it; if not, add an empty column {name!r}."
                )
        log.warning("There is no column %r in %s, so it is left blank", name, new.source)


def _are_dates(cells: list[str]) -> bool:
    written = [cell for cell in cells if not cell.replace(".", "", 1).isdigit()]  # not any number
    try:
        return 2 * int((~np.isnat(parse_dates(written, "", "dmy"))).sum()) > len(cells)
    except GistmapError:
        return False


def _recur(cells: list[str], old: Documents, name: str) -> bool:
    values = set(map(name_key, set(old.cells(name))))
    return 2 * sum(name_key(cell) in values for cell in cells) > len(cells)


def unknown_rows(new: Documents, old: Documents, id_column: str | None) -> list[int]:
    """Known by the id column that the user named, else by all the columns that both have.

    An id column that was only detected may count from 1 in every export, so the text must agree
    too. A row that the run holds twice is known twice.
    """
    if id_column:
        name = find_name(new.table.column_names, id_column, new.source)
        find_name(old.table.column_names, name, "The run")
        columns = [name]
    elif old.id_column and old.id_column in new.table.column_names:
        columns = [old.id_column]
    else:
        shared = set(old.table.column_names) & set(new.table.column_names)
        columns = sorted(shared - {OPENING, *old.text_columns, *new.text_columns})
    marks = _marks(old, new, columns, by_id=bool(id_column))
    held = Counter(next(marks) for _ in range(len(old)))
    rows = []
    for row, mark in enumerate(marks):
        if not held[mark]:
            rows.append(row)
        elif len(mark) > 1 or not id_column:
            held[mark] -= 1
    return _without_known_files(new, old, rows)


def _without_known_files(new: Documents, old: Documents, rows: list[int]) -> list[int]:
    """Nothing is new in a file or mail that is only cut otherwise."""
    if not all(OPENING in each.table.column_names and not each.text_columns for each in (new, old)):
        return rows
    wholes = _wholes(new)
    suspects = {wholes[row] for row in rows} & set(_wholes(old))
    now, before = _letters(new, suspects), _letters(old, suspects)
    same = {it for it in suspects if now[it] == before[it]}
    return [row for row in rows if wholes[row] not in same]


def _wholes(files: Documents) -> list[str]:
    """The file, or the message of a mailbox, that each row is or is a part of."""
    return [_PART.sub("", name) for name in files.ids]


def _letters(files: Documents, wholes: set[str]) -> dict[str, str]:
    letters: dict[str, list[str]] = {whole: [] for whole in wholes}
    for whole, text in zip(_wholes(files), files.texts, strict=True):
        if whole in wholes:
            letters[whole].append("".join(filter(str.isalnum, text)))
    return {whole: "".join(parts) for whole, parts in letters.items()}


def warn_of_reused_ids(added: Documents, old: Documents) -> None:
    """They may be new documents, or tickets that have had a reply; only the user knows."""
    if old.id_column and old.id_column in added.table.column_names:
        held = set(old.cells(old.id_column)) - {""}
        if reused := sum(cell in held for cell in added.cells(old.id_column)):
            log.warning(
                "The run already holds the %r of %s of the added documents, with another text. "
                "If they are the same documents, undo this and update with that column as --id.",
                *(old.id_column, f"{reused:,}"),
            )


def _marks(
    old: Documents, new: Documents, columns: list[str], by_id: bool
) -> Iterator[tuple[str, ...]]:
    """Stacked first, so that a column reads the same from a CSV as from a spreadsheet."""
    table = stack([each.table.select(columns) for each in (old, new)])
    cells = [[cell.strip() for cell in joined_texts(table, [name])] for name in columns]
    for *values, text in zip(*cells, old.texts + new.texts, strict=True):
        yield tuple(values) if by_id and values[0] else (*values, " ".join(text.split()))
