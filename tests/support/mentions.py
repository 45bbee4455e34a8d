"""A result with mentions whose topics and tones a test chooses."""

from dataclasses import replace

import numpy as np

from gistmap import GistMap, read
from gistmap.features.parts import Parts
from gistmap.io.arrow import table_of
from gistmap.model.result import Result
from tests.support.subjects import FIRST, about, corpus


def with_mentions(documents, **columns) -> Result:
    """Each document is a list of (subject, tone), with subjects of `FIRST` and tones -1, 0 or 1."""
    fitted = GistMap(4, encoder="none").fit(corpus()).result_
    texts, rows = [], []
    for row, mentions in enumerate(documents):
        text = ""
        for place, (subject, tone) in enumerate(mentions):
            source = 30 * FIRST.index(subject) + (row + place) % 30
            part = about(subject, 30)[source % 30]
            rows.append((row, len(text), len(text + part), fitted.parts.texts[source], tone))
            text += f"{part}. "
        texts.append(text)
    parts = Parts(
        np.array(rows, fitted.parts.table.dtype), np.arange(1, len(texts) + 1, dtype="u8")
    )
    ids = fitted.labelling.topics[::30].tolist()
    named = (replace(fitted.tree[it], name=name) for it, name in zip(ids, FIRST, strict=True))
    return replace(
        fitted,
        documents=read(table_of({"text": texts, **columns}), text="text"),
        parts=parts,
        tree=fitted.tree.changed(named),
        settings=fitted.settings.changed(mentions=True),
    )
