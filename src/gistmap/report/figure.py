"""The map as a static figure."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.report.geography import COLOURS, LIGHT, survey
from gistmap.report.packing import FILE, choose_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

    from gistmap.model.result import Result

_MOST_NAMES = 150
_TIGHT = 0.02
_NUDGES = [(0, 0), (0, 11), (0, -11), (0, 22), (0, -22)]
# Matplotlib's own font has no Chinese, Japanese or Korean; it falls back to these if installed.
_CJK_FONTS = ["Noto Sans CJK SC", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei"]


def plot(result: "Result") -> "Figure":
    """Documents as points, with as many topic names as fit without overlap, largest first."""
    try:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
    except ImportError as error:
        raise GistmapError("Figures need matplotlib: pip install 'gistmap[plot]'.") from error

    geography = survey(result)
    rows = choose_rows(geography.topic_of_row, FILE.documents)
    colours = np.array(LIGHT.split())[[*geography.colours, COLOURS]]
    height = max(float(np.nan_to_num(geography.positions[:, 1]).max(initial=0)), 0.4)
    figure = Figure(figsize=(9, 9 * (height + 0.1) / 1.2), dpi=150)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.1, 1.1), ylim=(height + 0.05, -0.05))
    axes.set_axis_off()
    axes.scatter(
        geography.positions[rows, 0],
        geography.positions[rows, 1],
        c=colours[geography.topic_of_row[rows]],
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
    from matplotlib import font_manager, patheffects, rcParams
    from matplotlib.colors import to_rgb

    installed = font_manager.get_font_names()
    label = axes.annotate(
        textwrap.fill(name, 20, max_lines=3, placeholder="…"),
        (spot[0], spot[1]),
        xytext=(0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        size=size,
        family=[*rcParams["font.family"], *(font for font in _CJK_FONTS if font in installed)],
        color=0.5 * np.array(to_rgb(colour)),
        parse_math=False,
        path_effects=[patheffects.withStroke(linewidth=2.5, foreground="white", alpha=0.85)],
    )
    # A name would hide a tight knot of points, so there it starts above them.
    for nudge in _NUDGES[int(spot[2] < _TIGHT) :]:
        label.xyann = nudge
        box = label.get_window_extent().padded(3)
        if not box.count_overlaps(taken):
            return [box]
    label.remove()
    return []
