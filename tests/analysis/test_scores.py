"""The `--score` table, on made-up scores with known effects."""

import numpy as np
import pytest
from scipy import sparse, stats

from gistmap.analysis.regression import against_the_rest, others_held_equal
from gistmap.analysis.scores import explain_scores, score_tables
from tests.support.labelled import by_topic, labelled, mentioning

SHARES = np.array([0.5, 0.3, 0.2, 0.1, 0.05, 0.025])


def rows(result, some=None):
    return by_topic(score_tables(result, some)["scores"])


def draw_marks(random, count):
    """Long documents mention more of everything, so the topics go together."""
    return random.random((count, len(SHARES))) < SHARES * random.uniform(0.3, 1.7, (count, 1))


def test_one_topic_a_document_is_set_against_the_rest():
    scores = [1, 2] * 10 + [4, 5, 5, 4, 3, 3] * 5 + [-1, "n/a", None, 1]
    result = labelled([0] * 20 + [1] * 24 + [-1] * 6 + [0, 1, 1, None], score=scores)
    row, [found] = rows(result)[0], explain_scores(result)
    assert (
        " ".join(row)
        == "column topic topic_name documents mean effect low high impact difference p_value"
    )
    assert (row["documents"], row["mean"], row["effect"]) == (20, 1.5, -2.5)
    assert row["difference"] == "lower"
    assert (found.documents, found.unscored, found.mean) == (50, 3, 3)
    assert row["impact"] == found.mean - 4, "the mean with its documents, less the mean without"


def test_a_comparison_agrees_with_scipy_and_is_never_bolder():
    random = np.random.default_rng(0)
    marks = sparse.csr_array((np.arange(200) < 30)[:, None] * 1.0)
    for spread, pooled in ((3, False), (0.3, True)):
        own, rest = random.normal(1, spread, 30), random.normal(0, 1, 170)
        ours = against_the_rest(marks, np.append(own, rest))
        t = stats.ttest_ind(own, rest, equal_var=pooled).statistic
        assert ours.p_value[0] == pytest.approx(2 * stats.t.sf(abs(t), 29))
        assert ours.high[0] == pytest.approx(ours.effect[0] * (1 + stats.t.ppf(0.975, 29) / t))


def test_the_regression_agrees_with_leaving_out_each_document():
    """HC3 is the scatter of the coefficients as each row is left out."""
    random = np.random.default_rng(1)
    marks = draw_marks(random, 150)[:, :3]
    scores, design = random.normal(0, 1 + 4 * marks[:, 2]), np.column_stack([marks, np.ones(150)])
    whole = np.linalg.lstsq(design, scores)[0]
    without = [
        np.linalg.lstsq(np.delete(design, it, 0), np.delete(scores, it))[0] for it in range(150)
    ]
    reach = np.linalg.norm(without - whole, axis=0)[2] * stats.t.ppf(0.975, marks[:, 2].sum() - 1)
    ours = others_held_equal(sparse.csr_array(marks * 1.0), scores)
    assert ours.effect == pytest.approx(whole[:3])
    assert ours.high[2] == pytest.approx(whole[2] + reach)


def test_a_planted_effect_is_recovered_and_its_companion_is_cleared():
    random, covered, cleared = np.random.default_rng(2), 0, 0
    for _ in range(20):
        marks = draw_marks(random, 1000)
        marks[:, 2] |= marks[:, 1] & (random.random(1000) < 0.7)
        _, cause, companion, *_ = rows(
            mentioning(marks, score=random.normal(7 - 1.5 * marks[:, 1]))
        )
        assert cause["difference"] == "lower"
        assert cause["impact"] == pytest.approx(cause["effect"] * marks[:, 1].mean(), abs=1e-5)
        assert companion["mean"] < 6.3
        covered += cause["low"] < -1.5 < cause["high"]
        cleared += not companion["difference"]
    assert min(covered, cleared) >= 17


