"""Telling an update's new documents from those that the run already holds."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from gistmap.errors import GistmapError
from gistmap.io.columns import joined_texts
from gistmap.io.documents import OPENING, Documents
from gistmap.io.tables import find_name, listing, stack
from gistmap.progress import log

_PART = re.compile(r"(?:(?:#|, )(?:page|paragraph) \d+)+$")
_BEYOND_CHANCE, _A_FEW = 3, 2
_CURE = "Name the column that identifies a document with --id, or give --all-new to add every row."

Mark = tuple[str, ...]
"""The cells by which a row is known, and last its text."""


def unknown_rows(new: Documents, old: Documents, id_column: str | None) -> list[int]:
    """Known by the id column that the user named, else by all the columns that both have.

    An id column that was only detected may count from 1 in every export, so the text must agree
    too. Without any id, it is an error if the rows leave in doubt which of them are new.
    """
    has_ids = bool(old.id_column) and old.id_column in new.table.column_names
    if id_column:
        columns = [find_name(new.table.column_names, id_column, new.source)]
        find_name(old.table.column_names, columns[0], "The run")
    elif has_ids:
        columns = [str(old.id_column)]
    else:
        shared = set(old.table.column_names) & set(new.table.column_names)
        columns = sorted(shared - {OPENING, *old.text_columns, *new.text_columns})
    held, offered = _marks(old, new, columns)
    if id_column:
        ids = {mark[0] for mark in held} - {""}
        return [row for row in _unmatched(held, offered) if offered[row][0] not in ids]
    rows = _unmatched(held, offered)
    if all(OPENING in it.table.column_names and not it.text_columns for it in (new, old)):
        return _without_known_files(new, old, rows)
    return rows if has_ids else _checked(rows, held, offered, columns, new.source)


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


def _checked(
    rows: list[int], held: list[Mark], offered: list[Mark], columns: list[str], source: str
) -> list[int]:
    """The new rows, given those that match none of the run's.

    An export that overlaps the run repeats rows that the run holds once. Fresh rows repeat only
    what people keep saying, so without such an overlap all are new.
    """
    texts, unmatched = [mark[-1] for mark in held], [offered[row] for row in rows]
    echoes, by_chance = _singles_repeated(texts, [mark[-1] for mark in unmatched])
    if echoes > by_chance + _A_FEW:
        earlier = {mark[-1]: mark for mark in held}
        pairs = [(it, earlier[it[-1]]) for it in unmatched if it[-1] in earlier]
        differing = [
            name for at, name in enumerate(columns) if any(a[at] != b[at] for a, b in pairs)
        ]
        if differing:
            raise GistmapError(
                f"{echoes:,} rows of {source} have the text of a document in the run, but differ "
                f"in {listing(differing)}, so they may be changed or new. {_CURE}"
            )
    matched = len(offered) - len(rows)
    if matched in (0, len(held)):
        return rows
    echoes, by_chance = _singles_repeated(held, offered)
    if echoes <= by_chance and rows:
        return list(range(len(offered)))
    singles = sum(count == 1 for count in Counter(held).values())
    repeats_in_overlap = (len(held) - singles) * echoes / max(singles, 1)
    if echoes and matched - echoes <= 2 * repeats_in_overlap + _A_FEW:
        return rows
    raise GistmapError(
        f"{matched - echoes:,} rows of {source} equal rows that the run holds several times, and "
        f"no column tells whether they are the same documents or new ones. {_CURE}"
    )


def _singles_repeated(held: Sequence[Hashable], offered: Sequence[Hashable]) -> tuple[int, float]:
    """How many values that are held once are offered again, and the most that chance would give.

    That is a multiple of the Good-Turing estimate, from the values that are held twice.
    """
    counts = Counter(held)
    twice = sum(count == 2 for count in counts.values())
    echoes = sum(counts[it] == 1 for it in set(offered))
    return echoes, _BEYOND_CHANCE * (len(offered) - echoes) * 2 * twice / len(held)


def _unmatched(held: list[Mark], offered: list[Mark]) -> list[int]:
    """A row that the run holds twice matches twice."""
    left, rows = Counter(held), []
    for row, mark in enumerate(offered):
        left[mark] -= 1
        if left[mark] < 0:
            rows.append(row)
    return rows


def _marks(old: Documents, new: Documents, columns: list[str]) -> tuple[list[Mark], list[Mark]]:
    """Stacked first, so that a column reads the same from a CSV as from a spreadsheet."""
    table = stack([each.table.select(columns) for each in (old, new)])
    cells = [[cell.strip() for cell in joined_texts(table, [name])] for name in columns]
    marks = list(zip(*cells, (" ".join(it.split()) for it in old.texts + new.texts), strict=True))
    return marks[: len(old)], marks[len(old) :]


def _without_known_files(new: Documents, old: Documents, rows: list[int]) -> list[int]:
    """Nothing is new in a file or mail that is only cut otherwise."""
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
