"""How many topics a corpus has, if any."""

import numpy as np

from gistmap.arrays import Array, unit_rows
from gistmap.cluster.graph import neighbour_graph, smooth, walk
from gistmap.cluster.ladder import agreed_k
from gistmap.cluster.svd import principal
from gistmap.methods.recipe import Job
from gistmap.methods.space import Space, cooccurrence_vectors, latent
from gistmap.parallel import map_threads
from gistmap.text.corpus import Corpus, number
from gistmap.views.words import document_frequency

_SAMPLE, _AXES = 5000, 48
_MUCH_TEXT = 400_000  # distinct words, summed over the texts
_TOO_FEW, _TESTABLE, _TESTED = 4, 50, 2000
_ORDER_RATIO, _ORDER_DEVIATIONS = 1.1, 3
"""In 50 to 600 real texts, pairs recur at least 1.5 times as often as by chance; in random words,
as often."""
_NO_AGREEMENT, _WEAK_AGREEMENT, _CLEAR_AGREEMENT = 0.03, 0.3, 0.55


def choose_k(job: Job) -> int:
    """1 where the texts have no topics."""
    space, count = job.space, len(job.corpus)
    if count < _TOO_FEW:
        return 1
    rows = np.random.default_rng(job.seed).permutation(count)[:_SAMPLE]
    # Views that agree little, as on very short texts, do so on single words at any fine cut.
    modest = max(2, round(0.7 * count**0.5))
    are_random = _words_are_random(space, rows)
    is_noise = are_random and not _has_word_order(job.corpus.take(rows[:_TESTED]))
    if space.vectors is None:
        if is_noise:
            return 1
        first, second = map_threads(lambda half: _half_meaning(space, half)[rows], (0, 1))
        k, agreement = _agreed([first, second], space)
        return k if agreement > _CLEAR_AGREEMENT else min(k, modest)
    meaning, joined = space.meaning[rows], space.points[rows]
    if not are_random:
        k, agreement = _agreed([space.words[rows], meaning, joined], space)
        if agreement > _NO_AGREEMENT:
            return k if agreement > _WEAK_AGREEMENT else min(k, modest)
    # The words say nothing, as in one-word answers, so two halves of the vectors must agree.
    k, agreement = _agreed([meaning[:, ::2], meaning[:, 1::2], joined], space)
    if are_random and agreement < _CLEAR_AGREEMENT:
        return 1 if is_noise else min(k, modest)
    return k


def _half_meaning(space: Space, half: int) -> Array:
    weights = unit_rows(space.weights[:, half::2])
    return cooccurrence_vectors(weights, latent(weights, _AXES, space.seed))


def _agreed(views: list[Array], space: Space) -> tuple[int, float]:
    def smoothed(view: Array) -> Array:
        points = unit_rows(principal(view, 100))
        return smooth(points[:, :_AXES], walk(neighbour_graph(points)), 3)

    first, second, *joined = map_threads(smoothed, views)
    # A great deal of text bears more topics, and its reader wants more than a handful.
    caution = float(np.clip(_MUCH_TEXT / max(space.counts.nnz, 1), 0.3, 1))
    return agreed_k(first, second, joined[0] if joined else None, space.seed, caution)


def _words_are_random(space: Space, rows: Array) -> bool:
    """Whether half of the vocabulary says no more of the other half than after a shuffle."""
    lengths = np.diff(space.corpus.counts.indptr)
    if len(rows) < _TESTABLE or np.median(lengths) < 4:
        return False
    weights = space.weights[rows[:_TESTED]]
    common = np.argsort(-document_frequency(weights), kind="stable")[:1000]
    halves = [unit_rows(weights[:, common[half::2]]).toarray() for half in (0, 1)]
    both = halves[0].any(axis=1) & halves[1].any(axis=1)
    if both.sum() < _TESTABLE // 2:
        return bool(space.counts.nnz < 0.05 * lengths.sum())  # real texts share some words
    first, second = (half[both] - half[both].mean(axis=0) for half in halves)
    random = np.random.default_rng(0)
    orders = [np.arange(len(first)), *(random.permutation(len(first)) for _ in range(2))]
    found, *chance = (np.square(first.T @ second[order]).sum() for order in orders)
    return bool(found < 1.04 * np.mean(chance))


def _has_word_order(corpus: Corpus) -> bool:
    """Whether pairs of adjacent words recur more than by chance, as they do in any language.

    Stop words count, so this finds language in texts too few and varied to share content words.
    """
    word_of_form = number([form.lower() for form in corpus.forms])[1].astype(np.int64)
    word_of_form[[not form.isalpha() for form in corpus.forms]] = -1
    words = np.insert(word_of_form[corpus.tokens], corpus.offsets, -1)
    is_pair = (words[:-1] >= 0) & (words[1:] >= 0)
    first, second = words[:-1][is_pair] * len(corpus.forms), words[1:][is_pair]
    shuffled = np.random.default_rng(0).permutation(second)
    found, chance = (len(first) - len(np.unique(first + each)) for each in (second, shuffled))
    return bool(found > _ORDER_RATIO * chance + _ORDER_DEVIATIONS * np.sqrt(chance + 1))
