import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import normalized_mutual_info_score

from gistmap.arrays import unit_rows
from gistmap.evaluation.measures import contingency, nmi, score
from gistmap.evaluation.separation import scatter_ratio, share_above, wilcoxon
from gistmap.evaluation.unlabelled import coherence, npmi, stability


def test_the_worked_table():
    classes, clusters = list("aaaaababbb"), [0] * 6 + [1, 1, 2, 2]
    assert contingency(classes, clusters).tolist() == [[5, 1], [1, 1], [0, 2]]
    expected = {
        "purity": 0.8,
        "entropy": 0.408966,
        "f_measure": 0.766667,
        "nmi_counts": 0.294733,
        "nmi_max": 0.277864,
        "accuracy": 0.7,
    }
    scores = score(classes, clusters)
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("clusters", [1, 2, 7])
def test_nmi_agrees_with_scikit_learn(clusters):
    known, found = np.random.default_rng(clusters).integers([4, clusters], size=(60, 2)).T
    for ours, theirs in (("mean", "arithmetic"), ("max", "max")):
        expected = normalized_mutual_info_score(known, found, average_method=theirs)
        assert nmi(contingency(known, found), ours) == pytest.approx(expected, abs=1e-9)


def test_the_dissertations_wilcoxon_example():
    assert share_above(np.array([0.5, 0.3]), np.array([0.7, 0.02, 0.11])) == pytest.approx(4 / 6)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_separation_follows_its_definitions(form):
    random = np.random.default_rng(0)
    rows = unit_rows(random.random((15, 8)) * (random.random((15, 8)) < 0.4))
    classes, cosines = np.arange(15) % 3, rows @ rows.T
    shares = [
        np.mean(own[(classes == known) & (np.arange(15) != at), None] > own[classes != known])
        for at, (own, known) in enumerate(zip(cosines, classes, strict=True))
    ]
    assert wilcoxon(form(rows), classes) == pytest.approx(np.mean(shares))
    means = np.array([rows[classes == each].mean(axis=0) for each in range(3)])
    between = np.linalg.norm(means - rows.mean(axis=0), axis=1).mean()
    within = np.linalg.norm(rows - means[classes], axis=1).mean()
    assert scatter_ratio(form(rows), classes) == pytest.approx(between / within)


@pytest.mark.parametrize(
    ("second", "expected"), [([1, 1, 0, 0], 1), ([1, 0, 1, 0], 0), ([0, 0, 1, 1], -1)]
)
def test_npmi_runs_from_never_to_always(second, expected):
    presence = sparse.csr_array(np.array([[1, 1, 0, 0], second], float).T)
    assert npmi(presence) == pytest.approx(expected)


def test_true_topics_are_more_coherent_than_mixed_ones():
    counts = sparse.csr_array(np.kron(np.eye(2), np.ones((4, 3))))
    assert coherence(counts, np.arange(8) // 4) == pytest.approx(1)
    assert coherence(counts, np.arange(8) % 2) < 0


def test_stability_ignores_the_numbering():
    halves = np.arange(40) // 20
    assert stability([halves, 1 - halves]) == pytest.approx(1)
    assert stability([halves, np.arange(40) % 2]) < 0.05
