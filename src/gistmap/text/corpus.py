"""Texts tokenised once, as integer arrays that every view and the namer share."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress, count

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, column_sums
from gistmap.parallel import map_threads
from gistmap.text.language import stem, stop_words
from gistmap.text.scan import batches
from gistmap.text.tokens import is_content, split_tokens, word_of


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

    def take(self, rows: Array) -> "Corpus":
        """Some of the texts, over the same vocabulary."""
        spans = [self.tokens[self.offsets[row] : self.offsets[row + 1]] for row in rows]
        offsets = np.cumsum([0, *map(len, spans)])
        texts = [self.texts[row] for row in rows]
        return replace(self, texts=texts, tokens=np.concatenate(spans), offsets=offsets)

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
        return column_sums(self.counts, self.stem_of_word, len(self.stems))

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
    """A text's tokens depend only on that text and the language."""
    forms, tokens, offsets = _split(texts, language)
    lowered = [word_of(form, language) for form in forms]
    stops = stop_words(language)
    content = np.array([word not in stops and is_content(word) for word in lowered], bool)
    if extra_stop_words:
        content &= ~_is_among(lowered, extra_stop_words, language)
    words, numbers = number(list(compress(lowered, content.tolist())))
    word_of_form = np.full(len(forms), -1, np.int32)
    word_of_form[content] = numbers
    return Corpus(texts, language, forms, tokens, offsets, words, word_of_form)


def _split(texts: Sequence[str], language: str) -> tuple[list[str], Array, Array]:
    places: defaultdict[str, int] = defaultdict(count().__next__)
    tokens, lengths = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    for part in map_threads(partial(split_tokens, language=language), batches(texts)):
        numbers = np.fromiter(map(places.__getitem__, part.forms), np.int32, len(part.forms))
        tokens.append(numbers[part.tokens])
        lengths.append(part.lengths)
    return list(places), np.concatenate(tokens), np.concatenate(lengths).cumsum()


def _is_among(words: Sequence[str], typed: Collection[str], language: str) -> Array:
    """Which words a user's list holds, in any inflection; "Acme Ltd." lists two words."""
    listed = [word_of(form, language) for form in split_tokens(list(typed), language).forms]
    stems = set(stem(listed, language))
    return np.array([it in stems for it in stem(words, language)], bool)
