"""A group's keywords: its weightiest words, each once, and the concepts that cover them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from gistmap.arrays import Sparse, one_hot
from gistmap.text.language import language_name, stop_words
from gistmap.topics.naming.grammar import Grammar, fitness
from gistmap.topics.naming.groups import Groups, best_of_each, look_up, rows_of
from gistmap.topics.naming.word_classes import NOUN

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet import Lexicon

SHOWN = 8
_EXAMINED = 14
_COMMON_LANGUAGES = "es pt fr it de nl ru uk pl cs sv da no fi tr id ro hu ar"
_UNTELLING = ("F", "L", "R", "U")
_DERIVING = re.compile("(?<=....)(?:i?an|ese|ic|ical|ish|ia|[aiy])$")
"""What turns "Iran" into "Iranian", and "economy" into "economic"."""
_LEAST_DEPTH = 6
"""Concepts nearer to WordNet's root, such as "artifact", say nothing."""


@dataclass(frozen=True)
class Keyword:
    text: str
    stem: int
    sense: int
    """Its commonest WordNet sense, or -1."""


@dataclass(frozen=True)
class Concept:
    name: str
    stems: frozenset[int]
    """Of the keywords under it."""


class Keywords:
    def __init__(self, grammar: Grammar, lexicon: "Lexicon | None") -> None:
        self._grammar, self._lexicon = grammar, lexicon
        self._keyword = cache(self._make_keyword)
        corpus = grammar.phrases.openings.corpus
        self._words_of_stem = one_hot(corpus.stem_of_word, len(corpus.stems)).T.tocsr()
        # One Chinese character is more often part of a word than a word.
        self._worth_of_stem = np.where(self._words_of_stem @ grammar.is_character[:-1], 0.3, 1)

    def of(self, groups: Groups, uses: Sparse) -> list[list[Keyword]]:
        """Best first. `uses` counts each group's texts that hold each phrase."""
        compounds = self._compounds(uses)
        found: list[list[Keyword]] = [[] for _ in groups.sizes]
        seen: list[set[object]] = [set() for _ in groups.sizes]
        for row, word in self._weightiest(groups, uses):
            if len(found[row]) < SHOWN and self._grammar.tag(word) not in _UNTELLING:
                keyword, marks = self._keyword(word, compounds.get((row, word), word))
                if seen[row].isdisjoint(marks):
                    seen[row] |= marks
                    found[row].append(keyword)
        return found

    def _make_keyword(self, word: int, phrase: int) -> tuple[Keyword, set[object]]:
        """A keyword, and the marks that it shares with its other forms and its synonyms."""
        phrases = self._grammar.phrases
        stem_of_word = phrases.openings.corpus.stem_of_word
        words = [word] if phrase == word else phrases.words[phrase, :2].tolist()
        text = phrases.openings.usual(word) if phrase == word else phrases.written(phrase)
        marks: set[object] = {int(stem_of_word[it]) for it in words}
        sense = self._first_sense(text) if self._grammar.tag(words[-1]) == NOUN else -1
        if sense >= 0:
            marks.add(("sense", sense))
        if self._grammar.language == "en":
            plain = [phrases.openings.vocabulary[it] for it in words]
            marks |= {*plain, *(_DERIVING.sub("", it) for it in plain)}
        return Keyword(text, int(stem_of_word[word]), sense), marks

    def concepts(self, keywords: list[Keyword]) -> list[Concept]:
        """The WordNet concepts just above two or more keywords."""
        lexicon = self._lexicon
        if lexicon is None:
            return []
        under: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for keyword in keywords:
            if keyword.sense >= 0:
                span = slice(*lexicon.lineage_offsets[keyword.sense : keyword.sense + 2])
                lineage = lexicon.lineage[span].tolist(), lexicon.lineage_steps[span].tolist()
                for synset, steps in zip(*lineage, strict=True):
                    if steps <= 2 and lexicon.depths[synset] >= _LEAST_DEPTH:
                        under[synset][keyword.stem] = steps
        found: dict[str, frozenset[int]] = {}
        for synset in sorted(under, key=lambda it: (-len(under[it]), -int(lexicon.depths[it]))):
            covered = frozenset[int]().union(*found.values())
            distances = [steps for stem, steps in under[synset].items() if stem not in covered]
            # Two words often meet by chance unless they meet at once.
            if len(distances) > 2 or distances == [1, 1]:
                found.setdefault(lexicon.heads[synset], frozenset(under[synset]))
        return [Concept(*each) for each in found.items()]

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
        anywhere = self._grammar.phrases.openings.uses[forms.indices]
        counts = look_up(uses, rows[best][entries], forms.indices) + anywhere / (anywhere + 9)
        usual = best_of_each(entries, counts, 1)
        return list(zip(rows[best].tolist(), forms.indices[usual].tolist(), strict=True))

    def _compounds(self, uses: Sparse) -> dict[tuple[int, int], int]:
        """The phrase to show for a (group, word) whose uses are mostly in it: "Red Sox"."""
        phrases = self._grammar.phrases
        often = uses.data >= 3
        rows, numbers, counts = rows_of(uses)[often], uses.indices[often], uses.data[often]
        words = phrases.words[numbers]
        content = (words >= 0) & (words < len(phrases.openings.corpus.words))
        two = content[:, 0] & content[:, 1] & (words[:, 2] < 0)
        rows, numbers, counts, words = rows[two], numbers[two], counts[two], words[two, :2]
        bound = (counts[:, None] >= 0.6 * look_up(uses, rows[:, None], words)).all(axis=1)
        return {
            (int(rows[entry]), word): int(numbers[entry])
            for entry in np.flatnonzero(bound)
            if fitness(self._grammar.shape(words[entry].tolist())) == 1
            for word in words[entry].tolist()
        }


def foreign_language(keywords: list[Keyword], language: str) -> str:
    """In an English corpus, the language whose function words are a group's keywords, if any."""
    words = {keyword.text.lower() for keyword in keywords}
    if language != "en" or len(words) < SHOWN:
        return ""
    code = max(_COMMON_LANGUAGES.split(), key=lambda it: len(words & stop_words(it)))
    return language_name(code) if 2 * len(words & stop_words(code)) >= SHOWN else ""
