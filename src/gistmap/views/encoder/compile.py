"""Compiling the weights of a BERT, RoBERTa or MPNet model to an ONNX graph.

Published int8 graphs choose their scales per batch, so a text's vector depends on the texts
beside it. Ours are either measured once, on seeded random tokens (`int8-static`), or chosen for
each token as it runs (`int8-per-token`), which is slower but never clips an outlier. Both first
move part of each channel's range into the weights (Xiao et al., 2023, "SmoothQuant").
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from gistmap.arrays import Array, unit_rows
from gistmap.views.encoder.runtime import open_session
from gistmap.views.encoder.sources import parsing

_CONTRIB = "com.microsoft"
# Seven bits: with eight, processors without VNNI saturate in their 16-bit sums.
_WEIGHT_LIMIT = 63
_LEAST_COSINE = 0.97
"""Between a check text's int8 and float vectors. The default English encoder's least is 0.976."""
_BERT_NAMES = {  # parts of other checkpoints' weight names, and what BERT calls them
    "LayerNorm.gamma": "LayerNorm.weight",
    "LayerNorm.beta": "LayerNorm.bias",
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
}

Range = tuple[Array, Array]


def load_weights(path: Path) -> dict[str, Array]:
    """A safetensors file's arrays, in float32."""
    with parsing(path):
        return {name: np.asarray(each, np.float32) for name, each in load_file(path).items()}


