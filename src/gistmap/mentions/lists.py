"""The package's lists of example words and clauses."""

from functools import cache
from importlib.resources import files


@cache
def read_list(name: str, separator: str | None = None) -> dict[str, list[str]]:
    """The entries under each [heading] of a file. They are split at `separator`, or at spaces."""
    sections: dict[str, list[str]] = {}
    for line in (files("gistmap.mentions") / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = sections[line[1:-1]] = []
        elif not line.startswith("#"):
            entries.extend(entry.strip() for entry in line.split(separator))
    return sections
