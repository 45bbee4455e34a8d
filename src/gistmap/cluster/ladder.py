"""Choosing the number of clusters: the one at which different views of the rows agree best.

The numbers tried are the rungs of a ladder. The constants were set on 39 labelled corpora and cuts
of 100 to 5,000 texts, in two halves that each confirmed the other's choice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np

from gistmap.arrays import Array
from gistmap.cluster.kmeans import first_centres, lloyd
from gistmap.parallel import map_threads

_LADDER = np.array([*range(2, 9), 10, 12, 14, 17, 21, 26, 32, 40, 50, 63, 80, 100, 130, 170, 220])
_ROWS_EACH = 8
"""The top rung leaves this many rows to a cluster, but a tiny input may have up to six."""
_FEW = 8
"""Up to here every number is a rung, and k-means starts several times: one misplaced centre among
few spoils a run."""
_STEPS, _MANY = 12, 20
"""Of k-means. From this many centres on, half as many steps bring each to rest."""
_NEAR_PERFECT, _AS_GOOD = 0.97, 0.01
"""Views that agree this well have plainly separate clusters; the finest such rung is taken."""
_AGREEMENT_OFFSET = 0.3
"""Keeps the chance ups and downs of a low agreement from deciding."""
_FALL_FROM, _FALL_FULL = 750, 2250
"""The rows from which a fall in agreement begins to count, and counts fully. Set on abstracts."""
_FALL_UP_TO = 10  # clusters
_FIRST_TOP, _CLIMBING = 50, 0.05
"""Higher rungs are tried, two at a time, while the top one is within this of the best log merit."""
_CONTENDING = 0.06
"""Rungs within this of the best log merit are tried again. One try errs by about a third of it."""
_SOFTNESS, _CUT_OFF = 0.02, 0.12
"""Rungs whose log merit is within about two softnesses of the best are averaged."""


@dataclass(frozen=True)
class Penalties:
    """What a rung's merit loses, beside the agreement there."""

    few: float = 1.0
    """Any views agree on the broadest cut, so merit is scaled by 1 - few / k."""
    many: float = 0.1
    """Near-copies make views agree on very fine cuts, so merit is scaled by k ** -many."""
    fall: float = 1.0
    """The weight of a fall in agreement on the way to a few clusters, which shows that they shade
    into each other."""


def agreed_k(
    members: Sequence[Array],
    independent: tuple[Array, Array],
    seed: int,
    rounds: int,
    penalties: Penalties,
) -> tuple[int, float]:
    """The number of clusters, and the agreement (AMI) of the `independent` views at that number.

    Each view holds points for the same rows, in random order. A rung's merit rises with the
    agreement among the `members` of an ensemble, and between the two independent views. The best
    rungs are tried `rounds` times.
    """
    views, rows = [*independent, *members], len(independent[0])
    ladder = _LADDER[max(rows // _ROWS_EACH, min(rows // 3, 6), 2) >= _LADDER]
    totals, tries = np.zeros((2, len(ladder))), np.zeros(len(ladder))
    # High rungs cost the most, so they are tried only once the rung below them contends.
    due = ladder <= _FIRST_TOP
    for turn in count():
        totals[:, due] += _agreements(views, ladder[due], [seed, turn])
        tries += due
        top = np.count_nonzero(tries)
        agreement, stability = np.maximum(totals[:, :top] / tries[:top], 0)
        merit = _log_merit(ladder[:top], agreement, stability, rows, penalties)
        contends = merit >= merit.max() - _CONTENDING
        is_perfect = agreement >= max(_NEAR_PERFECT, agreement.max() - _AS_GOOD)
        due[:] = False
        if top < len(ladder) and (merit[-1] >= merit.max() - _CLIMBING or is_perfect[-1]):
            due[top : top + 2] = True
        elif is_perfect.any():
            return int(ladder[:top][is_perfect][-1]), float(agreement.max())
        elif contends.sum() > 1:
            due[:top] = contends & (tries[:top] < rounds)
        if not due.any():
            break
    weights = np.maximum(np.exp((merit - merit.max()) / _SOFTNESS) - _CUT_OFF, 0)
    k = round(np.exp(np.average(np.log(ladder[:top]), weights=weights)))
    return k, float(agreement[merit.argmax()])


def _log_merit(
    ladder: Array, agreement: Array, stability: Array, rows: int, penalties: Penalties
) -> Array:
    merit = np.log(agreement + _AGREEMENT_OFFSET) + np.log(np.maximum(stability, 1e-3))
    beside = np.pad(merit, 1, mode="edge")
    merit = np.where(ladder > _FEW, (beside[:-2] + 2 * merit + beside[2:]) / 4, merit)
    fall = np.maximum.accumulate(agreement) - agreement
    rise = agreement - np.minimum.accumulate(agreement)
    weight = np.interp(rows, [_FALL_FROM, _FALL_FULL], [0, penalties.fall])
    merit -= weight * np.maximum(fall - rise, 0) * (ladder <= _FALL_UP_TO)
    return np.asarray(merit + np.log(1 - penalties.few / ladder) - penalties.many * np.log(ladder))


def _agreements(views: list[Array], rungs: Array, seed: list[int]) -> Array:
    """For each rung, the AMI of the first two views' clusters, and the mean among the others'."""
    runs = list(map_threads(lambda i: _partitions(views[i], rungs, [*seed, i]), range(len(views))))
    pairs = [runs[:2], *combinations(runs[2:], 2)]
    first, *others = (list(map(_adjusted_information, *pair)) for pair in pairs)
    return np.array([first, np.mean(others, axis=0)])


def _partitions(points: Array, rungs: Array, seed: list[int]) -> list[Array]:
    """k-means labels for each rung. Any first k of a k-means++ sequence are a k-means++ start."""
    random = np.random.default_rng(seed)
    starts = [first_centres(points, int(k), random) for k in (rungs[-1], _FEW, _FEW)]

    def best(k: int) -> Array:
        steps = _STEPS if k < _MANY else _STEPS // 2
        runs = (lloyd(points, start[:k], steps) for start in starts if len(start) >= k)
        return max(runs, key=lambda run: run[1])[0]

    return [best(k) for k in rungs.tolist()]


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
