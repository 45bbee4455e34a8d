import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

from gistmap import cluster
from gistmap.arrays import group_sums, row_norms, unit_rows
from gistmap.cluster.consensus import CoAssociation, consensus
from gistmap.cluster.labels import best_clusters, centroids
from gistmap.cluster.nmf import cluster_terms, factorise
from gistmap.cluster.spherical import spherical_kmeans
from gistmap.cluster.subspaces import Agreement
from gistmap.evaluation.measures import contingency, purity


def random_rows(count, seed=0):
    return unit_rows(sparse.random_array((count, 30), density=0.3, rng=seed, format="csr"))


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_improves_spherical_kmeans(seed):
    rows = random_rows(25, seed).toarray()
    labels = spherical_kmeans(rows, 3, seed, starts=1)
    reached = row_norms(group_sums(rows, labels)).sum()
    for row, other in np.ndindex(25, 3):
        moved = np.where(np.arange(25) == row, other, labels)
        assert row_norms(group_sums(rows, moved)).sum() <= reached + 1e-4


def test_zero_rows_join_the_largest_cluster():
    labels = spherical_kmeans(np.array([[1, 0], [0, 1], [0, 2], [0, 0]]), 2)
    assert labels[0] != labels[1] == labels[2] == labels[3]


def test_an_empty_cluster_takes_the_worst_fitting_row():
    scores = np.array([[0.9, 0, 0], [0.2, 0, 0], [0, 0.1, 0]])
    assert best_clusters(scores).tolist() == [0, 2, 1]


def test_the_worked_co_association():
    together = CoAssociation([np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1])], [0.5, 0.3])
    rows = np.array([[8, 8, 3, 0], [8, 8, 3, 0], [3, 3, 8, 5], [0, 0, 5, 8]]) / 10
    assert np.allclose(together.times(np.eye(4)), rows)
    assert np.allclose(together.times(together.times(np.eye(4))), rows @ rows.T)
    assert np.allclose(together.lengths, row_norms(rows))


def test_consensus_is_kmeans_on_the_rows_and_beats_its_members():
    random, truth = np.random.default_rng(0), np.arange(120) % 4
    noisy = [
        np.where(random.random(120) < 0.4, random.integers(4, size=120), truth) for _ in range(15)
    ]
    runs, weights = [random.permutation(4)[run] for run in noisy], random.uniform(0.5, 1, 15)
    labels = consensus(runs, list(weights), 4)
    rows = unit_rows(sum(w * (run[:, None] == run) for run, w in zip(runs, weights, strict=True)))
    assert np.array_equal((rows @ centroids(rows, labels, 4).T).argmax(axis=1), labels)
    assert purity(contingency(truth, labels)) > 0.97
    assert max(purity(contingency(truth, run)) for run in runs) < 0.85


def test_a_heavy_run_outvotes_light_ones():
    halves, stripes = np.arange(8) // 4, np.arange(8) % 2
    assert purity(contingency(halves, consensus([stripes, stripes, halves], [1, 1, 5], 2))) == 1


def test_a_runs_weight_is_pearsons_correlation():
    rows = sparse.vstack([random_rows(20), sparse.csr_array((1, 30))], format="csr")
    labels, pairs = np.arange(21) % 3, np.triu_indices(20, 1)
    expected = np.corrcoef((rows @ rows.T).toarray()[pairs], (labels[:, None] == labels)[pairs])
    assert Agreement(rows)(labels) == pytest.approx(expected[0, 1], abs=1e-5)


def test_nmf_recovers_a_product_of_low_rank():
    random = np.random.default_rng(0)
    product = (random.random((30, 3)) ** 4 @ random.random((3, 20)) ** 4).astype(np.float32)
    rows, features = factorise(sparse.csr_array(product), 3)
    assert np.linalg.norm(rows @ features.T - product) < 0.05 * np.linalg.norm(product)
    assert np.allclose(row_norms(features.T), 1)


def test_the_worked_cluster_terms():
    terms = cluster_terms(np.array([[0.9, 0], [0.6, 0.1], [0, 0.8], [0, 0.2]]))
    assert [np.flatnonzero(each).tolist() for each in terms.T] == [[0, 1], [2]]


@pytest.mark.parametrize("name", cluster.__all__)
def test_estimators_keep_scikit_learns_conventions(name):
    estimator = getattr(cluster, name)(n_clusters=2)
    estimator.set_params(**{each: 2 for each in estimator.get_params() if each.startswith("n_")})
    unsuited = {"check_clustering": "its blobs lie in two dimensions and around the origin"}
    check_estimator(estimator, expected_failed_checks=unsuited, on_skip=None)
    blocks = np.kron(np.eye(2), np.ones((10, 15))) + 0.2 * random_rows(20).toarray()
    labels = estimator.fit_predict(sparse.csr_matrix(blocks))
    assert purity(contingency(np.arange(20) // 10, labels)) == 1
    assert np.array_equal(estimator.predict(blocks), labels)
