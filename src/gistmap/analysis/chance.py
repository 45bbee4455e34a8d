"""Telling real differences between counts from those that chance would give."""

from statistics import NormalDist

import numpy as np

from gistmap.arrays import Array

FALSE_DISCOVERY_RATE = 0.05
CONFIDENCE = 0.95
LEAST_ODDS_RATIO = 1.5
"""In a large corpus every difference is significant; smaller ones than this are not news."""


def ratio(part: Array, whole: Array | int) -> Array:
    return np.asarray(part / np.maximum(whole, 1))


def share_interval(hits: Array, total: Array | int) -> tuple[Array, Array]:
    """The low and high end of Wilson's interval; from 0 to 1 where the total is 0."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = (hits + z**2 / 2) / (total + z**2)
    reach = z * np.sqrt(ratio(hits, total) * (total - hits) + z**2 / 4) / (total + z**2)
    return np.where(hits > 0, middle - reach, 0), np.where(hits < total, middle + reach, 1)


def odds_ratio(hits: Array, total: Array | int, other_hits: Array, other: Array | int) -> Array:
    """With Haldane's half added to each count, so that zeros compare."""
    odds = (hits + 0.5) / (total - hits + 0.5)
    return np.asarray(odds * (other - other_hits + 0.5) / (other_hits + 0.5))


def fold(odds: Array) -> Array:
    """The size of a ratio, whichever way it goes: 2 for both 2 and a half."""
    return np.asarray(np.maximum(odds, 1 / odds))


def cell_p_values(counts: Array, totals: Array) -> Array:
    """For each cell, the two-sided chance of so extreme a count if its row ignored the columns.

    `totals` are the columns' documents. Binomial tails over the smaller margin: a little more
    cautious than Fisher's exact test, and valid for the smallest counts.
    """
    from scipy.special import bdtr, bdtrc

    sizes = counts.sum(axis=1, keepdims=True)
    draws, rate = np.minimum(sizes, totals), ratio(np.maximum(sizes, totals), int(totals.sum()))
    tail = np.minimum(bdtr(counts, draws, rate), bdtrc(counts - 1, draws, rate))
    return np.asarray(np.minimum(2 * tail, 1))


def trend_test(counts: Array, totals: Array) -> tuple[Array, Array]:
    """Each row's direction (1, 0 or -1) and p-value by Cochran-Armitage, on midranks."""
    from scipy.special import ndtr

    sizes, total = counts.sum(axis=1), max(totals.sum(), 1)
    ranks = (np.cumsum(totals) - totals / 2) / total - 0.5
    variance = sizes * (1 - sizes / total) * (totals @ ranks**2) / max(total - 1, 1)
    z = counts @ ranks / np.sqrt(np.maximum(variance, 1e-12))
    return np.sign(z), 2 * ndtr(-np.abs(z))


def discoveries(p_values: Array) -> Array:
    """Which of many tests pass the procedure of Benjamini and Hochberg. NaN is no test."""
    ordered = np.sort(p_values[~np.isnan(p_values)])
    bounds = FALSE_DISCOVERY_RATE * np.arange(1, ordered.size + 1) / max(ordered.size, 1)
    return np.asarray(p_values <= ordered[ordered <= bounds].max(initial=-1))
