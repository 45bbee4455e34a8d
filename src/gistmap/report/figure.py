"""The map as a static figure, and the way to every other chart."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gistmap.analysis.groups import compare_groups
from gistmap.analysis.scores import explain_scores
from gistmap.analysis.trends import find_trends
from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.tables import find_name
from gistmap.report import charts
from gistmap.report.canvas import as_plain_text, new_figure
from gistmap.report.geography import COLOURS, LIGHT, survey
from gistmap.report.packing import FILE, choose_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

    from gistmap.model.result import Result

_MOST_NAMES = 150
_TIGHT = 0.02
_NUDGES = [(0, 0), (0, 11), (0, -11), (0, 22), (0, -22)]


def plot(result: "Result", kind: str = "map", column: str | None = None) -> Any:
    """A matplotlib figure. For `scores` and `groups`, `column` says which; by default the first."""
    columns, topics = result.settings.columns, result.topics
    needs = {
        "map": None,
        "topics": None,
        "tones": None if result.has_mentions else "mentions",
        "scores": None if columns.scores else "score",
        "trends": None if columns.date else "date",
        "volume": None if columns.date else "date",
        "groups": None if columns.groups else "groups",
    }
    if kind not in needs:
        raise GistmapError(f"There is no chart {kind!r}. Choose one of {', '.join(needs)}.")
    if needs[kind]:
        raise GistmapError(f"The chart {kind!r} needs a model that was fitted with {needs[kind]}=.")
    if kind == "scores":
        return charts.scores_chart(topics, _chosen(explain_scores(result), column, "score"))
    if kind == "groups":
        return charts.groups_chart(topics, _chosen(compare_groups(result), column, "group"))
    if kind in ("trends", "volume") and (trends := find_trends(result)):
        return (
            charts.volume_chart(trends) if kind == "volume" else charts.trends_chart(topics, trends)
        )
    return {"map": _map, "topics": charts.topics_chart, "tones": charts.tones_chart}[kind](result)


def _chosen(analyses: Sequence[Any], column: str | None, role: str) -> Any:
    names = [it.column for it in analyses]
    return analyses[names.index(find_name(names, column or names[0], "This run", f"{role} column"))]


def _map(result: "Result") -> Any:
    """Documents as points, with as many topic names as fit without overlap, largest first."""
    geography = survey(result)
    rows = choose_rows(geography.topic_of_point, FILE.documents)
    colours = np.array(LIGHT.split())[[*geography.colours, COLOURS]]
    height = max(float(np.nan_to_num(geography.positions[:, 1]).max(initial=0)), 0.4)
    figure = new_figure(9, 9 * (height + 0.1) / 1.2)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.1, 1.1), ylim=(height + 0.05, -0.05))
    axes.set_axis_off()
    axes.scatter(
        geography.positions[rows, 0],
        geography.positions[rows, 1],
        c=colours[geography.topic_of_point[rows]],
        s=np.clip(400 / np.sqrt(max(len(rows), 1)), 0.8, 40),
        alpha=0.7,
        linewidths=0,
        rasterized=True,
    )
    taken: list[Bbox] = []
    for topic, spot, colour in zip(
        result.topics[:_MOST_NAMES], geography.anchors, colours, strict=False
    ):
        if np.isfinite(spot[0]):
            size = 6.5 + 4 * np.sqrt(topic.size / result.topics[0].size)
            taken += _place_name(axes, topic.name, spot, size, colour, taken)
    return figure


def _place_name(
    axes: "Axes", name: str, spot: Array, size: float, colour: str, taken: list["Bbox"]
) -> list["Bbox"]:
    """Write the name at or near its spot, and return the room it took, if it found any."""
    from matplotlib import patheffects
    from matplotlib.colors import to_rgb

    label = axes.annotate(
        textwrap.fill(name, 20, max_lines=3, placeholder="…"),
        (spot[0], spot[1]),
        xytext=(0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        size=size,
        color=0.5 * np.array(to_rgb(colour)),
        path_effects=[patheffects.withStroke(linewidth=2.5, foreground="white", alpha=0.85)],
        **as_plain_text(),
    )
    # A name would hide a tight knot of points, so there it starts above them.
    for nudge in _NUDGES[int(spot[2] < _TIGHT) :]:
        label.xyann = nudge
        box = label.get_window_extent().padded(3)
        if not box.count_overlaps(taken):
            return [box]
    label.remove()
    return []
