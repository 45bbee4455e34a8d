"""What the page holds of each document and each point of the map, as columns of whole numbers."""

from typing import Any

import numpy as np

from gistmap.analysis.crossing import places
from gistmap.analysis.groups import groups_of
from gistmap.analysis.trends import find_trends
from gistmap.arrays import Array
from gistmap.model.result import Result
from gistmap.report.geography import survey
from gistmap.report.packing import Limits, choose_rows, pack_columns
from gistmap.report.summary import node_order

_STATUSES = {"ok": 0, "no_fit": 1, "empty": 2}
_UNREADABLE = 3
_POSITION_STEPS = 65535


def held_rows(result: Result, limits: Limits) -> Array:
    """The documents that the page holds, in its order."""
    geography, topics = survey(result), [topic.id for topic in result.topics]
    by_points = limits.points * len(result.documents) // max(len(geography.points), 1)
    topic_of_row = places(topics, result.labelling.topics)
    rows = choose_rows(topic_of_row, max(min(limits.documents, by_points), 1))
    if result.settings.output.report_text:
        return rows
    # In input order, a point could be traced to its row.
    return rows[np.argsort(_position_order(result)[rows], kind="stable")]


def pack_tables(result: Result, rows: Array) -> dict[str, Any]:
    """`docs` and `points` of `page/types.d.ts`."""
    geography, order = survey(result), node_order(result)
    place_of_row = np.full(len(result.documents), -1)
    place_of_row[rows] = np.arange(len(rows))
    owners = place_of_row[geography.points["row"]]
    held = np.argsort(owners, kind="stable")[np.count_nonzero(owners < 0) :]
    points, labelling = geography.points[held], result.labelling
    leaves, leaf_of_point = np.unique(points["leaf"], return_inverse=True)
    nodes = np.array([result.tree.owner(leaf) for leaf in leaves.tolist()], int)
    x, y = np.rint(np.nan_to_num(geography.positions[held]) * _POSITION_STEPS).T
    of_points = {
        "x": x,
        "y": y,
        "node": places(order, nodes)[leaf_of_point],
        "confidence": np.rint(np.nan_to_num(points["confidence"]) * 1000),
    }
    of_docs = {
        "points": np.bincount(owners[held], minlength=len(rows)),
        "topic": places(order, labelling.topics[rows]),
        "second": places(order, labelling.second[rows]),
        "status": np.array([_STATUSES.get(it, _UNREADABLE) for it in labelling.status])[rows],
    }
    if trends := find_trends(result):
        of_docs["period"] = trends.periods.of_row[rows] + 1
    for at, column in enumerate(dict.fromkeys(result.settings.columns.groups)):
        of_docs[f"group {at}"] = groups_of(result.documents, column)[1][rows]
    if result.has_mentions:
        of_points["tone"] = points["tone"] + 1
    if result.settings.output.report_text:
        of_docs["row"] = rows + 1
        if result.has_mentions:
            of_points |= {"start": points["start"], "length": points["end"] - points["start"]}
    return {"docs": pack_columns(of_docs), "points": pack_columns(of_points)}


def _position_order(result: Result) -> Array:
    """Each document's rank by the place of its main text on the map."""
    x, y = np.vstack([result.positions, [0, 0]])[result.labelling.main_texts].T
    return np.argsort(np.lexsort((result.labelling.topics, x, y)))
