"""The encoder view: a vector for each text, from a sentence model or a table of word vectors."""

from gistmap.views.encoder.fetch import (
    E5,
    ENGLISH,
    MPNET,
    MULTILINGUAL,
    load_encoder,
    preload_multilingual,
)
from gistmap.views.encoder.runtime import Encoder, OnnxEncoder
from gistmap.views.encoder.static import STATIC, StaticEncoder

__all__ = [
    "E5",
    "ENGLISH",
    "MPNET",
    "MULTILINGUAL",
    "STATIC",
    "Encoder",
    "OnnxEncoder",
    "StaticEncoder",
    "load_encoder",
    "preload_multilingual",
]
