"""k-means for dense points."""

import numpy as np

from gistmap.arrays import Array, kernel


def kmeans(
    points: Array, k: int, seed: int | list[int] = 0, starts: int = 1, rounds: int = 30
) -> Array:
    """Labels from the best of `starts` runs. No cluster is empty if there are `k` points."""
    points = np.ascontiguousarray(points, np.float32)
    random = np.random.default_rng(seed)
    k = min(k, len(points))
    runs = (lloyd(points, first_centres(points, k, random), rounds) for _ in range(starts))
    return max(runs, key=lambda run: run[1])[0]


def lloyd(points: Array, centres: Array, rounds: int) -> tuple[Array, float]:
    """Labels, and a score that rises as the squared distances fall."""
    labels = np.full(len(points), -1)
    for _ in range(rounds):
        closeness = points @ centres.T
        closeness -= 0.5 * np.square(centres).sum(axis=1)
        sums, sizes = np.zeros_like(centres), np.zeros(len(centres), np.float32)
        moved = _assign(points, closeness, labels, sums, sizes)
        centres = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)
        if moved <= len(points) // 1000:
            break
    return fill_empty(labels, closeness), float(sizes @ np.square(centres).sum(axis=1))


def fill_empty(labels: Array, scores: Array) -> Array:
    """Give each empty cluster the point that loses least by moving and leaves none empty."""
    sizes = np.bincount(labels, minlength=scores.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        gain = scores[:, empty] - scores[np.arange(len(labels)), labels]
        point = np.where(sizes[labels] > 1, gain, -np.inf).argmax()
        sizes[labels[point]] -= 1
        labels[point], sizes[empty] = empty, 1
    return labels


def first_centres(points: Array, k: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007) on a sample."""
    sample = points[random.permutation(len(points))[: max(1000, 20 * k)]]
    return np.asarray(sample[_spread(sample, random.random((k, 2 + int(np.log(k)))))])


@kernel
def _spread(points: Array, draws: Array) -> Array:
    count, width = points.shape
    chosen = np.zeros(len(draws), np.int64)
    nearest = np.full(count, np.float32(1e9))
    trial, best = nearest.copy(), nearest.copy()
    for centre in range(len(draws)):
        total, least = nearest.sum(), 1e30
        for draw in draws[centre]:
            candidate, remaining = 0, draw * total - nearest[0]
            while remaining > 0 and candidate < count - 1:
                candidate += 1
                remaining -= nearest[candidate]
            for point in range(count):
                distance = np.float32(0)
                for axis in range(width):
                    gap = points[point, axis] - points[candidate, axis]
                    distance += gap * gap
                trial[point] = min(nearest[point], distance)
            if trial.sum() < least:
                least, chosen[centre] = trial.sum(), candidate
                trial, best = best, trial
        nearest, best = best, nearest
    return chosen


@kernel
def _assign(points: Array, closeness: Array, labels: Array, sums: Array, sizes: Array) -> int:
    moved = 0
    for point in range(len(points)):
        best, highest = 0, closeness[point, 0]
        for centre in range(1, closeness.shape[1]):
            if closeness[point, centre] > highest:
                best, highest = centre, closeness[point, centre]
        moved += labels[point] != best
        labels[point] = best
        sizes[best] += 1
        for axis in range(points.shape[1]):
            sums[best, axis] += points[point, axis]
    return moved
