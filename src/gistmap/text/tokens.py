"""Texts to tokens, and a token to the word that it stands for."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gistmap.arrays import Array
from gistmap.text.scan import DIGIT, LETTER, NEWLINE, SPACE, UNSPACED_RUN, Block, join

_APOSTROPHE = re.compile("[’‘ʼ´]")
# Soft hyphens, joiners, direction marks, emoji selectors, Arabic stretching, trade marks.
_IGNORED = re.compile("[\xad\u0640\u200d-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff™℠]")
_ELISION = re.compile(
    r"\b((?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quelqu|un|all|dall|dell|nell|sull|quest|quell)')"
    r"(?=[aeiouyhàâéèêîïíòóôúœ])",
    re.IGNORECASE,
)
_ELIDED = "\x1f"
"""Counts as a space, and tells that the apostrophe before it is no quotation mark."""
_ELIDING_LANGUAGES = {"fr", "it", "ca"}
# Arabic and Hebrew vowel points, stress marks, and the dot that lower case leaves of İ.
_OPTIONAL_MARKS = re.compile("[\u064b-\u0652\u0670\u05b0-\u05bd\u0301\u0307]")
_CLITIC = re.compile(r"'(?:s|m|d|ll|re|ve)$")
_NOT_CONTENT = re.compile(r"[\d']+(?:st|nd|rd|th|s|am|pm|er|e|ème|o|a)?|[ぁ-ゟ]{1,2}")
_HAN = re.compile("[\u3400-\u9fff]")


class Tokens(NamedTuple):
    """The tokens of a batch of texts, as places in `forms`."""

    forms: list[str]
    tokens: Array
    lengths: Array


def split_tokens(texts: Sequence[str], language: str) -> Tokens:
    """Words, runs of punctuation and single line breaks."""
    joined = join(_segment([normalise(text) for text in texts]))
    if not _ELIDING_LANGUAGES.isdisjoint(language.split("+")):
        joined = _ELISION.sub(rf"\1{_ELIDED}", joined)
    block = Block(joined)
    classes = np.minimum(block.kinds, DIGIT) - SPACE
    classes[_symbols_inside_words(block)] = DIGIT - SPACE
    starts, ends = block.runs(classes, alone=block.kinds == NEWLINE)
    firsts, tokens = _number(block.hashes(starts, ends))
    lengths = np.diff(np.searchsorted(starts, block.borders))
    return Tokens(block.strings(starts[firsts], ends[firsts]), tokens, lengths)


def normalise(text: str) -> str:
    """One spelling for characters that Unicode has several of."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", _IGNORED.sub("", _APOSTROPHE.sub("'", text)))
    # NFKC takes the Thai and Lao vowel "am" apart, which their dictionaries don't expect.
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def word_of(form: str, language: str) -> str:
    """A token in lower case, without a possessive or optional marks."""
    if language == "tr":
        # Turkish has a dotless i, and sets the endings of names off with an apostrophe.
        form = form.replace("I", "ı").partition("'")[0]
    word = form.lower()
    if not word.isascii():
        word = _OPTIONAL_MARKS.sub("", word)
    return _CLITIC.sub("", word) if "'" in word else word


def is_content(word: str) -> bool:
    """Whether a word can say what a text is about, if it is no stop word."""
    if word.isalpha() and word.isascii():
        return 1 < len(word) <= 40
    if len(word) < 2:
        return _HAN.match(word) is not None
    is_word = word[0].isalnum() or word[1].isalpha()
    return is_word and len(word) <= 40 and word[-1] != "'" and not _NOT_CONTENT.fullmatch(word)


def _segment(texts: list[str]) -> list[str]:
    """Put spaces between the words of scripts that have none."""
    runs = [run for text in texts if not text.isascii() for run in UNSPACED_RUN.findall(text)]
    if not runs:
        return texts
    from icu4py.breakers import WordBreaker

    # ICU picks its dictionary by script, and reads each line on its own.
    spaced = iter(" ".join(WordBreaker("\n".join(runs), "en")).split("\n"))
    return [UNSPACED_RUN.sub(lambda _: f" {next(spaced)} ", text) for text in texts]


def _symbols_inside_words(block: Block) -> Array:
    """Where the symbols are in don't, l', e-mail, U.S, C#, C++, .NET and Node.js."""
    codes, kinds = block.codes, block.kinds

    def is_initial(at: Array) -> Array:
        return np.asarray((kinds[at] == LETTER) & (kinds[at - 1] < DIGIT))

    def starts_word(at: Array, word: str) -> Array:
        for place, letter in enumerate(word):
            at = at[codes[at + place] | 32 == ord(letter)]
        return np.asarray(at[kinds[at + len(word)] < DIGIT])

    quote, hyphen, dot, sharp, plus = map(block.find, "'-.#+")
    quote = quote[kinds[quote - 1] >= DIGIT]
    plus = plus[(kinds[plus - 1] == LETTER) & (codes[plus + 1] == ord("+"))]
    plus = plus[kinds[plus + 2] < LETTER]
    dot = dot[kinds[dot + 1] == LETTER]
    return np.concatenate(
        [
            quote[(kinds[quote + 1] == LETTER) | (codes[quote + 1] == ord(_ELIDED))],
            hyphen[is_initial(hyphen - 1) & (kinds[hyphen + 1] == LETTER)],
            dot[is_initial(dot - 1) & (kinds[dot + 2] < DIGIT)],
            starts_word(dot + 1, "net") - 1,
            starts_word(dot + 1, "js") - 1,
            sharp[is_initial(sharp - 1) & (kinds[sharp + 1] < LETTER)],
            plus,
            plus + 1,
        ]
    )


def _number(hashes: Array) -> tuple[Array, Array]:
    """Where each distinct value first appears, in order, and each value's place among those."""
    distinct, places = np.unique(hashes, return_inverse=True)
    firsts = np.full(len(distinct), len(hashes))
    np.minimum.at(firsts, places, np.arange(len(hashes)))
    order = np.argsort(firsts)
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return firsts[order], ranks[places]
