"""Compile the noun files of a WNDB folder, whose format is WordNet's wndb(5WN)."""

from graphlib import TopologicalSorter
from itertools import chain
from pathlib import Path

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.knowledge.wordnet.lexicon import Lexicon

_FILES = ("data.noun", "index.noun", "noun.exc")
_HYPERNYM_POINTERS = ("@", "@i")

Lineage = list[tuple[int, int, int]]
"""(ancestor, steps, distance), as `Lexicon` defines them."""


def build_lexicon(folder: str | Path) -> Lexicon:
    """Read `data.noun`, `index.noun` and `noun.exc`, leaving out the glosses."""
    missing = [name for name in _FILES if not Path(folder, name).is_file()]
    if missing:
        raise GistmapError(
            f"{folder} has no {', '.join(missing)}. Name WordNet's database folder: "
            "`dict` in Princeton's archive, or /usr/share/wordnet from Debian's wordnet-base."
        )
    try:
        return _compile(
            *(Path(folder, name).read_text("utf-8-sig").splitlines() for name in _FILES)
        )
    except (ValueError, KeyError, IndexError) as error:
        raise GistmapError(
            f"The noun files in {folder} are cut short, or are not WordNet database files "
            "of one version. Unpack them again."
        ) from error


def _compile(data: list[str], index: list[str], exceptions: list[str]) -> Lexicon:
    records = _records(data)
    synset_at = {fields[0]: synset for synset, fields in enumerate(records)}
    heads = [_spaced(fields[4]) for fields in records]
    parents = [[synset_at[offset] for offset in _hypernym_offsets(fields)] for fields in records]
    senses = {
        _spaced(fields[0]): [synset_at[offset] for offset in fields[-int(fields[2]) :]]
        for fields in _records(index)
    }
    lemmas = sorted(senses)
    ranks = [senses[head.lower()].index(synset) for synset, head in enumerate(heads)]
    names = [f"{each[4].lower()}.n.{rank:02d}" for each, rank in zip(records, ranks, strict=True)]
    depths, lineages = _climb(parents, names)
    ancestors, steps, distances = np.array(list(chain.from_iterable(lineages)), np.int32).T
    irregular: dict[str, list[str]] = {}
    for form, *bases in _records(exceptions):
        irregular.setdefault(_spaced(form), []).extend(map(_spaced, bases))
    return Lexicon(
        notice="\n".join(line.strip().partition(" ")[2] for line in data if line.startswith("  ")),
        lemmas=lemmas,
        irregular=irregular,
        sense_offsets=_offsets([len(senses[lemma]) for lemma in lemmas]),
        sense_synsets=np.array([synset for lemma in lemmas for synset in senses[lemma]], np.int32),
        heads=heads,
        depths=np.array(depths, np.uint8),
        lineage_offsets=_offsets([len(lineage) for lineage in lineages]),
        lineage=ancestors.copy(),
        lineage_steps=steps.astype(np.uint8),
        lineage_distances=distances.astype(np.uint8),
    )


def _records(lines: list[str]) -> list[list[str]]:
    """The fields of each line before its gloss. Lines of the licence start with two spaces."""
    return [line.partition("|")[0].split() for line in lines if line and not line.startswith("  ")]


def _hypernym_offsets(fields: list[str]) -> list[str]:
    count_at = 4 + 2 * int(fields[3], 16)
    starts = range(count_at + 1, count_at + 1 + 4 * int(fields[count_at]), 4)
    return [fields[start + 1] for start in starts if fields[start] in _HYPERNYM_POINTERS]


def _climb(parents: list[list[int]], names: list[str]) -> tuple[list[int], list[Lineage]]:
    """Each synset's depth and lineage.

    A lineage is in the order in which NLTK prefers shared hypernyms: the longest shortest
    path to the root first, then by name.
    """
    shortest, longest = [1] * len(parents), [1] * len(parents)
    steps_from: list[dict[int, int]] = [{} for _ in parents]
    lineages: list[Lineage] = [[] for _ in parents]
    for synset in TopologicalSorter(dict(enumerate(parents))).static_order():
        steps = steps_from[synset] = {synset: 0}
        for parent in parents[synset]:
            for ancestor, count in steps_from[parent].items():
                steps[ancestor] = min(count + 1, steps.get(ancestor, count + 1))
        shortest[synset] += min((shortest[parent] for parent in parents[synset]), default=0)
        longest[synset] += max((longest[parent] for parent in parents[synset]), default=0)
        distances: dict[int, int] = {}
        for each in sorted(steps, key=longest.__getitem__):
            distances[each] = min([steps[each], *(distances[up] + 1 for up in parents[each])])
        preferred = sorted(steps, key=lambda each: (-shortest[each], names[each]))
        lineages[synset] = [(each, steps[each], distances[each]) for each in preferred]
    return longest, lineages


def _spaced(word: str) -> str:
    return word.replace("_", " ")


def _offsets(sizes: list[int]) -> Array:
    return np.cumsum([0, *sizes], dtype=np.int32)
