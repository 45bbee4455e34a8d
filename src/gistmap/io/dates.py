"""Parsing dates in their usual written forms, to the hour and without converting time zones."""

import datetime as dt
import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError

ORDERS = ("dmy", "mdy")
_MONTH_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ro hu tr el ru uk ar he hi id"
_LONGEST = 100
_SPREADSHEET_EPOCH = dt.datetime(1899, 12, 30)
_UNIX_EPOCH = dt.datetime(1970, 1, 1)

_CLOCK = re.compile(
    r"""(?<!\d)(?P<hour>\d\d?)
    (?: :\d\d(?::\d\d(?:[.,]\d+)?)? | h\d\d | (?=\s*[ap]\.?m\b) )
    (?: \s*(?P<half>[ap])\.?m\b\.? )?
    (?: \s*(?:gmt|utc)[+-]\d\d?(?::?\d\d)? | \s*[+-]\d\d(?::?\d\d)? )?
    (?: \s*[(\[].* )?""",
    re.VERBOSE,
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(?:(\d\d)(?:t?(\d\d)\d\d(?:\d\d)?z?)?)?(?:\.0)?")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_QUARTER = re.compile(r"(?P<year>\d{4})\W*q(?P<n>[1-4])|q(?P<m>[1-4])\W*(?P<after>\d{4})")
_YEAR = re.compile(r"[\[(]?(?:c|©|fy)? ?((?:1[5-9]|2[01])\d\d)(?:[.,]0+|[a-z年년]| ?г)?[\]).?]*")
_MANY_YEARS = 0.05
_WEEK = re.compile(r"(\d{4})-?w(\d\d)")


class _AmbiguousDate(NamedTuple):
    """Three numbers such as 3/4/2024, of which either of the first two may be the month."""

    first: int
    second: int
    year: int

    def read(self, order: str) -> dt.datetime | None:
        day, month = self[:2] if order == "dmy" else (self.second, self.first)
        return _day(self.year, month, day)


def parse_dates(cells: Sequence[str], name: str, order: str | None = None) -> Array:
    """A `datetime64[h]` for each cell of the column `name`; NaT where it holds no date."""
    if order not in (None, *ORDERS):
        raise GistmapError(f"The date order is dmy or mdy, not {order!r}.")
    parts = {cell: _split_clock(cell) for cell in set(cells)}
    read = {day: _read_day(day) for day in {day for day, _ in parts.values()}}
    unordered = {day: each for day, each in read.items() if isinstance(each, _AmbiguousDate)}
    order = _infer_order(unordered, name, order)
    other = ORDERS[1 - ORDERS.index(order)]
    days = {
        day: np.datetime64(
            each.read(order) or each.read(other) if isinstance(each, _AmbiguousDate) else each, "h"
        )
        for day, each in read.items()
    }
    dates: Array = np.array([days[parts[cell][0]] for cell in cells], "datetime64[h]")
    dates += np.array([parts[cell][1] for cell in cells], "timedelta64[h]")
    _check_mostly_dates(cells, dates, name)
    return dates


def are_years(cells: Sequence[str]) -> bool:
    """Whether so many dates are a bare year that finer periods would crowd them into January."""
    filled = Counter(filter(None, cells))
    short = (cell for cell in filled if len(cell) < len("2024-03-15"))
    years = sum(filled[cell] for cell in short if _YEAR.fullmatch(cell.strip().lower()))
    return years > _MANY_YEARS * filled.total()


def _check_mostly_dates(cells: Sequence[str], dates: Array, name: str) -> None:
    unread = [cells[row] for row in np.flatnonzero(np.isnat(dates)).tolist() if cells[row].strip()]
    dated = len(cells) - int(np.isnat(dates).sum())
    if not dated and not unread:
        raise GistmapError(f"The date column {name!r} is empty. Name another with --date.")
    # Distinct values, as one placeholder such as "n/a" may fill most of a good column.
    if len(set(unread)) > dated:
        raise GistmapError(
            f"The column {name!r} holds values such as {unread[0][:40]!r}, which is not a date.\n"
            "Name another column with --date, or write dates with their year, like 2024-03-31."
        )


def _infer_order(dates: dict[str, _AmbiguousDate], name: str, asked: str | None) -> str:
    """The order that the user asked for, else the one that the column's own dates prove."""
    fit = {order: {day for day, each in dates.items() if each.read(order)} for order in ORDERS}
    only = {"dmy": fit["dmy"] - fit["mdy"], "mdy": fit["mdy"] - fit["dmy"]}
    proven = [order for order in ORDERS if only[order]]
    if asked:
        if proven and asked not in proven:
            raise GistmapError(
                f"{min(only[proven[0]])!r} in the column {name!r} is not a date in the order "
                f"{asked}. Use --date-order {proven[0]}."
            )
        return asked
    cure = "Say which comes first, day or month, with --date-order dmy|mdy."
    if len(proven) == 2:
        both = f"{min(only['dmy'])!r} and {min(only['mdy'])!r}"
        raise GistmapError(f"The column {name!r} mixes dates such as {both}.\n{cure}")
    if _year_may_lead(dates.values()):
        raise GistmapError(
            f"In the column {name!r}, {min(dates)!r} may start with the year.\n"
            "If it does, write years with four digits; if not, pass --date-order dmy|mdy."
        )
    doubtful = [day for day in fit["dmy"] if dates[day].first != dates[day].second]
    if doubtful and not proven:
        raise GistmapError(
            f"In the column {name!r}, {min(doubtful)!r} could be day first or month first.\n{cure}"
        )
    return proven[0] if proven else ORDERS[0]


def _year_may_lead(dates: Collection[_AmbiguousDate]) -> bool:
    """Whether dates like 24-03-05 span fewer years when the first number is taken as the year."""
    if not dates or not all(_day(each.first, each.second, each.year) for each in dates):
        return False
    return len({each.first for each in dates}) < len({each.year for each in dates})


def _split_clock(cell: str) -> tuple[str, int]:
    """The cell without its time of day, and the hour."""
    text = unicodedata.normalize("NFKC", cell).strip().lower() if len(cell) <= _LONGEST else ""
    clock = _CLOCK.search(text)
    if not clock:
        return text, 0
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    return f"{text[: clock.start()]} {text[clock.end() :]}".strip(), min(hour, 23)


def _read_day(text: str) -> dt.datetime | _AmbiguousDate | None:
    if found := _YEAR.fullmatch(text):
        return dt.datetime(int(found[1]), 1, 1)
    if found := _COMPACT.fullmatch(text):
        with suppress(ValueError):
            return dt.datetime(int(found[1]), int(found[2]), int(found[3] or 1), int(found[4] or 0))
    if _NUMBER.fullmatch(text) and (date := _from_number(float(text))):
        return date
    if found := _QUARTER.fullmatch(text):
        quarter = int(found["n"] or found["m"])
        return _day(int(found["year"] or found["after"]), 3 * quarter - 2, 1)
    if found := _WEEK.fullmatch(text):
        with suppress(ValueError):
            return dt.datetime.fromisocalendar(int(found[1]), int(found[2]), 1)
        return None
    numbers = re.findall(r"\d+", text)
    if any(len(number) == 4 and number < "1000" for number in numbers[:3]):
        return None  # Such as 0001-01-01, which databases write for "no date".
    words = [word for word in re.split(r"[\d\s.,/'’()-]+", text) if len(word) > 2]
    # The last one, as a weekday in front may look like a month: "mar. 5 nov. 2024".
    months = [month for word in words if (month := _month_names().get(word))]
    if months:
        return _with_month(months[-1], numbers, text)
    return _from_numbers(numbers)


def _from_number(number: float) -> dt.datetime | None:
    """A spreadsheet's day count, or Unix time in seconds or finer."""
    if 20_000 <= number <= 60_000:
        return _SPREADSHEET_EPOCH + dt.timedelta(days=number)
    for per_second in (1, 1e3, 1e6, 1e9):
        if 3e8 <= number / per_second <= 4e9:
            return _UNIX_EPOCH + dt.timedelta(seconds=number / per_second)
    return None


def _with_month(month: int, numbers: list[str], text: str) -> dt.datetime | None:
    # "Mar-24" is how spreadsheets show a month; "March 24" and "24-Mar" have no year.
    if len(numbers) == 1 and (len(numbers[0]) == 4 or re.search(r"[-'’]\d\d$", text)):
        return _day(int(numbers[0]), month, 1)
    if len(numbers) < 2:
        return None
    day, year = numbers[1::-1] if len(numbers[0]) == 4 else numbers[:2]
    return _day(int(year), month, int(day))


def _from_numbers(numbers: list[str]) -> dt.datetime | _AmbiguousDate | None:
    values = [int(number) for number in numbers]
    if len(numbers) >= 2 and len(numbers[0]) == 4:
        return _day(values[0], values[1], values[2] if len(values) > 2 else 1)
    if len(numbers) == 2 and len(numbers[1]) == 4:
        return _day(values[1], values[0], 1)
    if len(numbers) >= 3 and len(numbers[2]) in (2, 4):
        return _AmbiguousDate(*values[:3])
    return None


def _day(year: int, month: int, day: int) -> dt.datetime | None:
    if year < 100:
        year += 2000 if year < 69 else 1900
    try:
        return dt.datetime(year, month, day)
    except (ValueError, OverflowError):
        return None


@functools.cache
def _month_names() -> dict[str, int]:
    """Long and short month names, from ICU. Where two languages clash, the earlier wins."""
    from icu4py.messageformat import MessageFormat

    names = {"sept": 9, "mrz": 3}
    for language in _MONTH_LANGUAGES.split():
        forms = MessageFormat("{d,date,MMMM} {d,date,LLLL} {d,date,MMM}", language)
        for month in range(1, 13):
            for name in forms.format({"d": dt.date(2024, month, 15)}).lower().split():
                names.setdefault(name.rstrip("."), month)
    return names