class Transformer:
    """A model's weights. Its graphs take tokens already embedded by `table` and `positions`."""

    def __init__(self, weights_file: Path, config: dict[str, Any], first_position: int) -> None:
        self.config = config
        self.weights = {_bert_name(name): each for name, each in load_weights(weights_file).items()}
        self.table = self.weights.pop("embeddings.word_embeddings.weight").astype(np.float16)
        self.positions = self.weights["embeddings.position_embeddings.weight"][first_position:]
        if (token_types := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            self.positions = self.positions + token_types[0]

    def compile(
        self, special_ids: list[int], check_ids: list[list[int]], pool: Callable[[Array], Array]
    ) -> tuple[str, bytes]:
        """The precision and the bytes of the fastest graph that stays close to the float one.

        `special_ids` open and close a text. The graphs are compared on the texts `check_ids`,
        after `pool`; without any, the static graph is taken unchecked.
        """
        exact = _Graph(self.weights, self.config, "float32", []).serialise()
        session = open_session(exact)
        ranges = _measure(session, [self._embed(ids) for ids in self._random_ids(special_ids)])

        def check_vectors(session: Any) -> Array:
            feeds = ({"embedded": self._embed(np.array([ids]))} for ids in check_ids)
            vectors = np.vstack([pool(session.run(None, feed)[0]) for feed in feeds])
            return np.asarray(unit_rows(vectors))

        expected = check_vectors(session) if check_ids else None
        del session
        for precision in ("int8-static", "int8-per-token"):
            graph = _Graph(self.weights, self.config, precision, ranges).serialise()
            if expected is None or _agree(check_vectors(open_session(graph)), expected):
                return precision, graph
        return "float32", exact

    def _embed(self, ids: Array) -> Array:
        return np.asarray(self.table[ids] + self.positions[: ids.shape[1]])

    def _random_ids(self, special_ids: list[int]) -> list[Array]:
        """Batches of made-up texts to calibrate on."""
        random, vocabulary = np.random.default_rng(0), len(self.table)
        # Vocabularies list common pieces first, and real texts are mostly those.
        shapes = [(48, 2), (48, 6), (24, 16), (8, 48)]
        bodies = [(random.random(shape) ** 2 * vocabulary).astype(int) for shape in shapes]
        bodies = [body[:, : len(self.positions) - 2] for body in bodies]
        ends = (special_ids[0], special_ids[-1]) if special_ids else 0
        return [np.pad(body, ((0, 0), (1, 1)), constant_values=ends) for body in bodies]


def _bert_name(name: str) -> str:
    for theirs, berts in _BERT_NAMES.items():
        name = name.replace(theirs, berts)
    return name.removeprefix("bert.").removeprefix("roberta.").removeprefix("mpnet.")


def _agree(found: Array, expected: Array) -> bool:
    """Centred, as clustering sees them: some models give any two texts a cosine above 0.7."""
    centre = expected.mean(axis=0)
    cosines = (unit_rows(found - centre) * unit_rows(expected - centre)).sum(axis=1)
    return bool(cosines.min() >= _LEAST_COSINE)


def _measure(session: Any, samples: list[Array]) -> list[Range]:
    """Each linear layer's lowest and highest input, by channel."""
    runs = [
        [(each.min(axis=(0, 1)), each.max(axis=(0, 1))) for each in outputs[1:]]
        for outputs in (session.run(None, {"embedded": sample}) for sample in samples)
    ]
    return [
        (np.min([low for low, _ in layer], axis=0), np.max([high for _, high in layer], axis=0))
        for layer in zip(*runs, strict=True)
    ]


def _relative_buckets(offsets: Array) -> Array:
    """MPNet's bucket for a key `offsets` tokens after its query: exact to 8, then logarithmic."""
    distances = np.abs(offsets)
    far = 8 + (2 * np.log2(np.maximum(distances, 8) / 8)).astype(int)
    return np.asarray(16 * (offsets > 0) + np.where(distances < 8, distances, np.minimum(far, 15)))


class _Graph:
    """The transformer's nodes. In float32, each linear layer's input is an extra output."""

    def __init__(
        self, weights: dict[str, Array], config: dict[str, Any], precision: str, ranges: list[Range]
    ) -> None:
        self.weights, self.config = weights, config
        self.precision, self.ranges = precision, iter(ranges)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.exposed: list[str] = []
        self.attention_bias = self.relative_bias() if config["model_type"] == "mpnet" else None
        states = self.normalise("embedded", "embeddings")
        for layer in range(config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{layer}")
        self.output = states

    def serialise(self) -> bytes:
        def describe(name: str) -> Any:
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 3)

        outputs = [describe(name) for name in [self.output, *self.exposed]]
        graph = helper.make_graph(
            self.nodes, "bert", [describe("embedded")], outputs, self.constants
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        return bytes(model.SerializeToString())

    def relative_bias(self) -> str:
        """What MPNet adds to every layer's attention scores: (heads, queries, keys)."""
        longest = len(self.weights["embeddings.position_embeddings.weight"])
        buckets = _relative_buckets(np.arange(-longest, longest))
        by_offset = self.weights["encoder.relative_attention_bias.weight"][buckets].T
        length = self.op("Gather", self.op("Shape", "embedded"), 1)
        keys = self.op("Range", 0, length, 1)
        offsets = self.op("Sub", keys, self.op("Unsqueeze", keys, [1]))
        return self.op("Gather", by_offset, self.op("Add", offsets, longest), axis=1)

    def layer(self, states: str, name: str) -> str:
        mixed = self.linear(self.attend(states, name), f"{name}.attention.output.dense")
        states = self.normalise(self.op("Add", mixed, states), f"{name}.attention.output")
        wide = self.op("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=_CONTRIB)
        # Smoothing the wide layer costs more time than it gains precision.
        narrow = self.linear(wide, f"{name}.output.dense", smooth=False)
        return self.normalise(self.op("Add", narrow, states), f"{name}.output")

    def attend(self, states: str, name: str) -> str:
        heads = self.config["num_attention_heads"]
        size = self.config["hidden_size"] // heads
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        joined = self.op("Reshape", self.linear(states, *parts), np.array([0, 0, 3 * heads, size]))
        by_head = self.op("Transpose", joined, perm=[0, 2, 1, 3])
        query, key, value = parts
        self.nodes.append(helper.make_node("Split", [by_head], parts, axis=1, num_outputs=3))
        scores = self.op("FusedMatMul", query, key, domain=_CONTRIB, transB=1, alpha=size**-0.5)
        if self.attention_bias:
            scores = self.op("Add", scores, self.attention_bias)
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        by_piece = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.op("Reshape", by_piece, np.array([0, 0, heads * size]))

    def linear(self, states: str, *names: str, smooth: bool = True) -> str:
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        if self.precision == "float32":
            self.exposed.append(states)
            return self.op("Add", self.op("MatMul", states, matrix), bias)
        low, high = next(self.ranges)
        if smooth:
            shift = np.sqrt((np.maximum(-low, high) + 1e-3) / (np.abs(matrix).max(axis=1) + 1e-6))
            states = self.op("Mul", states, 1 / shift)
            low, high, matrix = low / shift, high / shift, matrix * shift[:, None]
        weight_steps = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _WEIGHT_LIMIT
        integers = np.round(matrix / weight_steps).astype(np.int8)

        def product(values: str, step: Any, zero: Any, *bias: Array) -> str:
            quantised = self.op("QuantizeLinear", values, step, zero)
            operands = (quantised, integers, step, weight_steps, zero, "", *bias)
            return self.op("MatMulIntegerToFloat", *operands, domain=_CONTRIB)

        if self.precision == "int8-static":
            floor = min(float(low.min()), 0.0)
            step = np.float32((high.max() - floor) / 255)
            return product(states, step, np.uint8(round(-floor / step)), bias)
        peaks = self.op("Max", self.op("ReduceMax", self.op("Abs", states), [-1]), np.float32(1e-9))
        scaled = product(self.op("Div", states, peaks), np.float32(1 / 127), np.uint8(128))
        return self.op("Add", self.op("Mul", scaled, peaks), bias)

    def normalise(self, states: str, name: str) -> str:
        gain, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self.op("LayerNormalization", states, gain, bias, epsilon=epsilon)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node; inputs that are not names become constants."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
