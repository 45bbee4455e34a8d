import json

import numpy as np
import onnx
import pytest
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper

from gistmap import GistMap, GistmapError
from gistmap.views.encoder import load_encoder
from gistmap.views.encoder.runtime import open_session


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


def write_table_model(folder, seed):
    """An ONNX encoder that only looks its pieces up."""
    folder.mkdir(exist_ok=True)
    table = np.random.default_rng(seed).normal(size=(30522, 16)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "table",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [None, None, 16])],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    onnx.save(model, folder / "model.onnx")
    (folder / "config.json").write_text(json.dumps({"hidden_size": 16}))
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
