"""Matching an update's columns to the run's."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.dates import parse_dates
from gistmap.io.documents import OPENING, Documents
from gistmap.io.tables import match_name, name_key
from gistmap.model.settings import Columns
from gistmap.progress import log

_TRIAL_ROWS = 200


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
    """Refuse a date, group or score column that seems to have come under another name.

    Its documents would drop out of the trends or scores, or form a blank group.
    """
    own, known = new.table.column_names, old.table.column_names
    others = [it for it in own if it not in (*known, *new.text_columns, new.id_column, OPENING)]
    for name in filter(None, [columns.date, *columns.groups, *columns.scores]):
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
