import numpy as np
import pytest
from scipy import sparse

from gistmap.knowledge.wordnet import load_lexicon
from gistmap.naming.links import topic_links
from gistmap.text.corpus import tokenise
from gistmap.views import categories
from gistmap.views.coherent_concepts import denoise
from gistmap.views.concepts import concepts, relate, word_concepts
from gistmap.views.ngrams import NGramFinder, community_importance, kumar_similarity, ngram_weight
from tests.support.wiki import export, texts_on_subjects


def only(pack, title, score=1.0):
    """One text that maps to one article."""
    titles = np.array(pack.titles(np.arange(pack.n_articles)))
    return sparse.csr_array((titles == title)[None] * np.float32(score))


def named(pack, row):
    return dict(zip(pack.category_titles(row.indices), row.data.tolist(), strict=True))


def test_texts_map_to_the_articles_they_are_about(pack):
    texts = ["Her backhand volley won the game", "A nebula of hydrogen", "Knead the dough", "Qwzx"]
    scores = concepts(tokenise(texts), pack)
    assert pack.titles(scores.argmax(axis=1)[:3]) == ["Tennis", "Star", "Bread"]
    assert scores[[3]].nnz == 0


def test_words_map_without_context(pack):
    rows = word_concepts(["qwzx", "telescopes"], pack, keep=2)
    assert np.diff(rows.indptr).tolist() == [0, 2]
    assert pack.titles(rows.argmax(axis=1)[1:]) == ["Telescope"]


@pytest.mark.parametrize("nominations", [0, 3])
def test_scores_agree_with_the_dense_formula(nominations):
    random = np.random.default_rng(0)
    texts = (random.random((12, 30)) * (random.random((12, 30)) < 0.3)).astype(np.float32)
    index = random.random((30, 25), np.float32)
    order = np.argsort(-index, axis=1)
    heaviest_first = (
        np.take_along_axis(index, order, 1).ravel(),
        order.ravel(),
        np.arange(31) * 25,
    )
    expected = texts @ index
    if nominations:
        nominates = np.argsort(order, axis=1) < nominations
        expected *= (texts > 0).astype(float) @ nominates / (texts > 0).sum(axis=1, keepdims=True)
    expected[expected < np.sort(expected, axis=1)[:, [-5]]] = 0
    scores = relate(sparse.csr_array(texts), sparse.csr_array(heaviest_first), 5, nominations)
    np.testing.assert_allclose(scores.toarray(), expected, rtol=1e-5)


def test_swimming_and_tennis_meet_above_their_direct_categories(pack):
    both = sparse.vstack([only(pack, "Swimming"), only(pack, "Tennis")], format="csr")
    direct, above = (categories.categories_above(both, pack, levels) for levels in (0, 3))
    assert (direct @ direct.T)[0, 1] == 0
    assert (above @ above.T)[0, 1] > 0


def test_scores_climb_a_limited_number_of_levels(pack):
    above = categories.categories_above(only(pack, "Tennis", 4), pack, levels=2, decay=0.5)
    assert named(pack, above) == {"Racket sports": 4, "Sports by type": 2, "Sports": 1}


def test_an_ancestor_at_the_depth_takes_a_score_once(build, pack):
    edges = {"B": "A", "C": "A", "D": "B C", "E": "B", "F": "D E", "G": "C"}
    pages = {
        f"Category:{child}": "".join(f"[[Category:{it}]]" for it in parents.split())
        for child, parents in edges.items()
    }
    prose = " ".join(texts_on_subjects()[0])
    deep = build(export(pages | {"Deep": f"{prose} [[Category:F]] [[Category:G]] [[Category:Z]]"}))
    at_one = categories.categories_at_depth(only(deep, "Deep", 2), deep, 1)
    assert named(deep, at_one) == {"B": 2, "C": 2, "Z": 2}
    # Level 3 holds only F, so a depth of 4 becomes 2.
    at_four = categories.categories_at_depth(only(deep, "Deep"), deep, 4)
    assert set(named(deep, at_four)) == {"D", "E", "G", "Z"}


