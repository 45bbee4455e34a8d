"""The vectors of a run's texts: the caller's, an earlier run's, encoded now, or estimated."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, with_values
from gistmap.features.estimation import VectorEstimator
from gistmap.features.featurizer import Featurizer
from gistmap.features.unique import CHUNK, UniqueTexts
from gistmap.fit.encoders import extra_encoders
from gistmap.fit.prepare import EarlierRun, Resources
from gistmap.methods.space import centred
from gistmap.parallel import spans
from gistmap.progress import log, stage
from gistmap.views.encoder import MULTILINGUAL, STATIC, OnnxEncoder

Advance = Callable[[int], object]

_ALL_UP_TO = 3000
_ENCODED_BELOW = np.uint64(2**64 // 3)
"""Keys are hashes, so this picks one text in three, and the same ones in every corpus."""
_STRETCH = 1.3  # a regression draws its estimates towards the centre
_LEAST_KNOWN = 0.5
"""The share of a text's weight that must lie in word pieces that encoded texts hold."""


def encoded(
    featurizer: Featurizer, texts: UniqueTexts, resources: Resources, advance: Advance
) -> Array:
    """Each text's own vector, in int8."""
    if featurizer.encoder is None or texts.embeddings is not None:
        advance(len(texts))
        return featurizer.vectors(texts)
    vectors = np.zeros((len(texts), featurizer.encoder.width), np.int8)
    missing = _recall(featurizer, texts, resources.earlier, vectors)
    advance(len(texts) - len(missing))
    parts = resources.workers.map(featurizer.vectors, texts.take(missing).chunks())
    for span, part in zip(spans(len(missing), CHUNK), parts, strict=True):
        vectors[missing[span]] = part
        advance(len(part))
    return vectors


def encoded_or_estimated(
    featurizer: Featurizer, texts: UniqueTexts, effort: str, resources: Resources, advance: Advance
) -> Array:
    """As `encoded`, but the costly multilingual encoder reads only part of a large corpus.

    A regression on that part estimates the other vectors from their texts' word pieces. At high
    effort every text is encoded.
    """
    count = int(_always_encoded(featurizer, texts.keys, effort).sum())
    if count == len(texts) or texts.embeddings is not None:
        return encoded(featurizer, texts, resources, advance)
    known = encoded(featurizer, texts.take(slice(count)), resources, advance)
    encoder = featurizer.loaded_encoder()
    assert isinstance(encoder, OnnxEncoder)
    pieces = encoder.piece_counts(texts.texts)
    pieces = with_values(pieces, 1 + np.log(pieces.data))
    estimator = VectorEstimator.learn(pieces[:count], known, encoder.width)
    coordinates, share_known = estimator.coordinates(pieces[count:])
    vectors = np.vstack([known, estimator.vectors(_STRETCH * coordinates)])
    strange = count + np.flatnonzero(share_known**2 < _LEAST_KNOWN)
    advance(len(texts) - count - len(strange))
    vectors[strange] = encoded(featurizer, texts.take(strange), resources, advance)
    return vectors


def extra_vectors(
    featurizer: Featurizer, texts: UniqueTexts, effort: str, resources: Resources
) -> Array | None:
    """The vectors of this effort's extra encoders: centred, weighted and side by side."""
    parts = []
    for record, weight in extra_encoders(featurizer.encoder, effort, texts.texts):
        other = replace(featurizer, encoder=record)
        if record.name == STATIC:  # quicker than sending the texts anywhere
            vectors = other.vectors(texts)
        else:
            with stage(f"Reading with {record.name}", len(texts)) as advance:
                vectors = encoded(other, texts, resources, advance)
        parts.append(weight * centred(vectors))
    return np.hstack(parts) if parts else None


def _always_encoded(featurizer: Featurizer, keys: Array, effort: str) -> Array:
    """Which of a run's texts, in the order of their keys, are never estimated."""
    if featurizer.encoder is None or featurizer.encoder.name != MULTILINGUAL or effort == "high":
        return np.ones(len(keys), bool)
    return (np.arange(len(keys)) < _ALL_UP_TO) | (keys < _ENCODED_BELOW)


def _recall(
    featurizer: Featurizer, texts: UniqueTexts, earlier: EarlierRun | None, vectors: Array
) -> Array:
    """Write in the vectors that an earlier run encoded, and return the rows that it did not."""
    if (
        earlier is None
        or earlier.model.featurizer.encoder != featurizer.encoder
        or earlier.model.featurizer.space
    ):
        return np.arange(len(texts))
    model = earlier.model
    sure = _always_encoded(featurizer, model.keys, model.settings.features.effort)
    sure[model.settings.clustering.core :] = False  # past its core, any run may have estimated
    places = model.places(texts.keys)
    held = np.append(sure, False)[places]
    if held.any():
        log.info("Reusing the vectors of the earlier run")
    vectors[held] = earlier.vectors[places[held]]
    return np.flatnonzero(~held)
