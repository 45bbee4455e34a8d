"""Kumar, Vemula, Srinathan and Varma's group-average agglomeration."""

import numpy as np

from gistmap.arrays import Array, Sparse
from gistmap.cluster.agglomerate import agglomerate
from gistmap.methods.recipe import Job, Method
from gistmap.methods.wikipedia import report_coverage
from gistmap.views.limits import check_range
from gistmap.views.ngrams import community_importance, kumar_similarity
from gistmap.views.weighting import weigh
from gistmap.views.words import document_frequency

KUMAR = "Kumar et al. (2010)"
_NEVER_COMMON = 20


def gaac(job: Job, *, weighting: str = "log-tfidf") -> Array:
    return agglomerate(weigh(job.corpus.stem_counts, weighting), _dots, job.k, seed=job.seed)


def ngram_gaac(job: Job, *, threshold: float = 0.5, common: float = 0.2) -> Array:
    """Without a number of topics, merging stops at `threshold`.

    The similarity has no IDF, so everyday words would rule it. A community is dropped if it is in
    over `common` of the texts, and in more than an average cluster holds. The paper keeps all.
    """
    check_range(0, threshold=threshold)
    check_range(0, 1, common=common)
    view, count = community_importance(job.corpus, job.knowledge.pack), len(job.corpus)
    most = max(common * count, count / job.k if job.k else 0, _NEVER_COMMON)
    view = report_coverage(job, view[:, np.flatnonzero(document_frequency(view) <= most)])
    return agglomerate(view, kumar_similarity, job.k, threshold, job.seed)


def _dots(left: Sparse, right: Sparse) -> Array:
    return np.asarray((left @ right.T).toarray())


METHODS: tuple[Method, ...] = (
    Method("gaac", "Group-average agglomeration on TF-IDF of word stems", KUMAR, gaac),
    Method(
        "ngram-gaac",
        "Group-average agglomeration on n-grams matched to Wikipedia's anchor texts",
        KUMAR,
        ngram_gaac,
        needs_wikipedia=True,
        finds_k=True,
    ),
)
