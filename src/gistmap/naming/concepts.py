"""The WordNet concepts that cover a group's keywords."""

from collections import defaultdict
from typing import TYPE_CHECKING

from gistmap.naming.keywords import Keyword

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet import Lexicon

_LEAST_DEPTH = 6
"""Concepts nearer to WordNet's root, such as "artifact", say nothing."""


def concepts(keywords: list[Keyword], lexicon: "Lexicon | None") -> list[str]:
    """Those just above two or more keywords."""
    if lexicon is None:
        return []
    under: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for keyword in keywords:
        if keyword.sense >= 0:
            span = slice(*lexicon.lineage_offsets[keyword.sense : keyword.sense + 2])
            lineage = lexicon.lineage[span].tolist(), lexicon.lineage_steps[span].tolist()
            for synset, steps in zip(*lineage, strict=True):
                if steps <= 2 and lexicon.depths[synset] >= _LEAST_DEPTH:
                    under[synset][keyword.stem] = steps
    found: dict[str, frozenset[int]] = {}
    for synset in sorted(under, key=lambda it: (-len(under[it]), -int(lexicon.depths[it]))):
        covered = frozenset[int]().union(*found.values())
        distances = [steps for stem, steps in under[synset].items() if stem not in covered]
        # Two words often meet by chance unless they meet at once.
        if len(distances) > 2 or distances == [1, 1]:
            found.setdefault(lexicon.heads[synset], frozenset(under[synset]))
    return list(found)
