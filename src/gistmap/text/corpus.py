"""Texts tokenised once, as integer arrays that every view and the namer share."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot
from gistmap.text.language import stem, stop_words

_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[^\w\s]+|\n")


@dataclass(frozen=True, eq=False)
class Corpus:
    """Text `i` is the forms `tokens[offsets[i]:offsets[i + 1]]`."""

    texts: Sequence[str]
    language: str
    forms: list[str]
    """Every distinct token as it was written, punctuation and line breaks included."""
    tokens: Array
    offsets: Array
    words: list[str]
    """The distinct content words in lower case: no stop words, numbers or punctuation."""
    word_of_form: Array
    """Each form's place in `words`, or -1."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> Sparse:
        """Texts by `words`."""
        words = self.word_of_form[self.tokens]
        kept = words >= 0
        ends = np.concatenate([[0], np.cumsum(kept)])[self.offsets].astype(np.int32)
        entries = (np.ones(ends[-1], np.float32), words[kept], ends)
        counts = sparse.csr_array(entries, shape=(len(self), len(self.words)))
        counts.sum_duplicates()
        return counts

    @property
    def stems(self) -> list[str]:
        """The distinct stems of `words`."""
        return self._stemming[0]

    @property
    def stem_of_word(self) -> Array:
        return self._stemming[1]

    @cached_property
    def stem_counts(self) -> Sparse:
        """Texts by `stems`."""
        counts = self.counts @ one_hot(self.stem_of_word, len(self.stems))
        counts.sort_indices()
        return counts

    @cached_property
    def _stemming(self) -> tuple[list[str], Array]:
        return number(stem(self.words, self.language))


def number(items: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct items in order of first appearance, and each item's place among them."""
    places: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    return list(places), numbers


def tokenise(
    texts: Sequence[str], language: str = "en", extra_stop_words: Collection[str] = ()
) -> Corpus:
    places: defaultdict[str, int] = defaultdict(count().__next__)
    rows = [list(map(places.__getitem__, _TOKEN.findall(text))) for text in texts]
    offsets = np.cumsum([0, *map(len, rows)])
    tokens = np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1])
    forms = list(places)
    stops = stop_words(language) | {word.lower() for word in extra_stop_words}
    lowered = [form.lower() for form in forms]
    content = np.array([_is_content(word) and word not in stops for word in lowered], bool)
    words, numbers = number([lowered[place] for place in np.flatnonzero(content)])
    word_of_form = np.full(len(forms), -1, np.int32)
    word_of_form[content] = numbers
    return Corpus(texts, language, forms, tokens, offsets, words, word_of_form)


def _is_content(word: str) -> bool:
    return 1 < len(word) <= 40 and word[0].isalnum() and not word.isdigit()
