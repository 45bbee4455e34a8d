"""Inputs to documents."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.json

from gistmap.io.arrow import table_of
from gistmap.io.documents import Choice, Documents, from_table


def read(
    *inputs: Any,
    text: Sequence[str] = (),
    id: str | None = None,
    sheet: str | None = None,
    split: str | None = None,
    prefer_text: Sequence[str] = (),
) -> Documents:
    parts = []
    for path in map(Path, inputs):
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            texts = [file.read_text(errors="replace") for file in files]
            table = table_of({"path": list(map(str, files)), "opening": [t[:200] for t in texts]})
            parts.append(Documents(table, texts, source=path.name))
            continue
        if path.suffix == ".jsonl":
            table = pyarrow.json.read_json(path)
        else:
            parse = pyarrow.csv.ParseOptions(
                delimiter="\t" if path.suffix == ".tsv" else ",", newlines_in_values=True
            )
            names = pyarrow.csv.open_csv(path, parse_options=parse).schema.names
            convert = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
            table = pyarrow.csv.read_csv(path, parse_options=parse, convert_options=convert)
        part = from_table(table, Choice([text] if isinstance(text, str) else text, id, prefer_text))
        parts.append(
            Documents(part.table, part.texts, {}, part.text_columns, part.id_column, path.name)
        )
    return Documents.concat(parts)


def read_chunks(*inputs: Any, rows: int = 20_000, **options: Any) -> Iterator[Documents]:
    whole = read(*inputs, **options)
    for start in range(0, len(whole), rows):
        yield whole.take(range(start, min(start + rows, len(whole))))
