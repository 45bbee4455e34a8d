"""Cutting dates into calendar periods."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array

_MOST_PERIODS = {"hour": 48, "day": 45, "week": 30, "month": 60, "quarter": 60}
_LEAST_PER_PERIOD = 10
_FEW_PERIODS = 8
_STRAYS = 0.01
_WHOLE = 0.85
"""A period of which the dates span less than this is partial. Six days make a week."""
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# NumPy's unit, how many make a period, and the shift that starts weeks on Monday.
_STEPS = {
    "hour": ("h", 1, 0),
    "day": ("D", 1, 0),
    "week": ("D", 7, 3),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}


@dataclass(frozen=True)
class Periods:
    unit: str
    starts: Array
    """The first hour of each period, in order."""
    of_row: Array
    """Each document's period; -1 where it has no date."""
    partial: Array
    """Whether the dates cover only part of each period, as they may of the first and the last."""

    @property
    def names(self) -> list[str]:
        """2024, 2024-Q1, 2024-03, 2024-W09, 2024-03-01 or 2024-03-01 09:00."""
        if self.unit == "quarter":
            return [f"{at.year}-Q{(at.month + 2) // 3}" for at in self.starts.tolist()]
        if self.unit == "week":
            return ["{}-W{:02}".format(*at.isocalendar()) for at in self.starts.tolist()]
        length = {"year": 4, "month": 7, "day": 10, "hour": 16}[self.unit]
        return [at.isoformat(" ")[:length] for at in self.starts.tolist()]

    def start_in_words(self, period: int | np.integer) -> str:
        """2024, March 2024, 4 March 2024 or 09:00 on 4 March 2024."""
        at = self.starts[period].item()
        month = f"{_MONTHS[at.month - 1]} {at.year}"
        day = f"{at.day} {month}"
        finer = {"week": day, "day": day, "hour": f"{at.hour:02}:00 on {day}"}
        return (finer | {"year": str(at.year)}).get(self.unit, month)

    def in_words(self, period: int | np.integer) -> str:
        """Such as "in March 2024" or "in the week of 4 March 2024"."""
        openings = {"quarter": "in the quarter from", "week": "in the week of", "day": "on"}
        return f"{(openings | {'hour': 'at'}).get(self.unit, 'in')} {self.start_in_words(period)}"


def cut_into_periods(dates: Array, *, by_year: bool = False) -> Periods:
    """The finest periods that a chart can show. Quiet periods are kept, so gaps show as gaps.

    A few stray dates, such as a placeholder in 1900, neither choose the unit nor stretch the axis.
    """
    dated = ~np.isnat(dates)
    known = np.sort(dates[dated])
    strays = int(np.ceil(_STRAYS * len(known))) if len(known) >= 20 else 0
    ends = known[[strays, -1 - strays]]
    unit = "year" if by_year else _choose_unit(known, ends)
    numbers = _number(dates[dated], unit)
    first, last = _number(ends, unit)
    near = numbers[np.abs(numbers - (first + last) / 2) <= last - first + 1]
    shown = np.union1d(numbers, np.arange(near.min(), near.max() + 1))
    of_row = np.full(len(dates), -1)
    of_row[dated] = np.searchsorted(shown, numbers)
    return Periods(unit, _start(shown, unit), of_row, _partial(known, shown, unit))


def _partial(dates: Array, numbers: Array, unit: str) -> Array:
    """A date that names a day, a month or a year covers all of it, unless it is still running."""
    exact = _exact_unit(dates)
    last = _start(_number(dates[-1:], exact) + 1, exact)[0]
    if dates[-1] <= np.datetime64("now") < last and exact in ("month", "quarter", "year"):
        last = np.datetime64("now", "h")
    starts, ends = _start(numbers, unit), _start(numbers + 1, unit)
    return np.asarray(
        (np.minimum(ends, last) - np.maximum(starts, dates[0])) / (ends - starts) < _WHOLE
    )


def _exact_unit(dates: Array) -> str:
    """The longest unit at whose start all dates fall: firsts of a month say nothing of weeks."""
    return [unit for unit in _STEPS if (_start(_number(dates, unit), unit) == dates).all()][-1]


def _choose_unit(dates: Array, ends: Array) -> str:
    units = list(_STEPS)
    if dates[0] == dates[-1]:
        return "day"
    most = max(len(dates) // _LEAST_PER_PERIOD, _FEW_PERIODS)
    for unit in units[units.index(_exact_unit(dates)) : -1]:
        if np.ptp(_number(ends, unit)) < min(_MOST_PERIODS[unit], most):
            return unit
    return "year"


def _number(dates: Array, unit: str) -> Array:
    base, length, shift = _STEPS[unit]
    return (dates.astype(f"datetime64[{base}]").astype(np.int64) + shift) // length


def _start(numbers: Array, unit: str) -> Array:
    base, length, shift = _STEPS[unit]
    return (
        np.asarray(numbers * length - shift).astype(f"datetime64[{base}]").astype("datetime64[h]")
    )
