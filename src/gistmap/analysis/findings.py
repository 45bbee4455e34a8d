"""The few things that a run's numbers support, as plain sentences with their counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.analysis import chance
from gistmap.analysis.crossing import Rows, counted, membership
from gistmap.analysis.groups import BLANK, OTHER, Grouping, compare_groups
from gistmap.analysis.scores import Scores, explain_scores
from gistmap.analysis.trends import Trends, find_trends
from gistmap.arrays import Array
from gistmap.model.result import Result
from gistmap.model.topic import Topic

_LISTED = 3
_LEAST_DOCUMENTS = 5
"""Fewer documents make no headline."""
_MOST_COLUMNS = 4
"""Of scores, and of groups."""


@dataclass(frozen=True)
class Finding:
    kind: str
    """`largest`, `complaints`, `praise`, `lower`, `higher`, `new`, `rising`, `falling`, `spike`
    or `group`; `none` where a column that was asked about shows nothing."""
    text: str
    topics: tuple[int, ...] = ()
    """The ids of those that it names."""
    column: str | None = None

    def __str__(self) -> str:
        return self.text


def find_findings(result: Result, rows: Rows = None) -> list[Finding]:
    """In the order of reading: sizes, tones, scores, trends and groups."""
    topics, found = result.topics, list(_sizes(result, rows))
    scores = explain_scores(result, rows)[:_MOST_COLUMNS]
    for each in scores:
        found += list(_scores(topics, each))[: 2 if len(scores) <= 2 else 1]
    if trends := find_trends(result, rows):
        found += _trends(topics, trends, str(result.settings.columns.date))
    return found + [_group(topics, it) for it in compare_groups(result, rows)[:_MOST_COLUMNS]]


def percent(part: float, whole: float) -> str:
    share = part / max(whole, 1)
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:.0%}"


def _best(topics: Sequence[Topic], merit: Array, most: int = 1) -> list[int]:
    """The places of the topics with a subject and the greatest `merit` above zero."""
    order = np.argsort(-np.nan_to_num(merit[: len(topics)]), kind="stable").tolist()
    return [at for at in order if merit[at] > 0 and not topics[at].is_general][:most]


def _sizes(result: Result, rows: Rows) -> Iterator[Finding]:
    topics, chosen = result.topics, counted(result, rows)
    largest = "most mentioned" if result.has_mentions else "largest"
    complaints, praise = "Complaints are most often about", "Praise goes most often to"
    kinds = [
        ("largest", None, "size", f"The {largest} topic is", f"The {largest} topics are"),
        ("complaints", -1, "negative", complaints, complaints),
        ("praise", 1, "positive", praise, praise),
    ]
    for kind, tone, field, one, several in kinds[: 3 if result.has_mentions else 1]:
        if rows is None:  # These are the whole corpus's, even where the run holds a sample.
            sizes, total = np.array([getattr(it, field) for it in topics]), result.counts.answers
        else:
            sizes, total = (membership(result, tone).T @ chosen).astype(int), int(chosen.sum())
        best = _best(topics, sizes * (sizes >= _LEAST_DOCUMENTS), _LISTED)
        if not best or len(topics) < 2:
            continue
        bases = [f" of {total:,} documents", *[""] * len(best)]
        items = [
            f"“{topics[at].name}” ({sizes[at]:,}{base}, {percent(sizes[at], total)})"
            for at, base in zip(best, bases, strict=False)
        ]
        opening = several if len(best) > 1 else one
        if any(
            it.is_general and size > sizes[best[-1]] for it, size in zip(topics, sizes, strict=True)
        ):
            opening = f"General remarks aside, {opening[0].lower()}{opening[1:]}"
        listed = " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
        yield Finding(kind, f"{opening} {listed}.", tuple(topics[at].id for at in best))


def _scores(topics: Sequence[Topic], scores: Scores) -> Iterator[Finding]:
    """The topic with the greatest impact each way: by its tone where that is clear."""
    is_empty = True
    for way, sign, tones in (("lower", -1, "complaint"), ("higher", 1, "praise")):
        for kind in (it for it in (tones, "mention") if it in scores.effects):
            effects = scores.effects[kind]
            if best := _best(topics, sign * effects.impact * (effects.difference == sign)):
                text = _score_sentence(scores, kind, best[0], topics[best[0]].name, way)
                yield Finding(way, text, (topics[best[0]].id,), scores.column)
                is_empty = False
                break
    if is_empty:
        text = (
            f"No subject is clearly associated with a higher or lower “{scores.column}” in the "
            f"{scores.documents:,} documents that have one."
        )
        yield Finding("none", text, column=scores.column)


def _score_sentence(scores: Scores, kind: str, at: int, name: str, way: str) -> str:
    effects = scores.effects[kind]
    effect, mean = effects.effect[at], effects.mean[at]
    # Two digits of the effect, and one decimal at least on a short scale.
    decimals = int(np.clip(np.ceil(-np.log10(abs(effect) / 3)), 0, 6))
    decimals = max(decimals, int(abs(effect) < 10))
    gap, near, far, own, rest = (
        f"{it:,.{decimals}f}"
        for it in (
            abs(effect),
            *sorted(np.abs([effects.low[at], effects.high[at]])),
            mean,
            mean - effect,
        )
    )
    subject = {"mention": "", "complaint": "complaints about ", "praise": "praise for "}[kind]
    opening = (
        f"A {way} “{scores.column}” is associated above all with {subject}“{name}”: "
        f"these {effects.documents[at]:,} documents"
    )
    if not scores.is_adjusted:
        return f"{opening} average {own}, against {rest} for the rest."
    return (
        f"{opening} score {gap} {way} ({chance.CONFIDENCE:.0%} interval {near} to {far}), "
        "other topics held equal."
    )


def _trends(topics: Sequence[Topic], trends: Trends, column: str) -> list[Finding]:
    (early, first), (late, last) = trends.early, trends.late
    gap, verdicts = chance.ratio(late, last) - chance.ratio(early, first), np.array(trends.verdicts)
    is_news = chance.fold(chance.odds_ratio(late, last, early, first)) >= chance.LEAST_ODDS_RATIO
    is_news &= ~trends.crowded_out & (np.maximum(early, late) >= _LEAST_DOCUMENTS)
    periods, found = trends.periods, list[Finding]()
    for verdict in ("new", "rising", "falling"):
        for at in _best(topics, abs(gap) * is_news * (verdicts == verdict)):
            if found and len(topics) == 2:  # One's fall is only the other's rise.
                continue
            before, since = (periods.start_in_words(np.argmax(trends.thirds > it)) for it in (0, 1))
            text = (
                f"“{topics[at].name}” {'rose' if gap[at] > 0 else 'fell'} from "
                f"{percent(early[at], first)} of the documents before {before} "
                f"({early[at]:,} of {first:,}) to {percent(late[at], last)} from {since} on "
                f"({late[at]:,} of {last:,})."
            )
            found.append(Finding(verdict, text, (topics[at].id,), column))
    high, total = trends.counts[np.arange(len(gap)), trends.peaks], trends.totals[trends.peaks]
    for at in _best(topics, high * (verdicts == "spike") * (high >= _LEAST_DOCUMENTS)):
        usual = percent(trends.counts[at].sum() - high[at], trends.totals.sum() - total[at])
        text = (
            f"“{topics[at].name}” spiked {periods.in_words(trends.peaks[at])}, at "
            f"{percent(high[at], total[at])} of the documents ({high[at]:,} of {total[at]:,}), "
            f"against {usual} at other times."
        )
        found.append(Finding("spike", text, (topics[at].id,), column))
    text = f"No subject shows a large, clear change in the {trends.totals.sum():,} dated documents."
    return found or [Finding("none", text, column=column)]


def _group(topics: Sequence[Topic], grouping: Grouping) -> Finding:
    """The group and topic with the most documents beyond what the rest would lead one to expect."""
    counts, totals, column = grouping.counts, grouping.totals, grouping.column
    elsewhere, others = grouping.in_the_rest
    excess = (counts - totals * chance.ratio(elsewhere, others)) * others
    excess *= (grouping.differences > 0) & (counts >= _LEAST_DOCUMENTS)
    excess *= ~np.isin(grouping.values, [BLANK, OTHER])
    for at in _best(topics, excess.max(axis=1)):
        value = int(excess[at].argmax())
        text = (
            f"Where “{column}” is “{grouping.values[value]}”, "
            f"{percent(counts[at, value], totals[value])} of the documents "
            f"({counts[at, value]:,} of {totals[value]:,}) are about “{topics[at].name}”, "
            f"against {percent(elsewhere[at, value], others[value])} elsewhere."
        )
        return Finding("group", text, (topics[at].id,), column)
    text = f"No group of “{column}” has clearly more of any subject, in {totals.sum():,} documents."
    return Finding("none", text, column=column)
