"""Methods on WordNet's nouns, senses, hypernyms and synonyms."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, group_sums, rows_of, unit_rows
from gistmap.cluster.labels import best_clusters
from gistmap.methods import csf
from gistmap.methods.classic import FODEH, KIM_AND_PARK, best_kmeans
from gistmap.methods.features import MOST_CANDIDATES, nouns_of, senses_of
from gistmap.methods.recipe import Job, Method
from gistmap.views.limits import check_choice, check_range
from gistmap.views.nouns import word_lemmas
from gistmap.views.relations import synonyms
from gistmap.views.senses import Senses, with_hypernyms
from gistmap.views.weighting import weigh


def nouns(job: Job, *, weighting: str = "tfidf", starts: int = 50) -> Array:
    return best_kmeans(job, weigh(nouns_of(job).counts, weighting), starts)


def senses(
    job: Job, *, candidates: int = 3, weighting: str = "binary-idf", starts: int = 50
) -> Array:
    return best_kmeans(job, weigh(senses_of(job, candidates).counts, weighting), starts)


def hotho(
    job: Job,
    *,
    strategy: str = "add",
    levels: int = 5,
    candidates: int = 3,
    weighting: str = "binary-idf",
    starts: int = 10,
) -> Array:
    """`add` keeps the nouns beside the synsets, `replace` the other words, `only` neither."""
    check_choice(("add", "replace", "only"), strategy=strategy)
    check_range(0, levels=levels)
    lexicon = job.knowledge.lexicon
    chosen = senses_of(job, candidates)
    parts = [with_hypernyms(chosen, lexicon, levels)[0]]
    if strategy == "add":
        parts.append(chosen.nouns.counts)
    elif strategy == "replace":
        corpus = job.corpus
        stems = np.where(word_lemmas(corpus.words, lexicon) < 0, corpus.stem_of_word, -1)
        parts.append(group_sums(corpus.counts.T, stems, len(corpus.stems)).T.tocsr())
    return best_kmeans(job, weigh(sparse.hstack(parts, format="csr"), weighting), starts)


def ontology_kmeans(
    job: Job,
    *,
    rounds: int = 10,
    candidates: int = 3,
    weighting: str = "log-tfidf",
    starts: int = 10,
) -> Array:
    """Alternate clustering with choosing senses again, in the light of each text's cluster."""
    from gistmap.cluster.spherical import improve

    check_range(0, 100, rounds=rounds)
    current = by_context = senses_of(job, candidates)
    noun_rows = unit_rows(weigh(current.nouns.counts, weighting))
    sense_rows = unit_rows(weigh(current.counts, weighting))
    labels = best_kmeans(job, sparse.hstack([noun_rows, sense_rows], format="csr"), starts)
    for _ in range(rounds):
        support = cluster_support(current, sense_rows, labels)
        revised = replace(by_context, scores=_up_to_one(by_context.scores) + _up_to_one(support))
        if np.array_equal(revised.ranks, current.ranks):
            break
        current, sense_rows = revised, unit_rows(weigh(revised.counts, weighting))
        joined = sparse.hstack([noun_rows, sense_rows], format="csr")
        labels = improve(joined, labels, job.k, job.seed)
    return labels


def cluster_support(chosen: Senses, rows: Sparse, labels: Array) -> Array:
    """Shaped like `chosen.scores`: each candidate's weight in the rest of its text's cluster."""
    counts = chosen.nouns.counts
    support = np.zeros(chosen.scores.shape, np.float32)
    if not counts.nnz:
        return support
    in_use = np.isin(chosen.candidates, chosen.synsets)
    entries, ranks = np.nonzero(in_use[counts.indices])
    texts = rows_of(counts)[entries]
    columns = np.searchsorted(chosen.synsets, chosen.candidates)[counts.indices[entries], ranks]
    in_cluster = group_sums(rows, labels).toarray()[labels[texts], columns]
    support[entries, ranks] = np.maximum(in_cluster - rows[texts, columns], 0)
    return support


def wnmf(
    job: Job,
    *,
    delta: float = 0.5,
    candidates: int = 3,
    weighting: str = "log-tfidf",
    rounds: int = 200,
) -> Array:
    """Match texts, with `delta` of each count lent to its synonyms, to NMF's term sets."""
    from gistmap.cluster.nmf import cluster_terms, factorise

    check_range(0, 1, delta=delta)
    check_range(1, MOST_CANDIDATES, candidates=candidates)
    check_range(1, rounds=rounds)
    rows = weigh(job.corpus.stem_counts, weighting)
    texts, stems = factorise(rows, job.k, job.seed, rounds)
    terms = unit_rows(cluster_terms(stems).T.astype(np.float32)).T
    related = synonyms(job.corpus, job.knowledge.lexicon, candidates)
    scores = rows @ (terms + delta * (related @ terms))
    return best_clusters(np.where(scores.any(axis=1, keepdims=True), scores, texts))


def _up_to_one(scores: Array) -> Array:
    return np.asarray(scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-12))


METHODS: tuple[Method, ...] = (
    *(
        Method(name, summary, source, recipe, needs_english=True)
        for name, summary, source, recipe in (
            ("nouns", "Spherical k-means on TF-IDF of WordNet's nouns", FODEH, nouns),
            ("senses", "One WordNet sense for each noun, by Wu-Palmer similarity", FODEH, senses),
            ("hotho", "Nouns, their senses and five levels of hypernyms", FODEH, hotho),
            ("ontology-kmeans", "Clusters and senses correct each other", FODEH, ontology_kmeans),
            ("wnmf", "NMF's terms, matched through WordNet's synonyms", KIM_AND_PARK, wnmf),
        )
    ),
    *csf.METHODS,
)
