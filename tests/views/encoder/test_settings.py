"""Each setting of a model is followed or refused. The expected vectors are worked by hand."""

import hashlib
import math

import numpy as np
import onnx
import pytest
from onnx.helper import make_node

from gistmap import GistmapError
from gistmap.views.encoder import load_encoder
from tests.views.encoder.models import (
    VECTORS,
    unit,
    write_graph,
    write_json,
    write_lookup_model,
    write_tokenizer,
)

pytestmark = pytest.mark.usefixtures("cache")

SUM = (4, 2, 6)  # of [CLS] cat dog [SEP]
MEAN = (1, 0.5, 1.5)
PROMPTS = {"prompts": {"q": "query ", "d": "dog "}, "default_prompt_name": "q"}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "model"


def check(folder, expected, text="cat dog", pieces=128, **options):
    found = load_encoder(str(folder), **options).encode([text], pieces)[0]
    np.testing.assert_allclose(found, unit(expected), atol=1e-6)


def dense(activation="Identity", **config):
    """Takes MEAN to (2, -1) before the activation."""
    config["activation_function"] = f"torch.nn.modules.activation.{activation}"
    return "Dense", config, {"linear.weight": [[1, 0, 0], [0, 2, -2]], "linear.bias": [1, 1]}


@pytest.mark.parametrize(
    ("mode", "flag", "expected"),
    [
        ("cls", "cls_token", (1, 0, 0)),
        ("max", "max_tokens", (4, 3, 5)),
        ("mean", "mean_tokens", MEAN),
        ("mean_sqrt_len_tokens", "mean_sqrt_len_tokens", (2, 1, 3)),
        ("weightedmean", "weightedmean_tokens", (0.6, 0.9, 1.7)),
        ("lasttoken", "lasttoken", (0, 1, 0)),
    ],
)
def test_pooling_modes_in_both_formats(folder, mode, flag, expected):
    check(write_lookup_model(folder, {"pooling_mode": mode}), expected)
    check(write_lookup_model(folder, {f"pooling_mode_{flag}": True}), expected)
    # Beside another mode, its length counts too.
    check(write_lookup_model(folder, {"pooling_mode": [mode, "cls"]}), (*expected, 1, 0, 0))


