"""The `--date` and `--group` tables, on labels made up with known patterns."""

import datetime as dt
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from gistmap import GistmapError
from gistmap.analysis import chance
from gistmap.analysis.groups import check_groups, group_tables
from gistmap.analysis.trends import check_dates, trend_tables
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.model.settings import Columns, Settings


def labelled(labels, **columns):
    documents = Documents(table_of(columns), ["text"] * len(labels))
    groups = tuple(name for name in columns if name != "when")
    return SimpleNamespace(
        documents=documents,
        labelling=SimpleNamespace(topics=np.array(labels)),
        topics=[SimpleNamespace(id=id, name=f"T{id}") for id in sorted(set(labels) - {-1})],
        settings=Settings().changed(date="when" if "when" in columns else None, groups=groups),
    )


def group_table(result):
    return group_tables(result).get("groups")


def monthly(*counts):
    """Topic 0, 2, 4, ... with these counts for each month of 2024."""
    pairs = [
        (2 * topic, f"2024-{month + 1:02}-{1 + copy % 28:02}")
        for topic, row in enumerate(counts)
        for month, count in enumerate(row)
        for copy in range(count)
    ]
    return labelled([label for label, _ in pairs], when=[date for _, date in pairs])


def verdicts(result):
    return trend_tables(result)["trends"]["trend"].to_pylist()


def periods(dates):
    table = trend_tables(labelled([0] * len(dates), when=dates))["topics_over_time"]
    return [(row["period"], row["documents"]) for row in table.to_pylist() if row["topic"] == 0]


def test_each_kind_of_change_is_found():
    rising, new, flat = list(range(10, 46, 3)), [0] * 9 + [12] * 3, [60] * 12
    spike = [4, 40, *[4] * 10]
    result = monthly(rising, rising[::-1], new, spike, flat, flat, flat)
    assert verdicts(result) == ["rising", "falling", "new", "spike", *["steady"] * 3]


def test_one_surge_does_not_make_the_others_fall():
    assert verdicts(monthly([0] * 8 + [200] * 4, *[[50] * 12] * 4)) == ["new", *["steady"] * 4]


def test_growth_of_the_whole_is_no_trend():
    assert set(verdicts(monthly(*[list(range(10, 130, 10))] * 3))) == {"steady"}


def test_chance_rarely_gives_a_finding():
    random, trends, differences = np.random.default_rng(0), 0, 0
    for _ in range(60):
        dates = np.datetime64("2024-01-01") + random.integers(0, 365, 400)
        labels = random.choice(20, 400, p=random.dirichlet(np.ones(20))).tolist()
        result = labelled(labels, when=dates.astype(str), shop=random.choice(list("abcd"), 400))
        trends += set(verdicts(result)) != {"steady"}
        differences += any(group_table(result)["difference"].to_pylist())
    assert trends <= 6
    assert differences <= 6


def test_four_years_of_timestamps_become_months_that_add_up():
    random = np.random.default_rng(1)
    stamps = np.datetime64("2020-01-01T00:00:00") + random.integers(0, 1461 * 86400, 3000)
    cells = [*stamps.astype(str).tolist(), "", "unknown"]
    result = labelled(random.integers(-1, 4, len(cells)).tolist(), when=cells)
    table = trend_tables(result)["topics_over_time"].to_pydict()
    months = [f"{year}-{month:02}" for year in range(2020, 2024) for month in range(1, 13)]
    assert list(dict.fromkeys(table["period"])) == months
    assert table["start"][-1] == dt.date(2023, 12, 1)
    assert sum(table["documents"]) == 3000


def test_periods_follow_the_calendar_and_keep_gaps():
    weeks = periods(["2024-12-29", "2024-12-30", "2025-01-05", "2025-01-13"])
    assert weeks == [("2024-W52", 1), ("2025-W01", 2), ("2025-W02", 0), ("2025-W03", 1)]
    assert periods(["2021", "2022"] * 200) == [("2021", 200), ("2022", 200)]
    assert periods(["2024-05-06"] * 3) == [("2024-05-06", 3)]
    assert periods(["2024-05-06 09:10", "2024-05-06 10:59"])[1] == ("2024-05-06 10:00", 1)


