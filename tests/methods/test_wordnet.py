import numpy as np
import pytest
from scipy import sparse

from benchmarks.reproduction.advisor import held_out_predictions
from benchmarks.reproduction.comparators import COMPARATORS
from gistmap import GistMap, GistmapError
from gistmap.arrays import unit_rows
from gistmap.evaluation.measures import ami, contingency, purity
from gistmap.methods import classic, ensembles, wordnet
from gistmap.methods.csf import Core
from gistmap.methods.recipe import Job
from gistmap.text.corpus import tokenise
from tests.support.wordnet import texts_on_subjects

METHODS = {method.name: method for method in classic.METHODS + wordnet.METHODS + ensembles.METHODS}
TEXTS, SUBJECTS = texts_on_subjects()
JOB = Job(tokenise(TEXTS), 3)
every_method = pytest.mark.parametrize("name", METHODS)


@every_method
def test_subjects_are_found_with_any_number_of_threads(name, monkeypatch):
    runs = []
    for threads in "13":
        monkeypatch.setenv("GISTMAP_THREADS", threads)
        runs.append(METHODS[name].recipe(JOB))
    assert np.array_equal(*runs)
    # Core features are a handful of senses here.
    assert ami(SUBJECTS, runs[0]) > (0.3 if name.startswith("csf") else 0.9)


@every_method
@pytest.mark.parametrize(
    "texts",
    [
        ["dog", "cat", "guitar"],
        ["quickly", "slowly", "happily"],
        ["the", "of the", "and"],
        ["dog", "the dog", "dogs"],
        ["bank river", "bank money", "quickly", "the"],
    ],
    ids=" / ".join,
)
@pytest.mark.filterwarnings("error")
def test_tiny_and_barren_corpora_get_k_clusters(name, texts):
    for k in (2, 3):
        labels = METHODS[name].recipe(Job(tokenise(texts), k))
        assert len(labels) == len(texts)
        assert set(labels) - {-1} == set(range(k))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("hotho", {"strategy": "replace"}),
        ("hotho", {"strategy": "only", "levels": 2}),
        ("ens-both", {"sampling": "cohesion", "alpha": 0.8}),
        ("nouns", {"weighting": "binary"}),
        ("wnmf", {"weighting": "counts"}),
    ],
)
def test_variants_find_the_subjects(name, parameters):
    assert ami(SUBJECTS, METHODS[name].recipe(JOB, **parameters)) > 0.8


def test_hypernyms_join_texts_with_no_word_in_common():
    texts = ["trout", "salmon", "violin", "cello", "herring", "guitar"]
    labels = wordnet.hotho(Job(tokenise(texts), 2), levels=10)
    assert purity(contingency([0, 0, 1, 1, 0, 1], labels)) == 1


def test_replace_keeps_the_words_that_have_no_sense():
    job = Job(tokenise(["dog quickly", "dog slowly", "dogs quickly", "dogs slowly"]), 2)
    assert purity(contingency([0, 1, 0, 1], wordnet.hotho(job, strategy="replace"))) == 1


def test_the_threshold_admits_more_texts_as_it_grows():
    angles = np.array([0, 0.1, 0.4, 1.5, 0.15, 0.6])
    rows = unit_rows(sparse.csr_array(np.column_stack([np.cos(angles), np.sin(angles)])))
    core = Core(np.array([0, 0, 0, 1, -1, -1]), np.arange(2), rows)
    assert core.within(1).tolist() == [0, 0, 0, 1, 0, -1]
    assert core.within(20).tolist() == core.completed(core.labels).tolist() == [0, 0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("words", "starts", 0),
        ("nouns", "weighting", "bm25"),
        ("senses", "candidates", 0),
        ("hotho", "strategy", "merge"),
        ("csf", "frequent", 30),
        ("csf-threshold", "z", float("nan")),
        ("ens-both", "alpha", 1.5),
        ("ens-sense", "sampling", "all"),
        ("wnmf", "delta", -1),
    ],
)
def test_a_bad_parameter_is_named(name, parameter, value):
    with pytest.raises(GistmapError, match=f"parameter {parameter} must be"):
        METHODS[name].recipe(JOB, **{parameter: value})


def test_a_wordnet_method_gives_a_whole_model(tmp_path):
    model = GistMap(method="ens-both", params={"runs": 6}).fit(TEXTS)
    assert purity(contingency(SUBJECTS, model.labels_)) == 1
    model.save(tmp_path / "run")
    new = GistMap.load(tmp_path / "run").predict(["The singer had a guitar and a piano."])
    assert new[0] == model.labels_[2]


def test_wordnet_methods_refuse_other_languages():
    texts = [f"Der Hund und die Katze schlafen seit {days} Tagen im Garten." for days in range(9)]
    with pytest.raises(GistmapError, match="WordNet, which is English"):
        GistMap(method="senses").fit(texts)


@pytest.mark.parametrize("name", COMPARATORS)
def test_the_readings_of_kim_and_parks_comparators_cluster(name):
    assert ami(SUBJECTS, COMPARATORS[name](JOB)) > 0.3


def test_the_advisor_never_sees_the_corpus_that_it_judges():
    gains, source = np.array([1.0, 1, -3, -3]), np.array([0, 0, 1, 1])
    assert held_out_predictions(np.empty((4, 0)), gains, source) == pytest.approx([-3, -3, 1, 1])
