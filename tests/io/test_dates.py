import datetime as dt

import numpy as np
import pytest

from gistmap import GistmapError
from gistmap.io.dates import parse_dates


def read(*cells, order=None):
    return [str(date) for date in parse_dates(cells, "when", order)]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-15",
        " 2024/3/15 ",
        "2024.03.15.",
        "20240315",
        "15/03/2024",
        "3/15/24",
        "15.3.2024",
        "15-Mar-24",
        "15MAR2024",
        "March 15th, 2024",
        "Friday, 15 March 2024",
        "2024 Mar 15",
        "15. März 2024",
        "15 de marzo de 2024",
        "ven. 15 mars 2024",
        "15 марта 2024 г.",
        "2024年3月15日",
        "２０２４／０３／１５",
        "2024년 3월 15일",
        "١٥/٠٣/٢٠٢٤",
        "45366",
        "1710460800",
        "1710460800000",
    ],
)
def test_a_day_is_read_as_people_write_it(cell):
    assert read(cell) == ["2024-03-15T00"]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-15T23:10:05Z",
        "2024-03-15T23:10:05.123456-08:00",
        "2024-03-15 23:10:05.000+0530",
        "20240315T231005Z",
        "3/15/2024 11:10 PM",
        "Mar 15, 2024 at 11pm",
        "11:10 p.m., 15 March 2024",
        "Fri, 15 Mar 2024 23:10:05 -0800 (PST)",
        "Fri Mar 15 23:10:05 +0000 2024",
        "Fri Mar 15 2024 23:10:05 GMT+0100 (Central European Time)",
        "15/Mar/24 11:10 PM",
        "15/Mar/2024:23:10:05 +0000",
        "2024/03/15 11:10:05 PM GMT+1",
        "15/03/2024 23h10",
        "45366.97",
    ],
)
def test_a_time_stays_on_the_clock_it_was_written_on(cell):
    assert read(cell) == ["2024-03-15T23"]


def test_a_period_is_read_as_its_first_day():
    cells = ["2024-04", "4/2024", "April 2024", "Apr-24", "2024Q2", "Q2 2024", "2024-W14", "202404"]
    assert set(read(*cells)) == {"2024-04-01T00"}
    assert read("1998", "2024.0") == ["1998-01-01T00", "2024-01-01T00"]


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y %H:%M", "%b %d %Y", "%A %d %B %Y"]
)
def test_every_day_of_two_years_comes_back(form):
    days = [dt.datetime(2023, 1, 1) + dt.timedelta(days) for days in range(731)]
    assert parse_dates([day.strftime(form) for day in days], "when").tolist() == days


def test_one_clear_date_settles_the_order_of_its_column():
    assert read("03/04/2024", "13/04/2024")[0] == "2024-04-03T00"
    assert read("03/04/2024", "04/13/2024")[0] == "2024-03-04T00"


def test_an_ambiguous_column_names_the_option_that_settles_it():
    with pytest.raises(GistmapError, match=r"'03/04/2024'(.|\n)*--date-order dmy\|mdy"):
        read("03/04/2024", "05/06/2024", "2024-12-25")
    assert read("03/04/2024", order="dmy") == ["2024-04-03T00"]
    assert read("03/04/2024", order="mdy") == ["2024-03-04T00"]
    assert read("04/04/2024") == ["2024-04-04T00"]


def test_contradictions_are_refused():
    with pytest.raises(GistmapError, match="mixes"):
        read("13/04/2024", "04/13/2024")
    with pytest.raises(GistmapError, match="Use --date-order dmy"):
        read("13/04/2024", "03/04/2024", order="mdy")
    with pytest.raises(GistmapError, match="may start with the year"):
        read("24-03-05", "24-03-06", "24-04-21")


def test_blanks_and_strays_are_left_undated():
    dates = parse_dates(
        ["2024-01-05", "", *["n/a"] * 5, "0001-01-01", "2024-02-30", "2024-01-06", "2024-01-07"],
        "when",
    )
    assert np.isnat(dates).tolist() == [False, *[True] * 8, False, False]


@pytest.mark.parametrize(
    "cells", [["red", "green"], ["1", "2"], ["5 March", "March 24"], ["", " "]]
)
def test_a_column_without_dates_is_refused(cells):
    with pytest.raises(GistmapError, match=r"'when'(.|\n)*--date"):
        read(*cells)
