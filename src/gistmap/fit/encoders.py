"""Which encoders read a run's texts at each level of effort, and how much of a text they read.

The main encoder's vectors are stored, and serve names, search and prediction. Extra encoders only
help to find the topics, so a saved model needs none of them.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gistmap.features.featurizer import EncoderRecord
from gistmap.text.scan import UNSPACED_RUN
from gistmap.views.encoder import (
    E5,
    ENGLISH,
    MPNET,
    MULTILINGUAL,
    STATIC,
    StaticEncoder,
    load_encoder,
)

_STATIC = EncoderRecord(STATIC, StaticEncoder.revision, StaticEncoder.width, pieces=96)
"""An opening of 64 to 128 words gave better topics than the whole text."""
_STATIC_WEIGHT = 0.5
_WITHOUT_MPNET, _WITH_MPNET = {E5: 1.0}, {E5: 1.5, MPNET: 2.0}
"""Weights beside the main encoder's 1, set by mean AMI on the benchmark corpora. mpnet was trained
as the main encoder is, so e5 gains weight to stay their counterpart."""
_PROMPTS = {E5: "query: "}
_MPNET_PIECES = 80_000
"""The most word pieces of a corpus that mpnet reads, at eight times the main encoder's cost."""
_SAMPLE = 500  # texts, for the usual length
_LONG_WORDS, _CONDENSED_PIECES = 24, 28
"""A text of more words is long. In so many pieces its content words say as much as 48 of it."""
_LEAST_PIECES, _MOST_PIECES = 48, 128


def main_encoder(
    name: str, effort: str, language: str, texts: Sequence[str]
) -> EncoderRecord | None:
    """The encoder `name` or, for `auto`, the one for this effort and language, if any."""
    # Only the multilingual model can join languages, so a mixed corpus has it at any effort.
    if name == "auto" and effort == "low" and "+" not in language:
        return _STATIC if language == "en" else None
    if name == STATIC:
        return _STATIC
    encoder = load_encoder(name, language)
    return EncoderRecord(
        encoder.name, encoder.revision, encoder.width, *_text_window(encoder.name, texts)
    )


def extra_encoders(
    main: EncoderRecord | None, effort: str, texts: Sequence[str]
) -> list[tuple[EncoderRecord, float]]:
    """The encoders that join the default English one, each with its weight.

    They were trained on other data and in other ways, so their errors differ from its own.
    """
    if main is None or main.name != ENGLISH:
        return []
    extras = [(_STATIC, _STATIC_WEIGHT)]
    if effort != "high":
        return extras
    ids = load_encoder(ENGLISH).piece_ids(texts[:_SAMPLE], main.pieces)
    is_little = np.mean(list(map(len, ids))) * len(texts) <= _MPNET_PIECES
    for name, weight in (_WITH_MPNET if is_little else _WITHOUT_MPNET).items():
        other = load_encoder(name, prompt=_PROMPTS.get(name))
        extras.append(
            (replace(main, name=name, revision=other.revision, width=other.width), weight)
        )
    return extras


def _text_window(encoder: str, texts: Sequence[str]) -> tuple[int, bool]:
    """How many word pieces of a text the encoder reads, and whether only of its content words.

    The word view reads whole texts, so the encoder needs only openings: longer ones when few.
    """
    # The multilingual model is twice as deep, and cuts words into more pieces.
    many, budget = (600, 30_000) if encoder == MULTILINGUAL else (3000, 100_000)
    words = np.median([_words_in(text[:400]) for text in texts[:_SAMPLE]])
    if len(texts) > many and words > _LONG_WORDS:
        return _CONDENSED_PIECES, True
    return int(np.clip(budget // len(texts) // 16 * 16, _LEAST_PIECES, _MOST_PIECES)), False


def _words_in(text: str) -> float:
    """Where a script has no spaces, two characters pass for a word."""
    return len(text.split()) + sum(map(len, UNSPACED_RUN.findall(text))) / 2
