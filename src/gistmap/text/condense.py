"""A long text's opening in few words."""

import re
from collections.abc import Iterable

from gistmap.text.language import stop_words

_OPENING = 600
_WORD = re.compile(r"[^\W\d_][^\s.,;:!?()\[\]{}<>\"“”„«»|/\\*=]*")


def condensed(texts: Iterable[str], language: str) -> list[str]:
    """Each opening's distinct content words, which say as much of its subject in half the room."""
    stops = stop_words(language)

    def condense(text: str) -> str:
        words = dict.fromkeys(_WORD.findall(text, 0, _OPENING))
        return " ".join([word for word in words if word.lower() not in stops]) or text

    return [condense(text) for text in texts]
