"""The topics that a user asks for, from a file, from Python values, or from known labels."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.arrow import cell_text
from gistmap.io.documents import is_table
from gistmap.io.tables import name_key
from gistmap.progress import printable
from gistmap.seeds.file import (
    FIELDS,
    NAME_KEYS,
    field_of,
    plain_key,
    read_seed_file,
    seed_rows,
)

_LONGEST_NAME = 200
_MISSING = ("None", "nan", "<NA>", "NaT")


@dataclass(frozen=True)
class Seed:
    """A topic that must be there. Only its name is needed."""

    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    """A document that has one of these as its text is put in the topic."""


def tidy_name(typed: str) -> str:
    name = printable(" ".join(typed.split())).encode(errors="replace").decode()
    if not name or len(name) > _LONGEST_NAME:
        raise GistmapError(f"A topic's name must have 1 to {_LONGEST_NAME} characters.")
    return name


def as_seeds(given: Any) -> tuple[Seed, ...]:
    """From a file or table, a list of names, `Seed`s or their fields, or a mapping from names."""
    if given is None:
        return ()
    if isinstance(given, str | os.PathLike):
        path, given = given, read_seed_file(Path(given))
        if not given:
            raise GistmapError(f"{path} names no topics. Write one name on each line.")
    if is_table(given):
        given = seed_rows(given)
    if isinstance(given, set | frozenset):  # whose own order differs from one process to the next
        given = sorted(given, key=str)
    if isinstance(given, Mapping):
        given = [_with_name(name, rest) for name, rest in given.items()]
    if not isinstance(given, Iterable):
        raise GistmapError("Seed topics are a list of names, or a mapping from names.")
    return united(_seed(each) for each in given)


def check_seeds(seeds: Sequence[Seed], most: int) -> None:
    if len(seeds) > most:
        raise GistmapError(
            f"There are {len(seeds):,} seed topics or labels, but room for only {most:,} topics. "
            "Give fewer, or raise or leave out the number of topics."
        )


def united(seeds: Iterable[Seed]) -> tuple[Seed, ...]:
    """One seed for each name, with all that was said of it."""
    found: dict[str, Seed] = {}
    for seed in seeds:
        old = found.get(name_key(seed.name), Seed(seed.name))
        descriptions = dict.fromkeys(filter(None, [old.description, seed.description]))
        parts = (old.keywords + seed.keywords, old.examples + seed.examples)
        found[name_key(seed.name)] = Seed(old.name, " ".join(descriptions), *parts)
    return tuple(found.values())


def split_codes(cells: Sequence[str], known: Sequence[str]) -> list[list[str]]:
    """The codes in each cell. Commas part them too, unless some cell uses `;`, `|` or lines.

    A `known` name stays whole, whatever it holds.
    """
    marks = ";|\n" if any(re.search(r"\S\s*[;|\n]\s*\S", cell) for cell in cells) else ";|\n,"
    whole = [rf"{re.escape(it)}(?=\s*(?:[;|\n,]|$))" for it in sorted(known, key=len, reverse=True)]
    code = re.compile("|".join([*whole, rf"[^{marks},\s][^{marks}]*"]), re.IGNORECASE)
    return [
        [it.strip(" []'\"\r") for it in code.findall(cell) if it.strip(" []'\"\r")]
        for cell in cells
    ]


def label_names(labels: Any, count: int) -> list[str]:
    """Each document's label as text; blank for None, NaN, "" and -1."""
    labels = labels.to_pylist() if hasattr(labels, "to_pylist") else labels
    is_list = isinstance(labels, Iterable) and not isinstance(labels, str | Mapping)
    values = list(labels) if is_list else []
    if len(values) != count or any(isinstance(it, Iterable) > isinstance(it, str) for it in values):
        raise GistmapError(
            f"y must hold one label for each of the {count:,} texts. Give vectors as embeddings=."
        )
    return list(map(_label_name, values))


def _label_name(value: Any) -> str:
    name = str(value).strip()
    if not isinstance(value, str):
        name = "" if name in _MISSING else name.removesuffix(".0")
    return "" if name == "-1" else name


def seeds_from_labels(names: Sequence[str], texts: Sequence[str]) -> tuple[Seed, ...]:
    """In the order of the labels, so that 0, 1, ... become the topics with those ids."""
    examples = defaultdict(list)
    for name, text in zip(names, texts, strict=True):
        if name:
            examples[name].append(text)
    order = sorted(examples, key=lambda name: (len(name) if name.isdecimal() else 999, name))
    return united(Seed(tidy_name(name), examples=tuple(examples[name])) for name in order)


def _seed(given: Any) -> Seed:
    fields = vars(given) if isinstance(given, Seed) else given
    fields = fields if isinstance(fields, Mapping) else {"name": given}
    found: dict[str, list[str]] = {key: [] for key in FIELDS}
    rank = {key: place for place, key in enumerate(NAME_KEYS)}
    last = len(rank)
    for key, value in sorted(fields.items(), key=lambda pair: rank.get(plain_key(pair[0]), last)):
        if field := field_of(key):
            several = isinstance(value, Iterable) and not isinstance(value, str)
            cells = (cell_text(each).strip() for each in (value if several else [value]))
            found[field] += filter(None, cells)
    if not found["name"] or not isinstance(given, Seed | Mapping | str | Real):
        raise GistmapError(
            f"The seed topic {given!r:.100} has no name. "
            "Each takes a name, and perhaps a description, keywords and examples."
        )
    keywords = (word.strip() for cell in found["keywords"] for word in re.split(r"[,;\n]", cell))
    description, examples = " ".join(found["description"]), tuple(found["examples"])
    return Seed(tidy_name(found["name"][0]), description, tuple(filter(None, keywords)), examples)


def _with_name(name: object, rest: object) -> dict[str, Any]:
    if isinstance(rest, Mapping):
        return {"name": name, **rest}
    return {"name": name, "description" if isinstance(rest, str) else "keywords": rest}
