"""Topics over time, and which of them change by more than chance would give."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gistmap.analysis import chance
from gistmap.analysis.caching import cached_per_object
from gistmap.analysis.crossing import (
    Rows,
    counted,
    counts_by_topic,
    figures,
    membership,
    topic_columns,
)
from gistmap.analysis.periods import Periods, cut_into_periods
from gistmap.arrays import Array
from gistmap.io.arrow import table_of
from gistmap.io.dates import are_years, parse_dates
from gistmap.io.documents import Documents
from gistmap.model.result import Result
from gistmap.model.settings import Columns
from gistmap.progress import log

_TREND_ODDS_RATIO = 1.2  # As from 10% to 12%; a smaller change is none, however certain.
_STEADY_GAP = 0.05  # Among large shares, wide gaps have small odds ratios.
_NEW_RATIO = 25  # Not infinite, as a few early documents land in any topic by mistake.
_SPIKE_ODDS_RATIO = 3
_THIN_PERIOD = 20  # documents
_LEAST_BYSTANDERS = 3


@dataclass(frozen=True)
class Trends:
    """Arrays have a row for each topic, in the result's order, and a last one for no topic."""

    periods: Periods
    counts: Array
    """Topics by periods, in documents."""
    totals: Array
    """Each period's documents. With mentions, that is less than the sum over the topics."""
    thirds: Array
    """For each period, 0 in the first third of the documents, 2 in the last, else 1."""
    verdicts: list[str]
    """`new`, `rising`, `falling`, `spike`, `steady` or `unclear`."""
    crowded_out: Array
    """Whether the topic is falling only because others rise, or as documents raise fewer topics."""
    peaks: Array
    """The period in which the topic stands out most."""
    p_values: Array

    @property
    def early(self) -> tuple[Array, int]:
        """Each topic's documents in the first third, and all documents there."""
        return _within(self.counts, self.totals, self.thirds == 0)

    @property
    def late(self) -> tuple[Array, int]:
        return _within(self.counts, self.totals, self.thirds == self.thirds.max())


def check_dates(documents: Documents, columns: Columns) -> None:
    """Fail now, before the long work, if the date column cannot be read."""
    if not columns.date:
        return
    cells = documents.cells(columns.date)
    undated = np.flatnonzero(_periods(documents, columns.date, columns.date_order).of_row < 0)
    if unread := [cells[row] for row in undated if cells[row].strip()]:
        log.warning(
            "In the column %r, %s of the values, such as %r, could not be read as a date. "
            "Those documents are left out of the trends.",
            *(columns.date, f"{len(unread):,}", unread[0][:40]),
        )


def find_trends(result: Result, rows: Rows = None) -> Trends | None:
    """None for a run without a date column. Some `rows` keep the periods of the whole run."""
    columns = result.settings.columns
    if not columns.date:
        return None
    periods = _periods(result.documents, columns.date, columns.date_order)
    counts, totals = counts_by_topic(result, periods.of_row, len(periods.starts), rows)
    thirds = _thirds(totals)
    peaks, spiked = _peaks(counts, totals)
    verdicts = _verdicts(counts, totals, thirds, peaks, spiked)
    crowded_out = _crowded_out(result, rows, periods, thirds, verdicts)
    if result.has_mentions:  # Where reviews grow shorter, every topic falls.
        among_mentions = _change(counts[:-1], counts[:-1].sum(axis=0), thirds)[1]
        crowded_out[:-1] |= (verdicts[:-1] == "falling") & (among_mentions > 1 / _TREND_ODDS_RATIO)
    p_values = chance.trend_test(counts, totals)[1]
    return Trends(periods, counts, totals, thirds, verdicts.tolist(), crowded_out, peaks, p_values)


def trend_tables(result: Result, rows: Rows = None) -> dict[str, pa.Table]:
    """`topics_over_time` and `trends`, by name; nothing for a run without a date column."""
    trends = find_trends(result, rows)
    if trends is None:
        return {}
    periods, height = trends.periods, len(trends.counts)
    names, documents = periods.names, trends.counts.T.ravel()
    totals = np.repeat(trends.totals, height)
    low, high = chance.share_interval(documents, totals)
    over_time = {
        "period": np.repeat(names, height),
        "start": np.repeat(periods.starts.astype("datetime64[D]"), height),
        **topic_columns(result, times=len(names)),
        "documents": documents,
        "share": figures(chance.ratio(documents, totals)),
        "share_low": figures(low),
        "share_high": figures(high),
        "total": totals,
        "partial": np.repeat(periods.partial, height),
    }
    summary = {
        **topic_columns(result),
        "trend": trends.verdicts,
        "early_share": figures(chance.ratio(*trends.early)),
        "late_share": figures(chance.ratio(*trends.late)),
        "peak": [names[period] for period in trends.peaks],
        "p_value": trends.p_values,
    }
    for name, third in (("early", trends.early), ("late", trends.late)):
        low, high = chance.share_interval(*third)
        summary |= {f"{name}_low": figures(low), f"{name}_high": figures(high)}
    at_peak = trends.counts[np.arange(height), trends.peaks]
    summary["peak_share"] = figures(chance.ratio(at_peak, trends.totals[trends.peaks]))
    summary["crowded_out"] = trends.crowded_out
    return {
        "topics_over_time": table_of(over_time),
        "trends": table_of(summary).slice(0, len(result.topics)),
    }


