"""What must be true of any fit, and the troubles that other tools' users report."""

import json
import shutil

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from gistmap import GistMap, GistmapError
from gistmap.text.language import stem, stop_words

RECIPE = "Whisk the egg yolks with sugar, fold in the flour and bake the sponge for an hour."


def test_the_default_finds_the_examples_subjects(fitted, subjects):
    assert ami(subjects, fitted.labels_) > 0.8


def test_few_documents_are_left_out_and_none_on_request(fitted, messages):
    worded = np.array([len(text) > 12 for text in messages])
    assert (fitted.labels_[worded] < 0).mean() < 0.03
    everything = GistMap(assign_all=True).fit([*messages, RECIPE])
    assert everything.labels_[np.append(worded, True)].min() >= 0


def test_seeds_give_similar_topics(fitted, messages):
    for seed in (1, 2):
        other = GistMap(random_state=seed).fit(messages)
        assert abs(len(other.topics_) - len(fitted.topics_)) <= 3
        assert ami(other.labels_, fitted.labels_) > 0.8


def test_row_order_and_workers_change_nothing(fitted, messages, monkeypatch):
    monkeypatch.setenv("GISTMAP_THREADS", "3")
    order = np.random.default_rng(0).permutation(len(messages))
    shuffled = GistMap().fit(messages[row] for row in order)
    assert shuffled.topics_ == fitted.topics_
    assert np.array_equal(shuffled.labels_, fitted.labels_[order])
    assert np.array_equal(shuffled.confidence_, fitted.confidence_[order])


def test_predicting_the_fitted_texts_gives_their_labels_also_after_loading(
    fitted, messages, tmp_path
):
    fitted.save(tmp_path / "run")
    loaded = GistMap.load(tmp_path / "run")
    assert np.array_equal(loaded.labels_, fitted.labels_)
    for model in (fitted, loaded, GistMap.load(tmp_path / "run" / "model")):
        assert model.topics_ == fitted.topics_
        assert np.array_equal(model.predict(messages), fitted.labels_)


def test_probabilities_agree_with_labels(fitted, messages):
    texts = [*messages, "my parcel has still not turned up", "I can't log in to my account"]
    chances, labels = fitted.predict_proba(texts), fitted.predict(texts)
    assert np.allclose(chances.sum(axis=1), 1)
    assert np.array_equal(fitted.classes_[chances.argmax(axis=1)][labels >= 0], labels[labels >= 0])


@pytest.mark.parametrize("encoder", ["auto", "none"])
def test_a_prediction_does_not_depend_on_its_batch(messages, encoder):
    model, new = GistMap(encoder=encoder).fit(messages[::2]), messages[1::2]
    singly = np.vstack([model.predict_proba([text]) for text in new[:40]])
    assert np.array_equal(model.predict_proba(new)[:40], singly)
    assert [model.predict([text])[0] for text in new[:40]] == list(model.predict(new)[:40])


def test_texts_that_fit_nothing_get_no_topic(fitted):
    foreign = ["The senate ratified the nuclear treaty.", "Photosynthesis happens in chloroplasts."]
    assert list(fitted.predict(["", *foreign])) == [-1, -1, -1]
    assert fitted.predict(["The courier still has not delivered my parcel"])[0] >= 0


