"""Which topics go with higher or lower scores. These are associations, and prove no cause."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from gistmap.analysis import chance
from gistmap.analysis.caching import cached_per_object
from gistmap.analysis.crossing import Rows, counted, figures, membership
from gistmap.analysis.regression import Estimates, against_the_rest, others_held_equal
from gistmap.arrays import Array, Sparse
from gistmap.io.arrow import strings, table_of
from gistmap.io.documents import Documents
from gistmap.io.scores import Scale, parse_scores
from gistmap.io.tables import listing
from gistmap.model.result import Result
from gistmap.model.settings import Columns
from gistmap.progress import log

_FEW_WITH_SEVERAL = 0.05
"""If no more documents than this have two topics, a regression would rest on them alone."""


@dataclass(frozen=True)
class Effects:
    """Each array has an entry for each topic, in the result's order; NaN where it is unknown."""

    documents: Array
    """Those that have a score."""
    mean: Array
    effect: Array
    low: Array
    high: Array
    impact: Array
    """The effect times the topic's share: its part in the overall mean."""
    difference: Array
    """1 where the score is clearly higher, -1 where it is clearly lower, else 0."""
    p_value: Array


@dataclass(frozen=True)
class Scores:
    """One score column against the topics."""

    column: str
    scale: Scale
    documents: int
    """The documents that say something and have a score."""
    unscored: int
    mean: float
    is_adjusted: bool
    """Whether other topics are held equal. If not, each is set against the rest."""
    effects: dict[str, Effects]
    """Of any `mention` and, in a run with tones, of a `complaint` and of `praise`."""


@cached_per_object
def scale_of(documents: Documents, column: str) -> Scale:
    return parse_scores(documents.cells(column), column)


def check_scores(documents: Documents, columns: Columns) -> None:
    """Fail now, before the long work, if a score column cannot be read."""
    for column in columns.scores:
        scale = scale_of(documents, column)
        if scale.labels:
            log.info("The labels of %r count as %s", column, scale.legend)
        if scale.left_out:
            log.warning(
                "In the column %r, %s of the values (%s) are not on its scale, and are left out.",
                column,
                f"{scale.left_out.total():,}",
                listing([cell for cell, _ in scale.left_out.most_common()], 4),
            )


def explain_scores(result: Result, rows: Rows = None) -> list[Scores]:
    """For each of the run's score columns."""
    columns = dict.fromkeys(result.settings.columns.scores)
    if rows is None:
        return [_explain_all(result, column) for column in columns]
    return [_explain(result, column, rows) for column in columns]


def score_tables(result: Result, rows: Rows = None) -> dict[str, pa.Table]:
    """`scores`; nothing for a run without scores."""
    scores = explain_scores(result, rows)
    return {"scores": score_table(result, scores)} if scores else {}


def score_table(result: Result, scores: list[Scores]) -> pa.Table:
    """A row for each column and topic."""
    return pa.concat_tables(_table(result, it) for it in scores)


def _explain(result: Result, column: str, rows: Rows = None) -> Scores:
    scale, answers = scale_of(result.documents, column), counted(result, rows)
    scored = np.flatnonzero(answers & ~np.isnan(scale.values))
    values, marks = scale.values[scored], {"mention": membership(result, None)[scored]}
    if result.has_mentions:
        marks["complaint"], marks["praise"] = (membership(result, it)[scored] for it in (-1, 1))
    has_subject = np.array([not it.is_general for it in result.topics])
    several = np.count_nonzero(marks["mention"] @ has_subject > 1)
    if is_adjusted := bool(several > _FEW_WITH_SEVERAL * len(scored)):
        estimates = _adjusted(marks, values, has_subject)
    else:
        estimates = {kind: against_the_rest(it, values) for kind, it in marks.items()}
    clear = chance.discoveries(np.array([it.p_value for it in estimates.values()]))
    effects = {
        kind: _effects(marks[kind], values, estimates[kind], is_clear)
        for kind, is_clear in zip(marks, clear, strict=True)
    }
    mean = float(values.mean()) if len(values) else np.nan
    unscored = int(answers.sum()) - len(scored)
    return Scores(column, scale, len(scored), unscored, mean, is_adjusted, effects)


_explain_all = cached_per_object(_explain)


def _adjusted(marks: dict[str, Sparse], values: Array, has_subject: Array) -> dict[str, Estimates]:
    """One fit on the mentions, and one on the complaints, the praise and the neutral mentions.

    General topics stay out: "Awful stay" restates the score, and would absorb its reasons.
    """
    mention, *tones = (sparse.csr_array(it * has_subject) for it in marks.values())
    estimates = [others_held_equal(mention, values)]
    if tones:
        neutral = mention - (tones[0] + tones[1]).sign()
        by_tone = others_held_equal(sparse.hstack([*tones, neutral], "csr"), values)
        estimates += [Estimates(*it) for it in np.split(np.array(by_tone), 3, axis=1)[:2]]
    return dict(zip(marks, estimates, strict=True))


def _effects(marks: Sparse, values: Array, estimates: Estimates, is_clear: Array) -> Effects:
    sizes = marks.sum(axis=0).astype(np.int64)
    return Effects(
        documents=sizes,
        mean=np.where(sizes > 0, chance.ratio(marks.T @ values, sizes), np.nan),
        impact=estimates.effect * chance.ratio(sizes, len(values)),
        difference=np.where(is_clear, np.sign(estimates.effect), 0).astype(int),
        **estimates._asdict(),
    )


def _table(result: Result, scores: Scores) -> pa.Table:
    columns: dict[str, Any] = {
        "column": [scores.column] * len(result.topics),
        "topic": np.array([topic.id for topic in result.topics], np.int64),
        "topic_name": [topic.name for topic in result.topics],
    }
    for kind, effects in scores.effects.items():
        own = {
            "documents": effects.documents,
            **{
                it: figures(vars(effects)[it]) for it in ("mean", "effect", "low", "high", "impact")
            },
            "difference": strings(("", "higher", "lower")[it] for it in effects.difference),
            "p_value": figures(effects.p_value, None),
        }
        columns |= own if kind == "mention" else {f"{kind}_{name}": it for name, it in own.items()}
    return table_of(columns)
