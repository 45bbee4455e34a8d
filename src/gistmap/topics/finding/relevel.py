"""The same documents at another level of detail."""

from dataclasses import replace

import numpy as np

from gistmap.topics.assigning.reader import CUSTOM
from gistmap.topics.finding.fit import fit
from gistmap.topics.finding.prepare import Encoded, Supplies
from gistmap.topics.result import Result


def at_detail(result: Result, detail: str) -> Result:
    """A new run, from the stored vectors and with the same seed topics, but without the edits."""
    reader, vectors = result.model.reader, result.features.vectors
    settings = replace(result.settings, detail=detail, n_topics=None, wikipedia=reader.wikipedia)
    supplies = Supplies(reader.supplied, cache=reader.cache, seeds=result.seeds)
    if reader.encoder and reader.encoder.name == CUSTOM:
        of_rows = np.where(result.text_of_row[:, None] >= 0, vectors[result.text_of_row], 0)
        supplies = replace(supplies, embeddings=of_rows)
    elif reader.encoder:
        settings = replace(settings, encoder=reader.encoder.name)
        supplies = replace(supplies, encoded=Encoded(result.model, vectors))
    return fit(result.documents, settings, supplies)
