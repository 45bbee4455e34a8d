import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline

from gistmap.evaluation.measures import contingency, purity
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.methods.wordnet import cluster_support
from gistmap.text.corpus import tokenise
from gistmap.views import NounView, SenseView, WordView
from gistmap.views.core import core_senses, entropies
from gistmap.views.nouns import count_nouns
from gistmap.views.relations import cohesive, synonyms
from gistmap.views.senses import disambiguate, word_senses
from tests.support.wordnet import texts_on_subjects

lexicon = load_lexicon()
RODENTS, DEVICES = "mouse rat hamster squirrel", "mouse keyboard joystick modem"


def senses_in(texts, candidates=4):
    return disambiguate(count_nouns(tokenise(texts), lexicon), lexicon, candidates)


def names(senses, text):
    return {lexicon.name(senses.synsets[at]) for at in senses.counts[[text]].indices}


def test_forms_of_a_noun_are_counted_together():
    nouns = count_nouns(tokenise(["Dogs and the dog's geese quickly, in January"]), lexicon)
    assert [lexicon.lemmas[lemma] for lemma in nouns.lemmas] == ["dog", "goose"]
    assert nouns.counts.toarray().tolist() == [[2, 1]]


def test_context_chooses_the_sense_and_a_lone_noun_takes_its_first():
    senses = senses_in([RODENTS, DEVICES, "mouse"])
    assert "mouse.n.01" in names(senses, 0)
    assert "mouse.n.04" in names(senses, 1)
    assert names(senses, 2) == {"mouse.n.01"}


def test_disambiguation_follows_the_rule_pair_by_pair():
    senses = senses_in(texts_on_subjects(4)[0], 3)
    counts, expected = senses.nouns.counts, []
    for row in np.split(senses.nouns.lemmas[counts.indices], counts.indptr[1:-1]):
        for noun in row:
            own = lexicon.senses(noun)[:3]
            others = [lexicon.senses(other)[:3] for other in row if other != noun]
            fits = sum(lexicon.wu_palmer(own[:, None], theirs).max(axis=1) for theirs in others)
            expected.append(own[np.round(fits, 5).argmax()])
    assert senses.synsets[senses.columns].tolist() == expected
    assert senses.ranks.any()


def test_some_texts_senses_are_those_found_alone():
    texts = texts_on_subjects(4)[0]
    taken, alone = senses_in(texts).take(np.array([7, 2])), senses_in([texts[7], texts[2]])
    assert [names(taken, text) for text in (0, 1)] == [names(alone, text) for text in (0, 1)]


def test_words_share_senses_and_fainter_hypernyms():
    matrix, synsets = word_senses(["cars", "automobile", "quickly", "truck"], lexicon, levels=1)
    car, automobile, quickly, truck = matrix.toarray()
    assert np.array_equal(car, automobile)
    assert not quickly.any()
    assert [lexicon.heads[each] for each in synsets[car * truck == 0.25]] == ["motor vehicle"]


def test_the_dissertations_information_gain():
    readings = sparse.csr_array([[2.0, 1], [0, 1], [1, 1]])
    before, after = entropies(sparse.csr_array([[3.0, 3]]), readings, np.zeros(3, int))
    assert (before[0], after[0]) == pytest.approx((1, 0.792481))


def test_core_senses_are_those_that_tell_clusters_apart():
    senses = senses_in([RODENTS, RODENTS, DEVICES, DEVICES])
    apart, mixed = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    core = core_senses(senses, apart, apart, gain=0.5, frequent=1)
    assert set(map(lexicon.name, senses.synsets[core])) == {"mouse.n.01", "mouse.n.04"}
    assert not len(core_senses(senses, apart, mixed, gain=0.5, frequent=1))
    listed = core_senses(senses, apart, apart, gain=0.5, frequent=1, lexicon=lexicon)
    assert "rat.n.01" in map(lexicon.name, senses.synsets[listed])


def test_the_gain_is_a_share_of_the_greatest_entropy():
    # "mouse" spreads over four clusters and each of its senses over two: a gain of one bit.
    senses = senses_in([RODENTS, RODENTS, DEVICES, DEVICES])
    four = np.arange(4)
    assert len(core_senses(senses, four, four, gain=0.5, frequent=1)) == 2
    assert not len(core_senses(senses, four, four, gain=0.6, frequent=1))


def test_a_cluster_supports_the_senses_of_its_other_texts():
    senses = senses_in(["mouse", DEVICES])
    together = cluster_support(senses, senses.counts, np.array([0, 0]))
    assert together[0].tolist() == [0, 0, 0, 1]
    assert not cluster_support(senses, senses.counts, np.array([0, 1])).any()


def test_synonyms_are_found_before_stemming():
    corpus = tokenise(["automobiles cars guitar"])
    related = synonyms(corpus, lexicon, 3).tocoo()
    pairs = {(corpus.stems[a], corpus.stems[b]) for a, b in zip(*related.coords, strict=True)}
    assert pairs == {("automobil", "car"), ("car", "automobil")}


def test_close_senses_are_cohesive():
    words = ["violin", "cello", "contrabass", "democracy", "Tuesday", "oxygen"]
    synsets = lexicon.first_senses(lexicon.lemmas_of(words))[:, 0]
    assert cohesive(synsets, lexicon).tolist() == [True] * 3 + [False] * 3


@pytest.mark.parametrize("view", [WordView(), NounView(), SenseView(), SenseView(hypernyms=2)])
def test_a_view_feeds_any_clusterer_and_reads_new_texts(view):
    texts, subjects = texts_on_subjects()
    pipeline = make_pipeline(clone(view), KMeans(3, n_init=5, random_state=0))
    labels = pipeline.fit_predict(texts)
    assert purity(contingency(subjects, labels)) == 1
    assert pipeline.predict(["A piano, a violin and a zebra"])[0] == labels[2]
    rows = pipeline[0].transform([texts[5], "", "zebra"]).toarray()
    assert np.allclose(rows[0], pipeline[0].transform(texts).toarray()[5])
    assert not rows[1].any()
    assert len(pipeline[0].get_feature_names_out()) == rows.shape[1]
