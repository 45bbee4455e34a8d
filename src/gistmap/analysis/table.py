"""The tables of a result. A new analysis of topics against the user's columns is added here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gistmap.analysis.agreement import agreement_tables
from gistmap.analysis.chance import share_interval
from gistmap.analysis.crossing import figures
from gistmap.analysis.groups import check_groups, group_tables
from gistmap.analysis.scores import check_scores, score_tables
from gistmap.analysis.stability import stability
from gistmap.analysis.trends import check_dates, trend_tables
from gistmap.io.documents import Documents
from gistmap.model.labelling import topic_table
from gistmap.model.model import Model
from gistmap.model.result import Result
from gistmap.model.settings import Columns


@dataclass(frozen=True)
class Analysis:
    outputs: tuple[str, ...]
    """The names of the tables that it can give."""
    check: Callable[[Documents, Columns], None]
    """Fails before the long work if its columns cannot be used."""
    tables: Callable[[Result], dict[str, Any]]
    """By name; none if the run did not ask for it."""


ANALYSES = (
    Analysis(("agreement", "to_check"), lambda *_: None, agreement_tables),
    Analysis(("scores",), check_scores, score_tables),
    Analysis(("topics_over_time", "trends"), check_dates, trend_tables),
    Analysis(("groups",), check_groups, group_tables),
)


def check_columns(documents: Documents, columns: Columns) -> None:
    for analysis in ANALYSES:
        analysis.check(documents, columns)


def topics_of(fitted: Result | Model) -> Any:
    """The table of topics, with intervals and, where the documents are at hand, stability."""
    topics = fitted.topics if isinstance(fitted, Result) else fitted.counts.topics(fitted.tree)
    table = topic_table(topics, bool(fitted.settings.clustering.mentions))
    low, high = share_interval(np.array([it.size for it in topics], int), fitted.counts.answers)
    stable = stability(fitted) if isinstance(fitted, Result) else np.full(len(topics), np.nan)
    for name, values in {"share_low": low, "share_high": high, "stability": stable}.items():
        table = table.append_column(name, figures(values))
    return table


def summary_tables(result: Result) -> dict[str, Any]:
    """The tables that have rows for topics, by name."""
    tables = {"topics": topics_of(result)}
    for analysis in ANALYSES:
        tables |= analysis.tables(result)
    return tables


def document_tables(result: Result) -> dict[str, Any]:
    """The tables that have rows for documents or their parts, by name."""
    labelling = result.labelling
    tables = {"documents": labelling.document_table()}
    if labelling.has_several:
        tables |= {"mentions": labelling.mention_table(), "codes": labelling.code_table()}
    return tables