def test_old_flags_are_joined_in_a_fixed_order(folder):
    flags = {"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True}
    check(write_lookup_model(folder, flags), (4, 3, 5, *MEAN))


@pytest.mark.parametrize(
    ("activation", "function"),
    [
        ("Identity", lambda x: x),
        ("Tanh", math.tanh),
        ("ReLU", lambda x: max(x, 0)),
        ("GELU", lambda x: x * (1 + math.erf(x / math.sqrt(2))) / 2),
        ("Sigmoid", lambda x: 1 / (1 + math.exp(-x))),
        ("SiLU", lambda x: x / (1 + math.exp(-x))),
    ],
)
def test_dense_layers(folder, activation, function):
    check(write_lookup_model(folder, layers=[dense(activation)]), (function(2), function(-1)))


def test_residual_connections(folder):
    kind, config, weights = dense(use_residual=True)
    projected = kind, config, weights | {"residual.weight": [[0, 0, 2], [0, 0, 0]]}  # (5, -1)
    swapping = kind, config, {"linear.weight": [[0, 2], [1, 0]]}
    check(write_lookup_model(folder, layers=[projected, swapping]), (3, 4))


def test_normalize_and_layer_norm_keep_their_place(folder):
    layers = [("Normalize", {}, {}), ("Dropout", {"dropout": 0.5}, {}), dense()]
    check(write_lookup_model(folder, layers=layers), (1 + 3.5**-0.5, 1 - 2 * 3.5**-0.5))
    norm = "LayerNorm", {"dimension": 2}, {"norm.weight": [3, 1], "norm.bias": [0, 5]}
    check(write_lookup_model(folder, layers=[dense(), norm]), (2.999993, 4.000002))


def test_truncate_dim(folder):
    check(write_lookup_model(folder, config_sentence_transformers={"truncate_dim": 2}), (4, 2))


def test_prompts(folder):
    write_lookup_model(folder, config_sentence_transformers=PROMPTS)
    check(folder, (6, 4, 0))
    check(folder, SUM, prompt="")
    check(folder, (8, 0, 7), prompt="cat ")
    check(folder, (8, 0, 7), revision=load_encoder(str(folder), prompt="cat ").revision)
    write_lookup_model(folder, config_sentence_transformers=PROMPTS | {"default_prompt_name": None})
    check(folder, SUM)


def test_a_prompt_never_crowds_out_the_text(folder):
    write_lookup_model(folder, sentence_bert_config={"max_seq_length": 8})
    check(folder, (12, 10, -18), pieces=4, prompt="query " * 4)
    with pytest.raises(GistmapError, match="prompt fills all 8 tokens"):
        load_encoder(str(folder), prompt="query " * 6)


def test_a_prompt_can_be_left_out_of_the_pooling(folder):
    pooling = {"pooling_mode": ["cls", "mean", "weightedmean"], "include_prompt": False}
    write_lookup_model(folder, pooling, config_sentence_transformers=PROMPTS)
    # cat, dog and [SEP] are left, with the weights 3, 4 and 5.
    check(folder, (4, -2, 1, 1, 2 / 3, 2, 8 / 12, 11 / 12, 23 / 12))


@pytest.mark.parametrize(
    "files",
    [
        {
            "sentence_bert_config": {"max_seq_length": 3},
            "tokenizer_config": {"model_max_length": 9},
        },
        {"sentence_xlm-roberta_config": {"max_seq_length": 3}},
        {"tokenizer_config": {"model_max_length": 3}},
        {"config": {"max_position_embeddings": 3}, "tokenizer_config": {"model_max_length": 1e30}},
        {"config": {"max_position_embeddings": 5, "model_type": "roberta"}},
    ],
)
def test_the_length_limit_keeps_the_closing_token(folder, files):
    check(write_lookup_model(folder, **files), (5, -1, 1))


def test_a_tokenizer_without_special_tokens(folder):
    write_lookup_model(folder, modules=[], config={"architectures": ["GPT2ForCausalLM"]})
    (folder / "1_Pooling" / "config.json").unlink()
    write_tokenizer(folder, VECTORS, special=False)
    check(folder, VECTORS["dog"], "cat dog query", pieces=2)
    assert not load_encoder(str(folder)).encode([""]).any()


def test_letter_case(folder):
    check(write_lookup_model(folder), (0, 4, 6), "CAT dog")
    check(write_lookup_model(folder, sentence_bert_config={"do_lower_case": True}), SUM, "CAT dog")
    write_lookup_model(folder, sentence_bert_config={}, tokenizer_config={"do_lower_case": True})
    cased = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True}
    write_tokenizer(folder, VECTORS, normalizer=cased | {"lowercase": False, "strip_accents": None})
    check(folder, SUM, "CAT dog")


def test_a_transformer_in_a_subfolder(folder):
    write_lookup_model(folder / "0_Transformer", {"pooling_mode": "max"})
    paths = {"Transformer": "0_Transformer", "Pooling": "0_Transformer/1_Pooling"}
    modules = [{"type": f"sentence_transformers.{kind}", "path": paths[kind]} for kind in paths]
    write_json(folder / "modules.json", modules)
    check(folder, (4, 3, 5))


def test_outputs_are_chosen_by_name(folder):
    def least(output):
        return make_node("ReduceMin", ["tokens"], [output], axes=[1], keepdims=0)

    write_lookup_model(folder)
    states = make_node("Identity", ["tokens"], ["last_hidden_state"])
    write_graph(folder, [least("pooler_output"), states], ["pooler_output", "last_hidden_state"])
    check(folder, SUM)
    write_lookup_model(folder, {"include_prompt": False}, [dense()])  # the graph stands for these
    nodes = [states, least("sentence_embedding")]
    write_graph(folder, nodes, ["last_hidden_state", "sentence_embedding"])
    check(folder, (-1, -2, 0))
    with pytest.raises(GistmapError, match="leave the prompt out"):
        load_encoder(str(folder), prompt="query ")


