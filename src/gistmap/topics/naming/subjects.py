"""General subjects, such as "Sports", for groups too broad for any phrase of their texts."""

from functools import cache
from importlib.resources import files

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot
from gistmap.text.corpus import tokenise
from gistmap.text.language import stop_words
from gistmap.topics.naming.candidates import Candidate
from gistmap.topics.naming.grammar import Grammar

_OFFERED = 4
_HEAD_START = 0.15
"""Stands in for cue words in a language whose list has none."""


@cache
def listed(language: str) -> dict[str, str]:
    """Names with their glosses. A file holds lines of `name: cue words`, or names and commas."""
    file = files(__package__) / "subjects" / f"{language.partition('+')[0]}.txt"
    glosses = file.read_text("utf-8").replace(", ", "\n").splitlines() if file.is_file() else []
    return {gloss.partition(":")[0]: gloss for gloss in glosses}


class Subjects:
    def __init__(self, grammar: Grammar, *, checked: bool) -> None:
        """`checked` says that an encoder will judge the offers, so they can be bolder."""
        language = grammar.phrases.openings.corpus.language
        ignored = set(grammar.phrases.openings.function_words) - stop_words(language)
        self._entries = [
            (name, gloss)
            for name, gloss in listed(language).items()
            if ignored.isdisjoint(name.lower().split())  # the user's own stop words
        ]
        self._blind = checked and all(name == gloss for name, gloss in self._entries)
        self._least_match = 0.08 if checked else 0.12
        # Each name is written twice, to weigh more than a cue.
        cues = tokenise([f"{name} {gloss}" for name, gloss in self._entries], language)
        lengths = np.sqrt(np.maximum(cues.stem_counts.power(2).sum(axis=1), 1))
        columns = one_hot(grammar.stem_columns(cues), len(grammar.phrases.openings.corpus.stems))
        self._cues = (sparse.diags_array(1 / lengths) @ cues.stem_counts @ columns).T.tocsr()

    def matches(self, weights: Sparse) -> Array:
        """Groups by subjects: the cosine between their words."""
        cosines = (weights @ self._cues).toarray()
        return np.asarray(cosines + self._blind * np.where(cosines > 0.002, _HEAD_START, 0.05))

    def likely(self, matches: Array, slack: float = 1.0) -> dict[int, Candidate]:
        """The subjects worth offering for one row of matches, by their columns."""
        order = np.argsort(-matches, kind="stable")[: None if self._blind else _OFFERED].tolist()
        offers = {}
        for column in order:
            if self._blind or slack * matches[column] > self._least_match:
                name, gloss = self._entries[column]
                offers[column] = Candidate(name, float(matches[column]), 1, 0.9, gloss=gloss)
        return offers
