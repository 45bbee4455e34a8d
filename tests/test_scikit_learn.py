"""scikit-learn's own checks. They feed numbers, so each row is first spelled as a text."""

import re

import numpy as np
import pytest
from sklearn.utils.estimator_checks import estimator_checks_generator

from gistmap import GistMap, estimator
from gistmap.io.documents import Documents, as_documents
from tests.support.subjects import WORDS, corpus

VOCABULARY = " ".join(WORDS.values()).split()
OF_NUMBERS_ONLY = re.compile(
    "complex|dtype_object|empty_data|nan_inf|fit1d|predict1d|n_features|sparse|1sample"
    "|transformer_general|not_an_array"
)
"""These expect errors about the shape or type of a matrix, which texts do not have."""


class OnNumbers(GistMap):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


def spelled(rows):
    if isinstance(rows, Documents):
        return rows
    places = (np.asarray(rows, float) * 2).astype(int) % 12
    return as_documents(
        " ".join(VOCABULARY[(12 * at + it) % 60] for at, it in enumerate(row)) for row in places
    )


CHECKS = estimator_checks_generator(OnNumbers(3, encoder="none", language="en"))


@pytest.mark.parametrize(
    ("model", "check"),
    [
        pytest.param(*it, id=it[1].func.__name__)
        for it in CHECKS
        if not OF_NUMBERS_ONLY.search(it[1].func.__name__)
    ],
)
def test_scikit_learns_checks(model, check, monkeypatch):
    monkeypatch.setattr(estimator, "as_documents", spelled)
    check(model)


def test_texts_may_be_called_x_and_the_seed_may_be_a_random_state():
    first, second = (
        GistMap(4, encoder="none", random_state=np.random.RandomState(3)) for _ in range(2)
    )
    labels = first.fit(X=corpus()).predict(X=corpus())
    assert labels.tolist() == second.fit(texts=corpus()).labels_.tolist()
    assert first.fit_transform(X=corpus()).shape == first.transform(X=corpus()).shape == (120, 4)
