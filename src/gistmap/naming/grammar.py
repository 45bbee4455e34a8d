"""Whether a run of words reads as a name, judged from word classes and without a tagger."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from gistmap.arrays import Array
from gistmap.naming.languages import Minorities
from gistmap.naming.shapes import OTHER, fitness
from gistmap.naming.subject_lists import listed
from gistmap.naming.word_classes import (
    ADJECTIVE,
    EITHER,
    GERUND,
    NOUN,
    PARTICIPLE,
    VERB,
    word_class,
)
from gistmap.text.corpus import Corpus
from gistmap.text.phrases import Openings, Phrases, find_phrases
from gistmap.text.scan import UNSPACED_RUN
from gistmap.text.tokens import split_tokens


@dataclass(frozen=True)
class _Words:
    """A language's function words, with spaces between."""

    conjunctions: str
    """The first joins two names."""
    prepositions: str = ""
    determiners: str = ""


_LANGUAGES = {
    "en": _Words("and or", "of for in on to by with from at", "a an the my your our their his its"),
    "de": _Words("und oder", "in im für von am"),
    "fr": _Words("et ou", "de d' du des en à au aux la l'", "le la l' les un une du des mon ma ce"),
    "es": _Words("y o", "de del en para la", "el la los las un una del al mi su de"),
    "it": _Words(
        "e o", "di d' del della dei delle in da", "il lo la l' i gli le un una del mio di"
    ),
    "pt": _Words("e ou", "de do da dos das em no na para", "o a os as um uma do da meu minha de"),
    "nl": _Words("en of", "van in voor op", "de het een mijn van"),
    "zh": _Words("与"),
    "ja": _Words("と", "の"),
    "th": _Words("และ"),
    "ru": _Words("и", "в на для"),
    "pl": _Words("i", "w na do"),
    "sv": _Words("och", "i på av"),
    "da": _Words("og", "i på af"),
    "no": _Words("og", "i på av"),
    "fi": _Words("ja"),
    "tr": _Words("ve"),
}
_UNLISTED = _Words("&")

# English names are written like headlines: "my card hasn't been delivered" is "card not delivered".
_AUXILIARIES = "is are was were be been being has have had got"
_NEGATIONS = "isn't aren't wasn't weren't hasn't haven't doesn't didn't won't isnt hasnt doesnt"
_PARTICLES = "up out off"
_BEFORE_VERB = "to i you we they can could will would should must can't cannot don't please"
_AFTER_VERB = "a an the my your it me them"
_EMPTY_WORDS = """use uses used using need needs needed want wants wanted try trying tried think
thought know make makes making made take takes taking took tell told give see look
looking help explain understand find good best better different possible able certain
specific various two three new next last current way ways question questions problem
problems issue issues people lot time times day days week weeks month months year
years today yesterday stuff kind writes wrote article inc corp ltd co com et al monday
tuesday wednesday thursday friday saturday sunday january february april june july
august september october november december"""
_FILLER = frozenset(_EMPTY_WORDS.split())
_TROUBLE = """not can't cannot never why still unable fail fails failed failing error problem
problems issue issues trouble wrong declined rejected denied refused broken stuck missing"""
_SHORTHAND = re.compile("[b-df-hj-np-tv-xz]{3,}")
"""Small letters without a vowel: "mths"."""
_NATIONAL = re.compile("[A-Z][a-z]+(?:an|ese|ish|i)")
_HAN_UNITS = "十百千万亿億元円年月日岁歳"


