"""Room on the map for topics that came after it was drawn."""

from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, row_norms
from gistmap.topics.result import Result


def on_islands(result: Result, topics: Array) -> Result:
    """With each of these topics moved to the free spot on the map nearest its like."""
    positions, verdicts = result.text_positions.copy(), result.model.verdicts
    labels = verdicts["topic"]
    drawn = ~np.isin(labels, topics)
    for topic in topics:
        inside, others = labels == topic, positions[drawn]
        others = others[:: len(others) // 2000 + 1]
        reach = max(float(np.median(row_norms(others - np.median(others, axis=0)))), 1.0)
        radius = reach * np.clip(np.sqrt(inside.sum() / drawn.sum()), 0.05, 1)
        spots = np.median(positions[inside], axis=0) + _disc(600) * (3 * reach + 2 * radius)
        room = np.linalg.norm(spots[:, None] - others, axis=2).min(axis=1)
        centre = spots[np.minimum(room, 1.3 * radius).argmax()]
        positions[inside] = centre + radius * _by_subtopic(verdicts["subtopic"][inside])
        drawn |= inside
    return replace(result, text_positions=positions)


def _disc(count: int) -> Array:
    """Points spread evenly over the unit disc from its centre out, as a sunflower's seeds are."""
    steps = np.arange(count)
    points = np.sqrt(steps / count) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * steps)
    return np.column_stack([points.real, points.imag])


def _by_subtopic(subtopics: Array) -> Array:
    """Places on the unit disc, a slice for each subtopic."""
    disc = _disc(len(subtopics))
    places = np.empty_like(disc)
    places[np.argsort(subtopics, kind="stable")] = disc[np.argsort(np.arctan2(*disc.T))]
    return places