def test_the_filter_drops_categories_that_most_texts_have(pack):
    texts = sparse.vstack([only(pack, it) for it in ("Soup", "Star", "Tennis")], format="csr")
    assert set(named(pack, categories.filtered_categories(texts, pack)[[0]])) == {"Food"}


def test_denoising_drops_the_word_unlike_the_rest(pack):
    terms = pack.terms(["onion", "carrot", "celery", "gravity"])
    profile = sparse.csr_array((np.full(4, 0.5, np.float32), terms, [0, 4]), (1, pack.n_terms))
    cleaned = denoise(profile, pack, load_lexicon(), 0.25)
    assert set(pack.term_words(cleaned.indices)) == {"onion", "carrot", "celery"}
    assert np.linalg.norm(cleaned.data) == pytest.approx(1)


def ngrams_of(*texts):
    corpus = tokenise(texts)
    found = NGramFinder(corpus)(slice(0, len(texts)))
    phrases = [" ".join(corpus.words[word] for word in row if word >= 0) for row in found.words]
    return dict(zip(phrases, found.weights.tolist(), strict=True)), found


def test_the_worked_weight():
    assert ngram_weight(2, frequency=3, prominent=2, first=2, sentences=4) == 7
    text = "Comets. Red dwarf moon crater. Dust cloud red dwarf. Red dwarfs shine nightly."
    assert ngrams_of(text)[0]["red dwarf"] == 7


def test_longer_ngrams_take_their_words_first():
    text = "Red dwarf star.\n\nRed dwarf\nstar and gas giant, gas giant. Giant of gas. Blue moon."
    expected = {"red dwarf star", "gas giant", "giant", "gas", "blue", "moon"}
    assert set(ngrams_of(text)[0]) == expected


def test_ngrams_stay_within_their_text():
    weights, found = ngrams_of("moon crater moon", "crater moon", "crater", "")
    assert set(weights) == {"moon", "crater"}
    assert np.bincount(found.texts, found.importance) == pytest.approx([0, 0, 0])
    assert np.bincount(found.texts, found.importance**2) == pytest.approx([2, 2, 0])


def test_the_worked_similarity():
    first = sparse.csr_array([[1, 0.5, -1.5, 0, 0]])
    second = sparse.csr_array([[1.5, -0.5, 0, -0.5, -0.5]])
    assert kumar_similarity(first, second)[0, 0] == pytest.approx(20 / 23)


def test_anchors_of_one_community_are_common(pack):
    view = community_importance(tokenise(["planets", "worlds", "soup", "qwzx"]), pack)
    planets, worlds, soup = view.indices
    assert planets == worlds != soup
    assert view.indptr.tolist() == [0, 1, 2, 3, 3]


def test_topics_link_to_what_they_are_about(pack):
    texts, subjects = texts_on_subjects()
    unrelated = ["Invoice refund delayed", "The refund of my invoice", "Refund the star invoice"]
    homonym = ["A court ruling on appeal", "The court heard the lawyer", "Court lawyer appeal"]
    labels = np.array([*subjects, 3, 3, -1, 4, 4, 4])
    sport, space, food, *others = topic_links(tokenise(texts + unrelated + homonym), labels, pack)
    assert {link.title for link in sport[0]} == {"Tennis", "Sport"}
    assert {link.title for link in space[0]} == {"Planet", "Star", "Telescope"}
    assert [link.url for link in food[1]] == ["https://wiki.example/wiki/Category:Food"]
    assert others == [((), ()), ((), ())]


def test_links_survive_no_topics_and_no_words(pack):
    assert topic_links(tokenise(["bread"]), np.array([-1]), pack) == []
    assert topic_links(tokenise(["?", "qwzx"]), np.array([0, 2]), pack) == [((), ())] * 3
