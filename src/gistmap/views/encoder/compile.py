"""BERT weights to an int8 ONNX graph whose scales are fixed.

Published int8 graphs choose their scales per batch, so a text's vector depends on the texts
beside it. Here the scales are measured once, on seeded random pieces, after moving part of each
channel's range into the weights (Xiao et al., 2023, "SmoothQuant").
"""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from gistmap.arrays import Array
from gistmap.views.encoder.runtime import open_session

_CONTRIB = "com.microsoft"
# Seven bits: with eight, processors without VNNI saturate in their 16-bit sums.
_WEIGHT_LIMIT = 63

Range = tuple[Array, Array]


def compile_bert(weights_file: Path, config: dict[str, Any], markers: list[int], out: Path) -> None:
    """Write `model.onnx` and the two tables that feed it. `markers` open and close a text."""
    stored = load_file(weights_file).items()
    weights = {name.removeprefix("bert."): np.asarray(each, np.float32) for name, each in stored}
    table = weights["embeddings.word_embeddings.weight"].astype(np.float16)
    positions = weights["embeddings.position_embeddings.weight"]
    positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    np.save(out / "table.npy", table)
    np.save(out / "positions.npy", positions)
    samples = [table[ids] + positions[: ids.shape[1]] for ids in _random_texts(len(table), markers)]
    ranges = _measure(_Graph(weights, config, None), samples)
    (out / "model.onnx").write_bytes(_Graph(weights, config, ranges).serialise())


def _random_texts(vocabulary: int, markers: list[int]) -> list[Array]:
    random = np.random.default_rng(0)
    # Vocabularies list common pieces first, and real texts are mostly those.
    shapes = [(48, 2), (48, 6), (24, 16), (8, 48)]
    bodies = [(random.random(shape) ** 2 * vocabulary).astype(int) for shape in shapes]
    return [np.pad(body, ((0, 0), (1, 1)), constant_values=markers) for body in bodies]


def _measure(graph: "_Graph", samples: list[Array]) -> list[Range]:
    """Each linear layer's lowest and highest input, by channel."""
    session = open_session(graph.serialise())
    runs = [session.run(None, {"embedded": sample})[1:] for sample in samples]
    return [
        (
            np.min([each.min(axis=(0, 1)) for each in inputs], axis=0),
            np.max([each.max(axis=(0, 1)) for each in inputs], axis=0),
        )
        for inputs in zip(*runs, strict=True)
    ]


class _Graph:
    """The transformer: in int8 given `ranges`, else in floats with its layers' inputs exposed."""

    def __init__(
        self, weights: dict[str, Array], config: dict[str, Any], ranges: list[Range] | None
    ) -> None:
        self.weights, self.config = weights, config
        self.ranges = None if ranges is None else iter(ranges)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.exposed: list[str] = []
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
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        by_piece = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.op("Reshape", by_piece, np.array([0, 0, heads * size]))

    def linear(self, states: str, *names: str, smooth: bool = True) -> str:
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        if self.ranges is None:
            self.exposed.append(states)
            return self.op("Add", self.op("MatMul", states, matrix), bias)
        low, high = next(self.ranges)
        if smooth:
            shift = np.sqrt((np.maximum(-low, high) + 1e-3) / (np.abs(matrix).max(axis=1) + 1e-6))
            states = self.op("Mul", states, 1 / shift)
            low, high, matrix = low / shift, high / shift, matrix * shift[:, None]
        floor = min(float(low.min()), 0.0)
        step = np.float32((high.max() - floor) / 255)
        zero = np.uint8(round(-floor / step))
        weight_steps = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _WEIGHT_LIMIT
        whole = np.round(matrix / weight_steps).astype(np.int8)
        bytes_in = self.op("QuantizeLinear", states, step, zero)
        operands = (bytes_in, whole, step, weight_steps, zero, "", bias)
        return self.op("MatMulIntegerToFloat", *operands, domain=_CONTRIB)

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
