"""A parent's name as a list of its topics' names."""

from collections.abc import Sequence
from typing import Protocol

_MOST_LISTED = 3
_SAME_WORD = 5
"""Letters that the forms of a word share."""


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def keywords(self) -> tuple[str, ...]: ...


def listed(children: Sequence[Named], language: str) -> str:
    """Such as "Lights and speaker volume". The children come largest first."""
    first, *others = children[:_MOST_LISTED]
    if not others:
        return first.name
    names = [first.name, *map(_inside_sentence, others)]
    if len(children) > _MOST_LISTED:
        return f"{', '.join(names)}, …"
    if language.startswith("en") and not any(" and " in name for name in names):
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return ", ".join(names)


def _inside_sentence(child: Named) -> str:
    """The keywords show whether the texts write the name's first word with a capital."""
    lowered = child.name[0].lower() + child.name[1:]
    start = lowered.split()[0].removesuffix("s")[:_SAME_WORD]
    is_common = any(word.startswith(start) for word in " ".join(child.keywords).split())
    return lowered if is_common else child.name
