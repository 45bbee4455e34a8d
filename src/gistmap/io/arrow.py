"""Arrow columns from Python and NumPy values.

`pyarrow.array` and `pyarrow.scalar` import pandas where it is installed, which takes longer than
reading a small file. So does giving a Python value to `take` or a compute function.
These helpers go through buffers instead.
"""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Column: TypeAlias = Any
"""A `pyarrow.Array` or `pyarrow.ChunkedArray`."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXACT_IN_FLOAT = 2**53


def strings(values: Iterable[str | None]) -> Column:
    """A text column. Half of a surrogate pair, which UTF-8 cannot hold, becomes U+FFFD."""
    values = list(values)
    try:
        encoded = [(value or "").encode() for value in values]
    except UnicodeEncodeError:
        encoded = [_SURROGATE.sub("\ufffd", value or "").encode() for value in values]
    ends = np.zeros(len(values) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(values)), out=ends[1:])
    kind = pa.large_string()
    buffers = [_presence(values), pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(kind, len(values), buffers)


def from_numpy(values: NDArray[Any], missing: NDArray[Any] | None = None) -> Column:
    """A column of numbers or booleans, null where `missing` is true."""
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    present = None if missing is None else _bits(~missing)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [present, data])


def to_column(values: Any) -> Column:
    """A column from an Arrow or NumPy array, or a list. Values of mixed types become text."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "biuf":
            return from_numpy(values)
        values = values.tolist()
    kinds = set(map(type, values))
    if any(issubclass(kind, np.generic) for kind in kinds):
        return to_column([v.item() if isinstance(v, np.generic) else v for v in values])
    kinds -= {type(None)}
    if not kinds:
        return pa.nulls(len(values)) if len(values) else strings([])
    if kinds == {str}:
        return strings(values)
    if dtype := _number_type(values, kinds):
        missing = np.array([value is None for value in values])
        return from_numpy(np.array([0 if v is None else v for v in values], dtype), missing)
    text = strings(None if value is None else cell_text(value) for value in values)
    if kinds == {date}:
        return text.cast(pa.date32())
    if kinds <= {date, datetime} and not any(getattr(v, "tzinfo", None) for v in values):
        exact = any(getattr(value, "microsecond", 0) for value in values)
        return text.cast(pa.timestamp("us" if exact else "s"))
    return text


def table_of(columns: dict[str, Any]) -> pa.Table:
    """Like `pyarrow.table`, from whatever `to_column` takes."""
    names = strings(columns).to_pylist()
    return pa.Table.from_arrays([to_column(values) for values in columns.values()], names)


def take(data: Any, rows: Sequence[int] | NDArray[Any]) -> Any:
    """Some rows of a table or column."""
    return data.take(from_numpy(np.asarray(rows, np.int64)))


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def as_text(column: Column) -> Column:
    """Any column as text; nulls stay null."""
    if is_text(column.type):
        return column
    if pa.types.is_timestamp(column.type):
        with suppress(pa.ArrowInvalid):  # Fractions of a second show only where there are some.
            column = column.cast(pa.timestamp("s", column.type.tz))
    if not isinstance(column.type, pa.BaseExtensionType | pa.DurationType):
        with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):  # Lists, or raw bytes.
            return column.cast(pa.large_string())
    return strings(None if value is None else cell_text(value) for value in column.to_pylist())


def cell_text(value: object) -> str:
    """One value as a person would type it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return "" if value is None else str(value)


def _number_type(values: Sequence[Any], kinds: set[type]) -> str | None:
    """The NumPy type that holds every value exactly, if there is one."""
    if kinds == {bool}:
        return "bool"
    if not kinds <= {int, float}:
        return None
    largest = max((abs(value) for value in values if type(value) is int), default=0)
    if kinds == {int}:
        return "int64" if largest < 2**63 else None
    return "float64" if largest <= _EXACT_IN_FLOAT else None


def _presence(values: list[Any]) -> pa.Buffer | None:
    return _bits(np.array([value is not None for value in values])) if None in values else None


def _bits(flags: NDArray[Any]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
