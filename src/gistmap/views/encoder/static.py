"""Static word vectors: a text's vector is the sum of its word pieces', with no network to run.

The table is WordLlama's `l2_supercat` (Miller, 2024), which its package carries. It is English.
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, unit_rows
from gistmap.errors import GistmapError
from gistmap.text.tokens import split_tokens
from gistmap.views.encoder.runtime import open_tokenizer

STATIC = "wordllama"
_CHARACTERS_PER_TOKEN = 6  # usual in English, with the space
_LONGEST_TOKEN = 40  # characters; the rest of a longer one is a code, not a word
_loading = Lock()


class StaticEncoder:
    """A text's vector is the same, bit for bit, in any batch."""

    name, revision, width = STATIC, "l2_supercat_256", 256

    def encode(self, texts: Sequence[str], pieces: int = 128) -> Array:
        """Unit vectors from about the first `pieces` words and punctuation marks of each text."""
        with _loading:
            tokenizer, table = _load()
        openings = [text[: pieces * _CHARACTERS_PER_TOKEN] for text in texts]
        forms, tokens, lengths = split_tokens(openings, "en")
        # Each distinct token is cut into pieces once. The first id only marks a text's start.
        encodings = tokenizer.encode_batch([form[:_LONGEST_TOKEN] for form in forms])
        ids = [encoding.ids[1:] for encoding in encodings]
        of_form = _counts(list(chain.from_iterable(ids)), list(map(len, ids)), len(table))
        counts = _counts(tokens, lengths, len(forms)) @ of_form
        counts.sort_indices()  # which fixes the order of each sum
        return np.asarray(unit_rows(counts @ table))


def _counts(columns: Any, lengths: Any, width: int) -> Any:
    """A sparse row for each of `lengths`, with a one for each of its `columns`."""
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    entries = (np.ones(len(columns), np.float32), np.asarray(columns, np.int32), ends)
    return sparse.csr_array(entries, shape=(len(lengths), width))


@cache
def _load() -> tuple[Any, Array]:
    """The tokenizer and the table. Importing the package would also import an HTTP client."""
    from safetensors.numpy import load_file

    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise GistmapError("The package wordllama is missing. Install gistmap again.")
    folder = Path(spec.origin).parent
    (table,) = load_file(folder / "weights" / f"{StaticEncoder.revision}.safetensors").values()
    tokenizer = open_tokenizer(folder / "tokenizers" / "l2_supercat_tokenizer_config.json")
    return tokenizer, table.astype(np.float32)
