"""Telling new documents from those that a run already holds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from gistmap.io.columns import joined_texts
from gistmap.io.documents import OPENING, Documents
from gistmap.io.tables import find_name, match_name, stack


def aligned(new: Documents, old: Documents) -> Documents:
    """With its columns spelled as the run spells them. A plain list goes in the text column."""
    names = {
        name: match_name(old.table.column_names, name) or name for name in new.table.schema.names
    }
    if new.table.column_names == ["text"] and len(old.text_columns) == 1:
        names["text"] = old.text_columns[0]
    if len(set(names.values())) < len(names):
        return new
    fields = [field.with_name(names[field.name]) for field in new.table.schema]
    return replace(
        new,
        table=pa.Table.from_arrays(new.table.columns, schema=pa.schema(fields)),
        text_columns=tuple(names[name] for name in new.text_columns),
        id_column=new.id_column and names[new.id_column],
    )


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
    return rows


def _marks(
    old: Documents, new: Documents, columns: list[str], by_id: bool
) -> Iterator[tuple[str, ...]]:
    """Stacked first, so that a column reads the same from a CSV as from a spreadsheet."""
    table = stack([each.table.select(columns) for each in (old, new)])
    cells = [[cell.strip() for cell in joined_texts(table, [name])] for name in columns]
    for *values, text in zip(*cells, old.texts + new.texts, strict=True):
        yield tuple(values) if by_id and values[0] else (*values, " ".join(text.split()))
