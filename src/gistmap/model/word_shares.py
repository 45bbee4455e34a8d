"""How a text's words divide among topics, which shows a text on two subjects as such.

A classifier asks which one topic wrote all the words, and is ever surer the longer the text.
Here each word may come from another topic, as in a mixture fitted by EM.
"""

import numpy as np

from gistmap.arrays import Array, Sparse, kernel

_CANDIDATES = 6
_ROUNDS = 10
_SMOOTHING = 0.1  # of an average topic's mass


def word_shares(counts: Sparse, sums: Sparse, own: Array, scores: Array) -> Array:
    """Texts by topics, each row summing to one, over the topics with the best `scores`.

    `sums` is terms by topics. A text is first left out of topic `own`; -1 says it is in none.
    """
    candidates = np.argsort(-scores, axis=1, kind="stable")[:, :_CANDIDATES]
    masses, totals = sums.sum(axis=0), sums.sum(axis=1)
    prior = max(_SMOOTHING * float(masses.mean()), 1.0)
    borrowed = prior * totals / max(totals.sum(), 1)
    rest = masses[candidates] + prior - (candidates == own[:, None]) * counts.sum(axis=1)[:, None]
    whole = (counts.indptr, counts.indices, sums.indptr, sums.indices, own, candidates)
    real = (counts.data, sums.data, borrowed, 1 / np.maximum(rest, 1))
    shares = np.zeros(scores.shape)
    plain: list[Array] = [np.ascontiguousarray(each, np.int32) for each in whole]
    plain += [np.ascontiguousarray(each, np.float32) for each in real]
    # Made here, since each of NumPy's functions in a kernel adds to the first run's wait.
    width, longest = candidates.shape[1], np.diff(counts.indptr).max(initial=0)
    plain += [shares, np.full(scores.shape[1], width), np.empty((longest, width + 1), np.float32)]
    plain += [np.empty(width), np.empty(width)]
    _mix(*plain)
    return shares


@kernel
def _mix(
    ends: Array,
    terms: Array,
    topic_ends: Array,
    topics: Array,
    own: Array,
    candidates: Array,
    weights: Array,
    sums: Array,
    borrowed: Array,
    scales: Array,
    shares: Array,
    slot_of: Array,
    seen: Array,
    mix: Array,
    drawn: Array,
) -> None:
    width = candidates.shape[1]
    for row in range(len(own)):
        first, length = ends[row], ends[row + 1] - ends[row]
        for slot in range(width):
            slot_of[candidates[row, slot]], mix[slot], drawn[slot] = slot, 1 / width, 0
        for entry in range(length):
            term = terms[first + entry]
            for slot in range(width):
                seen[entry, slot] = 0
            for place in range(topic_ends[term], topic_ends[term + 1]):
                mine = weights[first + entry] * (topics[place] == own[row])
                seen[entry, slot_of[topics[place]]] = max(sums[place] - mine, 0)
            for slot in range(width):
                seen[entry, slot] = (seen[entry, slot] + borrowed[term]) * scales[row, slot]
        for _ in range(_ROUNDS if length else 0):
            for entry in range(length):
                total = 1e-30
                for slot in range(width):
                    total += mix[slot] * seen[entry, slot]
                part = weights[first + entry] / total
                for slot in range(width):
                    drawn[slot] += part * mix[slot] * seen[entry, slot]
            total = 0.0
            for slot in range(width):
                total += drawn[slot]
            for slot in range(width):
                mix[slot], drawn[slot] = drawn[slot] / total, 0
        for slot in range(width):
            slot_of[candidates[row, slot]] = width
            shares[row, candidates[row, slot]] = mix[slot]
