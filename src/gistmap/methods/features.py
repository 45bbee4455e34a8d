"""A job's WordNet views."""

from gistmap.arrays import Array
from gistmap.methods.recipe import Job
from gistmap.progress import log
from gistmap.views.limits import check_range
from gistmap.views.nouns import Nouns, count_nouns
from gistmap.views.senses import Senses, disambiguate

MOST_CANDIDATES = 50


def nouns_of(job: Job) -> Nouns:
    nouns = count_nouns(job.corpus, job.knowledge.lexicon)
    warn_if_many(job, nouns.counts.sum(axis=1) == 0, "have no noun that WordNet knows")
    return nouns


def warn_if_many(job: Job, featureless: Array, why: str) -> None:
    """Say so if a view is blind to more than a tenth of the texts."""
    count, total = int(featureless.sum()), len(job.corpus)
    if count > total / 10:
        log.warning(
            "%s of %s texts %s. The default method uses all words.", f"{count:,}", f"{total:,}", why
        )


def senses_of(job: Job, candidates: int = 3) -> Senses:
    check_range(1, MOST_CANDIDATES, candidates=candidates)
    log.info("Choosing each noun's sense")
    return disambiguate(nouns_of(job), job.knowledge.lexicon, candidates)
