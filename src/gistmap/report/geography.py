"""What the page and the figure share: where points and names go, and each topic's colour."""

from dataclasses import dataclass

import numpy as np

from gistmap.analysis.crossing import places
from gistmap.arrays import Array
from gistmap.model.result import Result

# Every pair stays apart under simulated protanopia, deuteranopia and tritanopia, and from the
# grey of documents without a topic, which comes last.
LIGHT = "#3359db #e3a614 #18966f #db4a1b #8a45aa #4abceb #db63b2 #7fb255 #862a5c #1e5f30 #b5b3ad"
DARK = "#5b83fa #f4c740 #3cb6af #f16b3d #aa73d4 #92dffd #ff9fcd #c4dd7a #c74786 #429060 #555a63"
COLOURS = 10

_WIDE = 1.35
_GRID = 16
_LEAST_REACH = 0.04


@dataclass(frozen=True)
class Geography:
    positions: Array
    """Within the unit square; NaN for rows not on the map."""
    topic_of_row: Array
    """Places in the result's topics; one past the end for no topic."""
    anchors: Array
    """Each topic's `densest_spots`, where its name goes; NaN for a topic without points."""
    colours: list[int]


def survey(result: Result) -> Geography:
    positions = _laid_flat(np.vstack([result.positions, [np.nan] * 2])[result.labelling.main_texts])
    topic_of_row = places([topic.id for topic in result.topics], result.labelling.topics)
    anchors = densest_spots(positions, topic_of_row, len(result.topics))
    return Geography(positions, topic_of_row, anchors, _spread_colours(anchors))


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


def _spread_colours(anchors: Array) -> list[int]:
    """Give each topic, largest first, the colour that is least present around it."""
    spots, colours = np.nan_to_num(anchors[:, :2]), np.zeros(len(anchors), int)
    for topic, spot in enumerate(spots):
        nearness = 1 / (((spots[:topic] - spot) ** 2).sum(axis=1) + 1e-6) ** 2
        colours[topic] = np.bincount(colours[:topic], nearness, COLOURS).argmin()
    return list(colours.tolist())
