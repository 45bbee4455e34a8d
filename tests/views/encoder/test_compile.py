"""Compiled graphs against a plain NumPy transformer, on tiny random weights."""

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from gistmap import GistmapError
from gistmap.views.encoder import load_encoder
from tests.views.encoder.models import unit, write_json, write_tokenizer

pytestmark = pytest.mark.usefixtures("cache")

WIDTH, HEADS, WIDE, LAYERS = 32, 4, 64, 2
# Calibration seldom draws the end of a vocabulary, and "Yes" is one of the check texts.
WORDS = ["[UNK]", "[CLS]", "[SEP]", *".,?:", *(f"w{number}" for number in range(5000)), "Yes"]
TEXTS = ["Yes", "w1", "w2", "w1 w7 , w30", " ".join(f"w{number}" for number in range(140))]
BERT = ["self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"]
MPNET = ["attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"]


def random_weights(kind):
    random = np.random.default_rng(0)
    shapes = {"word_embeddings": (len(WORDS), WIDTH), "position_embeddings": (200, WIDTH)}
    shapes |= {} if kind == "mpnet" else {"token_type_embeddings": (2, WIDTH)}
    weights = {f"embeddings.{name}.weight": random.normal(size=shapes[name]) for name in shapes}
    if kind == "mpnet":
        weights["encoder.relative_attention_bias.weight"] = 3 * random.normal(size=(32, HEADS))
    sizes = {f"attention.{part}": (WIDTH, WIDTH) for part in (MPNET if kind == "mpnet" else BERT)}
    sizes |= {"intermediate.dense": (WIDE, WIDTH), "output.dense": (WIDTH, WIDE)}
    sizes |= {"output.LayerNorm": (WIDTH,)}
    parts = {f"encoder.layer.{n}.{name}": sizes[name] for n in range(LAYERS) for name in sizes}
    for name, shape in (parts | {"embeddings.LayerNorm": (WIDTH,)}).items():
        gain = 1 + random.normal(0, 0.1, WIDTH)
        weights[f"{name}.weight"] = gain if "Norm" in name else random.normal(0, 0.15, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])
    return weights


def write_model(folder, kind, weights, **config):
    config |= {"model_type": kind, "hidden_size": WIDTH, "max_position_embeddings": 200}
    config |= {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    write_json(folder / "config.json", config)
    write_json(folder / "1_Pooling" / "config.json", {"pooling_mode": ["cls", "mean"]})
    write_tokenizer(folder, WORDS)
    stored = {name: each.astype(np.float32) for name, each in weights.items()}
    save_file(stored, folder / "model.safetensors")
    return str(folder)


def bucket(query, key):
    starts = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]
    return 16 * (key > query) + sum(abs(key - query) >= start for start in starts)


def reference(kind, weights, text):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    ids = [1, *map(WORDS.index, text.split()), 2]
    places = np.arange(len(ids))
    x = weights["embeddings.word_embeddings.weight"][ids]
    x = x + weights["embeddings.position_embeddings.weight"][places + 2 * (kind != "bert")]
    bias = np.zeros(HEADS)
    if kind == "mpnet":
        bias = weights["encoder.relative_attention_bias.weight"][bucket(places[:, None], places)]
    else:
        x = x + weights["embeddings.token_type_embeddings.weight"][0]
    x = norm(x, "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        names = [f"{layer}.attention.{part}" for part in (MPNET if kind == "mpnet" else BERT)]
        q, k, v = (linear(x, name).reshape(len(ids), HEADS, -1) for name in names[:3])
        shares = softmax(np.einsum("qhd,khd->qkh", q, k) / (WIDTH / HEADS) ** 0.5 + bias, axis=1)
        mixed = np.einsum("qkh,khd->qhd", shares, v).reshape(x.shape)
        x = norm(x + linear(mixed, names[3]), names[4])
        wide = linear(x, f"{layer}.intermediate.dense")
        wide = wide * (1 + erf(wide / 2**0.5)) / 2
        x = norm(x + linear(wide, f"{layer}.output.dense"), f"{layer}.output.LayerNorm")
    return unit([*x[0], *x.mean(0)])


def add_rare_outlier(weights):
    """A neuron that only "Yes" excites, far beyond any calibrated range."""
    direction = np.resize([1.0, -1.0], WIDTH)
    weights["embeddings.word_embeddings.weight"][-1] = 50 * direction
    for name in weights:
        if name.startswith("encoder.layer.0.attention") and "Norm" not in name:
            weights[name] *= 0.1
    weights["encoder.layer.0.intermediate.dense.weight"][0] = 4 * direction
    weights["encoder.layer.0.intermediate.dense.bias"][0] = -100


def add_constant_outlier(weights):
    """A neuron so large that eight bits leave nothing for the others."""
    weights["encoder.layer.1.intermediate.dense.bias"][0] = 10_000
    weights["encoder.layer.1.output.dense.weight"][:, 0] = 0


@pytest.mark.parametrize("kind", ["bert", "roberta", "mpnet"])
@pytest.mark.parametrize(
    ("change", "precision", "least"),
    [
        (lambda weights: None, "int8-static", 0.99),
        (add_rare_outlier, "int8-per-token", 0.99),
        (add_constant_outlier, "float32", 0.99999),
    ],
)
def test_the_fastest_faithful_graph_is_kept(tmp_path, kind, change, precision, least):
    weights = random_weights(kind)
    change(weights)
    encoder = load_encoder(write_model(tmp_path / "model", kind, weights))
    assert encoder.settings.precision == precision
    for text, vector in zip(TEXTS, encoder.encode(TEXTS, 200), strict=True):
        assert vector @ reference(kind, weights, text) > least
        assert np.array_equal(vector, encoder.encode([text], 200)[0])


def test_the_first_bert_checkpoints_name_their_weights_differently(tmp_path):
    weights = random_weights("bert")
    old = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): each
        for name, each in weights.items()
    }
    encoder = load_encoder(write_model(tmp_path / "model", "bert", old))
    assert encoder.encode(["w1"])[0] @ reference("bert", weights, "w1") > 0.99


@pytest.mark.parametrize(
    "config",
    [{"hidden_act": "relu"}, {"position_embedding_type": "relative_key"}, {"is_decoder": True}],
)
def test_other_architectures_need_their_own_graph(tmp_path, config):
    with pytest.raises(GistmapError, match=r"onnx/model\.onnx"):
        load_encoder(write_model(tmp_path / "model", "bert", random_weights("bert"), **config))
