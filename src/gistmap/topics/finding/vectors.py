"""The vectors of a run's texts: the caller's, an earlier run's, encoded now, or estimated."""

from collections.abc import Callable

import numpy as np

from gistmap.arrays import Array, row_norms, unit_rows
from gistmap.cluster.regression import regress
from gistmap.parallel import spans
from gistmap.progress import log
from gistmap.topics.assigning.features import CHUNK, Distinct, as_int8
from gistmap.topics.assigning.reader import Reader
from gistmap.topics.finding.prepare import Encoded, Supplies
from gistmap.views.encoder import MULTILINGUAL, OnnxEncoder
from gistmap.views.words import tfidf

Advance = Callable[[int], object]

_ALL_UP_TO = 3000
_ENCODED_BELOW = np.uint64(2**64 // 3)
"""Keys are hashes, so this picks one text in three, and the same ones in every corpus."""
_STRETCH = 1.3  # a regression draws its estimates towards the centre
_LEAST_KNOWN = 0.5
"""The share of a text's weight that must lie in word pieces that encoded texts hold."""


def encoded(reader: Reader, texts: Distinct, supplies: Supplies, advance: Advance) -> Array:
    """Each text's own vector, in int8."""
    if reader.encoder is None or texts.embeddings is not None:
        advance(len(texts))
        return reader.vectors(texts)
    vectors = np.zeros((len(texts), reader.encoder.width), np.int8)
    missing = _recall(reader, texts, supplies.encoded, vectors)
    advance(len(texts) - len(missing))
    parts = supplies.workers.map(reader.vectors, texts.take(missing).chunks())
    for span, part in zip(spans(len(missing), CHUNK), parts, strict=True):
        vectors[missing[span]] = part
        advance(len(part))
    return vectors


def encoded_or_estimated(
    reader: Reader, texts: Distinct, supplies: Supplies, advance: Advance
) -> Array:
    """As `encoded`, but the costly multilingual encoder reads only part of a large corpus.

    A regression on that part estimates the other vectors from their texts' word pieces.
    """
    count = int(_always_encoded(reader, texts.keys).sum())
    if count == len(texts) or texts.embeddings is not None:
        return encoded(reader, texts, supplies, advance)
    known = encoded(reader, texts.take(slice(count)), supplies, advance)
    encoder = reader.loaded_encoder()
    assert isinstance(encoder, OnnxEncoder)
    pieces = tfidf(encoder.piece_counts(texts.texts), sublinear=True)
    pieces = pieces[:, np.unique(pieces[:count].indices)]
    targets = unit_rows(known.astype(np.float32))
    weights, basis, centre = regress(pieces[:count], targets, encoder.width)
    vectors = np.vstack([known, as_int8(pieces[count:] @ weights @ (_STRETCH * basis) + centre)])
    strange = count + np.flatnonzero(row_norms(pieces[count:]) ** 2 < _LEAST_KNOWN)
    advance(len(texts) - count - len(strange))
    vectors[strange] = encoded(reader, texts.take(strange), supplies, advance)
    return vectors


def _always_encoded(reader: Reader, keys: Array) -> Array:
    """Which of a run's texts, in the order of their keys, are never estimated."""
    if reader.encoder is None or reader.encoder.name != MULTILINGUAL:
        return np.ones(len(keys), bool)
    return (np.arange(len(keys)) < _ALL_UP_TO) | (keys < _ENCODED_BELOW)


def _recall(reader: Reader, texts: Distinct, earlier: Encoded | None, vectors: Array) -> Array:
    """Write in the vectors that an earlier run encoded, and return the rows that it did not."""
    if earlier is None or earlier.model.reader.encoder != reader.encoder:
        return np.arange(len(texts))
    model = earlier.model
    sure = _always_encoded(reader, model.keys)
    sure[model.settings.core :] = False  # past its core, any run may have estimated
    places = model.places(texts.keys)
    held = np.append(sure, False)[places]
    if held.any():
        log.info("Reusing the vectors of the earlier run")
    vectors[held] = earlier.vectors[places[held]]
    return np.flatnonzero(~held)
