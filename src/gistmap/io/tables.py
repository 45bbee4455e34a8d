"""Naming, finding and combining the columns of Arrow tables."""

import dataclasses
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.arrow import as_text, is_text, to_column

JSON_TEXT = {b"gistmap": b"json"}
"""Field metadata: each cell is the JSON text of a list or object."""


@dataclasses.dataclass(frozen=True)
class Rows:
    """A piece of a table, and why any of its rows could not be read."""

    table: pa.Table
    problems: dict[int, str] = dataclasses.field(default_factory=dict)


def name_key(name: str) -> str:
    """A name normalised for comparison: NFKC, case-folded, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def match_name(names: Sequence[str], wanted: str) -> str | None:
    """The name as spelled in `names`; an exact match wins."""
    if wanted in names:
        return wanted
    return next((name for name in names if name_key(name) == name_key(wanted)), None)


def find_name(names: Sequence[str], wanted: str, source: str, kind: str = "column") -> str:
    found = match_name(names, wanted)
    if found is None:
        raise GistmapError(f"{source} has no {kind} {wanted!r}. Its {kind}s: {listing(names)}.")
    return found


def listing(names: Sequence[str], most: int = 30) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def unique_names(names: Iterable[str]) -> list[str]:
    """A blank name becomes `column3`, after its place; a repeated one becomes `name (2)`."""
    taken: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        stem = chosen = name if name.strip() else f"column{place}"
        copy = 1
        while chosen in taken:
            copy += 1
            chosen = f"{stem} ({copy})"
        taken[chosen] = None
    return list(taken)


def free_name(names: Iterable[str], ours: str) -> str:
    """The name `ours`, prefixed with `gistmap_` until it differs from all of `names`."""
    taken = set(map(name_key, names))
    while name_key(ours) in taken:
        ours = f"gistmap_{ours}"
    return ours


def with_columns(table: pa.Table, ours: Mapping[str, Any]) -> pa.Table:
    """Append our columns (Arrow or NumPy arrays, or lists) without touching the user's."""
    for name, values in ours.items():
        table = table.append_column(free_name(table.column_names, name), to_column(values))
    return table


def flattened(table: pa.Table) -> pa.Table:
    """Nested fields as columns with dotted names, and categories as their values."""
    while any(pa.types.is_struct(kind) and kind.num_fields for kind in table.schema.types):
        table = table.flatten()
    columns = [_plain(column) for column in table.columns]
    names = unique_names(table.column_names)
    fields = [
        pa.field(name, column.type, metadata=JSON_TEXT if old.metadata == JSON_TEXT else None)
        for name, column, old in zip(names, columns, table.schema, strict=True)
    ]
    return pa.Table.from_arrays(columns, schema=pa.schema(fields))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    # One chunk of `string` holds 2 GB at most, and `take` puts its result in one chunk.
    if is_text(column.type) or pa.types.is_string_view(column.type):
        return column.cast(pa.large_string())
    return column if pa.types.is_timestamp(column.type) else in_microseconds(column)


def in_microseconds(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cut nanoseconds, which Python's times and durations cannot hold, also inside lists."""
    if "[ns" not in str(column.type):
        return column
    return column.cast(_microsecond_type(column.type), safe=False)


def _microsecond_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _microsecond_type(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(kind.key_type, _microsecond_type(kind.item_type))
    if hasattr(kind, "value_field"):
        return pa.large_list(_microsecond_type(kind.value_type))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def stack(tables: Sequence[pa.Table]) -> pa.Table:
    """The rows of all the tables, under the union of their columns."""
    schema = common_schema(table.schema for table in tables)
    return pa.concat_tables([conformed(table, schema) for table in tables])


def common_schema(schemas: Iterable[pa.Schema]) -> pa.Schema:
    """The union of the columns. A new one goes before the one that follows it in its table."""
    order: list[str] = []
    fields: dict[str, pa.Field] = {}
    for schema in schemas:
        following = None
        for field in reversed(list(schema)):
            if field.name in fields:
                fields[field.name] = _common_field(fields[field.name], field)
            else:
                fields[field.name] = field.with_nullable(True)
                order.insert(
                    len(order) if following is None else order.index(following), field.name
                )
            following = field.name
    return pa.schema([fields[name] for name in order])


def _common_field(first: pa.Field, second: pa.Field) -> pa.Field:
    if pa.types.is_null(first.type):
        return second
    if pa.types.is_null(second.type):
        return first
    if first.type == second.type and first.metadata == second.metadata:
        return first
    if pa.types.is_signed_integer(first.type) and pa.types.is_signed_integer(second.type):
        return pa.field(first.name, pa.int64())
    return pa.field(first.name, pa.large_string())  # Only text holds both without rounding.


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The table under a schema from `common_schema`; its missing columns are null."""
    present = set(table.column_names)
    columns = []
    for field in schema:
        if field.name not in present or pa.types.is_null(table[field.name].type):
            column = pa.nulls(len(table), field.type)
        else:
            column = as_text(table[field.name]) if is_text(field.type) else table[field.name]
        columns.append(column if column.type == field.type else column.cast(field.type))
    return pa.Table.from_arrays(columns, schema=schema)
