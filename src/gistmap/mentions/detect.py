"""Whether documents have one subject each or several."""

from collections.abc import Iterable

import numpy as np

from gistmap.arrays import Array, unit_rows
from gistmap.mentions.clauses import Encode, directions, word_marks
from gistmap.mentions.lists import read_list
from gistmap.text.clauses import clause_table
from gistmap.text.corpus import Corpus, number, tokenise
from gistmap.text.sample import sample
from gistmap.views.words import document_frequency

_DOCUMENTS, _OPENING = 200, 400
_FEWEST_DOCUMENTS, _LEAST_SHARE = 10, 1 / 3  # that have several clauses
_VERDICT_SHARE = 0.06
"""Of their clauses. Feedback has 0.1 to 0.3; news, papers, posts and tickets have up to 0.04."""
_FREQUENT_WORDS, _SAME_WORD = 200, 0.75


def has_several_subjects(texts: Iterable[str], language: str, encode: Encode | None = None) -> bool:
    """Whether the texts are feedback: many have several clauses, and those often give a verdict.

    It reads the openings of a sample that does not depend on the order. English needs no encoder.
    For another language `encode` is given about 300 single words; without it the answer is no.
    """
    openings = [text[:_OPENING] for text in sample(texts, _DOCUMENTS)]
    table = clause_table(openings, language)
    lengths = np.bincount(table[:, 0], minlength=len(openings))
    several = np.count_nonzero(lengths > 1)
    if several < max(_FEWEST_DOCUMENTS, _LEAST_SHARE * len(openings)):
        return False
    table = table[lengths[table[:, 0]] > 1]
    clauses = [openings[row][start:end] for row, start, end in table.tolist()]
    # Each document counts alike, and a stock sentence only once.
    places = number(clauses)[1]
    weights = 1 / (lengths[table[:, 0]] * np.bincount(places)[places])
    corpus = tokenise(clauses, language)
    verdicts = read_list("generic-words.txt")["verdict"]
    if language != "en" and encode is not None and corpus.words:
        verdicts = verdicts + _translations(corpus, encode)
    has_verdict = word_marks(corpus, verdicts).sum(axis=1) > 0
    return bool(np.average(has_verdict, weights=weights) >= _VERDICT_SHARE)


def _translations(corpus: Corpus, encode: Encode) -> list[str]:
    """The corpus's frequent words that mean what a listed verdict does."""
    frequent = np.argsort(-document_frequency(corpus.counts), kind="stable")[:_FREQUENT_WORDS]
    words, generic = [corpus.words[it] for it in frequent], read_list("generic-words.txt")
    ordinary = generic["narrative"][::2]
    centre = directions(encode(ordinary)).mean(axis=0)

    def centred(some: list[str]) -> Array:
        return np.asarray(unit_rows(directions(encode(some)) - centre))

    likeness = (centred(words) @ centred(generic["verdict"]).T).max(axis=1)
    return [word for word, cosine in zip(words, likeness, strict=True) if cosine > _SAME_WORD]
