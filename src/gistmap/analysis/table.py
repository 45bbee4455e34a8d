"""The analyses of topics against the user's own columns. A new one is added here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gistmap.analysis.agreement import agreement_tables
from gistmap.analysis.groups import check_groups, group_tables
from gistmap.analysis.trends import check_dates, trend_tables
from gistmap.io.documents import Documents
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
    Analysis(("topics_over_time", "trends"), check_dates, trend_tables),
    Analysis(("groups",), check_groups, group_tables),
)


def check_columns(documents: Documents, columns: Columns) -> None:
    for analysis in ANALYSES:
        analysis.check(documents, columns)
