"""Our readings of the six methods that Kim and Park (2013) compare with WNMF.

The paper only cites or names them, so these are stand-ins, not the cited authors' algorithms.
They are meant for a few hundred texts.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, svds

from gistmap.arrays import Array, Sparse, group_sums, unit_rows
from gistmap.cluster.labels import best_clusters
from gistmap.cluster.nmf import factorise
from gistmap.cluster.spherical import improve, spherical_kmeans
from gistmap.cluster.svd import leading_components
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.methods.classic import nmf
from gistmap.methods.recipe import Job
from gistmap.views.relations import synonyms
from gistmap.views.weighting import binary, weigh

_TERMS, _NEIGHBOURS, _DELTA = 20, 20, 0.5


def asi(job: Job) -> Array:
    """Alternate k-means with the subspace of least within-cluster scatter, on LSI coordinates."""
    points = unit_rows(leading_components(_rows(job), min(100, len(job.corpus) // 2), job.seed))
    points = (points - points.mean(axis=0)).astype(np.float64)
    total = points.T @ points + 1e-6 * np.eye(points.shape[1])
    labels = spherical_kmeans(points, job.k, job.seed, starts=1)
    for _ in range(10):
        residuals = points - (group_sums(points, labels) / np.bincount(labels)[:, None])[labels]
        subspace = linalg.eigh(residuals.T @ residuals, total)[1][:, : job.k]
        labels = improve(points @ subspace, labels, job.k, job.seed)
    return labels


def clgr(job: Job, ridge: float = 0.1, smoothness: float = 0.1) -> Array:
    """Cluster the eigenvectors that neighbours predict well and that vary little over the graph."""
    rows = _rows(job)
    cosines = (rows @ rows.T).toarray().astype(np.float64)
    identity = np.eye(len(cosines))
    predictors, graph = np.zeros_like(cosines), np.zeros_like(cosines)
    for text, near in enumerate(np.argsort(2 * identity - cosines)[:, :_NEIGHBOURS]):
        local = cosines[np.ix_(near, near)] + ridge * len(near) * np.eye(len(near))
        predictors[text, near] = np.linalg.solve(local, cosines[text, near])
        graph[text, near] = graph[near, text] = cosines[text, near]
    # Each prediction is a weighted mean, so that a constant costs nothing.
    predictors /= np.maximum(predictors.sum(axis=1, keepdims=True), 1e-9)
    errors = predictors - identity
    cost = errors.T @ errors + smoothness * sparse.csgraph.laplacian(graph, normed=True)
    return spherical_kmeans(linalg.eigh(cost, subset_by_index=(0, job.k - 1))[1], job.k, job.seed)


def rnmf(job: Job) -> Array:
    """NMF, refined by spherical k-means."""
    return improve(_rows(job), nmf(job), job.k, job.seed)


def fpca(job: Job) -> Array:
    """Fuzzy membership in the top terms of each principal component."""
    return _by_membership(job, _component_terms(job))


def fawdn(job: Job) -> Array:
    """As `fpca`, with each term's synonyms added."""
    terms = _component_terms(job)
    return _by_membership(job, terms | (_synonyms(job) @ terms > 0))


def tminmf(job: Job) -> Array:
    """NMF after each count has been lent to its term's synonyms."""
    rows = _rows(job)
    lent = unit_rows(rows + _DELTA * (rows @ _synonyms(job)))
    return best_clusters(factorise(lent, job.k, job.seed)[0])


def _rows(job: Job) -> Sparse:
    return weigh(job.corpus.stem_counts, "log-tfidf")


def _synonyms(job: Job) -> Sparse:
    return synonyms(job.corpus, load_lexicon(), 3)


def _component_terms(job: Job) -> Array:
    """Stems by components: the heaviest loadings at each component's stronger end."""
    rows = _rows(job).astype(np.float64)
    mean = rows.mean(axis=0)
    centred = LinearOperator(
        rows.shape,
        matvec=lambda v: rows @ v.ravel() - mean @ v.ravel(),
        rmatvec=lambda u: rows.T @ u.ravel() - mean * u.sum(),
    )
    loadings = svds(centred, job.k, random_state=job.seed)[2].T
    loadings *= np.sign((loadings**3).sum(axis=0))
    return loadings >= np.sort(loadings, axis=0)[-_TERMS]


def _by_membership(job: Job, terms: Array) -> Array:
    """A stem belongs to a term set by 1 - Π(1 - Jaccard overlap); a text sums its stems'."""
    presence = binary(job.corpus.stem_counts)
    frequency = presence.sum(axis=0)
    memberships = []
    for chosen in terms.T:
        both = (presence.T @ presence[:, chosen]).toarray()
        overlap = both / (frequency[:, None] + frequency[chosen] - both)
        memberships.append(1 - np.prod(1 - overlap, axis=1))
    # Without equal lengths, the set with the commonest terms takes every text.
    return best_clusters(_rows(job) @ unit_rows(np.array(memberships)).T)


COMPARATORS = {each.__name__: each for each in (asi, clgr, rnmf, fpca, fawdn, tminmf)}
