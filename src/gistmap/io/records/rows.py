"""What each parser of records returns."""

import re
from typing import Any

Row = dict[str, Any]
"""One record: its values by column name."""
PROBLEM = "\0problem"
"""The key under which a row says why it could not be read. It does not become a column."""

REFERENCE_COLUMNS = ("id", "title", "abstract", "year", "author", "journal", "keywords", "doi")

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d")


def reference_row(fields: dict[str, str], sources: dict[str, str]) -> Row:
    """A reference under the same column names in every format, then its other fields.

    `sources` lists for each column the fields that may fill it; the first one present wins.
    """
    row = {}
    for column in REFERENCE_COLUMNS:
        name = next((name for name in sources[column].split() if fields.get(name)), "")
        row[column] = fields.pop(name, "")
    year = _YEAR.search(row["year"])
    row["year"] = year[0] if year else ""
    if not row["id"]:
        del row["id"]
    return row | {name: value for name, value in fields.items() if name not in row}
