"""The known classes of some documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.columns import joined_texts
from gistmap.io.documents import PATH, Documents, as_documents
from gistmap.io.tables import find_name, match_name, name_key
from gistmap.progress import log


@dataclass(frozen=True, eq=False)
class Classes:
    names: list[str]
    of_row: Array
    """Each document's place in `names`; -1 where it has no class."""

    def check(self, scored: Array) -> None:
        """Refuse classes that cannot tell a good clustering from a bad one."""
        count, rows = len(np.unique(self.of_row[scored])), int(scored.sum())
        if count < 2:
            raise GistmapError("The labels name fewer than two classes. Choose another column.")
        if count == rows:
            raise GistmapError("Every document has a label of its own. Choose another column.")


def read_classes(documents: Documents, labels: Any) -> Classes:
    """From a value for each document, or a column's name. Case and spacing don't count."""
    values = _column(documents, labels) if isinstance(labels, str) else _given(labels)
    if len(values) != len(documents):
        raise GistmapError(f"There are {len(documents):,} texts but {len(values):,} labels.")
    key_of = {value: name_key(value) for value in set(values)}
    spelling = {key_of[value]: value.strip() for value in sorted(key_of, reverse=True)}
    spelling.pop("", None)
    places = {key: place for place, key in enumerate(sorted(spelling))}
    of_row = np.array([places.get(key_of[value], -1) for value in values], np.int64)
    classes = Classes([spelling[key] for key in places], of_row)
    classes.check(of_row >= 0)
    if len({value.strip() for value in values} - {""}) > len(places):
        log.warning("Labels that differ only in case or spacing count as one class.")
    if (of_row < 0).any():
        log.info("%d documents have no label; they are clustered, not scored", (of_row < 0).sum())
    return classes


def _given(labels: Any) -> list[str]:
    if isinstance(labels, Mapping) or not isinstance(labels, Iterable):
        raise GistmapError("Expected a label for each text, or the name of their column.")
    return as_documents(labels).texts


def _column(documents: Documents, name: str) -> list[str]:
    names = documents.table.column_names
    if name.lower() == "folder" and PATH in names and not match_name(names, name):
        return _folders(documents.column(PATH))
    column = find_name(names, name, documents.source)
    if column in documents.text_columns:
        raise GistmapError(
            f"The label column {column!r} is also read as text, which would give the answers "
            "away. Name the text column with --text."
        )
    return joined_texts(documents.table, [column])


def _folders(paths: list[str | None]) -> list[str]:
    """The name of the folder that each file is in."""
    return [PurePath(path or "").parent.name for path in paths]
