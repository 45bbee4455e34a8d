"""Names from WordNet for groups that are too broad for any one of their phrases."""

import numpy as np

from gistmap.arrays import Array, rows_of
from gistmap.naming.grammar import Grammar
from gistmap.naming.groups import Groups, best_of_each, look_up
from gistmap.naming.word_classes import fields

_OFFERED = 10
_LEAST_TEXTS = 2


def used_fields(grammar: Grammar, groups: Groups) -> list[list[str]]:
    """For each group, the topic domains that its texts name more than others do: "sports"."""
    found: list[list[str]] = [[] for _ in groups.sizes]
    if grammar.language != "en":
        return found
    corpus = grammar.corpus
    forms = (form for field in fields() for form in (field, f"{field}s"))
    words = np.array(sorted({grammar.place_of_word.get(it, -1) for it in forms} - {-1}), int)
    words = words[grammar.openings.uses[words] > 0]  # an identifier has none
    # Of "sport" and "sports", the one that the texts use more.
    words = words[best_of_each(corpus.stem_of_word[words], grammar.openings.uses[words], 1)]
    stems = corpus.stem_of_word[words]
    weights = groups.weights[:, stems]
    rows: Array = rows_of(weights)
    texts = look_up(groups.shares, rows, stems[weights.indices]) * groups.sizes[rows]
    worth = weights.data * (texts.round() >= _LEAST_TEXTS) * (weights.data > 1e-3)
    for entry in best_of_each(rows, worth, _OFFERED).tolist():
        if worth[entry] > 0:
            found[rows[entry]].append(grammar.openings.usual(words[weights.indices[entry]]))
    return found
