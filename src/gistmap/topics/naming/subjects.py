"""General subjects, such as "Sports", for groups too broad for any phrase of their texts."""

import numpy as np

from gistmap.arrays import Array, Sparse, one_hot, unit_rows
from gistmap.text.corpus import tokenise
from gistmap.text.language import stop_words
from gistmap.topics.naming.candidates import Candidate
from gistmap.topics.naming.grammar import Grammar
from gistmap.topics.naming.subject_lists import Subject, listed

_OFFERED = 4


class Subjects:
    """Those of the corpus's main language, found by their cues in any of its languages."""

    def __init__(self, grammar: Grammar, *, checked: bool) -> None:
        """`checked` says that an encoder will judge the offers, so they can be bolder."""
        corpus = grammar.corpus
        users_own = set(grammar.openings.function_words) - stop_words(corpus.language)
        subjects = {
            key: subject
            for key, subject in listed(grammar.language).items()
            if users_own.isdisjoint(subject.name.lower().split())
        }
        self._subjects = list(subjects.values())
        self._least_match = 0.08 if checked else 0.12
        first, *others = (
            _cues(grammar, [listed(code).get(key) for key in subjects])
            for code in corpus.language.split("+")
        )
        self._cues = sum(others, first).T.tocsr()

    def matches(self, weights: Sparse) -> Array:
        """Groups by subjects: about the cosine between their words."""
        cosines = (weights @ self._cues).toarray()
        # One word in common is weak evidence: "out of stock" is not about the stock market.
        concentrated = np.sqrt((weights.power(2) @ self._cues.power(2)).toarray())
        return np.asarray(1.3 * (cosines - 0.5 * concentrated))

    def likely(self, matches: Array, slack: float = 1.0) -> dict[int, Candidate]:
        """The subjects worth offering for one row of matches, by their columns."""
        offers = {}
        for column in np.argsort(-matches, kind="stable")[:_OFFERED].tolist():
            match, subject = float(matches[column]), self._subjects[column]
            if slack * match > self._least_match:
                offers[column] = Candidate(subject.name, match, 1, 0.9, gloss=subject.gloss)
        return offers


def _cues(grammar: Grammar, subjects: list[Subject | None]) -> Sparse:
    """Subjects by the corpus's stems. A name weighs as much as two cues."""
    texts = [f"{it.name} {it.name} {it.cues}" if it else "" for it in subjects]
    cues = tokenise(texts, grammar.corpus.language)
    columns = one_hot(grammar.stem_columns(cues), len(grammar.corpus.stems))
    return unit_rows(cues.stem_counts) @ columns
