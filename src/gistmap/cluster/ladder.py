"""How many clusters: the number at which independent views agree and runs repeat themselves."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from gistmap.arrays import Array
from gistmap.cluster.kmeans import first_centres, lloyd
from gistmap.parallel import map_threads

_LADDER = np.array([*range(2, 11), 12, 14, 17, 21, 26, 32, 40, 50, 63, 80, 100, 130, 170, 220])
_ROWS_EACH = 8
_FEW = 10  # up to here every number is tried, from several starts
_NEAR_PERFECT = 0.97


def agreed_k(
    first: Array, second: Array, joined: Array | None, seed: int, caution: float = 1
) -> tuple[int, float]:
    """The number of clusters, and how far the two views agree there, from 0 (chance) to 1.

    `joined` holds both views. Without it they are taken for two halves of one sparse view,
    whose clusters are stable at any number. `caution` scales the penalty on many clusters.
    """
    ladder = _LADDER[max(len(first) // _ROWS_EACH, min(len(first) // 3, 6), 2) >= _LADDER]
    views = [view for view in (first, second, joined) if view is not None for _ in range(2)]
    runs = list(map_threads(lambda i: _partitions(views[i], ladder, [seed, i]), range(len(views))))
    agreement = _mean_agreement(product(runs[:2], runs[2:4]))
    if agreement.max() >= _NEAR_PERFECT:
        return int(ladder[agreement >= agreement.max() - 0.01][-1]), float(agreement.max())
    if joined is None:
        merit, slope = np.log(agreement + 0.05), 0.16
    else:
        stability = _mean_agreement(zip(runs[::2], runs[1::2], strict=True))
        merit, slope = np.log(agreement + 0.3) + np.log(stability + 0.001), 0.125
    beside = np.pad(merit, 1, mode="edge")
    merit = np.where(ladder > _FEW, (beside[:-2] + 2 * merit + beside[2:]) / 4, merit)
    if joined is not None:
        # A few clusters are no natural level if agreement only falls on the way to them. That
        # counts where there are rows enough for many.
        fall = np.maximum.accumulate(agreement) - agreement
        rise = agreement - np.minimum.accumulate(agreement)
        merit -= (
            np.maximum(fall - rise, 0) * (ladder <= _FEW) * np.clip(len(first) / 1500 - 0.5, 0, 1)
        )
    # Any two views agree on the broadest cut, and near-copies make them agree on very fine ones.
    merit += np.log(1 - 1.4 / ladder) - caution * slope * np.log(ladder)
    # Among rungs that are nearly as good, take the middle: it varies less with the seed.
    weights = np.maximum(np.exp((merit - merit.max()) / 0.03) - 0.12, 0)
    k = round(np.exp(np.average(np.log(ladder), weights=weights)))
    return k, float(agreement[merit.argmax()])


def _partitions(points: Array, ladder: Array, seed: list[int]) -> list[Array]:
    """One for each rung. Any first k of a k-means++ sequence are a k-means++ start."""
    random = np.random.default_rng(seed)
    starts = [first_centres(points, int(k), random) for k in (ladder[-1], _FEW, _FEW, 5, 5)]

    def best(k: int) -> Array:
        tries = (
            lloyd(points, start[:k], 12 if k < 20 else 6) for start in starts if len(start) >= k
        )
        return max(tries, key=lambda run: run[1])[0]

    return [best(k) for k in ladder.tolist()]


def _mean_agreement(pairs: Iterable[tuple[list[Array], list[Array]]]) -> Array:
    by_pair = [list(map(_adjusted_information, *pair)) for pair in pairs]
    return np.asarray(np.maximum(np.mean(by_pair, axis=0), 0))


def _adjusted_information(first: Array, second: Array) -> float:
    """Adjusted mutual information. The rows are in random order, so reversing one gives chance."""
    apart = _entropy(first) + _entropy(second)
    cells = first * (second.max() + 1)
    shared = apart - _entropy(cells + second)
    chance = apart - _entropy(cells + second[::-1])
    return (shared - chance) / max(apart / 2 - chance, 1e-9)


def _entropy(labels: Array) -> float:
    shares = np.bincount(labels) / len(labels)
    shares = shares[shares > 0]
    return float(-shares @ np.log(shares))
