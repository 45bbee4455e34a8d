from types import SimpleNamespace

import pytest

from gistmap.mentions.clauses import Clauses
from gistmap.mentions.space import learn_space
from gistmap.text.clauses import clause_table
from gistmap.text.corpus import tokenise
from tests.support.reviews import remembering, reviews


def _parts(texts, encode=None, language="en"):
    table = clause_table(texts, language)
    quotes = [texts[row][start:end] for row, start, end in table.tolist()]
    return Clauses(tokenise(quotes, language), table[:, 0], encode(quotes) if encode else None)


def _fitted(texts, encode=None, language="en"):
    parts = _parts(texts, encode, language)
    space = learn_space(parts, encode)
    return parts, space, space.points(parts.corpus, parts.vectors)


@pytest.fixture(scope="session")
def encode():
    return remembering("en")


@pytest.fixture(scope="session")
def multilingual():
    return remembering("de")


@pytest.fixture(scope="session")
def parts_of():
    return _parts


@pytest.fixture(scope="session")
def fitted_to():
    return _fitted


@pytest.fixture(scope="session")
def gym(encode):
    texts, subjects, tones = reviews(150)
    parts, space, points = _fitted(texts, encode)
    return SimpleNamespace(
        texts=texts, subjects=subjects, tones=tones, parts=parts, space=space, points=points
    )
