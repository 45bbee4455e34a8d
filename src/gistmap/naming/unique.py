"""Names that differ by more than case, inflection or the order of their words."""

import re
from collections.abc import Iterable

from gistmap.text.language import stem
from gistmap.text.scan import UNSPACED_RUN

_WORD = re.compile(r"[^\s,、&-]+")
_IGNORED = frozenset({"and", "or", "of", "for", "in", "on", "to", "the"})


class Taken:
    def __init__(self, language: str, names: Iterable[str] = ()) -> None:
        self._language = language
        self._keys = {self._key(name) for name in names}

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._keys

    def add(self, name: str) -> None:
        self._keys.add(self._key(name))

    def copy(self) -> "Taken":
        twin = Taken(self._language)
        twin._keys = set(self._keys)
        return twin

    def _key(self, name: str) -> tuple[str, ...]:
        spaced = UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", name.casefold())
        words = [word for word in _WORD.findall(spaced) if word not in _IGNORED]
        return tuple(sorted(stem(words, self._language)))
