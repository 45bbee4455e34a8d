"""Many texts as one array of characters, so that NumPy finds and compares their words.

A regular expression and a dictionary do the same job several times slower.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from gistmap.arrays import Array

UNSPACED_RUN = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uf900-\ufaff\U00020000-\U000323af]+)"
)
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese, which put no spaces between words."""

# Kinds of character. Those from DIGIT on make up words.
_UNSEEN, SPACE, NEWLINE, SYMBOL, DIGIT, LETTER, UNSPACED = range(7)
_kind_of_code = np.zeros(0x110000, np.uint8)

_BLOCK_SIZE = 1 << 20
_BASE = 0x9E3779B97F4A7C15
MARGIN = 4
"""How far a rule may look beyond a character of a text without leaving the block."""


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Consecutive texts, as many at a time as keep a block small."""
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and size + len(text) > _BLOCK_SIZE - 4 * MARGIN:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text) + 1
    if batch:
        yield batch


def join(texts: Sequence[str]) -> str:
    """The texts as the string that `Block` takes, with a NUL before and after each."""
    margin = " " * MARGIN
    return "\0".join([margin, *(text.replace("\0", " ") for text in texts), margin])


class Block:
    """The characters of joined texts."""

    def __init__(self, joined: str) -> None:
        self.text = joined
        self.codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4")
        self.kinds = _kinds(self.codes)
        self.borders = self.find("\0")
        """Text `i` lies between `borders[i]` and `borders[i + 1]`."""

    def find(self, character: str) -> Array:
        return np.flatnonzero(self.codes == ord(character))

    def runs(self, classes: Array, alone: Array) -> tuple[Array, Array]:
        """Starts and ends of the runs of one non-zero class; `alone` characters join no run."""
        cuts = np.flatnonzero((classes[1:] != classes[:-1]) | alone[1:] | alone[:-1]) + 1
        kept = np.flatnonzero(classes[cuts] != 0)
        return cuts[kept], cuts[kept + 1]

    def hashes(self, starts: Array, ends: Array) -> Array:
        """A 64-bit polynomial hash of each span, which is the same wherever the span lies."""
        size = len(self.codes)
        powers, inverses = _usual_powers() if size <= _BLOCK_SIZE else _powers(size)
        sums = self.codes * powers[:size]
        np.cumsum(sums, out=sums)
        return np.asarray((sums[ends - 1] - sums[starts - 1]) * inverses[starts])

    def strings(self, starts: Array, ends: Array) -> list[str]:
        text = self.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _kinds(codes: Array) -> Array:
    kinds: Array = _kind_of_code.take(codes)
    if kinds.all():
        return kinds
    for code in np.flatnonzero(np.bincount(codes[kinds == _UNSEEN])).tolist():
        _kind_of_code[code] = _kind(chr(code))
    return _kind_of_code.take(codes)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character == "\n":
        return NEWLINE
    # Vowel signs (M) and the zero-width non-joiner belong to Indic, Arabic and Persian words.
    if category[0] in "LM" or character == "\u200c":
        return UNSPACED if UNSPACED_RUN.match(character) else LETTER
    if category[0] == "N":
        return DIGIT
    return SPACE if category[0] in "ZC" or character == "_" else SYMBOL


def _powers(count: int) -> tuple[Array, Array]:
    inverse = pow(_BASE, -1, 1 << 64)
    return np.full(count, _BASE, np.uint64).cumprod(), np.full(count, inverse, np.uint64).cumprod()


@cache
def _usual_powers() -> tuple[Array, Array]:
    return _powers(_BLOCK_SIZE)
