"""Topics over time, and which of them change by more than chance would give."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmap.analysis import chance
from gistmap.analysis.crossing import counts_by_topic, topic_columns
from gistmap.analysis.periods import Periods, cut_into_periods
from gistmap.arrays import Array
from gistmap.io.arrow import table_of
from gistmap.io.dates import parse_dates
from gistmap.io.documents import Documents
from gistmap.model.result import Result
from gistmap.model.settings import Columns
from gistmap.progress import log

_NEW_RATIO = 25  # Not infinite, as a few early documents land in any topic by mistake.
_SPIKE_ODDS_RATIO = 3
_LEAST_BYSTANDERS = 3


@dataclass(frozen=True)
class Trends:
    """Each array has a row for each topic, in the result's order, and a last one for no topic."""

    periods: Periods
    counts: Array
    """Topics by periods."""
    verdicts: list[str]
    """`new`, `rising`, `falling`, `spike` or `steady`."""
    early: Array
    """The share among the earliest third of the documents, to the nearest period."""
    late: Array
    peaks: Array
    """The period in which the topic stands out most."""
    p_values: Array


def check_dates(documents: Documents, columns: Columns) -> None:
    """Fail now, before the long work, if the date column cannot be read."""
    if not columns.date:
        return
    cells = documents.cells(columns.date)
    dates = parse_dates(cells, columns.date, columns.date_order)
    unread = [cells[row] for row in np.flatnonzero(np.isnat(dates)) if cells[row].strip()]
    if unread:
        log.warning(
            "In the column %r, %s of the values, such as %r, could not be read as a date. "
            "Those documents are left out of the trends.",
            *(columns.date, f"{len(unread):,}", unread[0][:40]),
        )


def find_trends(result: Result) -> Trends | None:
    """None for a run without a date column."""
    name = result.settings.columns.date
    if not name:
        return None
    dates = parse_dates(result.documents.cells(name), name, result.settings.columns.date_order)
    periods = cut_into_periods(dates)
    counts = counts_by_topic(result, periods.of_row, len(periods.starts))
    early, late = (chance.ratio(part, int(part.sum())) for part in _first_and_last_third(counts))
    peaks, spiked = _peaks(counts)
    verdicts = _verdicts(counts, peaks, spiked, late > _NEW_RATIO * early)
    return Trends(periods, counts, verdicts, early, late, peaks, chance.trend_p_values(counts))


def trend_tables(result: Result) -> dict[str, pa.Table]:
    """`topics_over_time` and `trends`, by name; nothing for a run without a date column."""
    trends = find_trends(result)
    if trends is None:
        return {}
    names, by_period = trends.periods.names, trends.counts.T
    over_time = {
        "period": np.repeat(names, len(trends.counts)),
        "start": np.repeat(trends.periods.starts.astype("datetime64[D]"), len(trends.counts)),
        **topic_columns(result, times=len(names)),
        "documents": by_period.ravel(),
        "share": chance.ratio(by_period, by_period.sum(axis=1, keepdims=True)).ravel().round(6),
    }
    summary = {
        **topic_columns(result),
        "trend": trends.verdicts,
        "early_share": trends.early.round(6),
        "late_share": trends.late.round(6),
        "peak": [names[period] for period in trends.peaks],
        "p_value": trends.p_values,
    }
    return {
        "topics_over_time": table_of(over_time),
        "trends": table_of(summary).slice(0, len(result.topics)),
    }


def _verdicts(counts: Array, peaks: Array, spiked: Array, was_absent: Array) -> list[str]:
    direction = _directions(counts)
    for row in np.flatnonzero(spiked & (peaks < counts.shape[1] - 1)):
        # One burst that has passed is no trend, wherever in the range it falls.
        direction[row] *= abs(_directions(np.delete(counts, peaks[row], axis=1))[row])
    # When some topics surge, the shares of all others shrink. That alone is no fall.
    others = direction <= 0
    if np.count_nonzero(counts[others].sum(axis=1)) >= _LEAST_BYSTANDERS:
        direction[others] *= _directions(counts[others]) < 0
    cases = [(direction > 0) & was_absent, direction > 0, direction < 0, spiked]
    return list(np.select(cases, ["new", "rising", "falling", "spike"], "steady").tolist())


def _directions(counts: Array) -> Array:
    """1 for each row whose share rises, -1 where it falls, else 0."""
    early, late = _first_and_last_third(counts)
    odds = chance.odds_ratio(late, int(late.sum()), early, int(early.sum()))
    large = np.maximum(odds, 1 / odds) >= chance.LEAST_ODDS_RATIO
    return np.asarray(np.sign(odds - 1) * large * chance.discoveries(chance.trend_p_values(counts)))


def _first_and_last_third(counts: Array) -> tuple[Array, Array]:
    totals = counts.sum(axis=0)
    middles = chance.ratio(np.cumsum(totals) - totals / 2, int(totals.sum()))
    early = middles <= max(1 / 3, middles[0])
    late = middles >= min(2 / 3, middles[-1])
    return counts[:, early].sum(axis=1), counts[:, late].sum(axis=1)


def _peaks(counts: Array) -> tuple[Array, Array]:
    """Each row's most surprising high period, and whether it is a spike."""
    totals, sizes = counts.sum(axis=0), counts.sum(axis=1, keepdims=True)
    odds = chance.odds_ratio(counts, totals, sizes - counts, totals.sum() - totals)
    high = counts * totals.sum() > sizes * totals
    p_values = np.where(high, chance.cell_p_values(counts), 2)
    peaks, rows = p_values.argmin(axis=1), np.arange(len(counts))
    beyond_chance = p_values[rows, peaks] * counts.size <= chance.FALSE_DISCOVERY_RATE
    return peaks, beyond_chance & (odds[rows, peaks] >= _SPIKE_ODDS_RATIO)
