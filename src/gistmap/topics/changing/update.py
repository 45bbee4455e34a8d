"""Adding documents to a result. Those that it holds keep their topics."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.documents import Documents
from gistmap.parallel import HERE
from gistmap.progress import stage
from gistmap.topics.assigning.features import Distinct, Features
from gistmap.topics.changing.arrivals import (
    aligned,
    check_compared,
    unknown_rows,
    warn_of_reused_ids,
)
from gistmap.topics.changing.founding import with_subjects
from gistmap.topics.changing.history import recorded
from gistmap.topics.changing.novelty import new_subjects
from gistmap.topics.changing.revise import placed
from gistmap.topics.comparing.trends import check_dates
from gistmap.topics.model import Judged
from gistmap.topics.result import Result


@dataclass(frozen=True)
class Update:
    """What an update did, in documents."""

    added: int
    skipped: int
    """Those that were there already."""
    new_topics: dict[int, int]
    """From a topic's id to its size."""
    grown: dict[int, int]
    """From an earlier topic's id to what it gained, most first."""


def update(
    result: Result, new: Documents, embeddings: Array | None = None, id_column: str | None = None
) -> Result:
    """The same object if no document is new."""
    old, id_column = result.documents, id_column or result.settings.id_column
    new = aligned(new, old, id_column)
    rows = unknown_rows(new, old, id_column)
    if not rows:
        return result
    check_compared(new, old, result.settings)
    added = new.take(rows)
    documents = replace(Documents.concat([old, added]), source=old.source, id_column=old.id_column)
    check_dates(documents, result.settings)
    if embeddings is not None and result.model.reader.encoder is None:
        raise GistmapError("These topics were made without embeddings. Leave them out.")
    raw = Distinct.among(added.texts, None if embeddings is None else embeddings[rows])
    with threadpool_limits(1, "blas"):
        after = _with_new_topics(_with_documents(result, documents, raw), result).counted()
    warn_of_reused_ids(added, old)
    return recorded(result, after, f"the update from {new.source}")


def summarise(before: Result, after: Result, offered: int) -> Update:
    sizes = {it.id: it.size for it in before.topics}
    added = len(after.documents) - len(before.documents)
    gains = sorted(
        ((it.id, it.size - sizes.get(it.id, 0)) for it in after.topics), key=lambda pair: -pair[1]
    )
    return Update(
        added,
        offered - added,
        {topic: gain for topic, gain in gains if topic not in sizes},
        {topic: gain for topic, gain in gains if topic in sizes and gain},
    )


def _with_documents(result: Result, documents: Documents, raw: Distinct) -> Result:
    """With the new documents labelled as `assign` would label them."""
    keys, batches = [np.zeros(0, np.uint64)], []
    with stage("Reading the new texts", len(raw)) as advance:
        for met in HERE.map(result.model.meet, raw.chunks()):
            keys.append(met.key_of_row)
            batches.append(met.unseen)
            advance(len(met.key_of_row))
    if batches:
        # Different raw texts can be the same once they are cleaned.
        unseen, first = np.unique(np.concatenate([it.keys for it in batches]), return_index=True)
        verdicts = np.concatenate([it.verdicts for it in batches])[first]
        features = Features.stack([it.features for it in batches]).take(first)
        result = _with_texts(result, Judged(unseen, verdicts, features))
    of_row = np.append(result.model.places(np.concatenate(keys)), -1)[raw.of_row]
    text_of_row = np.concatenate([result.text_of_row, of_row])
    return replace(result, documents=documents, text_of_row=text_of_row)


def _with_texts(result: Result, new: Judged) -> Result:
    """With texts that it has not seen, placed on the map; no document holds them yet."""
    model = result.model
    positions = placed(model, result.features, result.text_positions, new.features, new.verdicts)
    keys, verdicts = np.append(model.keys, new.keys), np.append(model.verdicts, new.verdicts)
    return replace(
        result,
        model=replace(model, keys=keys, verdicts=verdicts),
        features=Features.stack([result.features, new.features]),
        text_positions=positions,
    )


def _with_new_topics(result: Result, before: Result) -> Result:
    new = np.arange(len(before.features), len(result.features))
    texts, subjects, parts = new_subjects(result, new)
    return with_subjects(result, texts, subjects, parts, new) if len(texts) else result
