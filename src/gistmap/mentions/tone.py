"""Whether a part is praise, complaint or neither."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot
from gistmap.cluster.graph import nearest
from gistmap.mentions.clauses import Clauses, Encode, directions
from gistmap.mentions.cues import CUES, cue_tones, tone_cues
from gistmap.mentions.lists import read_list
from gistmap.mentions.logistic import Columns, fit, log_loss
from gistmap.text.corpus import Corpus, number, tokenise

POSITIVE, NEUTRAL, NEGATIVE = 1, 0, -1
TONE_NAMES = {POSITIVE: "positive", NEUTRAL: "neutral", NEGATIVE: "negative"}

_MOST_TOKENS, _MOST_PARTS = 1000, 10_000
_CUE_SCALE, _TOKEN_SCALE = 0.4, 0.25  # beside a vector of length one
_EXAMPLE_RIDGE, _CORPUS_RIDGE = 0.2, 4.0
_ROUNDS = 3
_SURE = 1.0  # the log-odds from which a part teaches the next round
_CENTRING, _MOST_CENTRING = 0.55, 1.0
"""The part of a corpus's mean praise that is taken off first, or each round would add to it."""
_LEAN = 0.45
"""Praise is said outright and a complaint is often a bare fact, so doubt counts as complaint."""
_TEACHING_CONTEXT, _CONTEXT = (6.0, 1.3), (2.0, 0.7)
"""The most that the rest of the document, and each adjoining part, add to the log-odds."""
_NEUTRAL_MARGIN, _SURELY_NEUTRAL = 2.5, 2.0
"""Neutral needs this many times the log-odds of the part's polarity, or else these log-odds."""
_PARAPHRASE, _SAME = 4.0, (0.8, 0.92)  # log-odds, and the cosines over which they come in
_PLAIN = 1.0  # the log-odds of a part whose cues all agree, beyond what is learned
_MOST_BALANCE = 10.0


@dataclass(frozen=True, eq=False)
class ToneModel:
    """Two linear classifiers on a part's vector, its cues and its tokens."""

    tokens: list[str]
    polarity: Array
    """Weights for praise against complaint."""
    neutrality: Array
    """Weights for neither against either."""
    examples: Array
    """The encoder's vectors of the shipped examples, in half precision."""
    example_tones: Array

    def tones(self, parts: Clauses) -> Array:
        """`POSITIVE`, `NEUTRAL` or `NEGATIVE` for each part, from its own document alone."""
        columns = _columns(parts.corpus, parts.vectors, self.tokens)
        cues = columns.dense[:, -CUES:]
        own = columns.scores(self.polarity) + _PLAIN * cue_tones(cues) - _LEAN
        own += _PARAPHRASE * self._paraphrased(columns.dense[:, :-CUES])
        tones = np.where(own + _context(own, parts.documents, *_CONTEXT) > 0, POSITIVE, NEGATIVE)
        margin = np.minimum(_NEUTRAL_MARGIN * np.abs(own), _SURELY_NEUTRAL)
        is_neutral = columns.scores(self.neutrality) > margin
        return np.where(is_neutral, NEUTRAL, tones).astype(np.int8)

    def _paraphrased(self, vectors: Array) -> Array:
        """The tone of the example that each part all but repeats, or 0.

        No line through the vectors gets idioms such as "no podría ser mejor" right.
        """
        if not vectors.size:
            return np.zeros(len(vectors))
        found, cosines = nearest(np.ascontiguousarray(vectors), self.examples.astype(np.float32), 1)
        return np.asarray(self.example_tones[found[:, 0]] * np.interp(cosines[:, 0], _SAME, (0, 1)))


