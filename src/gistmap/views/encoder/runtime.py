"""Running a prepared encoder on every core."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.parallel import map_threads, spans

_BATCH_PIECES = 256  # activations of this many pieces stay in a core's cache
_CHARACTERS_PER_PIECE = 12  # generous; spares tokenising what would be cut anyway
_loading = Lock()  # or each thread would build a session and a tokenizer of its own


class Encoder(Protocol):
    """Anything that turns texts into vectors, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any: ...


class OnnxEncoder:
    """A folder made by `fetch`. A text's vector is the same, bit for bit, in any batch."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.facts = json.loads((folder / "encoder.json").read_text("utf-8"))
        self.name: str = self.facts["name"]
        self.revision: str = self.facts["revision"]
        self.width: int = self.facts["width"]

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxEncoder, (self.folder,)

    def encode(self, texts: Sequence[str], pieces: int = 128) -> Array:
        """Unit vectors from each text's first `pieces` word pieces."""
        ids = self.piece_ids(texts, pieces)
        batches = list(self._batches(ids))
        vectors = np.empty((len(texts), self.width), np.float32)
        inputs = [np.array([ids[row] for row in rows], np.int64) for rows in batches]
        with _loading:
            _ = self._session
        run = map_threads if len(inputs) > 1 else map
        for rows, pooled in zip(batches, run(self._run, inputs), strict=True):
            vectors[rows] = pooled
        return np.asarray(unit_rows(vectors))

    def piece_ids(self, texts: Sequence[str], pieces: int) -> list[list[int]]:
        pieces = min(pieces, self.facts["max_pieces"])
        openings = [text[: pieces * _CHARACTERS_PER_PIECE] for text in texts]
        with _loading:
            tokenizer = self._tokenizer
        whole = (encoding.ids for encoding in tokenizer.encode_batch(openings))
        # A cut text keeps its closing marker.
        return [ids if len(ids) <= pieces else ids[: pieces - 1] + ids[-1:] for ids in whole]

    def piece_counts(self, texts: Sequence[str], pieces: int = 128) -> Sparse:
        """Texts by the word pieces of their openings, without the markers around them."""
        ids = [each[1:-1] for each in self.piece_ids(texts, pieces)]
        columns = np.fromiter(chain.from_iterable(ids), np.int32)
        ends = np.cumsum([0, *map(len, ids)], dtype=np.int32)
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends))
        counts.sum_duplicates()
        return counts

    def _batches(self, ids: list[list[int]]) -> Iterator[list[int]]:
        """Rows of equal length, so that nothing is padded."""
        by_length = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        for length, group in groupby(by_length, key=lambda row: len(ids[row])):
            rows = list(group)
            # Someone else's graph may quantise per batch, which would tie texts together.
            size = max(1, _BATCH_PIECES // length) if self.facts["compiled"] else 1
            yield from (rows[span] for span in spans(len(rows), size))

    def _run(self, ids: Array) -> Array:
        if self.facts["compiled"]:
            table, positions = self._tables
            feed = {"embedded": table[ids] + positions[: ids.shape[1]]}
        else:
            known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            feed = {each.name: known[each.name] for each in self._session.get_inputs()}
        states: Array = self._session.run(None, feed)[0]
        if states.ndim == 2:
            return states
        # Pooled here because ONNX Runtime sums in another order for a batch of one.
        return states[:, 0] if self.facts["pooling"] == "first" else states.mean(axis=1)

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        table = np.load(self.folder / "table.npy", mmap_mode="r")
        return np.asarray(table), np.load(self.folder / "positions.npy")

    @cached_property
    def _session(self) -> Any:
        return open_session(str(self.folder / "model.onnx"), optimise=not self.facts["compiled"])

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer: Any = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        # tokenizers 1.0 encodes through a compiled copy; transformers still pins 0.x.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def open_session(model: str | bytes, *, optimise: bool = False) -> Any:
    """A one-thread session: a batch on each core is faster than each batch on all cores."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False
    if not optimise:
        # Its fused normalisation and attention are slower than the plain steps at our sizes.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
