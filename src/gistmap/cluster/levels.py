"""The levels around the topics: finer subtopics inside them, broader parents over them."""

import numpy as np

from gistmap.arrays import Array, group_sums, members, renumber, unit_rows
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.vote import join
from gistmap.parallel import map_threads

_SMALLEST_SUBTOPIC = 5
_MOST_SUBTOPICS = 10
_UNRELATED = 0.05  # the points are centred, so unrelated topics have a cosine near zero


def subdivide(points: Array, labels: Array, seed: int) -> Array:
    """Subtopic labels 0, 1, ..., each within one topic; -1 stays."""
    topics = members(labels)
    finer = np.full(len(labels), -1)
    parts = map_threads(lambda rows: _parts(points[rows], seed), topics)
    for topic, (rows, part) in enumerate(zip(topics, parts, strict=True)):
        finer[rows] = topic * _MOST_SUBTOPICS + part
    return renumber(finer)


def _parts(points: Array, seed: int) -> Array:
    for k in range(min(round(np.sqrt(len(points) / 14)), _MOST_SUBTOPICS), 1, -1):
        labels = kmeans(points, k, seed, starts=2)
        if np.bincount(labels).min() >= _SMALLEST_SUBTOPIC:
            return labels
    return np.zeros(len(points), int)


def group(points: Array, labels: Array) -> Array:
    """Each topic's parent 0, 1, ...: the most alike are joined, down to about the root of k."""
    centroids = unit_rows(group_sums(points, labels))
    parents = max(2, round(1.3 * np.sqrt(len(centroids))))
    return join(centroids @ centroids.T, np.ones(len(centroids)), parents, 0.5, _UNRELATED)


def by_size(labels: Array, weights: Array) -> Array:
    """The same groups, numbered from the heaviest."""
    sizes = np.bincount(labels[labels >= 0], weights[labels >= 0])
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.asarray(np.append(rank, -1)[labels])