def test_a_placeholder_date_does_not_stretch_the_axis():
    found = periods([f"2024-{month:02}-15" for month in range(1, 13)] * 20 + ["1900-01-01"])
    assert found[:2] == [("1900-01", 1), ("2024-01", 20)]
    assert len(found) == 13


def test_typed_dates_read_like_written_ones():
    days = [dt.datetime(2024, 1, 1) + dt.timedelta(hours=7 * step) for step in range(900)]
    assert periods(days) == periods([f"{day:%d %B %Y %H:%M}" for day in days])


def test_a_group_is_compared_with_the_rest():
    labels = [0] * 60 + [1] * 40 + [0] * 20 + [1] * 80
    rows = group_table(labelled(labels, shop=["north"] * 100 + ["south"] * 100)).to_pylist()
    assert rows[0].pop("p_value") < 0.001
    assert rows[0] == {
        **{"column": "shop", "value": "north", "topic": 0, "topic_name": "T0", "documents": 60},
        **{"share": 0.6, "share_in_rest": 0.2, "difference": "more"},
    }
    assert rows[1]["difference"] == "less"
    assert sum(row["documents"] for row in rows) == 200


def sizes(cells):
    rows = group_table(labelled([0] * len(cells), shop=cells)).to_pylist()
    return [(row["value"], row["documents"]) for row in rows if row["topic"] == 0]


def test_groups_ignore_case_and_order_numbers():
    assert sizes(["Web", "web ", "Web", "chat", None]) == [("Web", 3), ("chat", 1), ("(blank)", 1)]
    assert sizes(["10", "2", "2.0", "9"]) == [("2", 2), ("9", 1), ("10", 1)]
    assert sizes([age + 0.5 for age in range(100)])[:2] == [
        ("0.5 to 19.5", 20),
        ("20.5 to 39.5", 20),
    ]
    assert sizes(list(range(1000, 1040)) * 20)[-1] == ("1039", 20)
    assert sizes([f"town {n}" for n in range(300)] * 2)[-1] == ("(all others)", 100)


@pytest.mark.parametrize(
    "names", [("2.1", "2.10"), ("007", "7"), (str(2**60), str(2**60 + 1)), ("Nan", "Trat")]
)
def test_names_that_look_like_one_number_or_like_none_stay_apart(names):
    assert sizes([*names, names[0]]) == [(names[0], 2), (names[1], 1)]


def test_an_accent_makes_one_group_however_it_is_encoded():
    assert sizes(["Caf\u00e9", "Caf\u00e9", "Cafe\u0301"]) == [("Caf\u00e9", 3)]


def test_p_values_agree_with_scipy():
    counts = np.array([[12, 20, 31, 40], [50, 44, 47, 30]])
    ours = chance.trend_p_values(counts)[0]
    samples = [np.repeat(range(4), row) for row in counts]
    assert ours == pytest.approx(stats.mannwhitneyu(*samples, use_continuity=False).pvalue)
    p_values = np.random.default_rng(2).random(50) ** 4
    assert (chance.discoveries(p_values) == (stats.false_discovery_control(p_values) <= 0.05)).all()


def test_bad_columns_fail_before_the_work():
    documents = labelled([0] * 40, name=[f"n{n}" for n in range(40)], none=[""] * 40).documents
    for column, message in [("nope", "no column"), ("name", "no groups"), ("none", "empty")]:
        with pytest.raises(GistmapError, match=message):
            check_groups(documents, Columns(groups=(column,)))
    with pytest.raises(GistmapError, match="not a date"):
        check_dates(documents, Columns(date="name"))
