"""JSON and JSON Lines to tables. Nested fields get dotted names; lists stay JSON text."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from gistmap.io import limits
from gistmap.io.arrow import strings, to_column
from gistmap.io.columns import name_role
from gistmap.io.limits import JSON_DEPTH, JSON_FIELDS, Unreadable
from gistmap.io.tables import JSON_TEXT, Rows, unique_names

_BATCH_ROWS = 10_000
_MOST_NESTED_FIELDS = 300
"""An object with more is a look-up table, such as word counts, and stays in one cell."""
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s,]*")
_TOO_DEEP = f"JSON is nested over {JSON_DEPTH} levels deep, which is the limit"


def looks_like_json(block: bytes) -> bool:
    return re.match(rb'\s*(\[\s*)?\{\s*"|\s*\[\s*("|\[[\s"\d])', block) is not None


def read_json(blocks: Iterator[bytes], suffix: str, alone: bool) -> Iterator[Rows]:
    """Parse the blocks of `utf8_blocks`. A file that is not `alone` may be a single record."""
    first = next(blocks, b"")
    blocks = chain([first], blocks)
    try:
        if _is_lines(first, suffix):
            yield from map(_from_lines, blocks)
            return
        values = list(_values(_joined(blocks)))
        records = _records(values[0], alone) if len(values) == 1 else values
        for start in range(0, len(records), _BATCH_ROWS):
            yield Rows(table_from_records(records[start : start + _BATCH_ROWS]))
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None


def _is_lines(block: bytes, suffix: str) -> bool:
    """Whether the file is JSON Lines, going by its first lines."""
    lines = [line for line in block.lstrip().split(b"\n", 3)[:3] if line.strip()]
    if not lines or lines[0].strip() in (b"[", b"{") or lines[0].startswith(b"["):
        return False
    if suffix in ("jsonl", "ndjson"):
        return True
    return len(lines) > 1 and all(re.fullmatch(rb"\{.*\}\s*", line) for line in lines[:2])


def _from_lines(block: bytes) -> Rows:
    records: list[Any] = []
    problems = {}
    for line in block.decode().replace("\r", "\n").split("\n"):
        if line := line.strip():
            try:
                records.append(_DECODER.decode(line.removesuffix(",")))
            except ValueError:
                problems[len(records)] = f"not valid JSON: {line[:60]}"
                records.append({})
    return Rows(table_from_records(records), problems)


def _joined(blocks: Iterator[bytes]) -> str:
    content = bytearray()
    for block in blocks:
        content += block
        limits.check_size(len(content), limits.FILE_BYTES, "JSON that is not JSON Lines")
    return content.decode()


def _values(text: str) -> Iterator[Any]:
    """One value, or several in a row as `jq` prints them."""
    at = 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise Unreadable(f"not valid JSON at {place} ({error.msg}); correct it there") from None
        yield value


def _records(value: Any, alone: bool) -> list[Any]:
    """The rows in a whole file, however they are wrapped."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    own_text = sum(
        len(v) for key, v in value.items() if type(v) is str and name_role(key) == "body"
    )
    if own_text and (not alone or own_text > _estimated_size(_longest_list(value))):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"]]
    parts = list(value.values())
    if len(parts) > 1 and all(_is_column(part, parts[0]) for part in parts) and _are_names(value):
        columns = (part.values() if isinstance(part, dict) else part for part in parts)
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    kinds = set(map(type, parts))
    if len(parts) > 1 and not own_text and kinds in ({dict}, {str}) and not _are_names(value):
        return [{"key": key, **_as_record(part)} for key, part in value.items()]
    return _longest_list(value) or [value]


def _are_names(value: dict[str, Any]) -> bool:
    """Whether the keys name fields, and not rows."""
    plain = [key for key in value if not re.search(r"\d", key)]
    return any(map(name_role, plain)) or len(plain) == len(value) < 20


def _is_column(part: Any, first: Any) -> bool:
    """Whether a value is a column as pandas writes it: a list, or an object keyed by row."""
    if isinstance(part, dict) and isinstance(first, dict):
        return list(part) == list(first) and all(map(str.isdecimal, part))
    return (
        isinstance(part, list)
        and isinstance(first, list)
        and len(part) == len(first)
        and not any(isinstance(item, dict) for item in part[:1])
    )


def _longest_list(value: Any) -> list[Any]:
    """The records in a wrapper such as {"data": {"items": [...]}}."""
    if isinstance(value, dict):
        return max(map(_longest_list, value.values()), key=_estimated_size, default=[])
    return value if isinstance(value, list) else []


def _estimated_size(items: list[Any]) -> int:
    return len(items) * len(json.dumps(items[:20])) // max(len(items[:20]), 1)


def _as_record(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {f"column{place}": cell for place, cell in enumerate(value, 1)}
    return value if isinstance(value, dict) else {} if value is None else {"text": value}


def table_from_records(records: list[Any]) -> pa.Table:
    """A row for each record, under the union of their fields."""
    columns = list(_columns([_as_record(record) for record in records], "", 1))
    columns = columns or [("text", [None] * len(records))]
    names = strings(unique_names(name for name, _ in columns)).to_pylist()
    arrays, fields = [], []
    for name, (_, values) in zip(names, columns, strict=True):
        is_nested = not {list, dict}.isdisjoint(map(type, values))
        arrays.append(strings(map(_json_text, values)) if is_nested else to_column(values))
        fields.append(pa.field(name, arrays[-1].type, metadata=JSON_TEXT if is_nested else None))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _columns(records: list[Any], prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if depth > JSON_DEPTH:
        raise Unreadable(_TOO_DEEP)
    keys = _keys(records)
    if len(keys) > JSON_FIELDS:
        raise Unreadable(f"its records have over {JSON_FIELDS:,} fields, which is the limit")
    for key in keys:
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        inner = [value if type(value) is dict else {} for value in values] if dict in kinds else []
        if not 0 < len(_keys(inner)) <= _MOST_NESTED_FIELDS:
            yield prefix + key, values
            continue
        if kinds - {dict, type(None)}:
            yield prefix + key, [None if type(value) is dict else value for value in values]
        yield from _columns(inner, f"{prefix}{key}.", depth + 1)


def _keys(records: list[Any]) -> dict[str, None]:
    return dict.fromkeys(chain.from_iterable(records))


def _json_text(value: Any) -> str | None:
    if value is None:
        return None
    text = json.dumps(value, ensure_ascii=False)
    if text.count("[") + text.count("{") > JSON_DEPTH and _depth(value) > JSON_DEPTH:
        raise Unreadable(_TOO_DEEP)
    return text


def _depth(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, inner), default=-1)
