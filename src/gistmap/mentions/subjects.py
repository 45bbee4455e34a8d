"""The topics of parts: groups of words that name one subject, and the parts nearest to each."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, one_hot, renumber, unit_rows
from gistmap.cluster.kmeans import fill_empty, kmeans
from gistmap.cluster.vote import join
from gistmap.mentions.clauses import Clauses, word_marks
from gistmap.mentions.space import SubjectSpace
from gistmap.mentions.ward import ward

MOST_SUBJECTS = 35
_FEWEST_DOCUMENTS = 3
_LEAST_SHARE = 0.008  # of all mentions
_LEAST_WEIGHT, _LEAST_INFLUENCE = 0.3, 0.9  # of a word that may found a topic
_FIRST_GROUPS = 75
_DAMPING = 0.8  # the power of a word's frequency

# Cosines in the subject space, set on the development corpora of docs/mentions-method.md.
_SAME_SUBJECT = 0.42  # between two groups of words
_CORE_WORD = 0.55  # between a word and its group
_FIRST_FROM = 0.3  # between a part and its topic


@dataclass(frozen=True, eq=False)
class Subjects:
    labels: Array
    """Each part's topic 0, 1, ..., or -1 for none."""
    centres: Array
    """A unit row for each topic, but zeros for `overall`."""
    overall: int = -1
    """The topic of bare verdicts, if there is one."""


def find_subjects(parts: Clauses, space: SubjectSpace, points: Array, k: int = 0) -> Subjects:
    """Topics for the parts at `points`, which are from `space`.

    With `k`, there are exactly that many, or one for each part, and none is `overall`. Without,
    there are at most `MOST_SUBJECTS`, and none where the documents share no subject.
    """
    marks = word_marks(parts.corpus, space.words)
    centres = _centres(parts, space, marks, points, k)
    if len(centres) < k:  # too few words recur
        centres = topic_centres(points, kmeans(points, k))
    cosines = points @ centres.T
    labels = _nearest(cosines, _FIRST_FROM)
    if k:
        spare = np.column_stack([cosines, np.full(len(points), _FIRST_FROM)])
        return Subjects(_with_every_topic(labels, spare), centres)
    centres, labels = centres[np.unique(labels[labels >= 0])], renumber(labels)
    verdicts = (labels < 0) & (marks @ space.is_verdict > 0)
    if not verdicts.any():
        return Subjects(labels, centres)
    overall = len(centres)
    return Subjects(np.where(verdicts, overall, labels), np.pad(centres, ((0, 1), (0, 0))), overall)


def topic_centres(points: Array, labels: Array) -> Array:
    return np.asarray(unit_rows(group_sums(points, labels)))


def _nearest(cosines: Array, floor: float) -> Array:
    return np.asarray(np.column_stack([np.full(len(cosines), floor), cosines]).argmax(axis=1) - 1)


def _with_every_topic(labels: Array, scores: Array) -> Array:
    """Labels that leave no topic empty. The last column of `scores` is for no topic."""
    none = scores.shape[1] - 1
    # Two stand-in rows keep that last column from counting as empty.
    padded = np.pad(scores, ((0, 2), (0, 0)), constant_values=-np.inf)
    padded[-2:, none] = 0
    filled = fill_empty(np.append(np.where(labels < 0, none, labels), [none, none]), padded)[:-2]
    return np.where(filled == none, -1, filled)


def _centres(parts: Clauses, space: SubjectSpace, marks: Sparse, points: Array, k: int) -> Array:
    """The most mentioned subjects: midway between their words and the parts that hold those."""
    frequency = parts.document_counts(marks)
    groups = _word_groups(space, frequency, k)
    marks = (marks @ one_hot(groups)).sign()
    sizes = parts.document_counts(marks)
    influence = group_sums(space.influence * frequency, groups) / group_sums(frequency, groups)
    chosen = np.argsort(-sizes * influence, kind="stable")[: max(k, MOST_SUBJECTS - 1)]
    of_words = unit_rows(group_sums(space.word_points * frequency[:, None], groups))
    centres = unit_rows(of_words + unit_rows(marks.T @ points)).astype(np.float32)[chosen]
    if not k:
        documents = len(np.unique(parts.documents))
        least = max(_LEAST_SHARE * sizes.sum(), np.sqrt(documents))
        return np.asarray(centres[sizes[chosen] >= least])
    if len(chosen) <= k:
        return np.asarray(centres)
    return topic_centres(centres * sizes[chosen, None], ward(centres, sizes[chosen], k))


def _word_groups(space: SubjectSpace, frequency: Array, k: int) -> Array:
    """Each word's group 0, 1, ..., or -1 for one that founds no topic."""
    found = np.full(len(space.weights), -1)
    words = np.flatnonzero(
        (space.weights > _LEAST_WEIGHT)
        & (space.influence > _LEAST_INFLUENCE)
        & (frequency >= _FEWEST_DOCUMENTS)
    )
    if not len(words):
        return found
    frequency, vectors = frequency[words], space.word_points[words]
    weights = frequency**_DAMPING * space.weights[words] * space.influence[words]
    # Ward's method keeps rare words from chaining, but leaves frequent synonyms apart.
    groups = ward(vectors, weights, max(_FIRST_GROUPS, 2 * k))
    centres = topic_centres(vectors * frequency[:, None], groups)
    sizes = np.bincount(groups, frequency)
    groups = join(centres @ centres.T, sizes, max(k, 1), floor=_SAME_SUBJECT)[groups]
    centres = topic_centres(vectors * frequency[:, None], groups)
    is_core = np.einsum("ij,ij->i", vectors, centres[groups]) > _CORE_WORD
    found[words[is_core]] = groups[is_core]
    return renumber(found)
