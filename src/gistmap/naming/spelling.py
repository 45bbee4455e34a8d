"""The last touches to a name: plurals and capitals."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from gistmap.naming.candidates import Candidate
from gistmap.naming.grammar import Grammar, Kind
from gistmap.naming.word_classes import NOUN, is_acronym, word_class
from gistmap.progress import printable
from gistmap.text.identifiers import IDENTIFIER

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet import Lexicon

_PLURAL_SHARE = 0.3


class Speller:
    """`lexicon` is given for English only."""

    def __init__(self, grammar: Grammar, lexicon: "Lexicon | None") -> None:
        self._grammar, self._lexicon = grammar, lexicon
        self._openings = grammar.openings
        self._proper = cache(self._as_proper)

    def inside_sentence(self, candidate: Candidate) -> str:
        if candidate.parts:
            return self._grammar.enumerate([self.inside_sentence(it) for it in candidate.parts])
        if candidate.phrase < 0:
            return candidate.text
        if candidate.kind == Kind.NOUN and candidate.phrase < len(self._grammar.corpus.words):
            return self.with_capitals(self._plural(candidate.phrase))
        text = self._grammar.phrases.written(candidate.phrase)
        if candidate.kind == Kind.PREDICATE and self._grammar.has_gap[candidate.phrase]:
            *thing, quality = text.split()  # from "the staff were friendly"
            text = " ".join([quality, *thing])
        return self.with_capitals(text)

    def with_capitals(self, text: str) -> str:
        """Capitals for what is only ever a name, though these texts write it small: "egypt"."""
        return self._proper(text) or " ".join(self._proper(it) or it for it in text.split(" "))

    def _as_proper(self, text: str) -> str:
        lexicon = self._lexicon
        if lexicon is None or not text.islower() or len(text) < 3 or word_class(text) != NOUN:
            return ""
        if not self._grammar.has_case and is_acronym(text):
            return text.upper()
        senses = (sense for lemma in lexicon.base_forms(text) for sense in lexicon.senses(lemma))
        heads = [lexicon.heads[sense] for sense in senses]
        if any(map(str.islower, heads)):
            return ""
        return next((head for head in heads if head.lower() == text), "")

    def _plural(self, word: int) -> str:
        """An English noun as on a folder: in the plural, if these texts count such things."""
        openings = self._openings
        plain, usual = openings.vocabulary[word], openings.usual(word)
        if self._lexicon is None or usual != plain:
            return usual
        form = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch|sh)$", r"\1e", plain)) + "s"
        plural = self._grammar.place_of_word.get(form)
        if plural is None or openings.usual(plural) != form:
            return usual
        return form if openings.uses[plural] > _PLURAL_SHARE * openings.uses[word] else usual


def sentence_case(text: str) -> str:
    """A capital first, unless the first word has its own, like "iPhone"."""
    first = text.replace("-", " ").partition(" ")[0]
    return text[0].title() + text[1:] if first.islower() else text


def opening_words(texts: Iterable[str]) -> str:
    """The start of the shortest text: the name of a group that has no content words."""
    shortest = min(
        sorted(filter(str.strip, (IDENTIFIER.sub("", it) for it in texts))), key=len, default="…"
    )
    return printable(" ".join(shortest.split()[:5])[:40].strip())