class Grammar:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.language = corpus.language.partition("+")[0]
        small = _LANGUAGES.get(self.language, _UNLISTED)
        self._conjunction = small.conjunctions.split()[0]
        self._links = dict.fromkeys([*small.conjunctions.split(), "&"], "c")
        self._links |= dict.fromkeys(small.prepositions.split(), "p")
        omitted, aliases = ["-"], {}
        if self.language == "en":
            self._links |= dict.fromkeys(_PARTICLES.split(), "u") | {"not": "x"}
            omitted += small.determiners.split() + _AUXILIARIES.split()
            aliases = dict.fromkeys(_NEGATIONS.split(), "not")
        self.openings = openings = Openings(corpus, aliases)
        signs = (
            word for word in openings.function_words if re.fullmatch(r"[b-hj-ru-z]|\d{1,4}", word)
        )
        self._links = dict.fromkeys(signs, "s") | self._links
        particles = [word for word, tag in self._links.items() if tag == "u"]
        self.phrases: Phrases = find_phrases(openings, self._links, particles, omitted)
        self.minorities = Minorities(self.phrases)
        share, after, before = openings.share, openings.after, openings.before
        closing = before(set(openings.function_words) - {"-"})
        self._as_noun = share(after(small.determiners.split()))
        self._as_verb = share(after(_BEFORE_VERB.split()) | before(_AFTER_VERB.split()))
        numbers = [it for it in openings.function_words if it[:1].isdigit()]
        self._is_unit = share(after(numbers)) > 0.5
        self._with_particle = share(before(_PARTICLES.split()))
        self._closing = share(closing)
        self.after_for = share(after(("for",)))
        self.as_countable = share(after(("a", "an")) & closing)
        self.has_determiners = bool(self._as_noun.any())
        self.has_case = any(form[0].isupper() for form in corpus.forms)
        self.is_character = np.array([len(word) == 1 for word in corpus.words] + [False])
        """Which content words are one Chinese character; false at -1."""
        padding = len(openings.vocabulary) - len(corpus.words) + 1
        self.stem_of_word = np.pad(corpus.stem_of_word, (0, padding), constant_values=-1)
        """-1 for function words, and for the padding that ends a phrase."""
        self.has_long_texts = len(corpus.tokens) > 30 * len(corpus)
        self.subjects = {it.name: it.field for it in listed(self.language).values()}
        """Names that are known to suit a folder, each with its wider field."""
        self.tag = cache(self._tag)
        self.is_common = cache(self._is_common)

    @cached_property
    def complaints(self) -> Array:
        """One for each short English text which says that something went wrong."""
        words = _TROUBLE.split() if self.language == "en" and not self.has_long_texts else []
        marked = self.openings.mark(words)
        marked[[self.place_of_word[it] for it in words if it in self.place_of_word]] = True
        found = np.bincount(self.openings.texts, marked[self.openings.words], len(self.corpus))
        return np.asarray(np.sign(found))

    def shape(self, words: list[int]) -> str:
        """The classes of a phrase's words."""
        return "".join([self.tag(word) for word in words])

    def fit(self, words: list[int], shape: str) -> float:
        """How well a phrase of that shape reads as a name in this corpus, from 0 to 1."""
        stems = [stem for stem in self.stem_of_word[words].tolist() if stem >= 0]
        if len({self.corpus.stems[stem][:6] for stem in stems}) < len(stems):
            return 0  # it repeats itself: "economic economy"
        fit = fitness(shape)
        if self.openings.vocabulary[words[0]].isdigit() or any(self._is_unit[it] for it in words):
            fit *= 0.3  # mostly an amount: "400 refugees", "billion francs"
        if self.language != "en" or not fit:
            return fit
        usual = self.openings.usual
        if self.has_case and any(_SHORTHAND.fullmatch(usual(it)) for it in words):
            fit *= 0.8
        if len(shape) == 1:
            is_adjective = self._closing[words[0]] < 0.35 and _NATIONAL.fullmatch(usual(words[0]))
            return 0.7 * fit if is_adjective else fit
        if self.has_long_texts and not re.fullmatch("[ANHsupc]+", shape):
            fit *= 0.75  # a clause can name what short messages say, but not what articles cover
        if shape[0] == PARTICIPLE and self._as_verb[words[0]] > 0.25:
            fit *= 0.75  # "charged fee" comes from "charged a fee"
        for place in range(1, len(shape)):
            is_title = shape[place - 1] == NOUN and usual(words[place - 1]).islower()
            if is_title and usual(words[place]).istitle():
                return 0.75 * fit  # "coach Robinson"
        return fit

    def _is_common(self, word: int) -> bool:
        """False if a third of a word's uses have a capital, as people often leave one out."""
        openings = self.openings
        return openings.elect(word, openings.votes(word), capitals=2) == openings.vocabulary[word]

    def has_stray_capital(self, word: int) -> bool:
        """Whether an English word is no noun, and only stands in headings or opens sentences."""
        is_noun = self.language != "en" or word_class(self.openings.vocabulary[word]) == NOUN
        return not is_noun and sum(self.openings.votes(word).values()) < 1

    def enumerate(self, names: Sequence[str]) -> str:
        """Several names as one: "A, B and C"."""
        if len(names) == 1:
            return names[0]
        comma = "、" if self.language in ("zh", "ja") else ", "
        space = "" if UNSPACED_RUN.match(self._conjunction) else " "
        return space.join([comma.join(names[:-1]), self._conjunction, names[-1]])

    def has_link(self, name: str) -> bool:
        """Whether a name is a list or a clause, which would be hard to read inside a list."""
        words = name.split() if name.isascii() else split_tokens([name], self.language).forms
        return any(self._links.get(word, "s") in "cpx" for word in words) or "," in name

    def stem_columns(self, other: Corpus) -> Array:
        """The place of each of another corpus's stems among this one's, or -1."""
        return np.array([self._place_of_stem.get(stem, -1) for stem in other.stems], int)

    @cached_property
    def place_of_word(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.corpus.words)}

    @cached_property
    def _place_of_stem(self) -> dict[str, int]:
        return {stem: place for place, stem in enumerate(self.corpus.stems)}

    def _tag(self, word: int) -> str:
        openings = self.openings
        plain = openings.vocabulary[word]
        if word >= len(openings.corpus.words):
            return self._links[plain]
        if len(plain) == 1:
            return "U" if plain in _HAN_UNITS else "H"
        if self._is_unit[word]:
            return "F"
        if self.language == "en":
            return self._english_tag(word)
        if (
            self.language == "de"
            and plain.endswith(("n", "s"))
            and plain[:-1] in self.place_of_word
        ):
            return OTHER if openings.usual(word) == plain else EITHER  # a dative or genitive
        if openings.usual(word) != plain:
            return NOUN
        if self.language == "de":
            return OTHER if self.has_case else NOUN
        return OTHER if self.has_determiners and self._as_noun[word] < 0.15 else NOUN

    def _english_tag(self, word: int) -> str:
        """The dictionary's class, unless these texts use the word otherwise."""
        openings = self.openings
        plain = openings.vocabulary[word]
        known = word_class(plain)
        if plain in ("ups", "outs", "offs") and self.is_common(word):
            return "F"
        if plain in _FILLER:
            return "F" if known == NOUN else "L"
        if known in (NOUN, EITHER) and self._with_particle[word] > 0.5:
            return ADJECTIVE  # the "top" of "top up" cannot end a name
        if known == NOUN:
            return GERUND if plain.endswith("ing") and self._as_verb[word] > 0.4 else NOUN
        # A capital makes a name, except of an adjective that leans on the next word: "Greek".
        if not self.is_common(word) and (known != ADJECTIVE or self._closing[word] > 0.35):
            return NOUN
        if known not in (VERB, EITHER):
            return known
        if self._as_noun[word] > max(self._as_verb[word], 0.15):
            return NOUN
        return VERB if self._as_verb[word] > 0.3 else known
