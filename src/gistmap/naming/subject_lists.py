"""The general subjects of each language, as its file in `subjects/` lists them."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_CUES_ENCODED = 6
_ENTRY = re.compile("(?:(?P<key>.+) = )?(?P<name>.+?)(?: < (?P<field>.+))?: (?P<cues>.+)")
"""A translation starts with its English name; an English entry may name its wider field."""


@dataclass(frozen=True)
class Subject:
    name: str
    cues: str
    """Words that texts on it use, the most telling first."""
    field: str | None

    @property
    def gloss(self) -> str:
        return f"{self.name}: {' '.join(self.cues.split()[:_CUES_ENCODED])}"


@cache
def listed(language: str) -> dict[str, Subject]:
    """One language's subjects by their English names."""
    file = files(__package__) / "subjects" / f"{language}.txt"
    lines = file.read_text("utf-8").splitlines() if file.is_file() else []
    entries = (_ENTRY.fullmatch(line) for line in lines)
    return {
        it["key"] or it["name"]: Subject(it["name"], it["cues"], it["field"])
        for it in entries
        if it
    }
