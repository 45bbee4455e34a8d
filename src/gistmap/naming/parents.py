"""A parent's name as a list of its topics' names."""

import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np

_MOST_LISTED = 3
_ENOUGH, _HALF = 0.7, 0.5
"""Shares of a parent's texts: at which its list stops, and below which it must show a gap."""
_SAME_WORD = 4
"""Letters that the forms of a word share."""


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def keywords(self) -> tuple[str, ...]: ...


def listed(children: Sequence[Named], sizes: Sequence[int], language: str) -> str:
    """Such as "Lights and speaker volume". Of many children, the largest that hold most texts."""
    order = sorted(range(len(children)), key=lambda it: -sizes[it])
    held = np.cumsum([sizes[it] for it in order]) / max(sum(sizes), 1)
    needed = np.searchsorted(held, _ENOUGH) + 1 if len(order) > _MOST_LISTED else len(order)
    count = int(np.clip(needed, 2, _MOST_LISTED))
    first, *others = (children[it] for it in order[:count])
    if not others:
        return first.name
    # A list of lists would be unreadable.
    names = [re.split(", | and ", it)[0] for it in (first.name, *map(_inside_sentence, others))]
    if held[len(others)] < _HALF:
        return f"{', '.join(names)}, …"
    if language.startswith("en"):
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return ", ".join(names)


def _inside_sentence(child: Named) -> str:
    """The keywords show whether the texts write the name's first word with a capital."""
    lowered = child.name[0].lower() + child.name[1:]
    start = lowered.split()[0].removesuffix("s")[:_SAME_WORD]
    is_common = any(word.startswith(start) for word in " ".join(child.keywords).split())
    return lowered if is_common else child.name
