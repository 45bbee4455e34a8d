import numpy as np

from gistmap import read
from gistmap.analysis.findings import find_findings
from gistmap.analysis.suggestions import Suggestions, suggest_columns
from gistmap.io.arrow import table_of
from tests.support.labelled import labelled, mentioning, monthly


def said(result, rows=None):
    return {finding.kind: finding.text for finding in find_findings(result, rows)}


def test_the_largest_topics_have_a_subject_and_are_of_the_answers():
    result = labelled([0] * 100 + [1] * 60 + [2] * 16 + [3] * 4 + [-1] * 20 + [None] * 9, [0])
    [finding] = find_findings(result)
    assert (
        finding.text
        == "General remarks aside, the largest topics are “T1” (60 of 200 documents, 30%) "
        "and “T2” (16, 8.0%)."
    )
    assert finding.topics == (1, 2)
    assert said(result, np.arange(90, 110)) == {
        "largest": "The largest topic is “T1” (10 of 20 documents, 50%)."
    }


def test_the_score_finding_is_of_the_greatest_impact_and_not_the_lowest_mean():
    scores = [2, 3] * 50 + [1] * 10 + [4, 5] * 100
    assert said(labelled([0] * 100 + [1] * 10 + [2] * 200, score=scores))["lower"] == (
        "A lower “score” is associated above all with “T0”: these 100 documents average 2.5, "
        "against 4.3 for the rest."
    )


def test_with_mentions_complaints_and_praise_are_told_apart():
    row = np.arange(240)
    marks = np.column_stack([row % 2, row % 3 == 0, row % 5 > 0])
    scores = 5 - 2 * marks[:, 0] + marks[:, 1] + (row // 30 % 2 - 0.5)
    found = said(mentioning(marks, [-1, 1, -1], general=[2], score=scores))
    assert (
        found["complaints"] == "General remarks aside, complaints are most often about “T0” "
        "(120 of 240 documents, 50%)."
    )
    assert found["praise"] == "Praise goes most often to “T1” (80 of 240 documents, 33%)."
    assert found["lower"] == (
        "A lower “score” is associated above all with complaints about “T0”: these 120 documents "
        "score 2.0 lower (95% interval 1.9 to 2.1), other topics held equal."
    )
    assert "praise for “T1”: these 80 documents score 1.0 higher" in found["higher"]


def test_a_surge_is_news_and_the_shares_that_it_pushes_down_are_not():
    found = said(monthly([0] * 8 + [50] * 4, [50] * 12, [50] * 12, [50] * 12))
    assert found.keys() == {"largest", "new"}
    assert found["new"] == (
        "“T0” rose from 0% of the documents before May 2024 (0 of 600) to 25% from October 2024 on "
        "(150 of 600)."
    )
    assert said(monthly([2] * 5 + [40] + [2] * 6, [60] * 12))["spike"] == (
        "“T0” spiked in June 2024, at 40% of the documents (40 of 100), "
        "against 3.2% at other times."
    )


def test_a_group_finding_names_a_real_group():
    labels = [0] * 30 + [1] * 70 + [0] * 5 + [1] * 95 + [2] * 100
    assert said(labelled(labels, [1], shop=["north"] * 100 + ["south"] * 100 + [""] * 100))[
        "group"
    ] == (
        "Where “shop” is “north”, 30% of the documents (30 of 100) are about “T0”, against 2.5% "
        "elsewhere."
    )


def test_columns_that_show_nothing_are_said_to():
    random = np.random.default_rng(0)
    result = labelled(
        random.integers(0, 8, 500).tolist(),
        score=random.integers(1, 6, 500),
        when=random.integers(2015, 2024, 500),
        shop=random.choice(list("abc"), 500),
    )
    assert [(it.kind, it.column) for it in find_findings(result)[1:]] == [
        ("none", column) for column in ("score", "when", "shop")
    ]
    assert find_findings(labelled([0] * 50)) == []


def test_columns_are_offered_for_what_they_plainly_hold():
    random = np.random.default_rng(0)

    def some(*values):
        return random.choice(values, 200)

    columns = {
        "id": np.arange(200),
        "text": some("The seat was hard", "The crew were kind"),
        "comfort": some(-1, 1, 2, 3, 4, 5),
        "Q7": some("Agree", "Neutral", "Disagree", "Don't know"),
        "npsScore": some(6, 8, 9, 10),
        "sent": some("03/04/2024", "05/06/2024"),
        "vintage": some(2019, 2020, 2021),
        "cabin": some("Economy", "economy", "First"),
        "label": some(1, 2, 3, 4, 5),
        "verified": some("yes", "no"),
        "price": random.integers(20_000, 60_000, 200),
        "author": [f"user {n}" for n in range(200)],
        "airline": ["ours"] * 200,
        "blank": [""] * 200,
    }
    assert suggest_columns(read(table_of(columns), text="text")) == Suggestions(
        ("comfort", "Q7", "npsScore"), ("sent", "vintage"), ("cabin", "label", "verified")
    )
