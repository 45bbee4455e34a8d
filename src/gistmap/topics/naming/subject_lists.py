"""The general subjects of each language, as its file in `subjects/` lists them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_CUES_ENCODED = 6


@dataclass(frozen=True)
class Subject:
    name: str
    cues: str
    """Words that texts on it use, the most telling first."""

    @property
    def gloss(self) -> str:
        return f"{self.name}: {' '.join(self.cues.split()[:_CUES_ENCODED])}"


@cache
def listed(language: str) -> dict[str, Subject]:
    """One language's subjects by their English names, from lines of `[English = ]name: cues`."""
    file = files(__package__) / "subjects" / f"{language}.txt"
    lines = file.read_text("utf-8").splitlines() if file.is_file() else []
    entries = ((names.split(" = "), cues) for names, cues in (it.split(": ") for it in lines))
    return {names[0]: Subject(names[-1], cues) for names, cues in entries}
