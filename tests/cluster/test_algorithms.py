"""The numerical parts, against plain definitions."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score as ari

from gistmap.arrays import unit_rows
from gistmap.cluster import graph
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.ladder import Penalties, agreed_k
from gistmap.cluster.layout import embed
from gistmap.cluster.multinomial import Multinomials
from gistmap.cluster.refine import Refiner
from gistmap.cluster.svd import leading_components
from gistmap.cluster.vote import group_average


def blobs(truth, seed, width=24):
    random = np.random.default_rng(seed)
    points = 2 * random.normal(size=(truth.max() + 1, width))[truth]
    return unit_rows((points + random.normal(size=points.shape)).astype(np.float32))


@pytest.mark.parametrize("seed", range(3))
def test_kmeans_finds_blobs(seed):
    truth = np.arange(600) % 6
    assert ari(truth, kmeans(blobs(truth, seed), 6, seed, starts=3)) == 1


def test_kmeans_leaves_no_cluster_empty_among_equal_points():
    assert set(kmeans(np.ones((9, 3)), 4)) == {0, 1, 2, 3}


def test_neighbours_are_the_exact_nearest():
    points = blobs(np.arange(1500) % 3, 0)
    products = points @ points.T - 9 * np.eye(1500)
    found, best = graph.neighbours(points, 10)
    assert np.allclose(best, -np.sort(-products)[:, :10], atol=1e-5)
    assert np.allclose(np.take_along_axis(products, found, 1), best, atol=1e-5)


def test_sparse_neighbours_are_exact_below_the_pruning_limits():
    rows = sparse.random_array((200, 80), density=0.05, rng=0, dtype=np.float32).tocsr()
    products = (rows @ rows.T).toarray() * (1 - np.eye(200))
    assert np.allclose(graph.sparse_neighbours(rows, 5)[1], -np.sort(-products)[:, :5], atol=1e-6)


def test_leading_components_keep_the_products_of_a_low_rank_matrix():
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(90, 6)) @ random.normal(size=(6, 40))).astype(np.float32)
    found = leading_components(sparse.csr_array(matrix), 6)
    assert np.allclose(found @ found.T, matrix @ matrix.T, atol=0.05)


def test_leaving_a_row_out_lowers_only_its_own_clusters_score():
    counts = sparse.csr_array(np.array([[3, 1, 0], [0, 2, 0], [0, 1, 4]], np.float32))
    labels = np.array([0, 0, 1])
    model = Multinomials.of(counts, labels, 2)
    left_out, kept = model.scores(counts, labels), model.scores(counts, np.full(3, -1))
    assert left_out[0, 0] < kept[0, 0]
    assert left_out[0, 1] == kept[0, 1]


def test_the_vote_rejoins_a_large_cluster_that_each_run_cuts_differently():
    truth, random = np.repeat([0, 1, 2], [300, 10, 10]), np.random.default_rng(0)
    runs = [np.where(truth == 0, 3 * random.integers(0, 2, 320), truth) for _ in range(6)]
    assert ari(truth, group_average(runs, 3)) == 1


def number_of_clusters(first, second):
    members = [np.hstack([first, second])] * 3
    return agreed_k(members, (first, second), 0, 3, Penalties())[0]


@pytest.mark.parametrize("k", [2, 3, 7, 12])
def test_two_views_agree_on_the_true_number(k):
    truth = np.random.default_rng(k).integers(0, k, 700)
    first, second = blobs(truth, 1), blobs(truth, 2)
    assert number_of_clusters(first, second) == k


def test_many_rows_get_the_fine_level_where_broad_ones_shade_into_each_other():
    random, fine = np.random.default_rng(0), np.repeat(np.arange(30), 100)
    random.shuffle(fine)
    centres = 0.6 * random.normal(size=(30, 24))
    centres[:, 0] += 4.5 * (np.arange(30) % 2)
    centres[:, 1:4] += 1.5 * random.normal(size=(30, 3))
    views = [np.float32(centres[fine] + random.normal(scale=1.1, size=(3000, 24))) for _ in "ab"]
    assert 15 <= number_of_clusters(*views) <= 40


def test_a_stray_cluster_goes_back_where_it_belongs():
    truth = np.arange(300) % 3
    points = blobs(truth, 0)
    counts = sparse.csr_array(np.eye(3, dtype=np.float32)[truth])
    refiner = Refiner(counts, points, graph.walk(graph.neighbour_graph(points)))
    assert np.array_equal(refiner.without_strays(np.r_[3, 3, truth[2:]]), truth)


def test_the_map_keeps_clusters_apart():
    truth = np.arange(800) % 8
    points = blobs(truth, 0)
    positions = embed(graph.neighbour_graph(points), points[:, :2])
    distances = np.square(positions[:, None] - positions).sum(axis=2)
    assert (truth[np.argsort(distances)[:, 1:6]] == truth[:, None]).mean() > 0.98
