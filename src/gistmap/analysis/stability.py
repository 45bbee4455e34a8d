"""How much of each topic recurs when subsamples of the texts are clustered afresh.

This is the cluster-wise stability of Hennig (2007), with quick k-means runs in place of refits.
The runs depend on the texts alone, so an edit only compares its topics with them again.
"""

import hashlib
import zipfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.analysis.caching import cached_per_object
from gistmap.arrays import Array, Sparse, one_hot, unit_rows
from gistmap.cluster.graph import neighbour_graph, smooth, walk
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.svd import leading_components
from gistmap.features.features import Features
from gistmap.features.similarity import comparable_rows
from gistmap.io.documents import Documents
from gistmap.methods.space import centred, cooccurrence_vectors, latent
from gistmap.model.result import Result
from gistmap.views.words import repeated

SUBSAMPLE = 0.8
_RUNS = 12
"""For each doubling of the number of clusters. A topic is compared with one doubling's runs."""
_FEWEST_TEXTS, _MOST_TEXTS, _SAMPLED = 2000, 6000, 0.2
_AXES, _SMOOTHING, _ROUNDS = 48, 3, 10
_LEAST_TEXTS = 5
"""A topic with fewer in the sample gets no figure."""
_RECIPE = b"1"
"""Raise this with any change to the runs, so that stored ones are made again."""


class _Resampling:
    """Clusterings of a sample's subsamples. Run `n` has about 2 ** (n / `_RUNS`) clusters."""

    def __init__(self, sample: Features, seed: int) -> None:
        self._sample, self._seed = sample, seed
        self.runs: dict[int, Array] = {}

    def labels(self, run: int) -> Array:
        """For each text of the sample; -1 outside the run's subsample."""
        if run not in self.runs:
            count, seed = len(self._sample), [self._seed, run]
            rows = np.random.default_rng(seed).permutation(count)[: round(SUBSAMPLE * count)]
            labels, k = np.full(count, -1, np.int16), max(round(2 ** (run / _RUNS)), 2)
            with threadpool_limits(1, "blas"):
                points, graph = self._space
                smoothed = smooth(points[rows], walk(graph[rows][:, rows]), _SMOOTHING)
                labels[rows] = kmeans(smoothed, k, seed, rounds=_ROUNDS)
            self.runs[run] = labels
        return self.runs[run]

    @cached_property
    def _space(self) -> tuple[Array, Sparse]:
        rows = comparable_rows(self._sample)
        if self._sample.vectors.shape[1]:
            points = centred(rows)
        else:
            weights = unit_rows(repeated(rows))
            points = cooccurrence_vectors(weights, latent(weights, _AXES, self._seed))
        points = unit_rows(leading_components(points, _AXES, self._seed, rounds=2))
        return points, neighbour_graph(points)


@cached_per_object
def stability(result: Result) -> Array:
    """For each of `result.topics`, from 0 to 1: its mean Jaccard index with the closest cluster.

    NaN for a general topic, for one that is too small, and where there is only one.
    """
    topics, runs = _topics_and_runs(result)
    overlaps = [
        _overlaps(topics, _resampling(result)[1].labels(it), len(result.topics)) for it in runs
    ]
    is_judged = np.bincount(topics[topics >= 0], minlength=len(result.topics)) >= _LEAST_TEXTS
    return np.where(is_judged & bool(runs), np.sum(overlaps, axis=0) / _RUNS, np.nan).round(2)


def keep_runs(result: Result, earlier: Path, path: Path) -> None:
    """Write the runs that `stability` needs to `path`, reusing those of an `earlier` file."""
    digest, resampling = _resampling(result)
    # The file only saves time, so one that is missing or damaged is no fault.
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        np.load(earlier) as stored,
    ):
        resampling.runs |= dict(zip(stored["runs"].tolist(), stored[digest], strict=True))
    runs = _topics_and_runs(result)[1]
    arrays = {"runs": np.array(runs), digest: np.array([resampling.labels(it) for it in runs])}
    np.savez(path, allow_pickle=False, **arrays)


def _sample(result: Result) -> Array:
    """Texts in the random but fixed order of their keys."""
    size = int(np.clip(_SAMPLED * len(result.texts), _FEWEST_TEXTS, _MOST_TEXTS))
    return np.argsort(result.texts.keys)[:size]


def _topics_and_runs(result: Result) -> tuple[Array, range]:
    """Each sampled text's place in `result.topics`, or -1; and the runs of about their grain."""
    topics = result.tree.places(
        result.predictions["leaf"][_sample(result)], [it.id for it in result.topics]
    )
    topics[np.isin(topics, np.flatnonzero([it.is_general for it in result.topics]))] = -1
    sizes = np.bincount(topics[topics >= 0])
    sizes = sizes[sizes >= _LEAST_TEXTS]
    if len(sizes) < 2:
        return topics, range(0)
    # The texts without a subject take up clusters too.
    middle = round(_RUNS * np.log2(len(sizes) * min(len(topics) / sizes.sum(), 2)))
    return topics, range(middle - _RUNS // 2, middle + _RUNS // 2)


def _overlaps(topics: Array, labels: Array, count: int) -> Array:
    shared = (one_hot(topics, count).T @ one_hot(labels)).toarray()
    either = shared.sum(axis=1, keepdims=True) + np.bincount(labels[labels >= 0]) - shared
    return np.asarray((shared / np.maximum(either, 1)).max(axis=1), float)


@cached_per_object
def _resampling(result: Result) -> tuple[str, _Resampling]:
    """The sample's digest, and its runs so far."""
    sample, seed = result.texts.features.take(_sample(result)), result.settings.clustering.seed
    content = sample.vectors if sample.vectors.size else sample.terms.indices.astype("<i8")
    digest = hashlib.sha256(b"%b %d %b" % (_RECIPE, seed, content.tobytes())).hexdigest()
    return digest, _known(result.documents).setdefault(digest, _Resampling(sample, seed))


@cached_per_object
def _known(documents: Documents) -> dict[str, _Resampling]:
    """By digest. Every edit gives a new result, with the same documents."""
    return {}
