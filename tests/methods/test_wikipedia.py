import numpy as np
import pytest
from scipy import sparse

from gistmap.cluster.agglomerate import agglomerate, merge_tree
from gistmap.errors import GistmapError
from gistmap.evaluation.measures import contingency, purity
from gistmap.knowledge.wikipedia import build_pack
from gistmap.methods import kumar, wikipedia
from gistmap.methods.recipe import Job
from gistmap.text.corpus import tokenise
from gistmap.views.sources import Knowledge
from tests.support.wiki import FILLER, PAGES, SUBJECTS, export, texts_on_subjects

every_method = pytest.mark.parametrize(
    "method", wikipedia.METHODS + kumar.METHODS, ids=lambda method: method.name
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """The small wiki, with each word of the subjects as an anchor."""
    folder = tmp_path_factory.mktemp("linked")
    links = " ".join(f"[[{word}]]" for word in " ".join(SUBJECTS).split())
    (folder / "dump").write_bytes(export(PAGES | {"List of words": links, "List of terms": links}))
    return build_pack(folder / "dump", folder / "pack").path


@every_method
def test_subjects_are_found_with_any_number_of_threads(method, path, monkeypatch):
    texts, subjects = texts_on_subjects()
    job, runs = Job(tokenise(texts), 3, knowledge=Knowledge(wikipedia=path)), []
    for threads in "13":
        monkeypatch.setenv("GISTMAP_THREADS", threads)
        runs.append(method.recipe(job))
    assert purity(contingency(subjects, runs[0])) == 1
    assert np.array_equal(*runs)


@every_method
@pytest.mark.parametrize(
    "texts", [["bread", "star"], ["?", "!", "the"], ["qwzx", "zxqw", "soup"], ["soup", "Soup!"]]
)
def test_degenerate_texts_get_labels(method, path, texts):
    labels = method.recipe(Job(tokenise(texts), 2, knowledge=Knowledge(wikipedia=path)))
    assert len(labels) == len(texts)
    assert set(labels) <= {0, 1}


@every_method
def test_parameters_are_checked(method, path):
    job = Job(tokenise(["bread", "star"]), 2, knowledge=Knowledge(wikipedia=path))
    for name, default in method.parameters.items():
        with pytest.raises(GistmapError, match=name):
            method.recipe(job, **{name: type(default)(-1)})


def test_a_pack_without_categories_or_links(build):
    bare = build(export({"Filler": FILLER}))
    job = Job(tokenise(["fillerag", "fillerbh"]), 2, knowledge=Knowledge(wikipedia=bare.path))
    assert sorted(kumar.ngram_gaac(job)) == [0, 1]
    with pytest.raises(GistmapError, match="no categories"):
        wikipedia.t3up(job)


def test_without_k_the_threshold_stops_the_merging(path):
    texts, subjects = texts_on_subjects()
    job = Job(tokenise([*texts, "qwzx"]), 0, knowledge=Knowledge(wikipedia=path))
    labels = kumar.ngram_gaac(job, threshold=0.1)
    assert (labels.max(), labels[-1], purity(contingency(subjects, labels[:-1]))) == (2, -1, 1)
    assert kumar.ngram_gaac(job).max() > 2


def dots(left, right):
    return (left @ right.T).toarray()


def test_merges_agree_with_the_definition():
    points = np.random.default_rng(0).random((15, 4))
    pairs, clusters = points @ points.T, {row: [row] for row in range(15)}
    for step, (merged, level) in enumerate(zip(*merge_tree(pairs), strict=True)):
        means = {
            (first, second): pairs[np.ix_(clusters[first], clusters[second])].mean()
            for first in clusters
            for second in clusters
            if first < second
        }
        assert (tuple(merged), level) == (
            max(means, key=means.get),
            pytest.approx(max(means.values())),
        )
        clusters[15 + step] = clusters.pop(merged[0]) + clusters.pop(merged[1])


def groups_and_strays():
    """Three related groups of 60, and five rows that resemble nothing."""
    groups = np.repeat([0, 1, 2], 60)
    points = np.eye(3)[groups] + 0.3 + 0.1 * np.random.default_rng(0).random((180, 3))
    return sparse.block_diag([points, np.eye(5)], format="csr"), groups


@pytest.mark.parametrize("exact_up_to", [500, 50])
def test_strays_do_not_take_the_place_of_clusters(exact_up_to):
    rows, groups = groups_and_strays()
    labels = agglomerate(rows, dots, 3, exact_up_to=exact_up_to)
    assert set(labels) == {0, 1, 2}
    assert purity(contingency(groups, labels[:180])) == 1


@pytest.mark.parametrize("exact_up_to", [500, 50])
def test_strays_stay_out_under_a_threshold(exact_up_to):
    rows, groups = groups_and_strays()
    labels = agglomerate(rows, dots, threshold=1.5, exact_up_to=exact_up_to)
    assert (labels.max(), set(labels[180:])) == (2, {-1})
    assert purity(contingency(groups, labels[:180])) == 1


@pytest.mark.parametrize("k", [2, 7, 30])
def test_there_are_exactly_k_clusters(k):
    for rows in (sparse.random_array((30, 20), density=0.2, rng=k), sparse.csr_array((30, 2))):
        assert set(agglomerate(rows.tocsr(), dots, k)) == set(range(k))
