"""Finding a code's own name and keywords in texts."""

import re
from collections.abc import Sequence

import numpy as np

from gistmap.arrays import Array
from gistmap.text.clauses import conjunctions
from gistmap.text.scan import UNSPACED_RUN
from gistmap.text.tokens import normalise

_SHORTEST_PLURAL = 5  # letters; "news" and "bus" are none


def phrases_of(name: str, keywords: Sequence[str], language: str) -> list[str]:
    """The keywords, after each thing that the name lists: "Food and drink" has two."""
    joins = ["[,;/&，、]", *(rf"\s{re.escape(it)}\s" for it in sorted(conjunctions(language)))]
    listed = re.split("|".join(joins), name, flags=re.IGNORECASE)
    return [phrase.strip() for phrase in (*listed, *keywords) if re.search(r"[^\W_]", phrase)]


def literal_matches(texts: Sequence[str], phrases: Sequence[Sequence[str]]) -> Array:
    """Texts by lists of phrases: whether the text holds any of them, in any letter case."""
    lowered = [normalise(text).lower() for text in texts]
    found = np.zeros((len(texts), len(phrases)), bool)
    for column, some in enumerate(phrases):
        if some:
            search = re.compile("|".join(map(_pattern, some))).search
            found[:, column] = [search(text) is not None for text in lowered]
    return found


def _pattern(phrase: str) -> str:
    """As whole words, with or without hyphens and a plural's s.

    Stems would go too far: "parking" would find "park", and "boarding" would find "on board".
    """
    words = re.split(r"[\s_-]+", normalise(phrase).lower())
    body = r"[\s-]*".join(map(re.escape, words))
    if UNSPACED_RUN.search(phrase):
        return body
    singular = body.removesuffix("s") if len(words[-1]) >= _SHORTEST_PLURAL else body
    return rf"(?<!\w){singular}s?(?!\w)"
