"""A parent's name as a list of its topics' names."""

from collections.abc import Sequence
from typing import Protocol

_MOST_LISTED = 3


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
    first = child.name.split()[0]
    words = " ".join(child.keywords).split()
    has_capital = not first.istitle() or any(word.startswith(first[:4]) for word in words)
    return child.name if has_capital else child.name[0].lower() + child.name[1:]
