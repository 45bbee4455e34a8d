"""A paragraph on how a run's figures came about, for a paper's methods section."""

from collections.abc import Iterator
from pathlib import Path

from gistmap import __version__
from gistmap.analysis import stability
from gistmap.analysis.chance import CONFIDENCE, FALSE_DISCOVERY_RATE
from gistmap.analysis.scores import Scores, explain_scores
from gistmap.analysis.trends import find_trends
from gistmap.features.featurizer import CUSTOM
from gistmap.methods.table import find_method
from gistmap.model.result import Result
from gistmap.text.language import language_name


def methods_paragraph(result: Result) -> str:
    """It names columns and settings, but no file and no word of a document."""
    return " ".join([*_topics(result), *_statistics(result)])


def _topics(result: Result) -> Iterator[str]:
    counts = result.counts
    blank = counts.statuses.total() - counts.answers
    yield (
        f"We analysed {counts.answers:,} documents in {language_name(result.featurizer.language)} "
        f"with gistmap {__version__}"
        + (f", leaving out {blank:,} more as empty or unreadable." if blank else ".")
    )
    yield f"{_method(result)} ({_choices(result)})."
    if result.review is not None:
        yield "The codes were learned from rows that we had coded beforehand."
    if result.changes:
        changes = "edits or updates" if result.changes > 1 else "edit or update"
        yield f"We then made {result.changes:,} {changes}."
    topics, no_fit = len(result.topics), counts.statuses["no_fit"]
    yield (
        f"This gave {topics:,} topic{'s' * (topics != 1)}"
        + (f"; {no_fit:,} of the documents fit none." if no_fit else ".")
    )
    yield (
        "A topic's stability is its mean Jaccard overlap with the closest cluster in quicker "
        f"clusterings of random {stability.SUBSAMPLE:.0%} subsamples, after Hennig (2007)."
    )


def _method(result: Result) -> str:
    clustering, encoder = result.settings.clustering, result.featurizer.encoder
    method, basis = find_method(clustering.method), ""
    if encoder:
        own = "our own" if encoder.name == CUSTOM else Path(encoder.name).name
        basis = f", using words and {own} embeddings"
    if clustering.only_seeds:
        how = "the codes of a closed codebook"
    elif method.name != "default":
        how = f"topics found by the method {method.name} ({method.source})"
    elif result.has_mentions:
        how = "topics found by Ward's clustering of the subject words"
    else:
        how = "topics found by an ensemble of k-means runs, refined along a neighbour graph"
    if result.has_mentions:
        return (
            f"Documents were cut into clauses, which were given a tone and assigned to {how}{basis}"
        )
    return f"Each was assigned to one of the {how}{basis}"


def _choices(result: Result) -> str:
    clustering = result.settings.clustering
    number = None if clustering.only_seeds else "chosen from the texts"
    choices = {
        "random seed": clustering.seed,
        "number of topics": clustering.n_topics or number,
        "level of detail": None if clustering.detail == "normal" else clustering.detail,
        "seed topics": len(result.seeds) or None,
        "added stop words": len(result.settings.features.stop_words) or None,
        "sample": f"{clustering.sample:,}" if len(result.texts) > clustering.sample else None,
        **clustering.params,
    }
    return "; ".join(f"{name}: {value}" for name, value in choices.items() if value is not None)


def _statistics(result: Result) -> Iterator[str]:
    yield (
        f"Shares are of documents, with {CONFIDENCE:.0%} Wilson intervals, which take the topics "
        "as given."
    )
    columns = result.settings.columns
    if trends := find_trends(result):
        yield (
            f"Trends in shares by {trends.periods.unit} ({trends.totals.sum():,} dated documents) "
            "were tested by the Cochran-Armitage test."
        )
    if columns.groups:
        named = " and ".join(f"“{it}”" for it in columns.groups)
        yield f"Each group of {named} was compared with the other documents by a binomial test."
    if scores := explain_scores(result):
        yield from _scores(scores, result.has_mentions)
    if trends or columns.groups or scores:
        yield (
            f"The false discovery rate was held to {FALSE_DISCOVERY_RATE:.0%} for each column "
            "(Benjamini-Hochberg)."
        )


def _scores(scores: list[Scores], has_tones: bool) -> Iterator[str]:
    def named(it: Scores) -> str:
        legend = f"; {it.scale.legend}" if it.scale.labels else ""
        unscored = f"; {it.unscored:,} without a score left out" if it.unscored else ""
        return f"“{it.column}” ({it.documents:,} documents{unscored}{legend})"

    if adjusted := " and ".join(named(it) for it in scores if it.is_adjusted):
        tones = ", and separately on indicators of their tones," * has_tones
        yield (
            f"We regressed {adjusted} on indicators of the topics{tones} by least squares, with "
            "the larger of the HC3 and the classical standard error."
        )
    if simple := " and ".join(named(it) for it in scores if not it.is_adjusted):
        yield (
            f"For {simple}, each topic's mean{', in each tone too,' * has_tones} was compared with "
            "that of the other documents by a t-test, with the larger of Welch's and the pooled "
            "standard error."
        )
    yield "These effects are associations, and do not show causes."
