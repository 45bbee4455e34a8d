"""Kumar, Vemula, Srinathan and Varma's group-average agglomeration."""

import numpy as np

from gistmap.arrays import Array, Sparse
from gistmap.cluster.agglomerate import agglomerate
from gistmap.methods.limits import check_range
from gistmap.methods.recipe import Job, Method
from gistmap.methods.wikipedia import pack_of, report_coverage
from gistmap.views.ngrams import community_importance, kumar_similarity
from gistmap.views.weighting import weigh

KUMAR = "Kumar et al. (2010)"


def gaac(job: Job, *, weighting: str = "log-tfidf") -> Array:
    return agglomerate(weigh(job.corpus.stem_counts, weighting), _dots, job.k, seed=job.seed)


def ngram_gaac(job: Job, *, threshold: float = 0.5) -> Array:
    """Without a number of topics, merging stops at `threshold`."""
    check_range(0, threshold=threshold)
    view = report_coverage(job, community_importance(job.corpus, pack_of(job)))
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
