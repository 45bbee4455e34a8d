"""A group's keywords: its weightiest words, each once."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from gistmap.arrays import Array, Sparse, one_hot, rows_of
from gistmap.naming.grammar import UNIT, Grammar
from gistmap.naming.groups import Groups, best_of_each, look_up
from gistmap.naming.word_classes import ADVERB, NOUN
from gistmap.text.phrases import Phrases

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet import Lexicon

_SHOWN = 8
_WEAK_WORTH = 0.3
_EXAMINED = 14
_UNTELLING = (ADVERB, UNIT)
_COMPOUND = re.compile("[AN]N|EN|[NEVA]u")
_DERIVING = re.compile("(?<=....)(?:i?an|ese|ic|ical|ish|ia|[aiy])$")
"""What turns "Iran" into "Iranian", and "economy" into "economic"."""


@dataclass(frozen=True)
class Keyword:
    text: str
    stem: int
    sense: int
    """Its commonest WordNet sense, or -1."""


class Keywords:
    def __init__(self, grammar: Grammar, lexicon: "Lexicon | None") -> None:
        self._grammar, self._lexicon = grammar, lexicon
        self._keyword = cache(self._make_keyword)
        corpus = grammar.corpus
        self._words_of_stem = one_hot(corpus.stem_of_word, len(corpus.stems)).T.tocsr()
        # One Chinese character is more often part of a word than a word.
        # A generic word, such as "want", must stand out far to say anything.
        is_weak = grammar.is_character[:-1] | grammar.is_generic[: len(corpus.words)]
        self._worth_of_stem = np.where(self._words_of_stem @ is_weak, _WEAK_WORTH, 1)
        first, second, third = grammar.phrases.words[:, :3].T
        self._is_pair = (second >= 0) & (second != first) & (third < 0)

    def of(self, groups: Groups, uses: Sparse) -> list[list[Keyword]]:
        """Best first. `uses` counts each group's texts that hold each phrase."""
        compounds = self._compounds(groups, uses)
        found: list[list[Keyword]] = [[] for _ in groups.sizes]
        seen: list[set[object]] = [set() for _ in groups.sizes]
        for row, word in self._weightiest(groups, uses):
            if len(found[row]) < _SHOWN and self._grammar.tag(word) not in _UNTELLING:
                keyword, marks = self._keyword(word, compounds.get((row, word), word))
                if seen[row].isdisjoint(marks):
                    seen[row] |= marks
                    found[row].append(keyword)
        return found

    def _make_keyword(self, word: int, phrase: int) -> tuple[Keyword, set[object]]:
        """A keyword, and the marks that it shares with its other forms and its synonyms."""
        phrases = self._grammar.phrases
        stem_of_word = self._grammar.stem_of_word
        words = [it for it in phrases.words[phrase].tolist() if stem_of_word[it] >= 0]
        text = phrases.written(phrase)
        if phrase == word and self._grammar.has_stray_capital(word):
            text = text.lower()
        marks: set[object] = {int(stem_of_word[it]) for it in words}
        sense = self._first_sense(text) if self._grammar.tag(words[-1]) == NOUN else -1
        if sense >= 0:
            marks.add(("sense", sense))
        if self._grammar.language == "en":
            plain = [it.removesuffix("s") for it in text.lower().split()]
            marks |= {*plain, *(_DERIVING.sub("", it) for it in plain)}
        return Keyword(text, int(stem_of_word[word]), sense), marks

    def _first_sense(self, text: str) -> int:
        lexicon = self._lexicon
        if lexicon is None:
            return -1
        # Of "weapons" and "weapon", the lemma with more senses is the ordinary one.
        senses = max(map(lexicon.senses, lexicon.base_forms(text) or [-1]), key=len)
        if len(senses) == 0:
            return -1
        # WordNet knows few of today's names: its "Apple" is a fruit.
        return int(senses[0]) if text.islower() == lexicon.heads[senses[0]].islower() else -1

    def _weightiest(self, groups: Groups, uses: Sparse) -> list[tuple[int, int]]:
        """(group, word) for each group's top stems, in the form that it uses most."""
        weights = groups.weights
        rows, heavy = rows_of(weights), np.flatnonzero(weights.data > 0.02)
        worth = weights.data[heavy] * self._worth_of_stem[weights.indices[heavy]]
        best = heavy[best_of_each(rows[heavy], worth, _EXAMINED)]
        forms = self._words_of_stem[weights.indices[best]]
        entries = rows_of(forms)
        anywhere = self._grammar.openings.uses[forms.indices]
        counts = look_up(uses, rows[best][entries], forms.indices) + anywhere / (anywhere + 9)
        usual = best_of_each(entries, counts, 1)
        return list(zip(rows[best].tolist(), forms.indices[usual].tolist(), strict=True))

    def _compounds(self, groups: Groups, uses: Sparse) -> dict[tuple[int, int], int]:
        """The phrase to show for a (group, word) whose uses are mostly in it: "Red Sox"."""
        grammar, phrases = self._grammar, self._grammar.phrases
        often = (uses.data >= 3) & self._is_pair[uses.indices]
        rows, numbers, counts = rows_of(uses)[often], uses.indices[often], uses.data[often]
        words = phrases.words[numbers, :2]
        stems = grammar.stem_of_word[words]  # -1 for a particle, which has uses of its own
        in_openings = look_up(uses, rows[:, None], np.where(stems >= 0, words, -1))
        in_whole_texts = look_up(groups.shares, rows[:, None], stems) * groups.sizes[rows, None]
        needed = np.maximum(0.6 * in_openings, 0.3 * in_whole_texts).max(axis=1)
        bound = np.flatnonzero((counts >= needed) & (stems[:, 0] >= 0))
        return {
            (int(rows[entry]), word): int(numbers[entry])
            for entry in bound[_is_term(phrases, numbers[bound])]
            if _COMPOUND.fullmatch(grammar.shape(words[entry].tolist()))
            for word in words[entry].tolist()
        }


def _is_term(phrases: Phrases, pairs: Array) -> Array:
    """Which pairs of words stand among varied others, unlike the subject line of a long thread."""
    pairs, which = np.unique(pairs, return_inverse=True)
    openings, starts = phrases.openings, phrases.starts[pairs]
    places = phrases.kept.take(starts.indices[:, None] + np.array([0, -2, -1, 2]), mode="clip")
    texts = openings.texts[places]
    around = np.where(texts == texts[:, :1], openings.words[places], -1)
    hashes = around @ 1_000_003 ** np.arange(4, dtype=np.int64) % 2**31
    varied = np.bincount(np.unique(rows_of(starts) * 2**31 + hashes) // 2**31)
    return np.asarray(varied >= 1.5 + 0.3 * np.minimum(np.diff(starts.indptr), 60))[which]