@pytest.mark.parametrize(("kind", "expected"), [("gpt2", (5, -1, 2)), ("roberta", (5, 4, 0))])
def test_position_ids(folder, kind, expected):
    write_lookup_model(folder, config={"model_type": kind})
    by_position = make_node("Gather", ["table", "position_ids"], ["states"])
    write_graph(folder, [by_position], ["states"], ["input_ids", "position_ids"])
    check(folder, expected)


def test_external_data(folder):
    options = {"save_as_external_data": True, "location": "weights.bin", "size_threshold": 0}
    write_graph(write_lookup_model(folder), [], ["tokens"], **options)
    check(folder, SUM)
    data = folder / "onnx" / "weights.bin"
    (-np.fromfile(data, np.float32)).tofile(data)
    check(folder, (-4, -2, -6))
    data.rename(folder.parent / "weights.bin")
    with pytest.raises(GistmapError, match=r"no onnx/weights\.bin"):
        load_encoder(str(folder))
    graph = onnx.load(folder / "onnx" / "model.onnx", load_external_data=False)
    graph.graph.initializer[0].external_data[0].value = "../../weights.bin"
    (folder / "onnx" / "model.onnx").write_bytes(graph.SerializeToString())
    with pytest.raises(GistmapError, match="outside its folder"):
        load_encoder(str(folder))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pooling": {"pooling_mode": "median"}}, "pooling mode median"),
        ({"layers": [dense("Softplus")]}, "activation .*Softplus"),
        ({"layers": [dense(module_input_name="token_embeddings")]}, "works on token_embeddings"),
        ({"layers": [("Dense", {"bias": True}, {})]}, r"no 2_Dense/model\.safetensors"),
        ({"layers": [("LSTM", {}, {})]}, "module LSTM"),
        ({"modules": [{"path": "", "type": "custom.Transformer"}]}, r"module custom\.Transformer"),
        ({"modules": [{"path": "", "type": "sentence_transformers.Transformer"}]}, "Pooling"),
        ({"modules": [{"path": ""}]}, "no entry 'type'"),
        ({"config_sentence_transformers": {"model_type": "CrossEncoder"}}, "CrossEncoder"),
        ({"config_sentence_transformers": PROMPTS | {"prompts": {}}}, "no entry 'q'"),
        ({"sentence_bert_config": {"modality_config": {"message": {}}}}, "modality_config"),
        ({"config": {}}, r"needs config\.json, tokenizer\.json"),
    ],
)
def test_other_settings_are_refused_with_the_cause(folder, options, cause):
    with pytest.raises(GistmapError, match=cause):
        load_encoder(str(write_lookup_model(folder, **options)))


def test_a_missing_pooling_file_is_not_taken_for_the_mean(folder):
    (write_lookup_model(folder) / "1_Pooling" / "config.json").unlink()
    with pytest.raises(GistmapError, match=r"no 1_Pooling/config\.json"):
        load_encoder(str(folder))


def test_other_graphs_are_refused_with_the_cause(folder):
    write_lookup_model(folder)
    write_graph(folder, [make_node("Identity", ["tokens"], ["logits"])], ["logits"])
    with pytest.raises(GistmapError, match="logits"):
        load_encoder(str(folder))
    by_task = make_node("Gather", ["table", "task_id"], ["states"])
    write_graph(folder, [by_task], ["states"], ["input_ids", "task_id"])
    with pytest.raises(GistmapError, match="task_id"):
        load_encoder(str(folder))


def test_a_run_of_0_2_0_gets_the_vectors_that_it_was_fitted_on(folder, caplog):
    write_lookup_model(
        folder, {"pooling_mode": "cls"}, [dense()], config_sentence_transformers=PROMPTS
    )
    stored = hashlib.sha256((folder / "onnx" / "model.onnx").read_bytes()).hexdigest()
    check(folder, SUM, revision=stored)
    assert "Cluster again" in caplog.text
    assert load_encoder(str(folder), revision=stored).revision == stored
    check(folder, (2, 1))
    assert load_encoder(str(folder)).revision != stored
    with pytest.raises(GistmapError, match="newer gistmap"):
        load_encoder(str(folder), revision=f"{stored}+3")
