"""The tables as matplotlib figures, with their intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gistmap.analysis.chance import CONFIDENCE, ratio, share_interval
from gistmap.analysis.groups import Grouping
from gistmap.analysis.scores import Scores
from gistmap.analysis.trends import Trends
from gistmap.arrays import Array
from gistmap.model.result import Result
from gistmap.model.topic import Topic
from gistmap.progress import printable
from gistmap.report.canvas import as_plain_text, new_figure
from gistmap.report.geography import LIGHT

_MOST_ROWS, _MOST_PANELS, _MOST_VALUES = 30, 12, 8
_WIDTH, _ROW_INCHES, _TEXT_SIZE = 7.5, 0.25, 8
_THIN_PERIOD = 10  # documents
_BLUE, _YELLOW, _GREEN, _RED, *_OTHERS, _GREY = LIGHT.split()
_INK = "#333333"
_INTERVALS = f"{CONFIDENCE:.0%} intervals"
_SHARE = f"Share of documents, with {_INTERVALS}"


def topics_chart(result: Result) -> Any:
    topics, total = result.topics[:_MOST_ROWS], result.counts.answers
    axes = _rows([it.name for it in topics], len(result.topics))
    sizes = np.array([it.size for it in topics])
    _share_bars(axes, sizes, total, color=_BLUE)
    _as_percent(axes.xaxis)
    axes.set_xlabel(f"Share of {total:,} documents, with {_INTERVALS}", size=_TEXT_SIZE)
    return axes.figure


def tones_chart(result: Result) -> Any:
    topics, total = result.topics[:_MOST_ROWS], result.counts.answers
    axes = _rows([it.name for it in topics], len(result.topics))
    complaints, praise = np.array([(it.negative, it.positive) for it in topics]).reshape(-1, 2).T
    _share_bars(axes, complaints, total, side=-1, color=_RED, label="Complaints")
    _share_bars(axes, praise, total, color=_BLUE, label="Praise")
    _as_percent(axes.xaxis)
    axes.axvline(0, color=_INK, linewidth=0.6)
    axes.set_xlabel(f"Share of {total:,} documents, with {_INTERVALS}", size=_TEXT_SIZE)
    _legend(axes)
    return axes.figure


def scores_chart(topics: Sequence[Topic], scores: Scores) -> Any:
    """The topics of most impact, from the lowest effect down. Hollow points may be chance."""
    by_tone = {"complaint": ("Complaints", _RED), "praise": ("Praise", _BLUE)}
    kinds = {kind: it for kind, it in by_tone.items() if kind in scores.effects}
    if all(np.isnan(scores.effects[kind].effect).all() for kind in kinds):
        kinds = {"mention": ("", _BLUE)}
    impacts = np.array([scores.effects[kind].impact for kind in kinds])
    known = np.flatnonzero(~np.isnan(impacts).all(axis=0))
    shown = known[np.argsort(-np.nansum(abs(impacts), axis=0)[known], kind="stable")[:_MOST_ROWS]]
    shown = shown[np.argsort(scores.effects[next(iter(kinds))].effect[shown], kind="stable")]
    axes = _rows([topics[at].name for at in shown], len(topics), len(kinds))
    for place, (kind, (label, colour)) in enumerate(kinds.items()):
        own = scores.effects[kind]
        fill = np.where(own.difference[shown] != 0, colour, "white")
        ends = own.low[shown], own.high[shown]
        _points(axes, own.effect[shown], *ends, (place, len(kinds)), colour, label, fill)
    axes.axvline(0, color=_INK, linewidth=0.6)
    held = "other topics held equal" if scores.is_adjusted else "against all other documents"
    axes.set_xlabel(
        f"Difference in {_short(scores.column)}, {held}\n{_INTERVALS}; hollow points may be chance",
        **_text(),
    )
    _legend(axes)
    return axes.figure


def groups_chart(topics: Sequence[Topic], grouping: Grouping) -> Any:
    """The largest groups, on the topics where they differ and then the largest."""
    values = np.sort(np.argsort(-grouping.totals, kind="stable")[:_MOST_VALUES])
    differs = grouping.differences[: len(topics), values].any(axis=1)
    shown = np.sort(np.argsort(~differs, kind="stable")[:_MOST_PANELS])
    axes = _rows([topics[at].name for at in shown], len(topics), len(values))
    colours = [_BLUE, _YELLOW, _GREEN, _RED, *_OTHERS]
    for place, (value, colour) in enumerate(zip(values, colours, strict=False)):
        counts, total = grouping.counts[shown, value], grouping.totals[value]
        label = f"{_short(grouping.values[value])} ({total:,})"
        ends = share_interval(counts, total)
        _points(axes, ratio(counts, total), *ends, (place, len(values)), colour, label, colour)
    _as_percent(axes.xaxis)
    axes.set_xlabel(
        f"Share of each group of {_short(grouping.column)}, with {_INTERVALS}", **_text()
    )
    _legend(axes)
    return axes.figure


def trends_chart(topics: Sequence[Topic], trends: Trends) -> Any:
    """A panel for each topic that changes, then for the largest. A partial period is hollow."""
    is_level = np.isin(trends.verdicts[: len(topics)], ["steady", "unclear"])
    shown = np.argsort(is_level, kind="stable")[:_MOST_PANELS]
    across = min(max(len(shown), 1), 3)
    down = -(-len(shown) // across)
    figure = new_figure(_WIDTH, 0.5 + 1.6 * down, layout="constrained")
    # The share of two or three documents swings from nothing to all, and would flatten the line.
    least = max(min(_THIN_PERIOD, int(np.median(trends.totals)) // 2), 1)
    periods, gaps = np.arange(len(trends.totals)), np.where(trends.totals >= least, 1, np.nan)
    for place, at in enumerate(shown, 1):
        axes = _plain(figure.add_subplot(down, across, place))
        colour = _INK if is_level[at] else _BLUE
        shares = ratio(trends.counts[at], trends.totals) * gaps
        low, high = share_interval(trends.counts[at], trends.totals)
        axes.fill_between(periods, low * gaps, high * gaps, color=colour, alpha=0.15, linewidth=0)
        axes.plot(periods, shares, color=colour, linewidth=1)
        fill = np.where(trends.periods.partial, "white", colour)
        axes.scatter(
            periods, shares, 4 + 12 * trends.periods.partial, fill, edgecolors=colour, zorder=3
        )
        axes.set_ylim(bottom=0)
        axes.set_title(
            f"{_short(topics[at].name, 34)}\n{trends.verdicts[at]}", loc="left", **_text()
        )
        _period_axis(axes, trends, 3)
        _as_percent(axes.yaxis)
    notes = {
        "hollow points are partial periods": (trends.periods.partial & (gaps > 0)).any(),
        f"periods of under {least} documents are left out": (trends.totals[np.isnan(gaps)]).any(),
    }
    remarks = "; ".join([*filter(notes.get, notes), *_cut(len(shown), len(topics))])
    figure.supxlabel(f"{_SHARE}\n{remarks.capitalize()}".strip(), size=_TEXT_SIZE)
    return figure


def volume_chart(trends: Trends) -> Any:
    """All documents by period. A partial period is grey."""
    axes = _plain(new_figure(_WIDTH, 2.6, layout="constrained").add_subplot())
    colours = np.where(trends.periods.partial, _GREY, _BLUE)
    axes.bar(np.arange(len(colours)), trends.totals, color=colours)
    axes.set_ylabel(f"Documents by {trends.periods.unit}", size=_TEXT_SIZE)
    if trends.periods.partial.any():
        axes.set_xlabel("Grey bars are partial periods", size=_TEXT_SIZE)
    _period_axis(axes, trends, 7)
    return axes.figure


def _rows(names: list[str], topics: int, series: int = 1) -> Any:
    """Axes with a row for each name, the first at the top."""
    height = 1.1 + len(names) * _ROW_INCHES * max(1, 0.5 * series)
    axes = _plain(new_figure(_WIDTH, height, layout="constrained").add_subplot())
    axes.set_yticks(range(len(names)), map(_short, names), **_text())
    axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    for row in range(0, len(names) if series > 1 else 0, 2):
        axes.axhspan(row - 0.5, row + 0.5, color=_GREY, alpha=0.15, linewidth=0)
    axes.set_title("".join(_cut(len(names), topics)), loc="right", size=_TEXT_SIZE)
    return axes


def _share_bars(axes: Any, counts: Array, total: int, side: int = 1, **style: Any) -> None:
    low, high = share_interval(counts, total)
    axes.barh(np.arange(len(counts)), side * ratio(counts, total), 0.7, alpha=0.75, **style)
    axes.hlines(np.arange(len(counts)), side * low, side * high, color=_INK, linewidth=0.8)


def _points(
    axes: Any,
    values: Array,
    low: Array,
    high: Array,
    series: tuple[int, int],
    colour: str,
    label: str,
    fill: Any,
) -> None:
    """One series of points with their intervals. `series` is its place, and how many there are."""
    rows = np.arange(len(values)) + 0.7 * ((series[0] + 0.5) / series[1] - 0.5)
    axes.hlines(rows, low, high, color=colour, linewidth=1.2, label=label and f" {label}")
    axes.scatter(values, rows, 18, facecolors=fill, edgecolors=colour, zorder=3)


def _period_axis(axes: Any, trends: Trends, most: int) -> None:
    names = trends.periods.names
    ticks = np.unique(np.linspace(0, len(names) - 1, most).round().astype(int))
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.set_xticks(ticks, [names[at].replace(" ", "\n") for at in ticks])


def _plain(axes: Any) -> Any:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=_TEXT_SIZE)
    return axes


def _as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * abs(share), 4):g}%")


def _legend(axes: Any) -> None:
    if axes.get_legend_handles_labels()[0]:
        legend = axes.figure.legend(
            loc="outside upper center", ncols=4, frameon=False, fontsize=_TEXT_SIZE
        )
        for text in legend.get_texts():
            text.set(**_text())


def _text() -> dict[str, Any]:
    return as_plain_text() | {"size": _TEXT_SIZE}


def _cut(shown: int, topics: int) -> list[str]:
    return [f"{shown} of {topics:,} topics"] * (shown < topics)


def _short(name: str, most: int = 44) -> str:
    line = printable(" ".join(name.split()))
    return line if len(line) <= most else line[: most - 1] + "…"
