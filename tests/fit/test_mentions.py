"""Reviews that raise several subjects, from file to tables."""

import copy
import csv
from types import SimpleNamespace

import numpy as np
import pytest

from gistmap import GistMap, GistmapError
from tests.support.reviews import remembering, reviews
from tests.support.subjects import rows_of

TEXTS, SUBJECTS, TONES = reviews(150)
NEW = ["The showers are dirty, but the trainers are lovely.", "Far too pricey. Terrible music!"]


def gym(*arguments, **options):
    return GistMap(*arguments, encoder=SimpleNamespace(encode=remembering("en")), **options)


@pytest.fixture(scope="module")
def _model():
    return gym().fit([*TEXTS, "Nothing.", ""])


@pytest.fixture
def model(_model):
    return copy.deepcopy(_model)


def topic_of(model, word):
    table = model.mention_table().to_pylist()
    return int(np.bincount([it["topic"] for it in table if word in it["quote"].lower()]).argmax())


def assert_agrees(model):
    texts = model.result_.documents.texts
    mentions, codes = model.mention_table().to_pylist(), model.code_table().to_pydict()
    listed = model.document_table()["topics"].to_pylist()
    for topic in model.topics_:
        rows = {it["row"] for it in mentions if it["topic"] == topic.id}
        assert topic.size == len(rows) == sum(codes[topic.name])
        assert topic.size == sum(str(topic.id) in it.split("; ") for it in listed)
    assert [int(it.split(";")[0] or -1) for it in listed] == model.labels_.tolist()
    assert model.predict(texts).tolist() == model.labels_.tolist()
    assert model.mentions(texts).equals(model.mention_table())
    best = model.classes_[model.predict_proba(texts).argmax(axis=1)]
    assert (best == model.labels_)[model.labels_ >= 0].all()


def test_each_subject_is_one_topic_with_its_praise_and_complaints(model):
    topics = {it.id: it for it in model.topics_}
    for subject in ("trainer", "shower", "price", "music"):
        topic, own = topics[topic_of(model, subject)], np.char.startswith(SUBJECTS, subject)
        assert topic.size == own.sum()
        assert topic.negative == pytest.approx((TONES[own] < 0).sum(), abs=2)
        assert subject in topic.name.lower()
    assert {"Overall", "Nothing to add"} < {it.name for it in model.topics_}
    assert "Overall" not in model.document_table()["topic_name"].to_pylist()
    assert_agrees(model)


def test_new_texts_get_mentions_alone_as_in_a_batch_and_after_loading(model, tmp_path):
    found = model.mentions(NEW).to_pylist()
    expected = [(topic_of(model, "shower"), "negative"), (topic_of(model, "trainer"), "positive")]
    assert [(it["topic"], it["tone"]) for it in found[:2]] == expected
    assert all(it["quote"] == NEW[it["row"] - 1][it["start"] : it["end"]] for it in found)
    model.save(tmp_path / "run")
    for folder in (tmp_path / "run", tmp_path / "run" / "model"):
        loaded = GistMap.load(folder, encoder=model.encoder)
        assert loaded.mentions(NEW).to_pylist() == found
        assert loaded.mentions(NEW[:1]).to_pylist() == [it for it in found if it["row"] == 1]


def test_a_part_that_names_two_things_mentions_both(model):
    found = model.mentions(["Music in the showers", "The showers are great"])
    assert found["row"].to_pylist() == [1, 1, 2]
    assert set(found["topic"].to_pylist()) == {topic_of(model, "music"), topic_of(model, "shower")}


def test_the_row_order_changes_nothing_and_a_sample_labels_the_rest(model):
    assert (
        gym().fit(["", "Nothing.", *TEXTS[::-1]]).labels_[::-1].tolist() == model.labels_.tolist()
    )
    sampled = gym(sample=200).fit(TEXTS)
    sizes = {it.id: it.size for it in sampled.topics_}
    assert sizes[topic_of(sampled, "shower")] == (SUBJECTS == "showers").sum()


def test_quotes_are_exact_past_markup_greetings_and_signatures():
    texts = [
        f"Hi team,\n\n<p>{it.replace('. ', '. &amp; 😀 ')}</p>\n\nBest regards,\nJo" for it in TEXTS
    ]
    mentions = gym().fit(texts).mention_table().to_pylist()
    assert all(it["quote"] == texts[it["row"] - 1][it["start"] : it["end"]] for it in mentions)
    assert not [it for it in mentions if "regards" in it["quote"] or "Hi team" in it["quote"]]


def test_edits_and_updates_keep_the_tables_in_step(model):
    showers, music, price = (topic_of(model, it) for it in ("shower", "music", "price"))
    first = model.mention_table()
    model.merge(showers, music)
    assert (
        next(it.size for it in model.topics_ if it.id == showers)
        < (SUBJECTS == "showers").sum() + (SUBJECTS == "music").sum()
    )
    assert_agrees(model)
    assert topic_of(model.split(showers), "shower") != topic_of(model, "music")
    row = next(row for row, text in enumerate(TEXTS) if "price" not in text.lower())
    assert model.move(row + 1, price).labels_[row] == price
    assert_agrees(model.drop(topic_of(model, "trainer")).partial_fit(NEW))
    assert model.explain(row + 1).mentions
    assert "shower" in model.search("dirty showers").documents[0].text.lower()
    for _ in range(5):
        model.undo()
    assert model.mention_table().equals(first)


@pytest.mark.parametrize(
    "options",
    [
        {"encoder": "none"},
        {"method": "nouns", "n_topics": 5},
        {"encoder": "none", "n_topics": 3, "assign_all": True},
        {"encoder": "none", "detail": "fine"},
    ],
)
def test_other_settings(options):
    model = GistMap(**options).fit(TEXTS)
    assert len(model.topics_) == options.get("n_topics", len(model.topics_)) > 2
    assert_agrees(model)


@pytest.mark.parametrize(
    "texts", [["Lovely"], ["Good food. Bad wine.", "!!!"], ["the. of. and."] * 3]
)
@pytest.mark.parametrize("encoder", ["auto", "none"])
def test_tiny_corpora(texts, encoder, tmp_path):
    model = GistMap(mentions=True, encoder=encoder).fit(texts)
    model.save(tmp_path / "run")
    assert_agrees(model)
    assert len(model.predict(["Something else entirely, and more."])) == 1


def test_the_choice_can_be_overruled_and_needs_an_encoder_not_embeddings(fitted):
    assert "topics" not in fitted.document_table().column_names
    assert "topics" not in gym(mentions=False).fit(TEXTS).document_table().column_names
    with pytest.raises(GistmapError, match="encoder="):
        GistMap(mentions=True).fit(TEXTS, embeddings=np.eye(150))


def test_the_command_announces_mentions_and_writes_their_tables(gistmap, tmp_path):
    with (tmp_path / "gym.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["review"], *([it] for it in TEXTS)])
    assert "Several subjects" in gistmap("cluster", "gym.csv", "-o", "out").stderr
    assert {"positive", "negative"} < rows_of(tmp_path / "out" / "topics.csv")[0].keys()
    assert len(rows_of(tmp_path / "out" / "codes.csv")) == 150
    assert len(rows_of(tmp_path / "out" / "mentions.csv")) >= 450
    gistmap("assign", "out", "gym.csv", "-o", "again.csv")
    assert rows_of(tmp_path / "again.csv") == rows_of(tmp_path / "out" / "documents.csv")
