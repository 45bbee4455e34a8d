"""The space in which parts lie by what they speak of, learned from their frequent words."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, unit_rows
from gistmap.mentions.clauses import Clauses, Encode, directions, word_marks
from gistmap.mentions.lists import read_list
from gistmap.methods.space import centred, latent
from gistmap.text.corpus import Corpus
from gistmap.views.words import tfidf

_MOST_WORDS = 1500
_CONTEXT_WEIGHT = 1.3  # of the parts that hold a word, beside the word's own vector
_SENTENCE_WEIGHT = 0.8  # of the encoder's vector of a part, beside those of its words
_GENERIC = (0.55, 0.85)
"""Between these cosines to the nearest generic word, a word's weight falls from 1 to 0."""
_RESCUE = 0.3  # of a word's influence above the average, taken from its cosine to narrative words
_NAME_WEIGHT = 0.25
_CAPITALISED = 0.6  # of a name's uses inside a clause
_NOUNS_ARE_CAPITALISED = 0.3  # of all content words, as in German
_LATENT_AXES = 96


@dataclass(frozen=True, eq=False)
class SubjectSpace:
    """Maps a part to a point that says what it speaks of. The first four arrays follow `words`."""

    words: list[str]
    word_vectors: Array
    """Directions, in int8."""
    weights: Array
    """From 0 for a verdict or a word of any narrative to 1 for any other; low for a name."""
    influence: Array
    """How far the word sets the meaning of its parts, where 1 is average."""
    is_verdict: Array
    centre: Array
    """The mean of the encoder's unit vectors; empty without an encoder."""
    offset: Array
    """The mean of the points, before they are centred."""

    @cached_property
    def word_points(self) -> Array:
        return directions(self.word_vectors)

    def points(self, corpus: Corpus, vectors: Array | None) -> Array:
        """A unit row for each part, from its own words and its own vector alone.

        Without an encoder, a part that holds no word of any weight gets zeros.
        """
        weighted = self.word_points * self.weights[:, None]
        points = unit_rows(word_marks(corpus, self.words) @ weighted)
        if vectors is not None:
            points += _SENTENCE_WEIGHT * unit_rows(directions(vectors) - self.centre)
        return directions((unit_rows(points) - self.offset) * points.any(axis=1, keepdims=True))


def learn_space(parts: Clauses, encode: Encode | None = None) -> SubjectSpace:
    """`encode` made `parts.vectors`, and is given fewer than 2,000 single words.

    Without it, a word's meaning comes only from the parts that hold it.
    """
    corpus = parts.corpus
    frequency = parts.document_counts(corpus.counts)
    repeated = np.flatnonzero(frequency > 1).tolist()
    kept = sorted(repeated, key=lambda it: (-frequency[it], corpus.words[it]))[:_MOST_WORDS]
    words, frequency = [corpus.words[it] for it in kept], frequency[kept]
    marks = word_marks(corpus, words)
    if parts.vectors is None:
        centre, contexts = np.zeros(0, np.float32), latent(tfidf(marks), _LATENT_AXES, seed=0)
    else:
        unit = directions(parts.vectors)
        centre, contexts = unit.mean(axis=0), centred(unit)
    usage = (marks.T @ contexts) / marks.sum(axis=0)[:, None]
    if encode is None or parts.vectors is None or not words:
        own, verdict, narrative = unit_rows(usage), *_listed(words)
    else:
        own, verdict, narrative = _encoded(_spellings(corpus, kept), encode)
    influence = np.maximum(np.einsum("ij,ij->i", usage, own), 0.01)
    influence *= frequency.sum() / max(influence @ frequency, 1e-9)
    # "Breakfast" is near "morning", but no word of mere narrative sets a clause's meaning so.
    narrative = np.where(narrative < 0.99, narrative - _RESCUE * (influence - 1).clip(0), 1)
    weights = np.interp(np.maximum(verdict, narrative), _GENERIC, (1, 0)).astype(np.float32)
    weights[_are_names(corpus)[kept]] *= _NAME_WEIGHT
    vectors = _centred(own + _CONTEXT_WEIGHT * _centred(usage))
    whole = np.round(127 * vectors / np.abs(vectors).max(initial=1e-9)).astype(np.int8)
    offset = np.zeros(whole.shape[1], np.float32)
    draft = SubjectSpace(words, whole, weights, influence, verdict > _GENERIC[0], centre, offset)
    return replace(draft, offset=draft.points(corpus, parts.vectors).mean(axis=0))


def _encoded(words: list[str], encode: Encode) -> tuple[Array, Array, Array]:
    """Each word's vector, and its cosines to the nearest verdict and the nearest narrative word."""
    generic = read_list("generic-words.txt")
    vectors = directions(encode(words + generic["verdict"] + generic["narrative"]))
    vectors = unit_rows(vectors - vectors[: len(words)].mean(axis=0))
    own, verdicts, narrative = np.split(vectors, np.cumsum([len(words), len(generic["verdict"])]))
    return own, (own @ verdicts.T).max(axis=1), (own @ narrative.T).max(axis=1)


def _listed(words: list[str]) -> tuple[Array, Array]:
    """Ones for the words that are themselves listed as verdicts, and as narrative."""
    generic = read_list("generic-words.txt")
    verdict, narrative = ({it.lower() for it in generic[kind]} for kind in ("verdict", "narrative"))
    return np.array([it in verdict for it in words]), np.array([it in narrative for it in words])


def _centred(points: Array) -> Array:
    return centred(points) if len(points) > 1 else directions(points)


def _are_names(corpus: Corpus) -> Array:
    """Which of `corpus.words` mostly have a capital where they do not open their part."""
    has_capital = np.array([form[0].isupper() and not form.isupper() for form in corpus.forms])
    inside = np.ones(len(corpus.tokens) + 1, bool)
    inside[corpus.offsets] = False
    tokens = corpus.tokens[inside[:-1] & (corpus.word_of_form[corpus.tokens] >= 0)]
    words = corpus.word_of_form[tokens]
    capitals = np.bincount(words, has_capital[tokens], len(corpus.words))
    uses = np.bincount(words, minlength=len(corpus.words))
    capitals_tell = capitals.sum() < _NOUNS_ARE_CAPITALISED * uses.sum()
    return np.asarray(capitals_tell & (capitals > _CAPITALISED * (uses + 0.5)))


def _spellings(corpus: Corpus, words: list[int]) -> list[str]:
    """The commonest way to write each of some `corpus.words`, as an encoder may heed capitals."""
    counts = np.bincount(corpus.tokens, minlength=len(corpus.forms)).tolist()
    ranked = sorted(zip(counts, corpus.forms, corpus.word_of_form.tolist(), strict=True))
    commonest = {word: form for _, form, word in ranked}
    return [commonest[word] for word in words]
