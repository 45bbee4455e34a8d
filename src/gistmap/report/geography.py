"""What the page and the figure share: where points and names go, and each topic's colour."""

from dataclasses import dataclass, replace

import numpy as np

from gistmap.analysis.caching import cached_per_object
from gistmap.analysis.crossing import places
from gistmap.arrays import Array
from gistmap.features.parts import PART
from gistmap.model.mentions import MENTION
from gistmap.model.result import Result

# Every pair stays apart under simulated protanopia, deuteranopia and tritanopia, and from the
# grey of general topics and of no topic, which comes last.
LIGHT = "#3359db #e3a614 #18966f #db4a1b #8a45aa #4abceb #db63b2 #7fb255 #862a5c #1e5f30 #b5b3ad"
DARK = "#5b83fa #f4c740 #3cb6af #f16b3d #aa73d4 #92dffd #ff9fcd #c4dd7a #c74786 #429060 #555a63"
COLOURS = 10

_WIDE = 1.35
_GRID = 16
_LEAST_REACH = 0.04


@dataclass(frozen=True)
class Geography:
    points: Array
    """Of `MENTION`, in the order of the rows: each mention, and each document without any."""
    positions: Array
    """Of the points, within the unit square."""
    topic_of_point: Array
    """Places in the result's topics; one past the end for no topic."""
    anchors: Array
    """Each topic's `densest_spots`, where its name goes; NaN for a topic without points."""
    colours: list[int]


@cached_per_object
def survey(result: Result) -> Geography:
    points = _points(result)
    positions = _laid_flat(result.positions)[points["text"]]
    topic_of_point = places([topic.id for topic in result.topics], points["topic"])
    anchors = densest_spots(positions, topic_of_point, len(result.topics))
    kept = dict(result.colours)
    given = [COLOURS if it.is_general else kept.get(it.id, -1) for it in result.topics]
    return Geography(points, positions, topic_of_point, anchors, _spread_colours(anchors, given))


def with_colours_kept(before: Result, after: Result) -> Result:
    """`after`, in which each topic of `before` has its colour still, and a new one has its own."""
    after = replace(after, colours=_colours(before))
    return replace(after, colours=_colours(after))


def _colours(result: Result) -> tuple[tuple[int, int], ...]:
    colours = dict(result.colours)
    subjects = [it for it in result.tree.names if not result.tree[it].is_general]
    if not colours.keys() >= set(subjects):
        colours = dict(zip((it.id for it in result.topics), survey(result).colours, strict=True))
    return tuple((topic, colours[topic]) for topic in subjects)


def _points(result: Result) -> Array:
    parts, mentions = result.parts, result.labelling.mentions
    rows, firsts = np.unique(parts.rows, return_index=True)
    firsts = firsts[~np.isin(rows, mentions["row"])]
    bare = np.zeros(len(firsts), MENTION)
    bare[list(PART.names or ())], bare["leaf"], bare["topic"] = parts.table[firsts], -1, -1
    points = np.append(mentions, bare)
    return points[np.argsort(points["row"], kind="stable")]


def densest_spots(positions: Array, groups: Array, count: int) -> Array:
    """Each group's busiest spot, and how far its points spread there, as x, y and spread.

    The group's mean could fall in the gap between two islands.
    """
    kept = (groups < count) & np.isfinite(positions[:, 0])
    points, groups = positions[kept], groups[kept]
    cells = np.minimum(points * _GRID, _GRID - 1).astype(int) @ [_GRID, 1]
    crowds = np.bincount(groups * _GRID**2 + cells, minlength=count * _GRID**2)
    weights = (cells == crowds.reshape(count, _GRID**2).argmax(axis=1)[groups]).astype(float)
    spots = _weighted_means(points, groups, weights, count)
    # Mean shift. Few points give no reliable peak, so their reach is wide.
    width = _spreads(points, groups, np.ones(len(points)), count)
    reach = np.maximum(_LEAST_REACH, 2 * width[groups] / np.bincount(groups)[groups] ** 0.3)
    for _ in range(4):
        weights = np.exp(-((points - spots[groups]) ** 2).sum(axis=1) / (2 * reach**2))
        spots = _weighted_means(points, groups, weights, count)
    return np.column_stack([spots, _spreads(points, groups, weights, count)])


def _spreads(points: Array, groups: Array, weights: Array, count: int) -> Array:
    offsets = points - _weighted_means(points, groups, weights, count)[groups]
    return np.asarray(np.sqrt(_weighted_means(offsets**2, groups, weights, count).sum(axis=1)))


def _weighted_means(points: Array, groups: Array, weights: Array, count: int) -> Array:
    totals = np.bincount(groups, weights, count)
    sums = np.stack([np.bincount(groups, weights * axis, count) for axis in points.T], axis=1)
    return np.asarray(sums / np.where(totals > 0, totals, np.nan)[:, None])


def _laid_flat(positions: Array) -> Array:
    """Turned so as to fill most of a screen, and scaled into the unit square."""
    placed = np.isfinite(positions).all(axis=1)
    flat = np.full(positions.shape, np.nan)
    if placed.any():
        points = positions[placed].astype(float) @ [1, 1j]
        turns = np.exp(1j * np.linspace(0, np.pi, 36, endpoint=False))
        trials = points[:: 1 + len(points) // 5000] * turns[:, None]
        needed = np.maximum(np.ptp(trials.real, axis=1), _WIDE * np.ptp(trials.imag, axis=1))
        points *= turns[needed.argmin()]
        turned = np.column_stack([points.real - points.real.min(), points.imag - points.imag.min()])
        flat[placed] = turned / max(turned.max(), 1e-9)
    return flat


def _spread_colours(anchors: Array, given: list[int]) -> list[int]:
    """Give each topic that is `given` -1, largest first, the colour least present around it."""
    spots, colours = np.nan_to_num(anchors[:, :2]), np.array(given, int)
    for topic in np.flatnonzero(colours < 0):
        others = np.flatnonzero(colours >= 0)
        nearness = 1 / (((spots[others] - spots[topic]) ** 2).sum(axis=1) + 1e-6) ** 2
        colours[topic] = np.bincount(colours[others], nearness, COLOURS)[:COLOURS].argmin()
    return list(colours.tolist())
