"""Texts tokenised once, as integer arrays that every view and the namer share."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress, count, pairwise

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, column_sums
from gistmap.parallel import map_threads
from gistmap.text.language import stem, stop_words
from gistmap.text.scan import batches
from gistmap.text.tokens import is_content, split_tokens, word_of

_WORD = re.compile(r"\w")
_GAP = "…"
"""Stands for a stopped phrase. No text has it, since `normalise` spells it as three stops."""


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
        lengths = np.diff(self.offsets)[rows]
        offsets = np.append(0, np.cumsum(lengths))
        places = np.arange(offsets[-1]) + np.repeat(self.offsets[rows] - offsets[:-1], lengths)
        texts = [self.texts[row] for row in rows.tolist()]
        return replace(self, texts=texts, tokens=self.tokens[places], offsets=offsets)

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
    """A text's tokens depend only on that text, the language and the extra stop words.

    Those match in any case and inflection. An entry of several words stops only that phrase.
    """
    forms, tokens, offsets = _split(texts, language)
    listed = _entries(extra_stop_words, language)
    if phrases := [entry for entry in listed if len(entry) > 1]:
        forms, tokens = _without_phrases(forms, tokens, offsets, phrases, language)
    lowered = [word_of(form, language) for form in forms]
    stops = stop_words(language)
    content = np.array([word not in stops and is_content(word) for word in lowered], bool)
    if listed:
        content &= np.array([(it,) not in listed for it in stem(lowered, language)], bool)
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


def _entries(typed: Collection[str], language: str) -> set[tuple[str, ...]]:
    """The stems of each word or phrase of a user's list, without punctuation."""
    if not typed:
        return set()
    forms, tokens, offsets = _split(list(typed), language)
    stems = stem([word_of(form, language) for form in forms], language)
    entries = (tokens[start:end] for start, end in pairwise(offsets))
    return {tuple(stems[it] for it in entry if _WORD.search(forms[it])) for entry in entries}


def _without_phrases(
    forms: list[str], tokens: Array, offsets: Array, phrases: list[tuple[str, ...]], language: str
) -> tuple[list[str], Array]:
    """Forms and tokens with punctuation in place of each phrase, which may be hyphenated."""
    stems, stem_of_form = number(stem([word_of(form, language) for form in forms], language))
    ids, tokens = {it: place for place, it in enumerate(stems)}, tokens.copy()
    places = np.flatnonzero(stem_of_form[tokens] != ids.get("-", -1))
    stream, texts = stem_of_form[tokens[places]], np.searchsorted(offsets, places, "right")
    for phrase in phrases:
        at = np.flatnonzero(stream[: 1 - len(phrase)] == ids.get(phrase[0], -1))
        for step, word in enumerate(phrase):
            at = at[(stream[at + step] == ids.get(word, -1)) & (texts[at + step] == texts[at])]
        tokens[places[at[:, None] + np.arange(len(phrase))]] = len(forms)
    used, tokens = np.unique(tokens, return_inverse=True)
    return [forms[it] if it < len(forms) else _GAP for it in used], tokens.astype(np.int32)
