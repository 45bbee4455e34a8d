from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from gistmap import GistMap, GistmapError
from gistmap.views.encoder import load_encoder
from gistmap.views.encoder.runtime import open_session
from tests.views.encoder.models import write_graph, write_json


def test_vectors_are_the_same_in_any_batch(messages):
    encoder = load_encoder("auto")
    singly = np.vstack([encoder.encode([text]) for text in messages[:60]])
    assert np.array_equal(encoder.encode(messages)[:60], singly)


def test_vectors_agree_with_an_independent_export_in_floats(messages):
    encoder, texts = load_encoder("auto"), messages[:40]
    session = open_session(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    for pieces, ours in zip(encoder.piece_ids(texts, 128), encoder.encode(texts), strict=True):
        ids = np.array([pieces])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        theirs = session.run(None, feed)[0][0].mean(axis=0)
        assert ours @ theirs / np.linalg.norm(theirs) > 0.985


def test_the_default_encoder_keeps_the_revision_that_stored_runs_hold():
    assert load_encoder("auto").revision == "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def test_a_copy_of_the_default_model_passes_the_check_and_gives_its_vectors(
    messages, tmp_path, monkeypatch
):
    default = load_encoder("auto")
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        path = Path(hf_hub_download(default.name, file, revision=default.revision))
    monkeypatch.setenv("GISTMAP_CACHE", str(tmp_path))
    copy = load_encoder(str(path.parent))
    assert np.array_equal(copy.encode(messages[:20]), default.encode(messages[:20]))


def write_table_model(folder, seed):
    """An ONNX encoder that only looks its pieces up."""
    table = np.random.default_rng(seed).normal(size=(30522, 16))
    write_graph(folder, [], ["tokens"], table=table)
    write_json(folder / "config.json", {"hidden_size": 16})
    tokenizer = load_encoder("auto").folder / "tokenizer.json"
    (folder / "tokenizer.json").write_bytes(tokenizer.read_bytes())


def test_a_folder_serves_as_encoder_and_a_changed_one_is_refused(messages, tmp_path, monkeypatch):
    write_table_model(tmp_path / "mine", seed=0)
    write_table_model(tmp_path / "other", seed=1)
    monkeypatch.setenv("GISTMAP_CACHE", str(tmp_path / "cache"))
    model = GistMap(3, encoder=tmp_path / "mine").fit(messages[:100])
    model.save(tmp_path / "run")
    expected = model.predict(messages[100:])
    moved = (tmp_path / "mine").rename(tmp_path / "moved")
    loaded = GistMap.load(tmp_path / "run", encoder=moved)
    assert np.array_equal(loaded.predict(messages[100:]), expected)
    with pytest.raises(GistmapError, match="not the encoder"):
        GistMap.load(tmp_path / "run", encoder=tmp_path / "other").predict(messages[100:])


def test_the_default_models_are_known_without_their_owner():
    assert load_encoder("all-MiniLM-L6-v2") is load_encoder("auto")


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(GistmapError, match=r"tokenizer\.json"):
        load_encoder(str(tmp_path))