def learn_tone(parts: Clauses, encode: Encode | None = None) -> ToneModel | None:
    """Learn from the shipped examples, and then from the parts whose tone that makes plain.

    `encode` made `parts.vectors`. Without it only English has a tone, and otherwise this is None.
    """
    languages = parts.corpus.language.split("+")
    if encode is None and (parts.vectors is not None or "en" not in languages):
        return None
    texts, tones = _examples(parts.corpus.language)
    tokens = _common_tokens(parts.corpus)
    examples = _columns(tokenise(texts), None if encode is None else encode(texts), tokens)
    vectors = examples.dense[:, :-CUES].astype(np.float16)
    neutrality = _fit_balanced(examples, tones == NEUTRAL, _EXAMPLE_RIDGE)
    examples, praise = examples.take(tones != NEUTRAL), tones[tones != NEUTRAL] == POSITIVE
    columns = _columns(parts.corpus, parts.vectors, tokens)
    polarity = _fit_balanced(examples, praise, _EXAMPLE_RIDGE)
    polarity[-1] -= np.clip(_CENTRING * columns.scores(polarity).mean(), 0, _MOST_CENTRING)
    first = columns.scores(polarity)
    for _ in range(_ROUNDS):
        # The rest of a document is a second witness, so each round learns something new.
        scores = columns.scores(polarity)
        scores += _context(scores, parts.documents, *_TEACHING_CONTEXT)
        # But the one complaint in a happy review must not be taught as praise.
        sure = np.flatnonzero((np.abs(scores) > _SURE) & (first * np.sign(scores) > -_SURE))
        sure = sure[:: len(sure) // _MOST_PARTS + 1]
        both = Columns(
            np.vstack([columns.dense[sure], examples.dense]),
            sparse.vstack([columns.marks[sure], examples.marks], format="csr"),
        )
        ridge = _CORPUS_RIDGE * len(both.dense) / _MOST_PARTS
        polarity = _fit_balanced(both, np.append(scores[sure] > 0, praise), ridge)
    return ToneModel(tokens, polarity, neutrality, vectors, tones)


def _examples(language: str) -> tuple[list[str], Array]:
    """The shipped clauses, and the tone of each."""
    lists = read_list("tone-examples.txt", "|")
    pairs = [
        (text, tone)
        for tone, name in TONE_NAMES.items()
        for heading in ([name] if language == "en" else [name, f"{name} elsewhere"])
        for text in lists.get(heading, [])
    ]
    return [text for text, _ in pairs], np.array([tone for _, tone in pairs], np.int8)


def _fit_balanced(columns: Columns, targets: Array, ridge: float) -> Array:
    """With the rarer class weighted up, but not so far that a few errors would make it."""
    shares = np.where(targets, targets.mean(), 1 - targets.mean())
    return fit(columns, log_loss(targets, np.minimum(0.5 / shares, _MOST_BALANCE)), ridge)


def _context(scores: Array, documents: Array, of_document: float, of_neighbour: float) -> Array:
    """What the other parts of its document add to each part's log-odds."""
    votes = np.tanh(scores.astype(np.float64) / 2)
    others = np.bincount(documents, votes)[documents] - votes
    context = of_document * others / (np.bincount(documents)[documents] + 1)
    adjoins = of_neighbour * (documents[1:] == documents[:-1])
    context[1:] += adjoins * votes[:-1]
    context[:-1] += adjoins * votes[1:]
    return np.asarray(context)


def _columns(corpus: Corpus, vectors: Array | None, tokens: Sequence[str]) -> Columns:
    dense = _CUE_SCALE * tone_cues(corpus.texts)
    if vectors is not None:
        dense = np.hstack([directions(vectors), dense])
    return Columns(dense, _TOKEN_SCALE * _token_marks(corpus, tokens))


def _common_tokens(corpus: Corpus) -> list[str]:
    """In lower case. Stop words and punctuation are kept, as "too", "only" and "!" have a tone."""
    tokens, of_form = number([form.lower() for form in corpus.forms])
    counts = np.bincount(of_form[corpus.tokens], minlength=len(tokens)).tolist()
    ranked = sorted((-count, it) for count, it in zip(counts, tokens, strict=True) if count > 2)
    return [token for _, token in ranked[:_MOST_TOKENS]]


def _token_marks(corpus: Corpus, tokens: Sequence[str]) -> Sparse:
    places = {token: place for place, token in enumerate(tokens)}
    of_form = np.array([places.get(form.lower(), -1) for form in corpus.forms], np.int64)
    text_of = np.repeat(np.arange(len(corpus)), np.diff(corpus.offsets))
    counts = one_hot(text_of, len(corpus)).T @ one_hot(of_form[corpus.tokens], len(tokens))
    return counts.tocsr().sign().sorted_indices()
