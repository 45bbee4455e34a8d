"""Finding, among the texts of an update, the groups that no topic covers.

One post on a new subject often looks no stranger than an odd post on an old one. So the test is
made on groups: new texts that are each other's neighbours, resemble each other as the members of a
topic do, and are not just more of something old. More of the old would resemble a subtopic, be
familiar to the model, and lie where earlier texts do.
"""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, members, renumber
from gistmap.cluster.graph import walk
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.levels import subdivide
from gistmap.edit.revise import job_for
from gistmap.model.result import Result
from gistmap.model.tree import NO_ANSWER

_MOST_NEW, _MOST_OLD, _LEAST_OLD_EACH = 8000, 2000, 10
_FEWEST, _PLENTY = 5, 20
"""A new topic needs a tenth of the usual topic's texts, within these bounds."""
_SAME, _RELATED = 0.6, 0.2
_MOST_FAMILIAR = 1.15
_LEAST_COHESION = 0.02


@dataclass(frozen=True, eq=False)
class _Groups:
    sizes: Array
    means: Array

    @staticmethod
    def of(points: Array, labels: Array) -> "_Groups":
        sizes = np.bincount(labels[labels >= 0])
        return _Groups(sizes, group_sums(points, labels) / sizes[:, None])

    @property
    def cohesion(self) -> Array:
        return _cohesion(np.square(self.means).sum(axis=1), self.sizes)

    @property
    def directions(self) -> Array:
        """Their products are the cosines of the true centres, which few points would understate."""
        return np.asarray(self.means / np.sqrt(self.cohesion)[:, None])

    def closeness(self, points: Array, own: Array) -> Array:
        """Points by groups, each point first left out of its `own`."""
        products, rows = points @ self.means.T, np.flatnonzero(own >= 0)
        size = self.sizes[own[rows]]
        products[rows, own[rows]] = (products[rows, own[rows]] * size - 1) / np.maximum(size - 1, 1)
        return np.asarray(products / np.sqrt(self.cohesion))


class _Earlier:
    """The run's topics, through some of their texts."""

    def __init__(self, points: Array, leaves: Array, topic_ids: Array, every: Array) -> None:
        own = renumber(leaves)
        topics = _Groups.of(points, renumber(topic_ids + 1))
        self.leaves, self.usual_cohesion = (
            _Groups.of(points, own),
            float(np.median(topics.cohesion)),
        )
        self._points, self._fits = points, np.sort(every["fit"])
        self._directions = np.vstack([self.leaves.directions, topics.directions])
        self._at_home = self.leaves.closeness(points, own).max(axis=1)
        sizes = np.bincount(every["leaf"] + 1)[leaves + 1]
        self._stands_for = sizes / self.leaves.sizes[own]

    def familiarity(self, groups: _Groups, labels: Array, fits: Array) -> Array:
        nearest = np.maximum((groups.directions @ self._directions.T).max(axis=1), _RELATED)
        rank = (
            group_sums(np.searchsorted(self._fits, fits) / len(self._fits), labels) / groups.sizes
        )
        pull = self._points @ groups.directions.T
        drawn = self._stands_for * (pull.max(axis=1) > self._at_home)
        earlier = np.bincount(pull.argmax(axis=1), drawn, len(groups.sizes)) / groups.sizes
        # What passes for new in an old subject is a thread or a story, and those are small.
        bulk = 0.1 * np.minimum(groups.sizes / (10 * _PLENTY), 1)
        # A large run holds a few texts on almost anything, so they count only so far.
        return np.asarray(nearest + 1.5 * rank + np.minimum(2 * earlier, 0.25) - bulk)


