"""Telling real differences between counts from those that chance would give."""

import numpy as np

from gistmap.arrays import Array

FALSE_DISCOVERY_RATE = 0.05
LEAST_ODDS_RATIO = 1.5
"""In a large corpus every difference is significant; smaller ones than this are not news."""


def ratio(part: Array, whole: Array | int) -> Array:
    return np.asarray(part / np.maximum(whole, 1))


def odds_ratio(hits: Array, total: Array | int, other_hits: Array, other: Array | int) -> Array:
    """With Haldane's half added to each count, so that zeros compare."""
    odds = (hits + 0.5) / (total - hits + 0.5)
    return np.asarray(odds * (other - other_hits + 0.5) / (other_hits + 0.5))


def cell_p_values(counts: Array) -> Array:
    """For each cell, the two-sided chance of so extreme a count if rows and columns are unrelated.

    Binomial tails over the smaller margin: a little more cautious than Fisher's exact test, and
    valid for the smallest counts.
    """
    from scipy.special import bdtr, bdtrc

    rows, columns = counts.sum(axis=1, keepdims=True), counts.sum(axis=0, keepdims=True)
    draws, rate = np.minimum(rows, columns), ratio(np.maximum(rows, columns), int(counts.sum()))
    tail = np.minimum(bdtr(counts, draws, rate), bdtrc(counts - 1, draws, rate))
    return np.asarray(np.minimum(2 * tail, 1))


def trend_p_values(counts: Array) -> Array:
    """For each row, the Cochran-Armitage test of a trend across the columns, on their midranks."""
    from scipy.special import ndtr

    per_column, per_row, total = counts.sum(axis=0), counts.sum(axis=1), max(counts.sum(), 1)
    ranks = (np.cumsum(per_column) - per_column / 2) / total - 0.5
    variance = per_row * (1 - per_row / total) * (per_column @ ranks**2) / max(total - 1, 1)
    return np.asarray(2 * ndtr(-np.abs(counts @ ranks) / np.sqrt(np.maximum(variance, 1e-12))))


def discoveries(p_values: Array) -> Array:
    """Which of many tests pass the procedure of Benjamini and Hochberg."""
    ordered = np.sort(p_values, axis=None)
    bounds = FALSE_DISCOVERY_RATE * np.arange(1, ordered.size + 1) / max(ordered.size, 1)
    return np.asarray(p_values <= ordered[ordered <= bounds].max(initial=-1))
