"""Reading a file of seed topics: lines of text, a table, or JSON."""

import re
from pathlib import Path
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.dialect import (
    Dialect,
    declared_separator,
    records,
    sniff,
    split_lines,
)
from gistmap.io.formats import TABLES
from gistmap.io.reading import read
from gistmap.io.small import read_json, read_small
from gistmap.io.tables import listing, name_key, unique_names

NAME_KEYS = ("name", "topic name", "label", "category", "theme", "seed", "topic", "code")
"""Of several in one table, the first here holds the names."""
FIELDS = ("name", "description", "keywords", "examples")
_SPELLINGS = {
    "name": f"({'|'.join(NAME_KEYS)})s?|categories",
    "description": r"descriptions?|definitions?",
    "keywords": r"key ?words?",
    "examples": r"examples?( texts?)? ?\(?\d*\)?",
}
_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")
_HEADING = re.compile(r"^#+\s+")
_RULE = re.compile(r"[-=*_\s]*")
_EMPHASIS = re.compile(r"^(\*\*?|__|`)(.+?)\1")
_AFTER_NAME = re.compile(r":\s|:$|：|\t")


def plain_key(key: object) -> str:
    return name_key(str(key).replace("_", " "))


def field_of(key: object) -> str | None:
    """Which of `FIELDS` a column or a key stands for."""
    matching = (name for name in FIELDS if re.fullmatch(_SPELLINGS[name], plain_key(key)))
    return next(matching, None)


def read_seed_file(path: Path) -> Any:
    """In a form that `as_seeds` takes."""
    suffix = path.suffix.lower().lstrip(".")
    if suffix == "json":
        return read_json(path)
    if TABLES.get(suffix) == "delimited":
        return _delimited(read_small(path), "," if suffix == "csv" else "\t")
    return seed_rows(path) if suffix in TABLES else seed_lines(read_small(path))


def seed_rows(source: Any) -> list[dict[str, Any]]:
    """From a table's file, or a DataFrame."""
    documents = read(source, prefer_text=["name"])
    names = documents.table.column_names
    if "name" not in map(field_of, names):
        raise GistmapError(
            f"The seed topics in {documents.source} need a column 'name'. "
            f"Its columns: {listing(names)}."
        )
    return [row for row in documents.table.to_pylist() if any(row.values())]


def seed_lines(text: str) -> list[dict[str, str]]:
    """A seed for each line: its name, and after a colon its description.

    Headings are titles and no seeds, unless there is nothing else.
    """
    lines = [line.strip() for line in text.splitlines() if not _RULE.fullmatch(line)]
    items = [line for line in lines if not _HEADING.match(line)] or lines
    plain = (_EMPHASIS.sub(r"\2", _BULLET.sub("", _HEADING.sub("", item))) for item in items)
    parts = (_AFTER_NAME.split(item, maxsplit=1) for item in plain)
    return [dict(zip(FIELDS, each, strict=False)) for each in parts]


def _delimited(text: str, usual: str) -> list[dict[str, str]]:
    """Without a header, the columns are in the order of `FIELDS`."""
    separator, declaration = declared_separator(text)
    text = text.removeprefix(declaration)
    dialect = sniff(text, separator) or Dialect(usual)
    rows = [it.cells for it in records(split_lines(text), dialect) if "".join(it.cells).strip()]
    if rows and "name" in map(field_of, rows[0]):
        names = unique_names(rows.pop(0))
    else:
        names = [*FIELDS, *(f"example {n}" for n in range(max(map(len, rows), default=0)))]
    return [dict(zip(names, row, strict=False)) for row in rows]
