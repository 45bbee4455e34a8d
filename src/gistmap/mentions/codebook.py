"""How likely each part is to mention each code, from the codebook's own words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.mentions.clauses import Clauses, Encode, directions, word_marks
from gistmap.mentions.literal import literal_matches, phrases_of
from gistmap.mentions.space import SubjectSpace
from gistmap.mentions.subjects import find_subjects
from gistmap.seeds.seed import Seed
from gistmap.text.corpus import Corpus, tokenise
from gistmap.text.language import stem

# Set on the development corpora of docs/mentions-method.md.
_NEAREST_WORDS = 20
_NEIGHBOUR_WEIGHT = 1.3  # of the corpus's nearest words, beside a code's own word
_DESCRIPTION_WEIGHT = 0.5
_RELATED, _SYNONYM = 0.5, 0.62  # cosines between two words, or between a part and an example
_WELL_SUPPORTED = 0.03  # of the parts
_DOUBT = 0.11
"""For each factor of e by which fewer parts than that speak of a code outright."""
_KEYWORD_DOUBT, _KEYWORD_RELIEF = 0.21, 0.4
"""Keywords say where a code ends, so it reaches less far, and being rare counts less against it."""
_ENOUGH_PARTS = 8
"""A code that fewer parts speak of lies among those, for its nearest words would lead it astray."""
_UNRELATED = (0.2, 0.35)  # up to these cosines to the nearest word, a code's word counts less
_WORD_SHARE = 0.4  # of a part's nearest word in its cosine, beside the part as a whole
_RIVAL_SHARE, _LEAST_RIVAL = 0.5, 0.1
_SUBJECT_RIVALRY, _OWN_SUBJECT = 0.6, (0.3, 0.6)
"""A subject of the corpus is a rival too, but less and less between these cosines to a code."""
_ROUNDS, _DRAWS_FROM = 2, 0.17
_SLOPE, _INTERCEPT = 4.5, -1.17  # from closeness to log-odds
_LITERAL_ODDS = 0.5
_LONGEST_KEYWORD = 5  # words
_PHRASE_IN_USE = 5  # parts


@dataclass(frozen=True, eq=False)
class Codebook:
    """Codes as they lie in one `SubjectSpace`. The first three fields follow the codes."""

    phrases: list[list[str]]
    """What each is literally called."""
    centres: Array
    doubts: Array
    """How much closer than usual a part must be."""
    rivals: Array
    """The corpus's own subjects, each the shorter the more a code covers it."""

    def log_odds(self, corpus: Corpus, points: Array, space: SubjectSpace) -> Array:
        """Parts by codes: that the part's document raises the code, going by that part."""
        odds = _SLOPE * self._closeness(word_marks(corpus, space.words), points, space) + _INTERCEPT
        # A part that has the code's very words is no doubtful guess.
        named = np.maximum(odds + _SLOPE * self.doubts, _LITERAL_ODDS)
        return np.where(literal_matches(corpus.texts, self.phrases), named, odds).astype(np.float32)

    def _closeness(self, marks: Sparse, points: Array, space: SubjectSpace) -> Array:
        """Each part's cosine to each code, less a share of that to its nearest rival."""
        of_words = (space.word_points @ self.centres.T).clip(0)
        nearest = np.zeros((len(points), len(self.centres)), np.float32)
        filled = np.flatnonzero(np.diff(marks.indptr))
        nearest[filled] = np.maximum.reduceat(of_words[marks.indices], marks.indptr[filled])
        cosines = (1 - _WORD_SHARE) * (points @ self.centres.T) + _WORD_SHARE * nearest
        other = (points @ self.rivals.T).max(axis=1, initial=_LEAST_RIVAL)
        ranked = np.sort(np.column_stack([cosines, other]), axis=1)
        rivals = np.where(cosines == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
        return np.asarray(cosines - _RIVAL_SHARE * rivals - self.doubts)


def learn_codebook(
    codes: Sequence[Seed],
    parts: Clauses,
    space: SubjectSpace,
    points: Array,
    encode: Encode | None = None,
) -> Codebook:
    """Place one or more codes by their words, then move each towards the parts that it draws.

    `points` are the parts' in `space`, and `encode` is what `space` was learned with.
    """
    codes = list(map(_with_listed_keywords, codes))
    language, marks = parts.corpus.language, word_marks(parts.corpus, space.words)
    phrases = [phrases_of(code.name, code.keywords, language) for code in codes]
    wording = _Wording.of(codes, phrases, language, space, encode)
    first = wording.centres(space, parts.document_counts(marks))
    has_keywords = np.array([bool(code.keywords) for code in codes]) | wording.is_compound(marks)
    supports = np.where(has_keywords, wording.whole_phrases(marks), wording.related_words(marks))
    supports |= literal_matches(parts.corpus.texts, phrases)
    trust = np.minimum(supports.sum(axis=0) / _ENOUGH_PARTS, 1)[:, None]
    first = trust**2 * first + (1 - trust) * unit_rows(supports.T @ points)
    for row, code in enumerate(codes):
        if examples := list(code.examples):
            vectors = None if encode is None else encode(examples)
            shown = space.points(tokenise(examples, language), vectors)
            first[row] += shown.sum(axis=0) / np.sqrt(len(examples))
            supports[:, row] |= (points @ shown.T).max(axis=1) > _RELATED
    first = directions(first)
    subjects = find_subjects(parts, space, points).centres
    rivalry = np.interp((subjects @ first.T).max(axis=1), _OWN_SUBJECT, (_SUBJECT_RIVALRY, 0))
    rivals = subjects * rivalry[:, None].astype(np.float32)
    book = Codebook(phrases, first, _doubts(supports, has_keywords), rivals)
    for _ in range(_ROUNDS):
        closeness = book._closeness(marks, points, space)
        is_nearest = (closeness == closeness.max(axis=1, keepdims=True)) & (closeness > _DRAWS_FROM)
        draws = np.where(has_keywords | (trust[:, 0] < 1), supports, is_nearest).astype(np.float32)
        book = replace(book, centres=directions(first + unit_rows(draws.T @ points)))
    return book


def _with_listed_keywords(code: Seed) -> Seed:
    """A description such as "lost luggage, baggage claim" is a list of keywords."""
    listed = [it.strip() for it in re.split("[,;，、]", code.description) if it.strip()]
    if not listed or max(len(it.split()) for it in listed) > _LONGEST_KEYWORD:
        return code
    return replace(code, description="", keywords=(*code.keywords, *listed))


def _doubts(supports: Array, has_keywords: Array) -> Array:
    """Every code has some nearest parts, even one of which hardly anybody speaks."""
    doubts = _DOUBT * np.log(_WELL_SUPPORTED * len(supports) / (supports.sum(axis=0) + 1)).clip(0)
    return np.asarray(np.where(has_keywords, _KEYWORD_DOUBT + _KEYWORD_RELIEF * doubts, doubts))


@dataclass(frozen=True, eq=False)
class _Wording:
    """The content words of a codebook."""

    vectors: Array
    """The encoder's, or zeros."""
    likeness: Array
    """These words by the space's: cosines, or without an encoder whether the stems agree."""
    of_codes: Array
    """Codes by these words: how much each counts."""
    of_phrases: Array
    """All codes' phrases by these words."""
    phrase_codes: Array
    """Phrases by codes."""

    @staticmethod
    def of(
        codes: Sequence[Seed],
        phrases: list[list[str]],
        language: str,
        space: SubjectSpace,
        encode: Encode | None,
    ) -> "_Wording":
        texts = [code.description for code in codes] + [it for some in phrases for it in some]
        corpus = tokenise(texts, language)
        vectors, likeness = _likeness(corpus.words, language, space, encode)
        described, of_phrases = np.split(corpus.counts.sign().toarray(), [len(codes)])
        phrase_codes = np.repeat(np.eye(len(codes)), list(map(len, phrases)), axis=0)
        # A description has many words that any sentence might.
        described *= (likeness * (1 - space.weights)).max(axis=1, initial=0) < _RELATED
        of_codes = np.maximum(phrase_codes.T @ of_phrases > 0, _DESCRIPTION_WEIGHT * described)
        return _Wording(vectors, likeness, of_codes, of_phrases, phrase_codes)

    def centres(self, space: SubjectSpace, frequency: Array) -> Array:
        """Each code's point. A word that several codes share says little of any."""
        least = np.sort(self.likeness, axis=1)[:, -_NEAREST_WORDS:][:, :1]
        # Likeness counts far more than frequency, which only decides among near equals.
        pull = (self.likeness * (self.likeness >= least)).clip(0) ** 3 * frequency**0.3
        words = unit_rows(self.vectors + _NEIGHBOUR_WEIGHT * unit_rows(pull @ space.word_points))
        sharing = np.maximum((self.of_codes > 0).sum(axis=0), 1)
        known = np.interp(self.likeness.max(axis=1, initial=0), _UNRELATED, (0.1, 1))
        centres = unit_rows((self.of_codes * known / sharing**2) @ words)
        return np.asarray(unit_rows(centres - space.offset) * centres.any(axis=1, keepdims=True))

    def is_compound(self, marks: Sparse) -> Array:
        """Which codes have only names of several words that the texts use together.

        Such a name is a keyword: "Lost baggage" is not everything about baggage.
        """
        lengths = np.where(self.phrase_codes > 0, self.of_phrases.sum(axis=1)[:, None], np.inf)
        words, uses = lengths.min(axis=0, initial=np.inf), self.whole_phrases(marks).sum(axis=0)
        return np.asarray((words > 1) & (uses >= np.where(words > 2, 1, _PHRASE_IN_USE)))

    def related_words(self, marks: Sparse) -> Array:
        """Parts by codes: whether the part has a word related to any of the code's."""
        return np.asarray(marks @ (self.of_codes @ (self.likeness > _RELATED)).T > 0)

    def whole_phrases(self, marks: Sparse) -> Array:
        """Parts by codes: whether the part has each word of a phrase, or a synonym of it."""
        held = (marks @ (self.likeness > _SYNONYM).T > 0) @ self.of_phrases.T
        is_whole = held >= np.maximum(self.of_phrases.sum(axis=1), 1)
        return np.asarray(is_whole @ self.phrase_codes > 0)


def _likeness(
    words: list[str], language: str, space: SubjectSpace, encode: Encode | None
) -> tuple[Array, Array]:
    if encode is None or not space.words:
        ours, theirs = (np.array(stem(some, language), str) for some in (words, space.words))
        return np.zeros((len(words), len(space.offset))), (ours[:, None] == theirs) * 1.0
    vectors = directions(encode(words + space.words))
    own, known = np.split(unit_rows(vectors - vectors[len(words) :].mean(axis=0)), [len(words)])
    return own, own @ known.T
