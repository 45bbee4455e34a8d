"""General subjects, such as "Sports", for groups too broad for any phrase of their texts."""

from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, one_hot, scale_rows, unit_rows
from gistmap.naming.candidates import Candidate
from gistmap.naming.grammar import Grammar
from gistmap.naming.groups import Groups
from gistmap.naming.subject_lists import Subject, listed
from gistmap.text.corpus import tokenise
from gistmap.text.language import stop_words

_OFFERED = 6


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
        own = sum(others, first)
        places = {key: place for place, key in enumerate(subjects)}
        fields = np.array([places.get(listed("en")[key].field or "", -1) for key in subjects], int)
        sizes = np.bincount(fields + 1, minlength=len(fields) + 1)[1:]
        pooled = scale_rows(own + group_sums(own, fields, len(fields)), 0.9 / np.sqrt(1 + sizes))
        self._own, self._pooled, self._fields = own.T.tocsr(), pooled.T.tocsr(), fields

    def offers(self, groups: Groups) -> list[list[Candidate]]:
        matches = self.matches(groups.weights)
        # A subject that fits several groups as well is less telling of each.
        owned = matches**3 / np.maximum((matches**3).sum(axis=0), 1e-9)
        # It gives way to its field, if that fits better and no other group wants it.
        field = (matches * (owned > 0.9))[:, self._fields] * (self._fields >= 0)
        forms = owned**0.07 * (matches / np.maximum(field, matches + 1e-9)) ** 0.3
        # Many a short text on a subject holds none of its cues, so each cue counts thrice.
        reaches = 1 - np.exp(-3 * (groups.shares @ self._pooled.sign()).toarray())
        return [
            [
                replace(it, form=it.form * float(own[column]), reach=float(reach[column]))
                for column, it in self.likely(row).items()
            ]
            for row, own, reach in zip(matches, forms, reaches, strict=True)
        ]

    def matches(self, weights: Sparse) -> Array:
        """Groups by subjects. A field also gains from words that scatter over its subjects."""
        return np.asarray(np.maximum(_match(weights, self._own), _match(weights, self._pooled)))

    def likely(self, matches: Array, slack: float = 1.0) -> dict[int, Candidate]:
        """The subjects worth offering for one row of matches, by their columns."""
        offers = {}
        for column in np.argsort(-matches, kind="stable")[:_OFFERED].tolist():
            match, subject = float(matches[column]), self._subjects[column]
            if slack * match > self._least_match:
                offers[column] = Candidate(subject.name, match, 1, 0.9, gloss=subject.gloss)
        return offers


def _match(weights: Sparse, cues: Sparse) -> Array:
    """About the cosine. One word in common counts for less: "out of stock" is no stock market."""
    concentrated = np.sqrt((weights.power(2) @ cues.power(2)).toarray())
    return np.asarray(1.3 * ((weights @ cues).toarray() - 0.5 * concentrated))


def _cues(grammar: Grammar, subjects: list[Subject | None]) -> Sparse:
    """Subjects by the corpus's stems. A name weighs as much as two cues."""
    texts = [f"{it.name} {it.name} {it.cues}" if it else "" for it in subjects]
    cues = tokenise(texts, grammar.corpus.language)
    columns = one_hot(grammar.stem_columns(cues), len(grammar.corpus.stems))
    return unit_rows(cues.stem_counts) @ columns
