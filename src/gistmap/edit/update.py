"""Adding documents to a result. Those that it holds keep their topics."""

from dataclasses import dataclass, replace

import numpy as np

from gistmap.arrays import Array
from gistmap.edit.append import with_raw_texts
from gistmap.edit.columns import aligned, check_compared
from gistmap.edit.known_rows import unknown_rows, warn_of_reused_ids
from gistmap.edit.new_topics import with_new_topics, with_surges
from gistmap.edit.non_answers import with_non_answers_apart, with_topic_for_non_answers
from gistmap.edit.novelty import find_new_topics
from gistmap.errors import GistmapError
from gistmap.features.parts import Parts
from gistmap.features.unique import UniqueTexts
from gistmap.io.documents import Documents
from gistmap.model.mentions import with_copies_coded
from gistmap.model.result import Result
from gistmap.model.tree import NO_ANSWER
from gistmap.parallel import HERE
from gistmap.progress import stage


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
    result: Result,
    new: Documents,
    embeddings: Array | None = None,
    id_column: str | None = None,
    *,
    all_new: bool = False,
) -> Result:
    """The same object if no document is new."""
    old, id_column = result.documents, id_column or result.settings.columns.id_column
    new = aligned(new, old, id_column)
    rows = list(range(len(new))) if all_new else unknown_rows(new, old, id_column)
    if not rows:
        return result
    check_compared(new, old, result.settings.columns)
    added = new.take(rows)
    documents = replace(Documents.concat([old, added]), source=old.source, id_column=old.id_column)
    if embeddings is not None and result.featurizer.encoder is None:
        raise GistmapError("These topics were made without embeddings. Leave them out.")
    raw = UniqueTexts.of(added.texts, None if embeddings is None else embeddings[rows])
    with stage("Reading the new texts", len(raw)) as advance:
        after, parts = with_raw_texts(with_topic_for_non_answers(result, raw), raw, HERE, advance)
    after = replace(
        after, documents=documents, parts=Parts.concat([result.parts, parts.take(raw.of_row)])
    )
    keys = after.parts.keys
    after = replace(after, codings=with_copies_coded(after.codings, keys, keys))
    warn_of_reused_ids(added, old)
    if after.tree is not result.tree:
        after = with_non_answers_apart(after)
    if result.settings.clustering.only_seeds:
        return after
    is_new = (np.arange(len(after.texts)) >= len(result.texts)) & (
        after.predictions["leaf"] != NO_ANSWER
    )
    texts, groups, finer = find_new_topics(after, np.flatnonzero(is_new), len(result.texts))
    if len(texts):
        after = with_new_topics(after, texts, groups, finer, np.flatnonzero(is_new))
    # An earlier text that fitted nothing may have been the first of a surge.
    recurs = (after.predictions["leaf"] == -1) & np.isin(np.arange(len(is_new)), parts.texts)
    movable = (is_new & ~after.predictions["learned"]) | recurs
    return with_surges(after, movable, parts, raw.copies)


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
