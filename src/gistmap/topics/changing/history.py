"""Recording changes to a result, and taking them back."""

from dataclasses import replace

import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.topics.result import Result, Step

DEPTH = 10
"""How many changes can be taken back."""


def recorded(before: Result, after: Result, what: str) -> Result:
    """`after`, from which `undo` leads back to `before`. Changes only ever append documents."""
    if before.corpus_statuses:
        before, after = _as_sample(before), _as_sample(after)
    old, new = before.documents.table, after.documents.table
    retyped = [field.name for field in old.schema if not field.equals(new.field(field.name), True)]
    step = Step(what, before.model, len(old), tuple(old.column_names), old.select(retyped))
    history = replace(
        before.history,
        steps=(*before.history.steps, step)[-DEPTH:],
        changes=before.history.changes + 1,
        fingerprint=before.fingerprint,
        next_topic=max(before.next_topic, after.next_topic),
    )
    return replace(after, history=history)


def _as_sample(result: Result) -> Result:
    """A change outdates the counts of a partitioned corpus, and its last note, on those."""
    note = (
        "These documents are a sample of a larger corpus, and the sizes are the sample's. "
        "`gistmap assign` labels the whole corpus."
    )
    return replace(result, notes=(*result.notes[:-1], note)).counted()


def undo(result: Result) -> Result:
    """The result before its last change. The ids that the change gave out stay used."""
    history = result.history
    if not history.steps:
        why = f"only the last {DEPTH} changes are kept" if history.changes else "it has no changes"
        raise GistmapError(f"There is nothing to undo in this run: {why}.")
    step, texts = history.steps[-1], len(history.steps[-1].model.keys)
    documents = result.documents.slice(0, step.rows)
    sources = [
        (step.retyped if name in step.retyped.column_names else documents.table, name)
        for name in step.columns
    ]
    table = pa.Table.from_arrays(
        [source[name] for source, name in sources],
        schema=pa.schema([source.field(name) for source, name in sources]),
    )
    text_columns = tuple(name for name in documents.text_columns if name in step.columns)
    return replace(
        result,
        model=replace(step.model, reader=result.model.reader),
        documents=replace(documents, table=table, text_columns=text_columns),
        text_of_row=result.text_of_row[: step.rows],
        features=result.features.take(slice(texts)),
        text_positions=result.text_positions[:texts],
        history=replace(history, steps=history.steps[:-1], changes=history.changes - 1),
    )