@pytest.mark.parametrize("encoder", ["auto", "none"])
@pytest.mark.parametrize(
    "texts",
    [
        ["printer"],
        ["printer"] * 51,
        ["printer", "invoice"],
        ["apple", "pear", "plum", "grape", "lemon", "car", "bus", "train", "truck", "bicycle"],
        ["how are you", "it is what it is", "and so on", "what about that"],
    ],
)
def test_tiny_corpora_give_a_result_a_warning_and_a_report(texts, encoder, tmp_path, caplog):
    model = GistMap(encoder=encoder).fit(texts)
    assert "too few" in caplog.text
    assert len(model.labels_) == len(texts)
    assert model.topics_
    assert all(topic.name.strip() and topic.size for topic in model.topics_)
    assert "<html" in model.report(tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("k", [1, 2, 7, 40])
def test_k_gives_exactly_k_topics(messages, k):
    model = GistMap(k, encoder="none").fit([it for it in messages[:60] if len(it) > 9])
    assert len(model.topics_) == len(set(model.labels_) - {-1}) == k


def test_missing_and_wordless_rows_are_kept(messages):
    model = GistMap(encoder="none").fit([None, float("nan"), "", "?!", *messages[:50]])
    assert model.document_table()["status"].to_pylist()[:4] == ["empty"] * 3 + ["ok"]
    assert list(model.labels_[:3]) == [-1] * 3
    assert model.topic_table().to_pylist()[-1]["name"] == "Nothing to add"


def test_copies_share_a_topic_and_hide_no_other(fitted, messages):
    model = GistMap().fit([*messages, *["parcel late"] * 3000])
    assert len(set(model.labels_[len(messages) :])) == 1
    assert ami(model.labels_[: len(messages)], fitted.labels_) > 0.8


def test_a_much_repeated_text_on_its_own_subject_is_its_own_topic(messages):
    model = GistMap().fit([*messages, *[RECIPE] * 200])
    assert model.labels_[-1] >= 0
    assert model.labels_[-1] not in model.labels_[: len(messages)]


def test_names_are_unique_phrases_of_content_words(fitted):
    names = [topic.name for topic in fitted.topics_]
    assert len({frozenset(name.lower().split()) for name in names}) == len(names)
    for topic in fitted.topics_:
        words = topic.name.lower().split()
        assert set(words) - stop_words("en")
        assert "_" not in topic.name
        assert not set(topic.keywords) & stop_words("en")
        stems = stem([word.lower() for word in topic.keywords], "en")
        assert len(set(stems)) == len(stems)


def test_near_identical_texts_still_get_unique_names():
    model = GistMap(4).fit([f"printer jam tray {number}" for number in range(60)])
    assert len({topic.name.casefold() for topic in model.topics_}) == 4


def test_examples_are_distinct_members(messages):
    model = GistMap(encoder="none").fit(messages * 2)
    for topic in model.topics_:
        assert len(set(topic.examples)) == len(topic.examples) > 0
        whole = [example for example in topic.examples if not example.endswith("…")]
        assert set(model.predict(whole)) <= {topic.id}


def test_topics_stand_under_named_parents(fitted):
    parents = {(topic.parent, topic.parent_name) for topic in fitted.topics_}
    assert 1 < len(parents) == len(dict(parents)) < len(fitted.topics_)
    assert all(name.strip() for _, name in parents)


@pytest.mark.parametrize("encoder", ["auto", "none"])
def test_random_text_has_no_topics(messages, encoder, caplog):
    words, random = " ".join(messages).split(), np.random.default_rng(0)
    model = GistMap(encoder=encoder).fit(" ".join(random.choice(words, 15)) for _ in range(400))
    assert len(model.topics_) == 1
    assert "no clear topics" in caplog.text


def test_own_embeddings_decide_the_topics_and_are_needed_again():
    random, truth = np.random.default_rng(0), np.arange(300) % 5
    vectors = 2 * random.normal(size=(5, 32))[truth] + random.normal(size=(300, 32))
    model = GistMap().fit([f"item {row}" for row in range(300)], embeddings=vectors)
    assert ami(truth, model.labels_) > 0.95
    assert model.predict(["item new"], embeddings=vectors[:1])[0] == model.labels_[0]
    with pytest.raises(GistmapError, match="embeddings="):
        model.predict(["item new"])


def test_it_is_a_scikit_learn_estimator(messages):
    pipeline = make_pipeline(FunctionTransformer(list), GistMap(3, encoder="none"))
    labels = clone(pipeline).set_params(gistmap__n_topics=4).fit_predict(messages)
    assert {it for it, text in zip(labels, messages, strict=True) if len(text) > 9} == {0, 1, 2, 3}


def test_a_newer_or_damaged_model_is_refused(fitted, tmp_path):
    fitted.save(tmp_path / "run")
    files = sorted((tmp_path / "run" / "model").iterdir())
    assert {file.suffix for file in files} == {".json", ".npz"}
    for number, file in enumerate(files):
        copy = shutil.copytree(file.parent, tmp_path / f"cut{number}")
        (copy / file.name).write_bytes(file.read_bytes()[:200])
        with pytest.raises(GistmapError, match="damaged"):
            GistMap.load(copy)
    facts = tmp_path / "run" / "model" / "model.json"
    facts.write_text(json.dumps(json.loads(facts.read_text()) | {"format": 99}))
    with pytest.raises(GistmapError, match="newer gistmap"):
        GistMap.load(tmp_path / "run")
