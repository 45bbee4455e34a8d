"""The phrases of a corpus, and their word classes, which are guessed without a tagger."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

import numpy as np

from gistmap.arrays import Array, Sparse
from gistmap.mentions.lists import read_list
from gistmap.naming.languages import Minorities
from gistmap.naming.word_classes import ADJECTIVE, EITHER, NOUN, VERB, word_class
from gistmap.text.corpus import Corpus, number
from gistmap.text.phrases import Openings, find_phrases
from gistmap.text.scan import UNSPACED_RUN


@dataclass(frozen=True)
class _FunctionWords:
    """Each field has spaces between its words. The first conjunction joins two names."""

    conjunctions: str
    prepositions: str = ""
    determiners: str = ""
    negations: str = ""


_LANGUAGES = {
    "en": _FunctionWords(
        "and or", "of for in on to by with from at", "a an the my your our their his its", "no"
    ),
    "de": _FunctionWords("und oder", "in im für von am", "", "nicht kein keine keinen ohne"),
    "fr": _FunctionWords(
        "et ou",
        "de d' du des en à au aux la l'",
        "le la l' les un une du des mon ma ce",
        "pas sans aucun aucune",
    ),
    "es": _FunctionWords(
        "y o", "de del en para la", "el la los las un una del al mi su de", "no sin ningún ninguna"
    ),
    "it": _FunctionWords(
        "e o",
        "di d' del della dei delle in da",
        "il lo la l' i gli le un una del mio di",
        "non senza nessun nessuna",
    ),
    "pt": _FunctionWords(
        "e ou",
        "de do da dos das em no na para",
        "o a os as um uma do da meu minha de",
        "não sem nenhum nenhuma",
    ),
    "nl": _FunctionWords("en of", "van in voor op", "de het een mijn van", "niet geen zonder"),
    "zh": _FunctionWords("与", negations="不 没 没有"),
    "ja": _FunctionWords("と", "の"),
    "th": _FunctionWords("และ", negations="ไม่"),
    "ru": _FunctionWords("и", "в на для", negations="не нет без"),
    "pl": _FunctionWords("i", "w na do", negations="nie bez"),
    "sv": _FunctionWords("och", "i på av", negations="inte ingen inget inga"),
    "da": _FunctionWords("og", "i på af", negations="ikke ingen"),
    "no": _FunctionWords("og", "i på av", negations="ikke ingen"),
    "fi": _FunctionWords("ja", negations="ei"),
    "tr": _FunctionWords("ve"),
}

# English names are written like headlines: "my card hasn't been delivered" is "card not delivered".
_OMITTED = "is are was were be been being has have had got very really so quite too"
_NOT = "isn't aren't wasn't weren't hasn't haven't don't doesn't didn't won't never"
_CANNOT = "can't couldn't"
_ALIASES = {
    form: alias
    for alias, words in (("not", _NOT), ("cannot", _CANNOT))
    for word in words.split()
    for form in (word, word.replace("'", ""))
}
_ENGLISH_LINKS = {"up": "u", "out": "u", "off": "u", "not": "x", "cannot": "k", "nothing": "k"}
_BEFORE_VERB = "to i you we they can could will would should must cannot please"
_AFTER_VERB = "a an the my your it me them"
_NEGATED_WORDS = 3
_INFLECTIONS = (("", ""), ("", "s"), ("e", "ed"), ("e", "ing"))
_ROOT = 6
"""Words that start with this many equal letters are taken for forms of one."""

OTHER = "O"
"""Outside English, a word that is not known to be a noun."""
UNIT = "U"
"""A word that mostly follows a number."""
_SHORT_TEXT = 30
"""Tokens."""


class Kind(StrEnum):
    """The kinds of phrase that can be a name, each as a pattern of word classes.

    Capitals are word classes, with H for one Chinese character. Small letters: p preposition,
    c conjunction, u particle, s single letter or number; n "no", x "not", k "cannot".
    """

    NOUN = "(?:Ns?|E(?=.)|[NEVA]u)*(?:Ns*|[NEVA]u)|sN+|HH|HHN|NHH"
    EITHER = "[ANE]*E|NH|HHH|HHHH"
    QUALIFIED = "{thing}|O+N+|N+O+"
    LINKED = "{thing}[pc]{thing}|O*N+O*[pc]+[NO]+"
    STATE = "{thing}Du?|upN"
    PREDICATE = "N+A"
    NEGATED = "(?:{thing}|A)x[ADG]u?|n{thing}|x[AD]|kp?[VE][up]?N?|nO|npN"
    ACTION = "[AVN]*G|V{thing}|[VGD]p{thing}|[GV]{thing}p{thing}"
    QUALITY = "A|[AD]c[AD]|O(?:cO)?"
    VERB = "[VDH]"


_THING = "(?:[ADGNE]s?|[AD]c(?=[AD])|[NEVA]u)*(?:[NE]s*|[NEVA]u)"


@cache
def kind_of(shape: str) -> Kind | None:
    """The first kind that has these word classes; None for a fragment."""
    return next((it for it in Kind if re.fullmatch(it.format(thing=_THING), shape)), None)


class Grammar:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.language = corpus.language.partition("+")[0]
        is_english, small = (
            self.language == "en",
            _LANGUAGES.get(self.language, _FunctionWords("&")),
        )
        self._conjunction = small.conjunctions.split()[0]
        self.openings = openings = Openings(corpus, _ALIASES if is_english else {})
        signs = filter(re.compile(r"[b-hj-ru-z]|\d{1,4}").fullmatch, openings.function_words)
        self._links = (
            dict.fromkeys(signs, "s")
            | dict.fromkeys([*small.conjunctions.split(), "&"], "c")
            | dict.fromkeys(small.prepositions.split(), "p")
            | dict.fromkeys(small.negations.split(), "n")
            | (_ENGLISH_LINKS if is_english else {})
        )
        omitted = f"- {small.determiners} {_OMITTED}".split() if is_english else ["-"]
        self.phrases = find_phrases(openings, self._links, self._tagged("u"), omitted)
        share, after, before = openings.share, openings.after, openings.before
        self._as_noun = share(after(small.determiners.split()))
        self._as_verb = share(after(_BEFORE_VERB.split()) | before(_AFTER_VERB.split()))
        self._is_unit = (
            share(after([it for it in openings.function_words if it[:1].isdigit()])) > 0.5
        )
        self._with_particle = share(before(self._tagged("u")))
        ends = np.diff(openings.texts, append=-1) != 0
        self.as_last = share(before(set(openings.function_words) - {"-"}) | ends)
        """The share of each word's uses that no content word follows."""
        self._has_determiners = bool(self._as_noun.any())
        self.has_case = any(form[0].isupper() for form in corpus.forms)
        self.is_character = np.array([len(word) == 1 for word in corpus.words] + [False])
        """Which content words are one Chinese character; false at -1."""
        padding = len(openings.vocabulary) - len(corpus.words) + 1
        self.stem_of_word = np.pad(corpus.stem_of_word, (0, padding), constant_values=-1)
        """-1 for function words, and for the padding that ends a phrase."""
        self.is_negation = np.append(openings.mark(self._tagged("nxk")), False)
        self.is_sign = np.append(openings.mark(self._tagged("s")), False)
        self.is_generic, self.is_verdict = self._listed("narrative"), self._listed("verdict")
        self.is_generic |= self.is_verdict
        self.has_long_texts = len(corpus.tokens) > _SHORT_TEXT * len(corpus)
        self.minorities = Minorities(self.phrases)
        self.tag = cache(self._tag)
        self.is_common = cache(self._is_common)

    @cached_property
    def negated(self) -> Sparse:
        """Texts by phrases: one where the phrase closely follows a negation in its clause."""
        openings, first = self.openings, self.phrases.spans[0]
        places = np.arange(len(openings.words))
        stops = [it for it in openings.function_words if not it[:1].isalnum() or it == "but"]
        starts = openings.after(stops) | (np.diff(openings.texts, prepend=-1) != 0)
        clause = np.maximum.accumulate(np.where(starts, places, 0))
        negation = np.maximum.accumulate(np.where(self.is_negation[openings.words], places, -1))
        denied = (negation >= clause) & (negation < places) & (places - negation <= _NEGATED_WORDS)
        return self.phrases.counts_of(denied[first])

    @cached_property
    def has_gap(self) -> Array:
        """Which phrases mostly run across a word that was left out, such as "was"."""
        phrases, (first, last) = self.phrases, self.phrases.spans
        lengths = np.repeat(phrases.lengths, np.diff(phrases.starts.indptr))
        return phrases.share(last - first >= lengths) > 0.5

    def repeats(self, stems: Array) -> Array:
        """Which rows of stems say one thing twice: "economic economy"."""
        roots = np.sort(self._roots[stems], axis=1)
        return np.asarray(((roots[:, 1:] == roots[:, :-1]) & (roots[:, 1:] >= 0)).any(axis=1))

    @cached_property
    def _roots(self) -> Array:
        return np.append(number([it[:_ROOT] for it in self.corpus.stems])[1], -1)

    def _listed(self, heading: str) -> Array:
        """A mask over the vocabulary, false at -1, of English words that name no subject."""
        words = read_list("generic-words.txt")[heading] if self.language == "en" else []
        words = [it for it in words if it.islower()]
        forms = {it.removesuffix(old) + new for it in words for old, new in _INFLECTIONS}
        marked = np.zeros(len(self.stem_of_word), bool)
        marked[[self.place_of_word[it] for it in forms if it in self.place_of_word]] = True
        return marked

    def shape(self, words: Sequence[int]) -> str:
        """The classes of a phrase's words."""
        return "".join([self.tag(word) for word in words if word >= 0])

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

    @cached_property
    def place_of_word(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.corpus.words)}

    def _tagged(self, tags: str) -> list[str]:
        return [word for word, tag in self._links.items() if tag in tags]

    def _is_common(self, word: int) -> bool:
        """False if a third of a word's uses have a capital, as people often leave one out."""
        openings = self.openings
        return openings.elect(word, openings.votes(word), capitals=2) == openings.vocabulary[word]

    def _tag(self, word: int) -> str:
        openings = self.openings
        plain = openings.vocabulary[word]
        if word >= len(self.corpus.words):
            return self._links[plain]
        if self._is_unit[word]:
            return UNIT
        if len(plain) == 1:
            return "H"
        if self.language == "en":
            return self._english_tag(word)
        if openings.usual(word) != plain:
            return NOUN
        if self.language == "de":
            return OTHER if self.has_case else NOUN
        return OTHER if self._has_determiners and self._as_noun[word] < 0.15 else NOUN

    def _english_tag(self, word: int) -> str:
        """The dictionary's class, unless these texts use the word otherwise."""
        plain = self.openings.vocabulary[word]
        known = word_class(plain)
        if known in (NOUN, EITHER) and self._with_particle[word] > 0.5:
            return VERB  # the "top" of "top up" cannot end a name
        if known == NOUN:
            return NOUN
        # A capital makes a name, except of an adjective that leans on the next word: "Greek".
        if not self.is_common(word) and (known != ADJECTIVE or self.as_last[word] > 0.35):
            return NOUN
        if known not in (VERB, EITHER):
            return known
        if self._as_noun[word] > max(self._as_verb[word], 0.15):
            return NOUN
        return VERB if self._as_verb[word] > 0.3 else known
