"""Cutting dates into calendar periods."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array

_MOST_PERIODS = {"hour": 48, "day": 45, "week": 30, "month": 60, "quarter": 60}
_LEAST_PER_PERIOD = 10
_FEW_PERIODS = 8
_STRAYS = 0.01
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

    @property
    def names(self) -> list[str]:
        """2024, 2024-Q1, 2024-03, 2024-W09, 2024-03-01 or 2024-03-01 09:00."""
        if self.unit == "quarter":
            return [f"{at.year}-Q{(at.month + 2) // 3}" for at in self.starts.tolist()]
        if self.unit == "week":
            return ["{}-W{:02}".format(*at.isocalendar()) for at in self.starts.tolist()]
        length = {"year": 4, "month": 7, "day": 10, "hour": 16}[self.unit]
        return [at.isoformat(" ")[:length] for at in self.starts.tolist()]


def cut_into_periods(dates: Array) -> Periods:
    """The finest periods that a chart can show. Quiet periods are kept, so gaps show as gaps.

    A few stray dates, such as a placeholder in 1900, neither choose the unit nor stretch the axis.
    """
    dated = ~np.isnat(dates)
    known = np.sort(dates[dated])
    strays = int(np.ceil(_STRAYS * len(known))) if len(known) >= 20 else 0
    ends = known[[strays, -1 - strays]]
    unit = _choose_unit(known, ends)
    numbers = _number(dates[dated], unit)
    first, last = _number(ends, unit)
    near = numbers[np.abs(numbers - (first + last) / 2) <= last - first + 1]
    shown = np.union1d(numbers, np.arange(near.min(), near.max() + 1))
    of_row = np.full(len(dates), -1)
    of_row[dated] = np.searchsorted(shown, numbers)
    return Periods(unit, _start(shown, unit), of_row)


def _choose_unit(dates: Array, ends: Array) -> str:
    units = list(_STEPS)
    if dates[0] == dates[-1]:
        return "day"
    # Dates that all fall on the first of a month say nothing about weeks.
    exact = [unit for unit in units if (_start(_number(dates, unit), unit) == dates).all()]
    most = max(len(dates) // _LEAST_PER_PERIOD, _FEW_PERIODS)
    for unit in units[units.index(exact[-1]) : -1]:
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
