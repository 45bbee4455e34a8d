"""Which sequences of word classes read as a name."""

import re
from functools import cache

from gistmap.naming.word_classes import NOUN, VERB

OTHER = "O"
"""Outside English, a word that is not known to be a noun."""
STATE = "upN"
"""The shape of "out of stock", which says what happened although it has one content word."""
FOREIGN = "?"
"""The shape of a phrase that is not in the corpus's main language."""
NOUN_PHRASES = ("N", "NN", "AN", "Nu", "Au", "HH")
DONE = frozenset({"ND", "DN"})
"""A thing and what was done to it: "phone stolen", "lost phone"."""

# Capitals are word classes. Small letters: p preposition, c conjunction, x "not", u particle,
# s single letter or number. F is a noun that says little, and L any other such word.
# H is one Chinese character, which is more often part of a word than a word, and U a unit.
_NOUN_PHRASE = "(?:[ADGNE]s?|[AD]c(?=[AD])|s(?=N)|[NEVA]u)*(?:[NE]s*|[NEVA]u)"
_SHAPES = (
    ("E", 0.75),
    ("N*pE", 0.5),
    ("[AN]+E", 0.85),
    ("G", 0.6),
    (f"[DG]{_NOUN_PHRASE}", 0.92),
    (_NOUN_PHRASE, 1.0),
    (f"{_NOUN_PHRASE}[pc]{_NOUN_PHRASE}", 0.92),
    (f"(?:{_NOUN_PHRASE}|A)x[DG]u?", 1.0),
    (f"{_NOUN_PHRASE}[DG]", 0.92),
    (STATE, 1.0),
    ("DD", 0.8),  # "arrived broken"
    (f"V{_NOUN_PHRASE}", 0.85),
    (f"[VGD]p{_NOUN_PHRASE}|[GV]{_NOUN_PHRASE}p{_NOUN_PHRASE}", 0.7),
    ("[AV]+N*G", 0.85),
    ("NA", 0.6),  # many an adjective is a noun too: "TV commercial"
    ("[AVDO]", 0.18),
    ("HH|HHN|NHH", 0.95),
    ("NH|HHH|HHHH", 0.75),
    ("O*N[NO]*(?:(?:c|p+)[NO]+)?s?", 0.85),
)


@cache
def fitness(shape: str) -> float:
    """From 1 for a noun phrase down to 0 for a fragment."""
    if "F" in shape or "L" in shape:
        telling = any(tag.isupper() and tag not in "FL" for tag in shape)
        return fitness(shape.replace("F", NOUN).replace("L", VERB)) * (0.8 if telling else 0.2)
    fit = next((fit for pattern, fit in _SHAPES if re.fullmatch(pattern, shape)), 0.0)
    return fit * (0.85 if "s" in shape else 1.0)
