"""Texts that are not in the corpus's main language."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from gistmap.arrays import Array
from gistmap.text.language import language_name, stop_words
from gistmap.text.phrases import Phrases

_COMMON_LANGUAGES = "es pt fr it de nl ru uk pl cs sv da no fi tr id ro hu ar"
_LEAST_SIGNS = 4


class Minorities:
    """Tells a mixed corpus's texts apart by their function words."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self._codes = phrases.openings.corpus.language.split("+")

    @cached_property
    def phrases(self) -> Array:
        """Which phrases the texts in the main language hardly use."""
        if len(self._codes) == 1:
            return np.zeros(len(self._phrases.words), bool)
        ours, theirs = (it @ self._phrases.counts for it in (self._of_text == 0, self._of_text > 0))
        return np.asarray(theirs > 4 * ours)

    def language_of(self, texts: Array, keywords: Collection[str]) -> str:
        """The lesser language that holds this group together, if any."""
        if self._codes[0] != "en":  # we know the languages' names only in English
            return ""
        # A language too rare to be the corpus's leaves its function words among the keywords.
        words = {keyword.lower() for keyword in keywords}
        code = max(_COMMON_LANGUAGES.split(), key=lambda it: len(words & stop_words(it)))
        found = [code] if len(words & stop_words(code)) >= _LEAST_SIGNS else []
        for place, code in enumerate(self._codes[1:], 1):
            speaks = self._of_text == place
            if speaks[texts].sum() > 0.7 * max(len(texts), speaks.sum()):
                found.append(code)
        return language_name(found[0]) if found else ""

    @cached_property
    def _of_text(self) -> Array:
        """Each text's place among the corpus's languages, or -1 if it shows no sign of any."""
        openings = self._phrases.openings
        marks = (openings.mark(stop_words(code))[openings.words] for code in self._codes)
        signs = np.array([np.bincount(openings.texts, it, len(openings.corpus)) for it in marks])
        return np.where(np.ptp(signs, axis=0) > 0, signs.argmax(axis=0), -1)
