"""Topics too rare for the method to have found them.

Their texts are the least like the topics that they were put in, and are each other's neighbours.
An update has other evidence, as it knows which texts are new: see `edit.novelty`. That test finds
dozens of false topics here, and this one misses a third of an update's new subjects.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gistmap.arrays import Array, Matrix, Sparse, members, renumber, unit_rows
from gistmap.cluster.graph import edges, nearest
from gistmap.features.features import Features, known_columns
from gistmap.parallel import map_threads, spans
from gistmap.views.words import tfidf

_SUSPECTS, _MOST_PAIRS = 0.15, 4e8
"""The share of all texts that is looked into, and the comparisons allowed for it."""
_NEIGHBOURS, _LEAST_INSIDE = 10, 5
_LARGEST = 0.01
"""A larger share of the texts is for the method to decide on."""
_BETTER = 2
"""A rare topic describes its texts this many times as well as their topics did."""
_MOST_TOPICS = 20


def find_rare_topics(
    features: Features, topics: Array, second: Array, fewest: int
) -> tuple[Array, Array]:
    """Each text's rare topic 0, 1, ..., or -1; a rare topic has at least `fewest` texts.

    Also which misfits form a group that is no new rare topic, but more of their nearest topic.
    """
    rare, strays = np.full(len(features), -1), np.zeros(len(features), bool)
    count = round(min(_SUSPECTS * len(features), _MOST_PAIRS / len(features)))
    if count < fewest:
        return rare, strays
    vectors, misfit = features.unit_vectors, topics < 0
    points = _weighted_terms(features) if vectors is None else vectors
    likeness = _likeness_to_topic(points, topics, second)
    hold = np.where(misfit, 0, likeness)
    suspects = np.argsort(hold, kind="stable")[:count]
    groups = members(_closed_groups(suspects, *_neighbours(points, suspects), len(features)))
    seeds = sorted((group for group in groups if 3 * len(group) >= fewest), key=len, reverse=True)
    for seed in seeds[:_MOST_TOPICS]:
        rows, own, usual = _gathered(points, suspects[seed], hold)
        free = rows[rare[rows] < 0]
        if not max(fewest, 0.9 * len(rows)) <= len(free) <= _LARGEST * len(features):
            continue
        if own - usual > _BETTER * (np.median(likeness[free]) - usual):
            rare[free] = rare.max() + 1
        elif misfit[free].mean() > 0.5:
            strays[free] = misfit[free]
    return rare, strays & (rare < 0)


def _weighted_terms(features: Features) -> Sparse:
    terms, frequency = np.unique(features.terms.indices, return_counts=True)
    return tfidf(known_columns(features.terms, terms[frequency > 1]))


def _likeness_to_topic(points: Matrix, topics: Array, second: Array) -> Array:
    """Each text's cosine with the centre of its topic or, for a misfit, of the nearest."""
    nearest_topics = np.where(topics < 0, second, topics)
    cosines = np.zeros(len(topics))
    for rows in members(nearest_topics):
        cosines[rows] = points[rows] @ _centre(points[rows[topics[rows] >= 0]])
    return cosines


def _centre(points: Matrix) -> Array:
    return np.asarray(unit_rows(points.sum(axis=0)[None])[0])


def _gathered(points: Matrix, rows: Array, hold: Array) -> tuple[Array, float, float]:
    """The texts that a group draws more strongly than their topics `hold` them.

    With the median cosine of its centre and its texts, and of its centre and any text.
    """
    for _ in range(3):
        cosines = points @ _centre(points[rows])
        own, usual = float(np.median(cosines[rows])), float(np.median(cosines))
        rows = np.flatnonzero(cosines > np.maximum(hold, 0.55 * own + 0.45 * usual))
        if not len(rows):
            break
    return rows, own, usual


def _neighbours(points: Matrix, rows: Array) -> tuple[Array, Array]:
    """Among all the points, each row's own included; and how alike they are."""
    if not sparse.issparse(points):
        return nearest(points[rows], points, _NEIGHBOURS + 1)
    postings = points.T.tocsr()

    def search(span: slice) -> tuple[Array, Array]:
        likeness = (points[rows[span]] @ postings).toarray()
        found = np.argpartition(-likeness, _NEIGHBOURS, axis=1)[:, : _NEIGHBOURS + 1]
        return found.copy(), np.take_along_axis(likeness, found, axis=1)

    found, likeness = zip(*map_threads(search, spans(len(rows), 32)), strict=True)
    return np.concatenate(found), np.concatenate(likeness)


def _closed_groups(suspects: Array, found: Array, likeness: Array, texts: int) -> Array:
    """Suspects with too few neighbours among the suspects are let go, until none is left to go.

    The rest fall into connected groups.
    """
    place = np.full(texts, -1, np.int32)
    place[suspects] = np.arange(len(suspects))
    found = np.where((likeness > 0) & (found != suspects[:, None]), place[found], -1)
    held = np.ones(len(suspects), bool)
    while True:
        inside = np.append(held, False)[found] & held[:, None]
        still = inside.sum(axis=1) >= _LEAST_INSIDE
        if (still == held).all():
            break
        held = still
    links = edges(np.maximum(found, 0), inside)
    links.eliminate_zeros()
    return renumber(np.where(held, connected_components(links, directed=False)[1], -1))
