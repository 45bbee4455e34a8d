"""Running a prepared encoder on every core."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.parallel import map_threads, spans
from gistmap.views.encoder.pooling import apply_layer, pool

SENTENCE_OUTPUT = "sentence_embedding"
_BATCH_PIECES = 256  # activations of this many pieces stay in a core's cache
_CHARACTERS_PER_PIECE = 12  # generous; spares tokenising what would be cut anyway
_INPUT_TYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32, "tensor(bool)": np.bool_}
_loading = Lock()  # or each thread would build a session and a tokenizer of its own


class Encoder(Protocol):
    """Anything that turns texts into vectors, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any: ...


@dataclass
class Settings:
    """How a prepared encoder is run. It is stored as `encoder.json`."""

    name: str = ""
    revision: str = ""
    width: int = 0
    precision: str | None = None
    """Of a graph that we compiled: `int8-static`, `int8-per-token` or `float32`."""
    output: str | None = None
    """The graph's output to read; by default its first."""
    first_position: int = 0
    max_pieces: int = 512
    closing_pieces: int = 1
    """How many special tokens the tokenizer puts after a text."""
    prompt: str = ""
    prompt_pieces: int = 0
    """The prompt's length, with the special tokens before it."""
    include_prompt: bool = True
    pooling: list[str] = field(default_factory=lambda: ["mean"])
    layers: list[dict[str, Any]] = field(default_factory=list)
    """The modules that follow the pooling."""
    truncate_dim: int | None = None


class OnnxEncoder:
    """The encoder in a prepared folder. A text's vector is the same, bit for bit, in any batch."""

    def __init__(self, folder: Path, settings: Settings | None = None) -> None:
        self.folder = folder
        self.settings = settings or Settings(**json.loads((folder / "encoder.json").read_bytes()))
        self.name, self.revision = self.settings.name, self.settings.revision
        self.width = self.settings.width

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxEncoder, (self.folder,)

    def encode(self, texts: Sequence[str], pieces: int = 128) -> Array:
        """Unit vectors from each text's first `pieces` word pieces; zeros if it has none."""
        ids = self.piece_ids(texts, pieces)
        batches = list(self._batches(ids))
        vectors = np.zeros((len(texts), self.width), np.float32)
        inputs = [np.array([ids[row] for row in rows], np.int64) for rows in batches]
        with _loading:
            _ = self._session
        run = map_threads if len(inputs) > 1 else map
        for rows, pooled in zip(batches, run(self.run, inputs), strict=True):
            vectors[rows] = pooled
        return np.asarray(unit_rows(vectors))

    def piece_ids(self, texts: Sequence[str], pieces: int) -> list[list[int]]:
        """Token ids of the prompt and of each text's first `pieces`, special tokens included."""
        settings = self.settings
        pieces = min(pieces + settings.prompt_pieces, settings.max_pieces)
        openings = [settings.prompt + text[: pieces * _CHARACTERS_PER_PIECE] for text in texts]
        with _loading:
            tokenizer = self._tokenizer
        whole = [encoding.ids for encoding in tokenizer.encode_batch(openings)]
        for ids in whole:
            if len(ids) > pieces:
                del ids[pieces - settings.closing_pieces : len(ids) - settings.closing_pieces]
        return whole

    def piece_counts(self, texts: Sequence[str], pieces: int = 128) -> Sparse:
        """Counts of each text's token ids, without its first and last (the special tokens)."""
        ids = [each[1:-1] for each in self.piece_ids(texts, pieces)]
        columns = np.fromiter(chain.from_iterable(ids), np.int32)
        ends = np.cumsum([0, *map(len, ids)], dtype=np.int32)
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends))
        counts.sum_duplicates()
        return counts

    def run(self, ids: Array) -> Array:
        """Vectors, not yet of unit length, for a batch of token ids."""
        output = self.settings.output or self._session.get_outputs()[0].name
        return self.pooled(self._session.run([output], self._feed(ids))[0])

    def pooled(self, states: Array) -> Array:
        """Text vectors from the graph's output, which the graph may have pooled itself."""
        vectors = states.astype(np.float32, copy=False)
        if states.ndim == 3:
            # Pooled here because ONNX Runtime sums in another order for a batch of one.
            vectors = pool(vectors, self.settings.pooling, self._unpooled_pieces)
            for layer, weights in zip(self.settings.layers, self._layer_weights, strict=True):
                vectors = apply_layer(vectors, layer, weights)
        return vectors[:, : self.settings.truncate_dim]

    def _batches(self, ids: list[list[int]]) -> Iterator[list[int]]:
        """Rows of equal length, so that nothing is padded."""
        # Only our integer graphs are known to give a text the same bits in any batch.
        can_batch = self.settings.precision not in (None, "float32")
        by_length = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        for length, group in groupby(by_length, key=lambda row: len(ids[row])):
            if length > self._unpooled_pieces:
                rows, size = list(group), max(1, _BATCH_PIECES // length) if can_batch else 1
                yield from (rows[span] for span in spans(len(rows), size))

    def _feed(self, ids: Array) -> dict[str, Array]:
        if self.settings.precision:
            table, positions = self._tables
            return {"embedded": table[ids] + positions[: ids.shape[1]]}
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1] + self.settings.first_position,
        }
        # ONNX Runtime's error names any other input that the graph needs.
        return {
            each.name: known[each.name].astype(_INPUT_TYPES.get(each.type, np.int64))
            for each in self._session.get_inputs()
            if each.name in known
        }

    @property
    def _unpooled_pieces(self) -> int:
        return 0 if self.settings.include_prompt else self.settings.prompt_pieces

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        table = np.load(self.folder / "table.npy", mmap_mode="r")
        return np.asarray(table), np.load(self.folder / "positions.npy")

    @cached_property
    def _layer_weights(self) -> list[dict[str, Array]]:
        files = [self.folder / f"layer{number}.npz" for number in range(len(self.settings.layers))]
        return [dict(np.load(file)) if file.exists() else {} for file in files]

    @cached_property
    def _session(self) -> Any:
        return open_session(str(self.folder / "model.onnx"), optimise=not self.settings.precision)

    @cached_property
    def _tokenizer(self) -> Any:
        return open_tokenizer(self.folder / "tokenizer.json")


def open_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(path))
    # tokenizers 1.0 encodes through a compiled copy; transformers still pins 0.x.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def open_session(model: str | bytes, *, optimise: bool = False) -> Any:
    """A one-thread session: a batch on each core is faster than each batch on all cores."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # it may have been imported before gistmap
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # errors are raised, so they need not be printed too
    options.enable_mem_pattern = False
    if not optimise:
        # Its fused normalisation and attention are slower than the plain steps at our sizes.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
