"""The same documents at another level of detail."""

from dataclasses import replace

import numpy as np

from gistmap.features.featurizer import CUSTOM
from gistmap.fit.fit import fit
from gistmap.fit.prepare import EarlierRun, Resources
from gistmap.model.result import Result


def at_detail(result: Result, detail: str) -> Result:
    """A new run, from the stored vectors and with the same seed topics, but without the edits."""
    featurizer, vectors = result.featurizer, result.texts.features.vectors
    pack = featurizer.knowledge.wikipedia
    settings = result.settings.changed(detail=detail, n_topics=None, wikipedia=pack)
    resources = Resources(featurizer.supplied, cache=featurizer.cache, seeds=result.seeds)
    if featurizer.encoder and featurizer.encoder.name == CUSTOM and not result.has_mentions:
        texts = result.labelling.main_texts
        resources = replace(resources, embeddings=np.where(texts[:, None] >= 0, vectors[texts], 0))
    elif featurizer.encoder and featurizer.encoder.name != CUSTOM:
        settings = settings.changed(encoder=featurizer.encoder.name)
        resources = replace(resources, earlier=EarlierRun(result.model, vectors))
    return fit(result.documents, settings, resources)
