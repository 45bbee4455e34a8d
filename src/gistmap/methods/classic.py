"""Baselines on word stems, which work in any language."""

from gistmap.arrays import Array, Matrix
from gistmap.methods.recipe import Job, Method
from gistmap.progress import stage
from gistmap.views.limits import check_range
from gistmap.views.weighting import weigh

FODEH = "Fodeh (2010)"
KIM_AND_PARK = "Kim and Park (2013)"


def best_kmeans(job: Job, matrix: Matrix, starts: int) -> Array:
    from gistmap.cluster.spherical import spherical_kmeans

    check_range(1, 1000, starts=starts)
    with stage("Clustering", starts, "runs") as advance:
        return spherical_kmeans(matrix, job.k, job.seed, starts, advance)


def words(job: Job, *, weighting: str = "tfidf", starts: int = 50) -> Array:
    return best_kmeans(job, weigh(job.corpus.stem_counts, weighting), starts)


def lsi(job: Job, *, components: int = 100, weighting: str = "tfidf", starts: int = 50) -> Array:
    from gistmap.cluster.svd import leading_components

    check_range(1, 2000, components=components)
    rows = weigh(job.corpus.stem_counts, weighting)
    return best_kmeans(job, leading_components(rows, components, job.seed), starts)


def bisecting(job: Job, *, weighting: str = "tfidf", trials: int = 5) -> Array:
    from gistmap.cluster.spherical import bisecting_kmeans

    check_range(1, 1000, trials=trials)
    return bisecting_kmeans(weigh(job.corpus.stem_counts, weighting), job.k, job.seed, trials)


def nmf(job: Job, *, weighting: str = "log-tfidf", rounds: int = 200) -> Array:
    from gistmap.cluster.labels import best_clusters
    from gistmap.cluster.nmf import factorise

    check_range(1, rounds=rounds)
    texts, _ = factorise(weigh(job.corpus.stem_counts, weighting), job.k, job.seed, rounds)
    return best_clusters(texts)


METHODS: tuple[Method, ...] = (
    Method("words", "Spherical k-means on TF-IDF of word stems", FODEH, words),
    Method("lsi", "Spherical k-means on the leading singular vectors of word stems", FODEH, lsi),
    Method("bisecting-kmeans", "Split the largest cluster in two, repeatedly", FODEH, bisecting),
    Method("nmf", "Each text joins its strongest non-negative factor", KIM_AND_PARK, nmf),
)
