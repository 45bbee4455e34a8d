import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef

from benchmarks.feedback import code_score, theme_score, tone_score

MARKS = np.random.default_rng(0).random((400, 2)) < 0.4
THEMES = [{name for name, has in zip("ab", row, strict=True) if has} for row in MARKS]


def test_a_theme_may_be_split_over_topics():
    found = [{ord(name) * 2 + row % 2 for name in some} for row, some in enumerate(THEMES)]
    assert theme_score(found, THEMES) == pytest.approx(1)


def test_topics_that_ignore_the_text_score_nothing():
    assert abs(theme_score([{row % 9} for row in range(400)], THEMES)) < 0.1
    assert theme_score([{-1}] * 400, THEMES) == 0


def test_the_code_score_is_the_mean_matthews_correlation():
    found = [some | {"a"} if row % 3 else set() for row, some in enumerate(THEMES)]
    each = [matthews_corrcoef(MARKS[:, i], [it in f for f in found]) for i, it in enumerate("ab")]
    assert code_score(found, THEMES) == pytest.approx(np.mean(each))


def test_the_tone_score_is_balanced_and_counts_a_tie_as_wrong():
    themes = [{"a": "positive"}] * 3 + [{"a": "negative"}] * 2 + [{}] * 3
    mentions = [[(0, "positive")]] * 3 + [[(0, "negative")], [(0, "neutral")]] + [[]] * 3
    assert tone_score(mentions, themes) == 0.75
