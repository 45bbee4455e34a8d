"""The encoder view: a vector for each text, from a sentence model on ONNX Runtime."""

from gistmap.views.encoder.fetch import MULTILINGUAL, load_encoder, preload_multilingual
from gistmap.views.encoder.runtime import Encoder, OnnxEncoder

__all__ = ["MULTILINGUAL", "Encoder", "OnnxEncoder", "load_encoder", "preload_multilingual"]
