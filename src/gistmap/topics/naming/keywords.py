"""A group's keywords: its weightiest words, each once, and the concepts that cover them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from gistmap.arrays import Sparse, group_sums, one_hot
from gistmap.text.language import language_name, stop_words
from gistmap.topics.naming.grammar import Grammar, fitness
from gistmap.topics.naming.groups import Groups, best_of_each, look_up, rows_of

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet import Lexicon

SHOWN = 8
_EXAMINED = 14
_COMMON_LANGUAGES = "es pt fr it de nl ru uk pl cs sv da no fi tr id ro hu ar"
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
        self._sense = cache(self._first_sense)

    def of(self, groups: Groups, uses: Sparse) -> list[list[Keyword]]:
        """Best first. `uses` counts each group's texts that hold each phrase."""
        grammar = self._grammar
        stem_of_word = grammar.phrases.openings.corpus.stem_of_word
        compounds = self._compounds(uses)
        found: list[list[Keyword]] = [[] for _ in groups.sizes]
        for row, entries in groupby(self._weightiest(groups), key=lambda entry: entry[0]):
            seen: set[int] = set()
            for _, word in entries:
                phrase = compounds.get((row, word), word)
                words = grammar.phrases.words[phrase, : 1 + (phrase != word)].tolist()
                stems = {int(stem_of_word[it]) for it in words}
                shape = grammar.shape(words)
                if (
                    shape in ("F", "L", "R")
                    or (stem_of_word[word] in seen)
                    or len(found[row]) == SHOWN
                ):
                    continue
                seen |= stems
                text = (
                    grammar.phrases.plain(word)
                    if phrase == word
                    else grammar.phrases.written(phrase)
                )
                sense = self._sense(text) if shape.endswith("N") else -1
                if sense < 0 or all(sense != other.sense for other in found[row]):
                    found[row].append(Keyword(text, int(stem_of_word[word]), sense))
        return found

    def concepts(self, keywords: list[Keyword]) -> list[Concept]:
        """The WordNet concepts just above two or more keywords."""
        lexicon = self._lexicon
        if lexicon is None:
            return []
        under = defaultdict(list)
        for keyword in keywords:
            if keyword.sense >= 0:
                span = slice(*lexicon.lineage_offsets[keyword.sense : keyword.sense + 2])
                for synset in lexicon.lineage[span][lexicon.lineage_steps[span] <= 2].tolist():
                    under[synset].append(keyword)
        found: dict[str, list[Keyword]] = {}
        covered: set[Keyword] = set()
        for synset in sorted(under, key=lambda it: (-len(under[it]), -int(lexicon.depths[it]))):
            if len(set(under[synset]) - covered) > 1 and lexicon.depths[synset] >= _LEAST_DEPTH:
                found.setdefault(lexicon.heads[synset], under[synset])
                covered.update(under[synset])
        return [Concept(name, frozenset(it.stem for it in found[name])) for name in found]

    def _first_sense(self, text: str) -> int:
        lexicon = self._lexicon
        if lexicon is None:
            return -1
        # Of "weapons" and "weapon", the lemma with more senses is the ordinary one.
        senses = max(map(lexicon.senses, lexicon.base_forms(text)), key=len, default=())
        if len(senses) == 0:
            return -1
        # WordNet knows few of today's names: its "Apple" is a fruit.
        return int(senses[0]) if text.islower() == lexicon.heads[senses[0]].islower() else -1

    def _weightiest(self, groups: Groups) -> list[tuple[int, int]]:
        """(group, word) for each group's top stems, in the form that it uses most."""
        corpus = self._grammar.phrases.openings.corpus
        weights = groups.weights
        rows = rows_of(weights)
        best = best_of_each(rows, weights.data, _EXAMINED)
        best = best[(weights.data[best] > 1e-3)]
        forms = one_hot(corpus.stem_of_word, len(corpus.stems)).T.tocsr()[weights.indices[best]]
        entries = rows_of(forms)
        counts = group_sums(corpus.counts, groups.labels, len(groups.sizes))
        usual = best_of_each(entries, look_up(counts, rows[best][entries], forms.indices), 1)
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
