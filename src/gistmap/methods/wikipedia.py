"""Fodeh's methods on Wikipedia's articles and categories."""

import numpy as np

from gistmap.arrays import Array, Sparse, used_columns
from gistmap.errors import GistmapError
from gistmap.knowledge.wikipedia.pack import Pack
from gistmap.methods.classic import FODEH, best_kmeans
from gistmap.methods.ensembles import MOST_RUNS, View, ensemble
from gistmap.methods.features import senses_of, warn_if_many
from gistmap.methods.recipe import Job, Method
from gistmap.views import categories
from gistmap.views import concepts as concept_view
from gistmap.views.coherent_concepts import coherent_concepts
from gistmap.views.limits import check_range
from gistmap.views.weighting import binary

_KEEP, _NOMINATIONS = concept_view.CONCEPTS_PER_TEXT, concept_view.NOMINATIONS
_MOST_LEVELS = 10


def report_coverage(job: Job, view: Sparse) -> Sparse:
    """Warn if the pack has little to say about the texts."""
    warn_if_many(job, np.diff(view.indptr) == 0, "match nothing in the pack")
    return view


def esa(
    job: Job, *, concepts: int = _KEEP, nominations: int = _NOMINATIONS, starts: int = 10
) -> Array:
    """With `nominations=0` this is Gabrilovich and Markovitch's plain dot product."""
    check_range(0, 256, nominations=nominations)
    return _cluster(job, _scores(job, job.knowledge.pack, concepts, nominations), starts)


def tdepth4(job: Job, *, depth: int = 4, concepts: int = _KEEP, starts: int = 10) -> Array:
    check_range(1, depth=depth)
    pack = _with_categories(job)
    view = categories.categories_at_depth(_scores(job, pack, concepts), pack, depth)
    return _cluster(job, view, starts)


def t3up(job: Job, *, levels: int = 3, concepts: int = _KEEP, starts: int = 10) -> Array:
    check_range(0, _MOST_LEVELS, levels=levels)
    pack = _with_categories(job)
    view = categories.categories_above(_scores(job, pack, concepts), pack, levels)
    return _cluster(job, view, starts)


def category_filter(
    job: Job, *, levels: int = 3, share: float = 0.5, concepts: int = _KEEP, starts: int = 10
) -> Array:
    check_range(0, _MOST_LEVELS, levels=levels)
    check_range(0, 1, share=share)
    pack = _with_categories(job)
    view = categories.filtered_categories(_scores(job, pack, concepts), pack, levels, share)
    return _cluster(job, view, starts)


def esa_wordnet(job: Job, *, drop: float = 0.25, starts: int = 10) -> Array:
    check_range(0, 0.9, drop=drop)
    view = coherent_concepts(job.corpus, job.knowledge.pack, job.knowledge.lexicon, drop)
    return _cluster(job, view, starts)


def ens_concept(job: Job, *, runs: int = 30, concepts: int = _KEEP) -> Array:
    check_range(1, MOST_RUNS, runs=runs)
    scores = report_coverage(job, _scores(job, job.knowledge.pack, concepts))
    return ensemble([View(used_columns(scores)[0], 1, runs)], job.k, job.seed)


def ens_all(job: Job, *, runs: int = 30, knowledge: float = 0.5, concepts: int = _KEEP) -> Array:
    """Each view supplies a third of the runs. `knowledge` is the paper's lambda."""
    check_range(3, MOST_RUNS, runs=runs)
    check_range(0, 1, knowledge=knowledge)
    scores, senses = _scores(job, job.knowledge.pack, concepts), senses_of(job)
    views = [
        View(senses.nouns.counts, 1 - knowledge, runs - 2 * (runs // 3)),
        View(binary(senses.counts), 2 * knowledge / 3, runs // 3),
        View(used_columns(scores)[0], knowledge / 3, runs // 3),
    ]
    return ensemble(views, job.k, job.seed)


def _scores(job: Job, pack: Pack, concepts: int, nominations: int = _NOMINATIONS) -> Sparse:
    check_range(1, 2000, concepts=concepts)
    return concept_view.concepts(job.corpus, pack, concepts, nominations)


def _with_categories(job: Job) -> Pack:
    pack = job.knowledge.pack
    if not pack.n_categories:
        raise GistmapError(f"The Wikipedia pack {pack.path} has no categories. Use --method esa.")
    return pack


def _cluster(job: Job, view: Sparse, starts: int) -> Array:
    return best_kmeans(job, used_columns(report_coverage(job, view))[0], starts)


METHODS: tuple[Method, ...] = tuple(
    Method(name, summary, FODEH, recipe, needs_english=english, needs_wikipedia=True)
    for name, summary, recipe, english in (
        ("esa", "Wikipedia articles as features (explicit semantic analysis)", esa, False),
        ("tdepth4", "The articles' categories four levels below the root", tdepth4, False),
        ("t3up", "The articles' categories and three levels above them", t3up, False),
        ("category-filter", "t3up without common categories", category_filter, False),
        ("esa-wordnet", "esa on articles cleared of stray words by WordNet", esa_wordnet, True),
        ("ens-concept", "Weighted consensus of runs on samples of articles", ens_concept, False),
        ("ens-all", "Weighted consensus of runs on nouns, senses and articles", ens_all, True),
    )
)