@cached_per_object
def _periods(documents: Documents, name: str, order: str | None) -> Periods:
    cells = documents.cells(name)
    return cut_into_periods(parse_dates(cells, name, order), by_year=are_years(cells))


def _thirds(totals: Array) -> Array:
    """To the nearest period. Where only one period has documents, all are in the first third."""
    middles = chance.ratio(np.cumsum(totals) - totals / 2, int(totals.sum()))
    filled = middles[totals > 0]
    if len(filled) < 2:
        return np.zeros(len(totals), int)
    past_early = middles > max(1 / 3, filled[0])
    return np.asarray(past_early.astype(int) + (middles >= min(2 / 3, filled[-1])))


def _within(counts: Array, totals: Array, periods: Array) -> tuple[Array, int]:
    return counts[:, periods].sum(axis=1), int(totals[periods].sum())


def _change(counts: Array, totals: Array, thirds: Array, to: int = 2) -> tuple[Array, Array]:
    """From the first third to another: the gap between the shares, and the odds ratio."""
    before, after = (_within(counts, totals, thirds == it) for it in (0, to))
    if not before[1] or not after[1]:
        return np.zeros(len(counts)), np.ones(len(counts))
    return chance.ratio(*after) - chance.ratio(*before), chance.odds_ratio(*after, *before)


def _directions(counts: Array, totals: Array, thirds: Array) -> Array:
    """1 for each row whose share rises, -1 where it falls, else 0.

    A share that rose before it fell has a weak trend, so its two ends are tested too.
    """
    gap, odds = _change(counts, totals, thirds)
    direction, p_values = chance.trend_test(counts, totals)
    early, late = (_within(counts, totals, thirds == it) for it in (0, 2))
    ends = np.column_stack([early[0], late[0]]), np.array([early[1], late[1]])
    is_clear = chance.discoveries(np.array([p_values, chance.trend_test(*ends)[1]])).any(axis=0)
    is_clear &= (p_values < 1 - chance.CONFIDENCE) & (chance.fold(odds) >= _TREND_ODDS_RATIO)
    return np.asarray(direction * (is_clear & (np.sign(gap) == direction)))


def _verdicts(counts: Array, totals: Array, thirds: Array, peaks: Array, spiked: Array) -> Array:
    gap, odds = _change(counts, totals, thirds)
    direction = _directions(counts, totals, thirds)
    # One burst that has passed is no trend, if it makes up most of the change.
    has_passed = spiked & (np.cumsum(totals)[peaks] < totals.sum())
    has_passed &= totals[peaks] < totals.sum() / 3  # or it is a whole side of the comparison
    for peak in np.unique(peaks[has_passed]):
        others = np.arange(len(totals)) != peak
        rest = counts * others, totals * others, thirds
        is_burst = (_directions(*rest) == 0) & (_change(*rest)[0] * direction < abs(gap) / 2)
        direction[has_passed & (peaks == peak) & is_burst] = 0
    early, late = (chance.ratio(*_within(counts, totals, thirds == it)) for it in (0, 2))
    is_level = (chance.fold(odds) < chance.LEAST_ODDS_RATIO) & (abs(gap) < _STEADY_GAP)
    is_level &= chance.fold(_change(counts, totals, thirds, 1)[1]) < chance.LEAST_ODDS_RATIO
    cases = {
        "new": (direction > 0) & (late > _NEW_RATIO * early),
        "rising": direction > 0,
        "falling": direction < 0,
        "spike": spiked,
        "steady": is_level & thirds.any(),
    }
    return np.select(list(cases.values()), list(cases), "unclear")


def _crowded_out(
    result: Result, rows: Rows, periods: Periods, thirds: Array, verdicts: Array
) -> Array:
    """The falling topics that hold their share among the documents without a rising topic."""
    is_rising, is_falling = np.isin(verdicts[:-1], ["new", "rising"]), verdicts == "falling"
    if not (is_rising.any() and is_falling.any() and (~is_rising).sum() >= _LEAST_BYSTANDERS):
        return np.zeros(len(verdicts), bool)
    others = counted(result, rows) & (membership(result, None) @ is_rising == 0)
    counts, totals = counts_by_topic(result, periods.of_row, len(thirds), others)
    return np.asarray(is_falling & (_change(counts, totals, thirds)[1] > 1 / _TREND_ODDS_RATIO))


def _peaks(counts: Array, totals: Array) -> tuple[Array, Array]:
    """Each row's most surprising high period, and whether it is a spike. A thin one is never."""
    sizes, is_thin = counts.sum(axis=1, keepdims=True), totals < _THIN_PERIOD
    odds = chance.odds_ratio(counts, totals, sizes - counts, totals.sum() - totals)
    is_high = counts * totals.sum() > sizes * totals
    p_values = np.where(is_high, chance.cell_p_values(counts, totals) + is_thin, 3)
    peaks, rows = p_values.argmin(axis=1), np.arange(len(counts))
    beyond_chance = p_values[rows, peaks] * counts.size <= chance.FALSE_DISCOVERY_RATE
    return peaks, beyond_chance & (odds[rows, peaks] >= _SPIKE_ODDS_RATIO)
