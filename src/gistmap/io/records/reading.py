"""Files of records to documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from gistmap.io.columns import joined_texts
from gistmap.io.documents import Choice, Documents, announce
from gistmap.io.jsonrows import table_from_records
from gistmap.io.records.recognition import RecordFormat
from gistmap.io.records.rows import PROBLEM, Row
from gistmap.io.tables import with_columns
from gistmap.progress import log

_BATCH_ROWS = 10_000


@dataclass(frozen=True)
class RecordFile:
    path: str
    format: RecordFormat
    rows: list[Row]


def record_documents(
    files: Iterable[RecordFile], format: RecordFormat, choice: Choice, label: bool
) -> Iterator[Documents]:
    """Files of one format as one table, in batches. With `label`, each row names its file."""
    records = ((file.path, row) for file in files for row in file.rows)
    columns: tuple[str, ...] = ()
    while batch := list(islice(records, _BATCH_ROWS)):
        paths, rows = map(list, zip(*batch, strict=True))
        problems = {at: row.pop(PROBLEM) for at, row in enumerate(rows) if PROBLEM in row}
        table = table_from_records(rows)
        if not columns:
            name = PurePosixPath(paths[0]).name
            columns = choice.text_columns(table, name, format.text_columns)
            id_column = choice.id_column(table, name)
            log.info("Reading %s as %s", name, format.name)
            announce(columns, name)
        texts = joined_texts(table, columns)
        table = with_columns(table, {"file": paths} if label else {})
        yield Documents(table, texts, problems, columns, id_column)
