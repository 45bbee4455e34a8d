import random
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from gistmap.mentions.clauses import Clauses
from gistmap.mentions.space import learn_space
from gistmap.text.clauses import clause_table
from gistmap.text.corpus import tokenise
from gistmap.views.encoder import load_encoder

# For each subject of a gym's reviews, its praise and its complaints.
REMARKS = {
    "trainers": (
        ["The trainers are great", "Encouraging trainers", "My trainer is excellent"],
        ["The trainers are rude", "Careless trainers", "My trainer is terrible"],
    ),
    "showers": (
        ["The showers are great", "Spotless showers", "The shower is excellent"],
        ["The showers are filthy", "Mouldy showers", "The shower is terrible"],
    ),
    "price": (
        ["The price is great", "Affordable prices", "The price is excellent"],
        ["The price is outrageous", "Ridiculous prices", "The price is terrible"],
    ),
    "music": (
        ["The music is great", "Lovely music", "The music playlist is excellent"],
        ["The music is annoying", "Awful music", "The music playlist is terrible"],
    ),
}
VERDICTS = (["Highly recommended", "Loved it"], ["Very disappointing", "Awful"])


def _reviews(count):
    """Texts, and the subject and tone of each of their sentences in one row."""
    draw, texts, subjects, tones = random.Random(0), [], [], []
    for _ in range(count):
        mood, sentences = draw.random() < 0.4, []
        for subject in [*draw.sample(list(REMARKS), 2), ""]:
            complains = mood != (draw.random() < 0.1)
            sentences.append(draw.choice(REMARKS.get(subject, VERDICTS)[complains]) + ".")
            subjects.append(subject)
            tones.append(-1 if complains else 1)
        texts.append(" ".join(sentences))
    return texts, np.array(subjects), np.array(tones)


def _parts(texts, encode=None, language="en"):
    table = clause_table(texts, language)
    quotes = [texts[row][start:end] for row, start, end in table.tolist()]
    return Clauses(tokenise(quotes, language), table[:, 0], encode(quotes) if encode else None)


def _fitted(texts, encode=None, language="en"):
    parts = _parts(texts, encode, language)
    space = learn_space(parts, encode)
    return parts, space, space.points(parts.corpus, parts.vectors)


@cache
def _encode(language):
    """The real encoder as a user's own: it gives lists, at any scale, and has no other method."""
    encoder, known = load_encoder("auto", language), {}

    def encode(texts):
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, (3 * encoder.encode(new)).tolist(), strict=True))
        return [known[text] for text in texts]

    return encode


@pytest.fixture(scope="session")
def encode():
    return _encode("en")


@pytest.fixture(scope="session")
def multilingual():
    return _encode("de")


@pytest.fixture(scope="session")
def parts_of():
    return _parts


@pytest.fixture(scope="session")
def fitted_to():
    return _fitted


@pytest.fixture(scope="session")
def gym(encode):
    texts, subjects, tones = _reviews(150)
    parts, space, points = _fitted(texts, encode)
    return SimpleNamespace(
        texts=texts, subjects=subjects, tones=tones, parts=parts, space=space, points=points
    )
