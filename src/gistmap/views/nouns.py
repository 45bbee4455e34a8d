"""The noun view: words that WordNet lists as nouns, found by look-up and without tagging."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, Sparse, column_sums, compact
from gistmap.knowledge.wordnet.lexicon import Lexicon
from gistmap.text.corpus import Corpus

# Dates, numbers and parts of addresses are nouns to WordNet, but say nothing of a subject.
_UNTOPICAL = """january february march april may june july august september october november
december jan feb mar apr aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
sunday zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty
fifty sixty seventy eighty ninety hundred thousand million billion first second third www com
http html"""


@dataclass(frozen=True, eq=False)
class Nouns:
    counts: Sparse
    """Texts by nouns."""
    lemmas: Array
    """Each column's place in the lexicon's `lemmas`, ascending."""


def word_lemmas(words: Sequence[str], lexicon: Lexicon) -> Array:
    """Each word's noun lemma, or -1."""
    lemmas = lexicon.lemmas_of([word.removesuffix("'s").removesuffix("’s") for word in words])
    return np.where(np.isin(lemmas, lexicon.lemmas_of(_UNTOPICAL.split())), -1, lemmas)


def count_nouns(corpus: Corpus, lexicon: Lexicon) -> Nouns:
    columns, lemmas = compact(word_lemmas(corpus.words, lexicon))
    return Nouns(column_sums(corpus.counts, columns, len(lemmas)), lemmas)
