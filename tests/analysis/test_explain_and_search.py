"""What the assigner says of a text; `explain` and `search`."""

import numpy as np
import pytest

from gistmap import GistMap, GistmapError, read
from gistmap.evaluation.unlabelled import coherence
from gistmap.features.features import as_int8
from gistmap.io.documents import as_documents
from gistmap.model.familiarity import Familiarity
from gistmap.text.corpus import tokenise
from tests.support.subjects import EXAMPLES, WORDS, WordEncoder, about, corpus


def test_a_text_on_two_subjects_shows_both(model):
    text = f"{about('sport', 1, 1, 60)[0]} {about('finance', 1, 1, 40)[0]}"
    both = set(model.labels_[[0, 30]])
    (weights,) = model.predict_proba([text])
    assert set(model.classes_[weights > 0.1]) == both
    first, second = model.partial_fit([text]).explain(121).cases
    assert {first.topic, second.topic} == both
    for case in (first, second):
        subject = "sport" if case.topic == model.labels_[0] else "finance"
        assert case.words and {word for word, _ in case.words} <= set(WORDS[subject].split())
        assert case.weight == pytest.approx(weights[case.topic], abs=1e-4)


def test_foreign_and_empty_texts_get_no_topic_and_a_score(model):
    assert model.predict([*about("cooking", 10), "", "  "]).tolist() == [-1] * 12
    why = model.partial_fit([about("cooking", 1)[0], ""]).explain(121)
    assert (why.status, why.topic) == ("no_fit", -1)
    assert why.fit <= why.floor < model.explain(1).fit
    assert (model.explain(122).status, model.explain(122).cases) == ("empty", ())


def test_scores_are_the_same_to_the_last_bit_in_any_batch(model):
    texts = [f"{a} {b}" for a, b in zip(corpus(5, 1), corpus(5, 2)[::-1], strict=True)]
    texts += about("space", 3, 1, 300) + about("cooking", 2)
    predictions, weights = model.model_.label(as_documents(texts)).main, model.predict_proba(texts)
    for row, text in enumerate(texts):
        assert (
            model.model_.label(as_documents([text])).main.tobytes()
            == predictions[row : row + 1].tobytes()
        )
        assert model.predict_proba([text]).tobytes() == weights[row].tobytes()


@pytest.mark.parametrize("width", [16, 700])
def test_a_learned_vector_is_judged_as_if_it_were_new(width):
    vectors = as_int8(np.random.default_rng(0).normal(size=(200, width)) + 0.5)
    inside = Familiarity.of(vectors).fits(vectors[:1], np.array([True]))
    outside = Familiarity.of(vectors[1:]).fits(vectors[:1], np.array([False]))
    assert inside == pytest.approx(outside, abs=0.005)


def test_confident_documents_are_right_more_often():
    documents = read(EXAMPLES / "customer-messages.csv", text="message")
    model = GistMap(12, encoder="none").fit(documents)
    placed = model.labels_ >= 0
    classes = np.unique(documents.column("subject"), return_inverse=True)[1][placed]
    labels, confidence = model.labels_[placed], model.confidence_[placed]
    right = np.array([np.bincount(classes[labels == it]).argmax() for it in labels]) == classes
    sure = confidence > np.median(confidence)
    assert right[sure].mean() > right[~sure].mean() + 0.1


def test_senses_explain_where_there_is_no_encoder():
    (case, _) = (
        GistMap(4, encoder="none").fit([*corpus(), "guitar piano violin"]).explain(121).cases
    )
    assert "stringed_instrument.n.01" in dict(case.senses)
    assert case.meaning is None


def test_search_finds_the_subject_and_puts_an_exact_word_first(model):
    found = model.partial_fit(["rocket orbit voyager moon mars comet"]).search(
        "voyager telescope", 5
    )
    assert found.topics[0].topic == model.labels_[60]
    assert {hit.topic for hit in found.documents} == {model.labels_[60]}
    assert (found.documents[0].document, found.documents[0].row) == ("121", 120)
    with pytest.raises(GistmapError, match="empty"):
        model.search(" ")


def test_search_needs_no_shared_word_where_there_are_vectors():
    texts, encode = corpus(), WordEncoder().encode
    model = GistMap(4).fit(texts, embeddings=encode(texts))
    assert not model.search("music").documents
    found = model.search("music", embedding=encode(["music"])[0])
    assert [hit.row >= 90 for hit in found.documents] == [True] * 10


def test_coherence_is_a_number_on_held_out_texts_with_unseen_words(model):
    held_out = [f"{text} novelty{'x' * row}" for row, text in enumerate(corpus(10, seed=1))]
    counts = tokenise([*held_out, "wholly unheard"]).stem_counts
    assert 0 < coherence(counts, model.predict([*held_out, "wholly unheard"])) <= 1
