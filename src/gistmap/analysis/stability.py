"""How much of each topic recurs when subsamples of the texts are clustered afresh.

This is the cluster-wise stability of Hennig (2007), with quick k-means runs in place of refits.
The runs depend on the texts alone, so an edit only compares its topics with them again.
"""

import hashlib
import zipfile
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.analysis.caching import cached_per_object
from gistmap.arrays import Array, Sparse, group_sums, one_hot, unit_rows
from gistmap.cluster.agglomerate import merge_tree
from gistmap.cluster.graph import neighbour_graph, smooth, walk
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.svd import principal
from gistmap.features.features import Features
from gistmap.features.similarity import comparable_rows
from gistmap.io.documents import Documents
from gistmap.methods.space import centred, cooccurrence_vectors, latent
from gistmap.model.result import Result
from gistmap.parallel import map_threads
from gistmap.views.words import repeated

SUBSAMPLE = 0.8
UNSTABLE = 0.5
"""Below this, less than half of a topic recurs."""
_RUNS = 12
"""A topic is compared with this many runs, which have from one to two clusters for each topic."""
_FEWEST_TEXTS, _MOST_TEXTS, _SAMPLED = 2000, 6000, 0.2
_AXES, _WORD_WEIGHT, _SMOOTHING, _ROUNDS = 64, 0.4, 3, 10
_LEAST_TEXTS = 5
"""A topic with fewer in the sample gets no figure."""
_RECIPE = b"1"
"""Raise this with any change to the runs, so that stored ones are made again."""
_DAMAGE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)


class _Run(NamedTuple):
    labels: Array
    """For each text of the sample; -1 outside the run's subsample."""
    merges: Array
    """The tree over its clusters. It lets a large topic recur, which k-means would cut up."""


class _Resampling:
    """Clusterings of a sample's subsamples. Run `n` has about 2 ** (n / `_RUNS`) clusters."""

    def __init__(self, sample: Features, seed: int) -> None:
        self._sample, self._seed = sample, seed
        self.known: dict[int, _Run] = {}

    def runs(self, numbers: range) -> list[_Run]:
        if missing := [it for it in numbers if it not in self.known]:
            with threadpool_limits(1, "blas"):
                runs = map_threads(partial(self._run, *self._space), missing)
                self.known |= zip(missing, runs, strict=True)
        return [self.known[it] for it in numbers]

    def _run(self, points: Array, graph: Sparse, number: int) -> _Run:
        seed = [self._seed, number]
        rows = np.random.default_rng(seed).permutation(len(points))[: int(SUBSAMPLE * len(points))]
        smoothed = smooth(points[rows], walk(graph[rows][:, rows]), _SMOOTHING)
        labels = np.full(len(points), -1, np.int16)
        labels[rows] = kmeans(smoothed, round(2 ** (number / _RUNS)), seed, rounds=_ROUNDS)
        centres = unit_rows(group_sums(smoothed, labels[rows]))
        return _Run(labels, merge_tree(centres @ centres.T)[0])

    @cached_property
    def _space(self) -> tuple[Array, Sparse]:
        """Points from the texts' words and meaning, and their neighbour graph."""
        terms, vectors = self._sample.terms, self._sample.unit_vectors
        weights = unit_rows(repeated(comparable_rows(Features(terms, self._sample.vectors[:, :0]))))
        words = latent(weights, _AXES, self._seed)
        meaning = cooccurrence_vectors(weights, words) if vectors is None else centred(vectors)
        joined = np.hstack([_WORD_WEIGHT * words, meaning])
        points = unit_rows(principal(joined, _AXES))
        return points, neighbour_graph(points)


@cached_per_object
def stability(result: Result) -> Array:
    """For each of `result.topics`, from 0 to 1: its mean Jaccard index with the closest cluster.

    NaN for a general topic, for one that is too small, and where there is only one.
    """
    (topics, numbers), count = _topics_and_runs(result), len(result.topics)
    if not numbers:
        return np.full(count, np.nan)
    overlaps = [_overlaps(topics, count, run) for run in _resampling(result)[1].runs(numbers)]
    is_judged = np.bincount(topics[topics >= 0], minlength=count) >= _LEAST_TEXTS
    return np.where(is_judged, np.mean(overlaps, axis=0), np.nan).round(2)


def recall_runs(result: Result, path: Path) -> None:
    """Take the runs that `stability` needs from a file of `keep_runs`, where it has them."""
    resampling = _resampling(result)[1]
    # The file only saves time, so one that is missing or damaged is no fault.
    with suppress(*_DAMAGE), np.load(path) as stored:
        for number, names in _stored_names(result).items():
            if names[0] in stored:
                resampling.known[number] = _Run(*(stored[name] for name in names))


def keep_runs(result: Result, earlier: Path, path: Path) -> None:
    """Write the runs that `stability` needs to `path`, reusing those of an `earlier` file."""
    recall_runs(result, earlier)
    resampling, numbers = _resampling(result)[1], _topics_and_runs(result)[1]
    names = _stored_names(result)
    runs = zip(names.values(), resampling.runs(numbers), strict=True)
    arrays = {name: array for own, run in runs for name, array in zip(own, run, strict=True)}
    np.savez(path, allow_pickle=False, **arrays)


def _stored_names(result: Result) -> dict[int, list[str]]:
    digest, numbers = _resampling(result)[0], _topics_and_runs(result)[1]
    return {it: [f"{digest} {it} {field}" for field in _Run._fields] for it in numbers}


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
    first = round(_RUNS * np.log2(len(sizes) * min(len(topics) / sizes.sum(), 2)))
    return topics, range(first, first + _RUNS)


def _overlaps(topics: Array, count: int, run: _Run) -> Array:
    """Each topic's greatest Jaccard index with a node of the run's tree, its root aside."""
    in_subsample = run.labels >= 0
    # The last column is for texts without a topic, which count in the clusters' sizes.
    own = one_hot(topics[in_subsample] % (count + 1), count + 1)
    nodes = list(group_sums(own, run.labels[in_subsample]).toarray())
    sizes = np.sum(nodes, axis=0)
    for first, second in run.merges[:-1].tolist():
        nodes.append(nodes[first] + nodes[second])
    shared = np.array(nodes, float)
    either = sizes + shared.sum(axis=1, keepdims=True) - shared
    return np.asarray((shared / np.maximum(either, 1)).max(axis=0)[:count])


@cached_per_object
def _resampling(result: Result) -> tuple[str, _Resampling]:
    """The sample's digest, and its runs so far."""
    sample, seed = result.texts.features.take(_sample(result)), result.settings.clustering.seed
    content = sample.vectors.tobytes() + sample.terms.indices.astype("<i4").tobytes()
    digest = hashlib.sha256(b"%b %d %b" % (_RECIPE, seed, content)).hexdigest()[:16]
    return digest, _known(result.documents).setdefault(digest, _Resampling(sample, seed))


@cached_per_object
def _known(documents: Documents) -> dict[str, _Resampling]:
    """By digest. Every edit gives a new result, with the same documents."""
    return {}
