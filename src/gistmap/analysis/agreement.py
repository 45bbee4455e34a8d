"""How far the model agrees with the rows that the user coded, and which rows to check next."""

from typing import Any

import numpy as np

from gistmap.arrays import Array
from gistmap.io.arrow import table_of
from gistmap.model.mentions import GIVEN
from gistmap.model.result import Result
from gistmap.naming.describe import as_example


def agreement_tables(result: Result) -> dict[str, Any]:
    """`agreement` and `to_check`, by name; nothing for a run without coded rows."""
    if (review := result.review) is None:
        return {}
    tree, documents, codings = result.tree, result.documents, result.codings
    nodes = np.array([tree.owner(code) for code in range(len(review.outcomes))])
    hits, false_alarms, misses, rejections = review.outcomes[nodes >= 0].T
    given, coded, total = hits + false_alarms, hits + misses, review.outcomes[0].sum()
    by_chance = given * coded + (total - given) * (total - coded)
    agreement = {
        "topic": nodes[nodes >= 0],
        "topic_name": [tree[it].name for it in nodes[nodes >= 0].tolist()],
        "coded": coded,
        "precision": _ratios(hits, given),
        "recall": _ratios(hits, coded),
        "kappa": _ratios(total * (hits + rejections) - by_chance, total**2 - by_chance),
    }
    corrected = codings["row"][codings["origin"] != GIVEN]
    open_ = (nodes[review.codes] >= 0) & ~np.isin(review.rows, corrected)
    rows, topics = review.rows[open_], nodes[review.codes[open_]]
    to_check = {
        "row": rows + 1,
        "id": [documents.ids[row] for row in rows],
        "topic": topics,
        "topic_name": [tree[it].name for it in topics.tolist()],
        "chance": review.chances[open_],
        "reason": np.where(np.isin(rows, codings["row"]), "disagrees with your code", "in doubt"),
        "text": [as_example(documents.texts[row]) for row in rows],
    }
    return {"agreement": table_of(agreement), "to_check": table_of(to_check)}


def _ratios(parts: Array, wholes: Array) -> list[float | None]:
    pairs = zip(parts.tolist(), wholes.tolist(), strict=True)
    return [round(part / whole, 3) if whole else None for part, whole in pairs]
