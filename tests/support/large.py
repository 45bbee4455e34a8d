"""Made-up corpora with known topics, and encoders small enough to make on the spot."""

import json
from itertools import product
from pathlib import Path
from zlib import crc32

import numpy as np
from onnx import TensorProto, helper, numpy_helper

WORDS = ["".join(parts) + "k" for parts in product("bdglmnprtvz", "aiou", "bdglmnprtvz", "aiou")]
OWN_WORDS, COMMON_WORDS, WIDTH = 30, 300, 96


def make_texts(sizes: list[int], seed: int = 0) -> tuple[list[str], np.ndarray]:
    """Shuffled texts, each with some words of its topic and some that all topics use."""
    random = np.random.default_rng(seed)
    classes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    own = (
        COMMON_WORDS
        + OWN_WORDS * classes[:, None]
        + random.integers(0, OWN_WORDS, (len(classes), 7))
    )
    common = random.integers(0, COMMON_WORDS, (len(classes), 3))
    rows = random.permuted(np.hstack([own, common]), axis=1)
    return [" ".join(WORDS[word] for word in row) for row in rows.tolist()], classes


def word_vector(word: str) -> np.ndarray:
    """Near the other words of its topic."""
    vector = np.random.default_rng(crc32(word.encode())).standard_normal(WIDTH)
    if word in WORDS[COMMON_WORDS:]:
        topic = (WORDS.index(word) - COMMON_WORDS) // OWN_WORDS
        vector += np.random.default_rng(topic).standard_normal(WIDTH)
    return vector.astype(np.float32)


class CountingEncoder:
    """The mean of the words' vectors. It keeps count of the texts that it was given."""

    def __init__(self) -> None:
        self.count, self.known = 0, dict[str, np.ndarray]()

    def encode(self, texts: list[str]) -> np.ndarray:
        self.count += len(texts)
        words = [text.split() for text in texts]
        self.known |= {w: word_vector(w) for w in set().union(*words) - self.known.keys()}
        return np.array([np.sum([self.known[word] for word in each], axis=0) for each in words])


def write_encoder(folder: Path) -> Path:
    """The same vectors, as a model folder for `--encoder`."""
    vocabulary = ["[UNK]", *WORDS]
    table = numpy_helper.from_array(np.array([word_vector(word) for word in vocabulary]), "table")
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [None, None, WIDTH])],
        [table],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    numbers = {word: number for number, word in enumerate(vocabulary)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": None,
        "decoder": None,
        "model": {
            "type": "WordPiece",
            "vocab": numbers,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    folder.mkdir()
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    (folder / "config.json").write_text(json.dumps({"hidden_size": WIDTH}))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