def test_complaints_and_praise_that_cancel_are_seen_apart():
    random = np.random.default_rng(3)
    marks = draw_marks(random, 2000)
    tones = random.integers(-1, 2, marks.shape)
    row = rows(mentioning(marks, tones, score=random.normal(5 + (marks * tones)[:, 0])))[0]
    assert row["complaint_documents"] == (marks & (tones < 0))[:, 0].sum()
    assert row["complaint_low"] < -1 < row["complaint_high"]
    assert row["praise_low"] < 1 < row["praise_high"]
    assert [row[f"{it}difference"] for it in ("", "complaint_", "praise_")] == [
        "",
        "lower",
        "higher",
    ]


def test_an_overall_verdict_does_not_absorb_its_reasons():
    random = np.random.default_rng(4)
    marks = draw_marks(random, 2000)
    scores = random.normal(5 - marks[:, 0])
    marks[:, 1] = scores < 4.5
    found = rows(mentioning(marks, general=[1], score=scores))
    assert found[0]["low"] < -1 < found[0]["high"]
    assert (found[1]["documents"], found[1]["effect"]) == (marks[:, 1].sum(), None)


def test_rare_and_inseparable_topics_get_no_effect_and_spoil_no_other():
    random = np.random.default_rng(5)
    marks = draw_marks(random, 500)
    marks[:, 2], marks[:, 3], marks[:, 4] = marks[:, 1], np.arange(500) < 1, np.arange(500) > 495
    marks[:, 5] = True
    found = rows(mentioning(marks, score=random.normal(marks[:, :2].sum(axis=1))))
    assert found[0]["low"] < 1 < found[0]["high"] < 1.4
    assert {(it["effect"], it["low"], it["difference"]) for it in found[1:]} == {(None, None, "")}
    assert all(it["mean"] is not None for it in found)


def test_a_few_documents_that_agree_are_no_certainty():
    scores = [5] * 6 + [5, 5, 5, 4, 1] * 40
    assert rows(labelled([0] * 6 + [1] * 200, score=scores))[0]["difference"] == ""


@pytest.mark.parametrize("estimate", [against_the_rest, others_held_equal])
def test_intervals_cover_with_skewed_and_unequal_noise(estimate):
    random, covered = np.random.default_rng(6), []
    for _ in range(300):
        marks, planted = draw_marks(random, 400), np.array([1, 0, -1, 0.5, 0, -2])
        noise = (random.exponential(size=400) - 1) * (1 + marks[:, 2])
        if estimate is against_the_rest:
            planted = np.zeros(6)
        found = estimate(sparse.csr_array(marks * 1.0), marks @ planted + noise)
        covered.append(
            np.where(np.isnan(found.low), np.nan, (found.low < planted) & (planted < found.high))
        )
    assert np.nanmean(covered, axis=0).min() > 0.92
    assert np.nanmean(covered) < 0.98


@pytest.mark.parametrize("has_mentions", [False, True])
def test_shuffled_scores_rarely_give_a_difference(has_mentions):
    random, false = np.random.default_rng(7), 0
    for _ in range(60):
        stars = random.choice([1, 2, 3, 4, 5], 300, p=[0.15, 0.05, 0.05, 0.15, 0.6])
        if has_mentions:
            result = mentioning(
                draw_marks(random, 300), random.integers(-1, 2, (300, 6)), score=stars
            )
        else:
            result = labelled(random.integers(0, 25, 300).tolist(), score=stars)
        false += any(it.difference.any() for it in explain_scores(result)[0].effects.values())
    assert false <= 4


def test_a_few_documents_with_two_topics_change_no_meaning():
    marks = np.eye(3, dtype=bool)[np.arange(300) % 3]
    marks[0, 1] = True
    scores = np.random.default_rng(9).normal(marks[:, 0])
    row = rows(mentioning(marks, score=scores))[0]
    assert row["effect"] == pytest.approx(row["mean"] - scores[~marks[:, 0]].mean(), abs=1e-5)


def test_some_rows_give_the_table_of_those_rows():
    random = np.random.default_rng(8)
    marks, scores = draw_marks(random, 600), random.normal(size=600)
    whole = mentioning(marks, score=scores)
    for ours, alone in zip(
        rows(whole, np.arange(300)), rows(mentioning(marks[:300], score=scores[:300])), strict=True
    ):
        assert ours == pytest.approx(alone)
    assert {it["mean"] for it in rows(whole, np.arange(0))} == {None}
