"""How many topics a corpus has, if any."""

from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, unit_rows
from gistmap.cluster.graph import neighbour_graph, smooth, walk
from gistmap.cluster.ladder import Penalties, agreed_k
from gistmap.cluster.svd import principal
from gistmap.methods.noise import has_word_order, words_are_unrelated
from gistmap.methods.recipe import Job
from gistmap.methods.space import Space, cooccurrence_vectors, latent
from gistmap.parallel import map_threads

_TOO_FEW = 4
_TESTED_FOR_NOISE = 2000  # texts
_AXES, _GRAPH_AXES = 48, 96
"""Of the points that are clustered, and of those in which neighbours are found; for speed."""
_INDEPENDENT_STEPS = 3
_FOR_WORDS = Penalties(few=1.2, many=0.15, fall=0)
"""Where both views are sums over words, and so agree on single words at any fine cut. It was best
both for static vectors and without an encoder."""
_MUCH_TEXT, _LEAST_CAUTION = 400_000, 0.3
"""Past this sum of the texts' distinct terms, the penalty on many topics shrinks in proportion.
Set on newsgroup posts and abstracts, whose readers want more than a handful."""
_NO_AGREEMENT = 0.03
"""Words and meaning agree less only where the words say nothing, as in one-word answers."""
_CLEAR_AGREEMENT = 0.55
"""Two halves of one view agree this well on clear groups, and never did on random words."""
_MODEST = 0.7
"""Without clear agreement, k is at most this times the root of the number of texts: such views
agree on single words at any fine cut. Set on question titles."""


def choose_k(job: Job) -> int:
    """The number of topics; 1 where the texts are noise."""
    space, count = job.space, len(job.corpus)
    if count < _TOO_FEW:
        return 1
    # The same sample for every seed, as it would only add to the spread.
    rows = np.random.default_rng(0).permutation(count)[: job.effort.ladder_rows]
    tested = job.corpus.take(rows[:_TESTED_FOR_NOISE])
    unrelated = words_are_unrelated(tested, space.weights[rows[:_TESTED_FOR_NOISE]])
    is_noise = unrelated and not has_word_order(tested)
    if is_noise and space.vectors is None:
        return 1
    members = [np.ascontiguousarray(it[rows]) for it in _members(space)]
    caution = float(np.clip(_MUCH_TEXT / max(space.counts.nnz, 1), _LEAST_CAUTION, 1))
    penalties = _FOR_WORDS if job.vectors is None or job.has_static_vectors else Penalties()
    penalties = replace(penalties, many=caution * penalties.many)

    def agreed(*independent: Array) -> tuple[int, float]:
        first, second = map_threads(_smoothed, independent)
        return agreed_k(members, (first, second), job.seed, job.effort.ladder_rounds, penalties)

    if space.vectors is None:
        k, agreement = agreed(*map_threads(lambda half: _half_meaning(space, half)[rows], (0, 1)))
    else:
        meaning = space.meaning[rows]
        if not unrelated:
            k, agreement = agreed(space.words[rows], meaning)
            if agreement > _NO_AGREEMENT:
                return k
        k, agreement = agreed(meaning[:, ::2], meaning[:, 1::2])
    if agreement > _CLEAR_AGREEMENT:
        return k
    return 1 if is_noise else min(k, max(2, round(_MODEST * count**0.5)))


def _members(space: Space) -> list[Array]:
    """Views like the default method's, at fixed scales, as its own depend on the number."""
    points, words = space.points[:, :_AXES], space.words[:, :_AXES]
    once = smooth(points, space.near_walk, 1)
    four_times = smooth(once, space.near_walk, 3)
    twelve_times = smooth(four_times, space.near_walk, 8)
    along_terms = (smooth(it, space.mixed_walk, 3) for it in (points, words))
    return [once, four_times, twelve_times, *along_terms]


def _half_meaning(space: Space, half: int) -> Array:
    """Co-occurrence vectors from every second term, starting with term `half`."""
    weights = unit_rows(space.weights[:, half::2])
    return cooccurrence_vectors(weights, latent(weights, _AXES, space.seed))


def _smoothed(view: Array) -> Array:
    """A view's leading axes, smoothed along its own graph, so that no other view shapes it."""
    points = unit_rows(principal(view, _GRAPH_AXES))
    return smooth(points[:, :_AXES], walk(neighbour_graph(points)), _INDEPENDENT_STEPS)