def find_new_topics(result: Result, new: Array, count: int) -> tuple[Array, Array, Array]:
    """Those of the `new` texts that form topics, their topics 0, 1, ..., and their leaves.

    The run held `count` texts before.
    """
    usual_size = np.median([topic.size for topic in result.topics])
    fewest, seed = int(np.clip(usual_size / 10, _FEWEST, _PLENTY)), result.settings.clustering.seed
    if len(new) < fewest:
        return new[:0], new[:0], new[:0]
    predictions = result.predictions
    old, new = _representatives(result, count), new[:_MOST_NEW]
    space = job_for(result, np.concatenate([new, old])).space
    points, old_points = np.split(space.points, [len(new)])
    earlier = _Earlier(
        old_points,
        predictions["leaf"][old],
        result.topic_of_text[old],
        predictions[:count][predictions["leaf"][:count] != NO_ANSWER],
    )
    elsewhere = (points @ earlier.leaves.directions.T).max(axis=1)
    labels = _candidates(space.graph, points, seed)
    for _ in range(3):
        labels = _gathered(points, _joined(points, labels, earlier.usual_cohesion), elsewhere)
        if labels.max() < 0:
            break
        groups = _Groups.of(points, labels)
        passed = earlier.familiarity(groups, labels, predictions["fit"][new]) < _MOST_FAMILIAR
        passed &= (groups.sizes >= fewest) & (groups.cohesion > earlier.usual_cohesion / 2)
        labels = renumber(np.where(np.append(passed, False)[labels], labels, -1))
    chosen = labels >= 0
    return new[chosen], labels[chosen], subdivide(points[chosen], labels[chosen], seed)


def _representatives(result: Result, count: int) -> Array:
    """Some of the first `count` texts from each subtopic, those of dropped topics included."""
    order = np.argsort(result.texts.keys[:count])
    groups = members(renumber(result.predictions["leaf"][order]))
    each = max(_MOST_OLD // len(groups), _LEAST_OLD_EACH)
    return np.asarray(order[np.concatenate([rows[:each] for rows in groups])])


def _candidates(graph: Sparse, points: Array, seed: int) -> Array:
    """Small groups of the new texts that have more new neighbours than chance would give them."""
    steps, is_new = walk(graph), np.arange(graph.shape[0]) < len(points)
    new_share = (steps @ (steps @ is_new.astype(np.float32)))[: len(points)]
    chance = min(float(is_new.mean()), 0.5)
    apart = np.flatnonzero(new_share > chance + (1 - chance) / 4)
    labels = np.full(len(points), -1)
    if len(apart):
        labels[apart] = kmeans(points[apart], round(np.sqrt(len(apart) / 2)), seed, starts=2)
    return labels


def _joined(points: Array, labels: Array, usual_cohesion: float) -> Array:
    """Groups on one subject are joined, and related ones until they are as broad as a topic."""
    while labels.max() > 0:
        groups = _Groups.of(points, labels)
        likeness = np.triu(groups.directions @ groups.directions.T, 1)
        sums, sizes = groups.means * groups.sizes[:, None], np.add.outer(groups.sizes, groups.sizes)
        own = np.square(sums).sum(axis=1)
        together = _cohesion((np.add.outer(own, own) + 2 * sums @ sums.T) / sizes**2, sizes)
        likeness[likeness < np.where(together >= usual_cohesion, _RELATED, _SAME)] = 0
        if not likeness.any():
            break
        first, second = divmod(int(likeness.argmax()), len(likeness))
        labels = renumber(np.where(labels == second, first, labels))
    return labels


def _gathered(points: Array, labels: Array, elsewhere: Array) -> Array:
    """Each point in its nearest group; -1 if it is nearer to something else."""
    if labels.max() < 0:
        return labels
    closeness = _Groups.of(points, labels).closeness(points, labels)
    return renumber(np.where(closeness.max(axis=1) > elsewhere, closeness.argmax(axis=1), -1))


def _cohesion(squared_mean: Array, sizes: Array) -> Array:
    """The mean cosine of two members of a group of unit points."""
    pairs = np.where(sizes > 1, (squared_mean * sizes - 1) / np.maximum(sizes - 1, 1), 1)
    return np.asarray(np.maximum(pairs, _LEAST_COHESION))
