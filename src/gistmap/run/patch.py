"""The difference between two results, as bytes that turn one into the other."""

import io
from dataclasses import replace

import numpy as np
import pyarrow as pa

from gistmap.arrays import Array
from gistmap.io.arrow import strings
from gistmap.io.documents import Documents
from gistmap.model.result import Result
from gistmap.run import record
from gistmap.run.record import Arrays, Facts


def difference(source: Result, target: Result) -> bytes:
    """Holds only what `target` has and `source` lacks, so that an edit costs kilobytes."""
    old, new = record.facts_of(source), record.facts_of(target)
    facts: Facts = {
        "changed": {key: value for key, value in new.items() if old.get(key, ...) != value},
        "gone": [key for key in old if key not in new],
    }
    arrays, before = Arrays(), _arrays(source)
    for name, after in _arrays(target).items():
        places = _changed_rows(before[name], after)
        if len(places) or len(after) != len(before[name]):
            facts[name] = len(after)
            arrays |= {f"{name} places": places, name: after[places]}
    if target.documents is not source.documents:
        facts["documents"], arrays["documents"] = _documents_patch(
            source.documents, target.documents
        )
    content = io.BytesIO()
    np.savez_compressed(
        content, allow_pickle=False, facts=record.as_array(record.to_json(facts)), **arrays
    )
    return content.getvalue()


def patched(source: Result, patch: bytes) -> Result:
    """The `target` of `difference`. What did not change is shared with `source`."""
    arrays, documents = _arrays(source), source.documents
    with np.load(io.BytesIO(patch)) as stored:
        facts = record.from_json(stored["facts"].tobytes())
        for name in arrays.keys() & facts.keys():
            old, values = arrays[name][: facts[name]], stored[name]
            arrays[name] = np.empty((facts[name], *values.shape[1:]), values.dtype)
            arrays[name][: len(old)] = old
            arrays[name][stored[f"{name} places"]] = values
        if "documents" in facts:
            documents = _patched_documents(documents, facts["documents"], stored["documents"])
    kept = {key: it for key, it in record.facts_of(source).items() if key not in facts["gone"]}
    result = record.result_from(kept | facts["changed"], arrays, documents, source.featurizer)
    return result if "training" in facts else replace(result, training=source.training)


def _arrays(result: Result) -> Arrays:
    return record.state_arrays(result) | record.data_arrays(result)


def _changed_rows(before: Array, after: Array) -> Array:
    if after is before:
        return np.zeros(0, np.int64)
    common = min(len(before), len(after))
    differs = before[:common] != after[:common]
    differs = differs.any(axis=1) if differs.ndim > 1 else differs
    return np.append(np.flatnonzero(differs), np.arange(common, len(after)))


def _documents_patch(source: Documents, target: Documents) -> tuple[Facts, Array]:
    """Documents are only ever appended, which may add columns and widen their types."""
    table, sink = target.table, pa.BufferOutputStream()
    grows = len(target) > len(source)
    stored = [
        it.name for it in table.schema if grows or not it.equals(source.table.field(it.name), True)
    ]
    lacking = table.select(stored)
    record.write_table(lacking.append_column("", strings(target.texts)) if grows else lacking, sink)
    facts = record.document_facts(target) | {"rows": len(target), "columns": table.column_names}
    return facts, record.as_array(sink.getvalue().to_pybytes())


def _patched_documents(source: Documents, facts: Facts, content: Array) -> Documents:
    stored, rows = record.read_table(pa.py_buffer(content)), facts["rows"]
    texts = stored.columns[-1].to_pylist() if rows > len(source) else source.texts[:rows]
    return record.documents_from(
        facts, earlier_table(source.table, rows, facts["columns"], stored), texts
    )


def earlier_table(table: pa.Table, rows: int, columns: list[str], stored: pa.Table) -> pa.Table:
    """Some columns of a table's first rows; those in `stored` are taken from there."""
    sources = [
        (stored if it in stored.column_names else table.slice(0, rows), it) for it in columns
    ]
    schema = pa.schema([source.field(name) for source, name in sources])
    return pa.Table.from_arrays([source[name] for source, name in sources], schema=schema)
