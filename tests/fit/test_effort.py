import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score as ami

from gistmap import GistMap
from gistmap.errors import GistmapError
from gistmap.features.featurizer import EncoderRecord
from gistmap.fit import encoders
from gistmap.views.encoder import ENGLISH, MULTILINGUAL, STATIC, StaticEncoder

NEW = ["Where is my parcel? It should have come on Monday.", "I forgot my password", "?", ""]


def test_static_vectors_know_meaning_and_ignore_their_batch(messages):
    encode = StaticEncoder().encode
    dog, puppy, invoice = encode(["dog", "puppy", "invoice"])
    assert dog @ puppy > 0.3 + dog @ invoice
    texts = [*messages[:40], *NEW, "x" * 5000, "送货太慢了 \ud83d"]
    assert np.array_equal(encode(texts), np.vstack([encode([text]) for text in texts]))


def test_low_effort_finds_the_subjects_and_its_saved_model_predicts(messages, subjects, tmp_path):
    model = GistMap(effort="low").fit(messages)
    assert model.result_.featurizer.encoder.name == STATIC
    assert ami(subjects, model.labels_) > ami(
        subjects, GistMap(encoder="none").fit_predict(messages)
    )
    model.save(tmp_path / "run")
    loaded = GistMap.load(tmp_path / "run")
    assert loaded.effort == "low"
    assert np.array_equal(loaded.predict(messages), model.labels_)
    assert np.array_equal(loaded.transform(NEW), model.transform(NEW))
    assert loaded.at_detail("coarse").result_.featurizer.encoder.name == STATIC


def test_low_effort_needs_no_download(gistmap, example, tmp_path):
    nowhere = {"GISTMAP_CACHE": str(tmp_path / "a"), "HF_HOME": str(tmp_path / "b")}
    gistmap("cluster", example, "-o", "out", "--effort", "LOW", HF_HUB_OFFLINE="1", **nowhere)
    assert not (tmp_path / "a").exists()
    assert (
        json.loads((tmp_path / "out/model/model.json").read_text())["settings"]["effort"] == "low"
    )


def test_low_effort_has_an_encoder_for_english_and_for_mixed_languages():
    chosen = (encoders.main_encoder("auto", "low", it, ["a"]) for it in ("en", "de", "en+de"))
    assert [it and it.name for it in chosen] == [STATIC, None, MULTILINGUAL]


@pytest.fixture
def stand_ins(small_encoder, monkeypatch):
    """A tiny model in place of the two large downloads."""
    monkeypatch.setattr(encoders, "_WITH_MPNET", {str(small_encoder): 2.0})
    monkeypatch.setattr(encoders, "_WITHOUT_MPNET", {str(small_encoder): 1.0})


@pytest.mark.usefixtures("stand_ins")
def test_extra_encoders_follow_the_effort_and_the_amount_of_text():
    def weights(name, effort, count):
        main = EncoderRecord(name, None, 384, 48)
        return [it for _, it in encoders.extra_encoders(main, effort, ["a short text"] * count)]

    assert weights(ENGLISH, "normal", 100) == [0.5]
    assert weights(ENGLISH, "high", 100) == [0.5, 2.0]
    assert weights(ENGLISH, "high", 20_000) == [0.5, 1.0]
    assert weights(MULTILINGUAL, "high", 100) == []


@pytest.mark.usefixtures("stand_ins")
def test_a_model_of_high_effort_needs_only_the_main_encoder(messages, fitted, tmp_path):
    model = GistMap(effort="high").fit(messages)
    assert not np.array_equal(model.labels_, fitted.labels_)
    model.save(tmp_path / "run")
    loaded = GistMap.load(tmp_path / "run")
    assert loaded.result_.featurizer.encoder == fitted.result_.featurizer.encoder
    assert np.array_equal(loaded.predict(messages), model.labels_)


@pytest.mark.parametrize("effort", ["max", None, ["low"]])
def test_an_unknown_effort_is_refused(effort):
    with pytest.raises(GistmapError, match="effort must be low, normal or high"):
        GistMap(effort=effort).fit(["one text", "another"])
