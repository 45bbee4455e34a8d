"""Where a group of documents (a product, a country, a rating) differs from the rest."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from gistmap.analysis import chance
from gistmap.analysis.caching import cached_per_object
from gistmap.analysis.crossing import Rows, counts_by_topic, figures, topic_columns
from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.io.tables import name_key
from gistmap.model.result import Result
from gistmap.model.settings import Columns

BLANK, OTHER = "(blank)", "(all others)"
_MOST_VALUES = 250
_MOST_NUMBERS = 30
_ROWS_PER_CODE = 20
_RANGES = 5


@dataclass(frozen=True)
class Grouping:
    """One column's groups. Arrays have a row for each topic and a last one for no topic."""

    column: str
    values: list[str]
    of_row: Array
    """Each document's place in `values`."""
    counts: Array
    """Topics by values, in documents."""
    totals: Array
    """Each group's documents. With mentions, that is less than the sum over the topics."""
    p_values: Array
    differences: Array
    """1 where the group has more of the topic than the rest, -1 where it has less, else 0."""

    @property
    def in_the_rest(self) -> tuple[Array, Array]:
        """Outside each group: each topic's documents, and all documents."""
        return _in_the_rest(self.counts, self.totals)


def check_groups(documents: Documents, columns: Columns) -> None:
    """Fail now, before the long work, if a group column is missing or forms no groups."""
    for column in columns.groups:
        cells = documents.cells(column)
        values, _ = groups_of(documents, column)
        if values == [BLANK]:
            raise GistmapError(f"The group column {column!r} is empty. Name another with --group.")
        if len(cells) > _MOST_NUMBERS and set(values) <= {BLANK, OTHER} | _singles(cells):
            raise GistmapError(
                f"No two rows share a value in the column {column!r}, so it forms no groups.\n"
                "Give --group a column such as product, country or rating."
            )


def compare_groups(result: Result, rows: Rows = None) -> list[Grouping]:
    """For each of the run's group columns. Some `rows` keep the groups of the whole run."""
    return [_compare(result, it, rows) for it in dict.fromkeys(result.settings.columns.groups)]


def group_tables(result: Result, rows: Rows = None) -> dict[str, pa.Table]:
    """`groups`, with a row for each column, value and topic; nothing for a run without groups."""
    tables = [_table(result, grouping) for grouping in compare_groups(result, rows)]
    return {"groups": pa.concat_tables(tables)} if tables else {}


@cached_per_object
def groups_of(documents: Documents, column: str) -> tuple[list[str], Array]:
    return cut_into_groups(documents.cells(column))


def _compare(result: Result, column: str, rows: Rows) -> Grouping:
    values, of_row = groups_of(result.documents, column)
    counts, totals = counts_by_topic(result, of_row, len(values), rows)
    odds = chance.odds_ratio(counts, totals, *_in_the_rest(counts, totals))
    p_values = chance.cell_p_values(counts, totals)
    clear = chance.discoveries(p_values) & (chance.fold(odds) >= chance.LEAST_ODDS_RATIO)
    differences = np.sign(odds - 1).astype(int) * clear
    return Grouping(column, values, of_row, counts, totals, p_values, differences)


def _in_the_rest(counts: Array, totals: Array) -> tuple[Array, Array]:
    return counts.sum(axis=1, keepdims=True) - counts, totals.sum() - totals


def _table(result: Result, grouping: Grouping) -> pa.Table:
    counts = grouping.counts
    documents, totals = counts.T.ravel(), np.repeat(grouping.totals, len(counts))
    low, high = chance.share_interval(documents, totals)
    return table_of(
        {
            "column": [grouping.column] * counts.size,
            "value": [value for value in grouping.values for _ in range(len(counts))],
            **topic_columns(result, times=len(grouping.values)),
            "documents": documents,
            "share": figures(chance.ratio(documents, totals)),
            "share_in_rest": figures(chance.ratio(*grouping.in_the_rest).T.ravel()),
            "difference": np.array(["", "more", "less"])[grouping.differences.T.ravel()],
            "p_value": grouping.p_values.T.ravel(),
            "share_low": figures(low),
            "share_high": figures(high),
            "total": totals,
        }
    )


def cut_into_groups(cells: list[str]) -> tuple[list[str], Array]:
    """The groups' names, and each row's group. Case and stray spaces make no new group."""
    sizes = Counter(cells)
    filled = {cell: size for cell, size in sizes.items() if cell.strip() not in ("", "nan", "NaN")}
    numbers = _as_numbers(filled)
    name_of = _name_numbers(numbers, filled) if numbers else _name_words(filled)
    values = list(dict.fromkeys([*name_of.values(), *[BLANK] * (len(filled) < len(sizes))]))
    place = {value: at for at, value in enumerate(values)}
    code_of = {cell: place[name_of.get(cell, BLANK)] for cell in sizes}
    return values, np.array([code_of[cell] for cell in cells], int)


def _name_words(sizes: dict[str, int]) -> dict[str, str]:
    """Each cell's group, largest first, under its most common spelling."""
    spellings: dict[str, list[str]] = {}
    for cell in sorted(sizes, key=lambda cell: (-sizes[cell], cell)):
        spellings.setdefault(name_key(cell), []).append(cell)
    groups = sorted(spellings.values(), key=lambda cells: -sum(sizes[cell] for cell in cells))
    return {
        cell: cells[0].strip() if rank < _MOST_VALUES else OTHER
        for rank, cells in enumerate(groups)
        for cell in cells
    }


def _name_numbers(numbers: dict[str, float], sizes: dict[str, int]) -> dict[str, str]:
    """Each cell's group, in rising order: its number or, among many, a range of equal count."""
    cells = sorted(numbers, key=lambda cell: (numbers[cell], len(cell), cell))
    distinct, firsts = np.unique([numbers[cell] for cell in cells], return_index=True)
    if _are_amounts(distinct, sum(sizes.values())):
        before = np.cumsum([0, *(sizes[cell] for cell in cells)])
        firsts = firsts[np.unique(before[firsts] * _RANGES // before[-1], return_index=True)[1]]
    name_of: dict[str, str] = {}
    for start, end in pairwise([*firsts, len(cells)]):
        low, high = cells[start], cells[end - 1]
        name = low.strip() if numbers[low] == numbers[high] else f"{low.strip()} to {high.strip()}"
        name_of |= dict.fromkeys(cells[start:end], name)
    return name_of


def _are_amounts(distinct: Array, rows: int) -> bool:
    """Whole numbers that each recur often are codes, such as a shop's, however many they are."""
    codes = not (distinct % 1).any() and len(distinct) <= min(_MOST_VALUES, rows / _ROWS_PER_CODE)
    return len(distinct) > _MOST_NUMBERS and not codes


def _as_numbers(cells: dict[str, int]) -> dict[str, float] | None:
    """None also for names that only look like numbers, such as the versions 2.1 and 2.10."""
    try:
        numbers = {cell: float(cell) for cell in cells}
    except ValueError:
        return None
    spellings = {re.sub(r"\.0*$", "", cell.strip()) for cell in cells}
    if len(set(numbers.values())) < len(spellings) <= _MOST_VALUES:
        return None
    return numbers if all(map(math.isfinite, numbers.values())) else None


def _singles(cells: list[str]) -> set[str]:
    return {cell.strip() for cell, size in Counter(cells).items() if size == 1}
