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


def load_kernels() -> None:
    """Numba takes a moment to start, and longer to compile after an install."""
    kmeans(np.eye(2, dtype=np.float32), 2)


def lloyd(points: Array, centres: Array, rounds: int) -> tuple[Array, float]:
    """Labels, and a score that rises as the squared distances fall."""
    labels, centres = np.full(len(points), -1), centres.copy()
    sums, sizes = np.zeros(centres.shape), np.zeros(len(centres))
    products = np.empty((len(centres), len(points)), np.float32)
    for _ in range(rounds):
        np.matmul(centres, points.T, out=products)
        if _step(points, products, labels, centres, sums, sizes) <= len(points) // 500:
            break
    lengths = np.square(centres).sum(axis=1)
    if not sizes.all():
        labels = fill_empty(labels, products.T - lengths / 2)
    return labels, float(sizes @ lengths)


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
    sample = points[random.permutation(len(points))[: max(1000, 15 * k)]]
    draws, chosen = random.random((k, 2 + int(np.log(k)))), np.zeros(k, int)
    _spread(
        np.ascontiguousarray(sample.T), draws, chosen, np.full((3, len(sample)), np.float32(1e9))
    )
    return np.asarray(sample[chosen])


@kernel
def _spread(axes: Array, draws: Array, chosen: Array, distances: Array) -> None:
    count = axes.shape[1]
    nearest, trial, best = distances[0], distances[1], distances[2]
    total = 1e9 * count
    for centre in range(len(draws)):
        least = 1e30
        for draw in draws[centre]:
            candidate, remaining = 0, draw * total - nearest[0]
            while remaining > 0 and candidate < count - 1:
                candidate += 1
                remaining -= nearest[candidate]
            for point in range(count):
                trial[point] = 0
            for axis in range(len(axes)):
                along, origin = axes[axis], axes[axis, candidate]
                for point in range(count):
                    trial[point] += (along[point] - origin) * (along[point] - origin)
            cost = 0.0
            for point in range(count):
                trial[point] = trial[point] if trial[point] < nearest[point] else nearest[point]
                cost += trial[point]
            if cost < least:
                least, chosen[centre] = cost, candidate
                trial, best = best, trial
        nearest, best, total = best, nearest, least


@kernel
def _step(
    points: Array, products: Array, labels: Array, centres: Array, sums: Array, sizes: Array
) -> int:
    """Move each point to its nearest centre and each centre to its mean; count the moves."""
    count, width = points.shape
    best, highest = np.empty(count, np.int32), np.empty(count, np.float32)
    for centre in range(len(centres)):
        handicap = np.float32(0)
        for axis in range(width):
            handicap += np.float32(0.5) * centres[centre, axis] * centres[centre, axis]
        # Along the points and without a branch, so that it runs many at a time.
        row, number = products[centre], np.int32(centre)
        for point in range(count):
            closeness = row[point] - handicap
            is_nearer = (centre == 0) | (closeness > highest[point])
            highest[point] = closeness if is_nearer else highest[point]
            best[point] = number if is_nearer else best[point]
    moved = 0
    for point in range(count):
        old, new = labels[point], best[point]
        if old != new:
            moved, labels[point] = moved + 1, new
            sizes[new] += 1
            for axis in range(width):
                sums[new, axis] += points[point, axis]
            if old >= 0:
                sizes[old] -= 1
                for axis in range(width):
                    sums[old, axis] -= points[point, axis]
    for centre in range(len(centres)):
        for axis in range(width if sizes[centre] else 0):
            centres[centre, axis] = sums[centre, axis] / sizes[centre]
    return moved
