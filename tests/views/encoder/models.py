"""Tiny model folders, in the layout that sentence-transformers saves."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file

# Few and small enough to pool by hand.
VECTORS = {
    "[UNK]": (0, 0, 1),
    "[CLS]": (1, 0, 0),
    "[SEP]": (0, 1, 0),
    "cat": (4, -2, 1),
    "dog": (-1, 3, 5),
    "query": (2, 2, -6),
}


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def write_tokenizer(folder, words, *, special=True, normalizer=None):
    ids = {word: number for number, word in enumerate(words)}
    ends = {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}
    model = {"type": "WordPiece", "vocab": ids, "unk_token": "[UNK]"}
    model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": normalizer,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": ends if special else None,
        "decoder": None,
        "model": model,
    }
    write_json(folder / "tokenizer.json", tokenizer)


def write_graph(folder, nodes, outputs, inputs=("input_ids",), table=None, **options):
    """`nodes` can use `tokens`, which is each token's row of `table`."""
    table = np.array(list(VECTORS.values()) if table is None else table, np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"]), *nodes],
        "lookup",
        [helper.make_tensor_value_info(name, TensorProto.INT64, [None, None]) for name in inputs],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "onnx" / "model.onnx", **options)


def write_lookup_model(folder, pooling=None, layers=(), **files):
    """A model whose token vectors are `VECTORS`. `layers` are (class, config, weights)."""
    write_graph(folder, [], ["tokens"])
    write_tokenizer(folder, VECTORS)
    modules = [{"path": "", "type": "sentence_transformers.models.Transformer"}]
    pooling = ("Pooling", pooling or {"pooling_mode": "mean"}, {})
    for number, (kind, config, weights) in enumerate([pooling, *layers], 1):
        path = f"{number}_{kind}"
        modules.append({"path": path, "type": f"sentence_transformers.models.{kind}"})
        if config:
            write_json(folder / path / "config.json", config)
        if weights:
            arrays = {name: np.array(each, np.float32) for name, each in weights.items()}
            save_file(arrays, folder / path / "model.safetensors")
    for name, content in ({"config": {"hidden_size": 3}, "modules": modules} | files).items():
        write_json(folder / f"{name}.json", content)
    return folder


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)
