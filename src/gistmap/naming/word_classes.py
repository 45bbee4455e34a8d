"""The likeliest class of an English word: a guess from its ending, corrected from WordNet."""

import re
from functools import cache
from pathlib import Path

NOUN, EITHER, VERB, ADJECTIVE, ADVERB, PARTICIPLE, GERUND = "NEVARDG"
"""`EITHER` is as often a verb as a noun."""

ACRONYM = "C"
TABLE = Path(__file__).with_suffix(".txt")
FIELDS = TABLE.with_name("fields.txt")
QUALITIES = TABLE.with_name("qualities.txt")
_ENDINGS = re.compile(
    r".{2,}?(?:(?P<D>[^e]ed)|(?P<G>ing)|(?P<R>.ly)|(?P<V>ize|ify)"
    r"|(?P<A>.(?:al|ic|ous|ive|ble|less|ful|ish|lar)))"
)


def word_class(word: str) -> str:
    table = _table()
    if word in table:
        return NOUN if table[word] == ACRONYM else table[word]
    if word.endswith("s"):
        bases = (word[:-1], re.sub("ies$", "y", word), re.sub("(?<=[hsxo])es$", "", word))
        if VERB in (table.get(base) or guess(base) for base in bases):
            return VERB
    return guess(word)


def is_acronym(word: str) -> bool:
    """Whether WordNet writes this word only in capitals: "dna"."""
    return _table().get(word) == ACRONYM


def guess(word: str) -> str:
    """By its ending alone."""
    ending = _ENDINGS.fullmatch(word)
    return str(ending.lastgroup) if ending else NOUN


@cache
def _table() -> dict[str, str]:
    table: dict[str, str] = {}
    for line in TABLE.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            table.update(dict.fromkeys(line[2:].split(), line[0]))
    return table


def is_field(phrase: str) -> bool:
    return not fields().isdisjoint([phrase, phrase.removesuffix("s")])


@cache
def fields() -> frozenset[str]:
    """WordNet's topic domains, such as "sport" and "computer science"."""
    return frozenset(it for it in FIELDS.read_text("utf-8").splitlines() if it[0] != "#")


@cache
def qualities() -> dict[str, list[str]]:
    """Nouns for what an adjective describes: "size" for "small", "rudeness" for "rude"."""
    lines = (it.split() for it in QUALITIES.read_text("utf-8").splitlines() if it[0] != "#")
    return {adjective: nouns for adjective, *nouns in lines}
