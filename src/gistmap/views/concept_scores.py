"""The compiled loop behind the concept view, apart so that only its users import Numba."""

import numpy as np

from gistmap.arrays import Array, kernel

Rows = tuple[Array, Array, Array]
"""Row starts, columns and values."""


@kernel
def best_articles(texts: Rows, postings: Rows, width: int, keep: int, nominations: int) -> Rows:
    """Values, columns and row starts of the scores. The work does not grow with `width`."""
    text_starts, terms, weights = texts
    starts, articles, values = postings
    dots, votes = np.zeros(width, np.float32), np.zeros(width, np.int32)
    nominees, scores = np.empty(width, np.int32), np.empty(width, np.float32)
    out_starts = np.zeros(len(text_starts), np.int32)
    out_articles = np.empty((len(text_starts) - 1) * keep, np.int32)
    out_scores = np.empty(len(out_articles), np.float32)
    size = 0
    for text in range(len(text_starts) - 1):
        entries = range(text_starts[text], text_starts[text + 1])
        count = 0
        for entry in entries:
            first, last = starts[terms[entry]], starts[terms[entry] + 1]
            for article in articles[first : min(last, first + (nominations or width))]:
                if votes[article] == 0:
                    nominees[count], dots[article] = article, 0
                    count += 1
                votes[article] += 1
        for entry in entries:
            weight = weights[entry]
            for place in range(starts[terms[entry]], starts[terms[entry] + 1]):
                dots[articles[place]] += weight * values[place]
        for place, article in enumerate(nominees[:count]):
            scores[place] = dots[article] * (votes[article] / len(entries) if nominations else 1)
            votes[article] = 0
        for place in _largest(scores[:count], keep):
            out_articles[size], out_scores[size] = nominees[place], scores[place]
            size += 1
        out_starts[text + 1] = size
    return out_scores[:size], out_articles[:size], out_starts


@kernel
def _largest(scores: Array, keep: int) -> Array:
    """The places of up to `keep` positive scores, by a heap with the least of them on top."""
    heap, places = np.zeros(keep, np.float32), np.full(keep, -1, np.int64)
    for place, score in enumerate(scores):
        if score > heap[0]:
            at = 0
            while 2 * at + 1 < keep:
                child = 2 * at + 1
                if child + 1 < keep and heap[child + 1] < heap[child]:
                    child += 1
                if heap[child] >= score:
                    break
                heap[at], places[at] = heap[child], places[child]
                at = child
            heap[at], places[at] = score, place
    return np.asarray(places[places >= 0])
