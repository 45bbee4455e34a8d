"""The last touches to a name: plurals and capitals."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from gistmap.arrays import Array
from gistmap.naming.candidates import Candidate
from gistmap.naming.grammar import Grammar
from gistmap.naming.shapes import DONE
from gistmap.naming.word_classes import NOUN, is_acronym, word_class
from gistmap.progress import printable
from gistmap.text.identifiers import IDENTIFIER

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet import Lexicon


class Speller:
    """`lexicon` is given for English only."""

    def __init__(self, grammar: Grammar, lexicon: "Lexicon | None") -> None:
        self._grammar, self._lexicon = grammar, lexicon
        self._openings = grammar.openings
        self._proper = cache(self._as_proper)

    def inside_sentence(self, candidate: Candidate) -> str:
        if candidate.parts:
            return self._joined(candidate.parts)
        if candidate.phrase < 0:
            return candidate.text
        if candidate.shape == NOUN:
            if candidate.text.islower() and self._grammar.after_for[candidate.phrase] > 0.6:
                return f"for {candidate.text}"
            return self.with_capitals(self._plural(candidate.phrase))
        return self.with_capitals(self._whole(candidate.phrase))

    def _joined(self, parts: tuple[Candidate, ...]) -> str:
        """A list that says a shared word once: "lost or stolen phone", "GIF and BMP files"."""
        names, shapes = [self.inside_sentence(it) for it in parts], [it.shape for it in parts]
        is_short = self._lexicon is not None and [it.count(" ") for it in names] == [1, 1]
        if not (is_short and parts[0].stems & parts[1].stems):
            return self._grammar.enumerate(names)
        (a, b), (c, d) = (names[it].split()[:: -1 if shapes[it] == "ND" else 1] for it in (0, 1))
        if b.removesuffix("s") == d.removesuffix("s") and shapes.count("VN") != 1:
            return f"{min(a, c)} or {max(a, c)} {d}" if set(shapes) <= DONE else f"{a} and {c} {d}"
        return f"{a} {b} and {d}" if a == c else f"{a} {b} and {c} {d}"

    def _whole(self, phrase: int) -> str:
        """An English phrase with the rest of a term that it cuts short: "with Apple Pay"."""
        phrases = self._grammar.phrases
        text, length = phrases.written(phrase), int((phrases.words[phrase] >= 0).sum())
        # Where the texts came without their small words, neighbours are no term.
        if length == 1 or self._lexicon is None or not self._grammar.has_determiners:
            return text
        starts = phrases.starts.indices[slice(*phrases.starts.indptr[phrase : phrase + 2])]
        first, last = phrases.kept[starts], phrases.kept[starts + length - 1]
        return f"{self._neighbour(first, -1)} {text} {self._neighbour(last, 1)}".strip()

    def _neighbour(self, places: Array, step: int) -> str:
        """The noun or name that stands beside most of these places, if there is one."""
        openings = self._openings
        beside = (places + step) % len(openings.words)
        beside = beside[openings.texts[beside] == openings.texts[places]]
        [(word, uses)] = Counter(openings.words[beside].tolist()).most_common(1) or [(-1, 0)]
        if uses <= max(2, len(places) / 2) or word >= len(openings.corpus.words):
            return ""
        forms = openings.forms[beside[(openings.words[beside] == word) & openings.in_prose[beside]]]
        spelled = openings.elect(word, Counter(forms.tolist()) or openings.votes(word), capitals=2)
        tag = self._grammar.tag(word)
        return spelled if tag == NOUN or (tag != "F" and not spelled.islower()) else ""

    def lowered(self, name: str) -> str:
        """A finished name as it would stand inside a sentence."""
        first = re.match(r"\w*", name)[0]  # type: ignore[index]  # the pattern always matches
        word = self._grammar.place_of_word.get(first.lower())
        small = name[:1].lower() + name[1:]
        if small in self._grammar.subjects:
            return small
        is_common = word is not None and self._grammar.is_common(word)
        return self.with_capitals(small) if is_common and first.istitle() else name

    def with_capitals(self, text: str) -> str:
        """Capitals for what is only ever a name, though these texts write it small: "egypt"."""
        return self._proper(text) or " ".join(self._proper(it) or it for it in text.split(" "))

    def _as_proper(self, text: str) -> str:
        lexicon = self._lexicon
        if lexicon is None or not text.islower() or len(text) < 3 or word_class(text) != NOUN:
            return ""
        if not self._grammar.has_case and is_acronym(text):
            return text.upper()
        word = self._grammar.place_of_word.get(text)
        if word is not None and not lexicon.base_forms(text):  # a product, if often capitalised
            return self._openings.elect(word, self._openings.votes(word), capitals=2)
        senses = (sense for lemma in lexicon.base_forms(text) for sense in lexicon.senses(lemma))
        heads = [lexicon.heads[sense] for sense in senses]
        if any(map(str.islower, heads)):
            return ""
        return next((head for head in heads if head.lower() == text), "")

    def _plural(self, word: int) -> str:
        """An English noun as on a folder: in the plural, if these texts count such things."""
        openings = self._openings
        plain, usual = openings.vocabulary[word], openings.usual(word)
        if self._lexicon is None or usual != plain or plain in self._grammar.subjects:
            return usual
        form = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch|sh)$", r"\1e", plain)) + "s"
        plural = self._grammar.place_of_word.get(form)
        if plural is None or openings.usual(plural) != form:
            return usual
        # "A card" shows that cards are counted; nobody writes "an oil".
        least = 0.01 if self._grammar.as_countable[word] > 0.03 else 0.25
        return form if openings.uses[plural] > least * openings.uses[word] else usual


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
