"""The `--date` and `--group` tables, on labels made up with known patterns."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from gistmap import GistmapError
from gistmap.analysis import chance
from gistmap.analysis.groups import check_groups, group_tables
from gistmap.analysis.trends import check_dates, trend_tables
from gistmap.model.settings import Columns
from tests.support.labelled import by_topic, labelled, mentioning, monthly
from tests.support.mentions import with_mentions


def group_table(result):
    return group_tables(result).get("groups")


def trends(result):
    return by_topic(trend_tables(result)["trends"])


def verdicts(result):
    return [row["trend"] for row in trends(result)]


def periods(dates):
    table = trend_tables(labelled([0] * len(dates), when=dates))["topics_over_time"]
    return [(row["period"], row["documents"]) for row in table.to_pylist() if row["topic"] == 0]


def test_each_kind_of_change_is_found():
    rising, new, flat = list(range(10, 46, 3)), [0] * 9 + [12] * 3, [60] * 12
    spike = [4, 40, *[4] * 10]
    result = monthly(rising, rising[::-1], new, spike, flat, flat, flat)
    assert verdicts(result) == ["rising", "falling", "new", "spike", *["steady"] * 3]


def test_shares_that_a_surge_pushes_down_fall_and_are_marked():
    rows = trends(monthly([0] * 8 + [200] * 4, [60] * 6 + [10] * 6, *[[50] * 12] * 4))
    assert [row["trend"] for row in rows] == ["new", *["falling"] * 5]
    assert [row["crowded_out"] for row in rows] == [False, False, *[True] * 4]


def test_a_thin_period_makes_no_spike_and_hides_no_fall():
    fall = [11, 12, 11, 10, 9, 8, 7, 6, 5, 4, 4, 4]
    row = trends(monthly(fall, [1, *[35] * 11]))[0]
    assert (row["trend"], row["peak"]) == ("falling", "2024-02")
    assert verdicts(monthly([1] * 5 + [11] + [1] * 6, [40] * 5 + [1] + [40] * 6))[0] != "spike"


def test_a_burst_hides_no_fall_that_goes_on_without_it():
    assert verdicts(monthly([50, 20, 18, 16, 14, 12, 10, 8, 6, 5, 4, 3], [60] * 12))[0] == "falling"


def test_a_change_that_may_be_chance_is_not_called_steady():
    assert verdicts(monthly([2] * 4 + [1] * 4 + [1, 0, 1, 1], [9] * 12))[0] == "unclear"
    assert verdicts(monthly([5] * 4 + [12] * 4 + [5] * 4, [90] * 12))[0] == "unclear"
    assert verdicts(labelled([0, 1] * 50, when=["2024"] * 100)) == ["unclear"] * 2


def test_no_label_contradicts_its_numbers():
    random, seen = np.random.default_rng(0), set()
    for _ in range(40):
        drift = np.outer(random.normal(0, 0.1, 6), range(12)) + 2 * (random.random((6, 12)) < 0.03)
        counts = random.poisson(np.exp(random.uniform(0, 3, (6, 1)) + drift))
        for row in trends(monthly(*counts)):
            early, late, trend = row["early_share"], row["late_share"], row["trend"]
            seen.add(trend)
            assert row["early_low"] <= early <= row["early_high"]
            if trend in ("new", "rising", "falling"):
                assert (late < early) == (trend == "falling")
                assert row["p_value"] < 0.05
            if trend == "steady":
                assert abs(late - early) < 0.05
            if trend == "spike":
                assert row["peak_share"] > max(early, late)
    assert seen >= {"rising", "falling", "spike", "steady", "unclear"}


def partial(dates):
    table = trend_tables(labelled([0] * len(dates), when=dates))["topics_over_time"]
    return sorted({row["period"] for row in table.to_pylist() if row["partial"]})


def test_a_period_that_the_dates_only_begin_is_marked():
    def days(first, last):
        return np.arange(first, last, dtype="datetime64[D]").astype(str).tolist()

    assert partial(days("2023-01-01", "2024-06-30")) == []
    assert partial(days("2023-01-20", "2024-06-10")) == ["2023-01", "2024-06"]
    assert partial(["2020", "2021"] * 9) == []
    today = dt.date.today()
    if today.month < 11:
        assert partial([today.year - 1, today.year] * 9) == [str(today.year)]


def test_years_are_periods_however_they_are_written():
    assert periods([2021.0, 2022.0, None]) == [("2021", 1), ("2022", 1)]
    assert periods(["[2021]", "2021a", "FY2022", "2022年"]) == [("2021", 2), ("2022", 2)]
    assert periods(["2021"] * 3) == [("2021", 3)]
    mixed = ["2021", "2021 Mar", "2021 Jun 5", "2022 Feb"] * 50
    assert periods(mixed) == [("2021", 150), ("2022", 50)]


def test_with_mentions_shares_and_tests_are_of_documents():
    """Later documents mention more topics, but no more of topic 0."""
    late = np.repeat([False, True], 200)
    marks = np.column_stack([np.arange(400) % 2, late, late, late])
    result = mentioning(marks, when=np.where(late, "2024", "2023"), shop=np.where(late, "b", "a"))
    assert verdicts(result) == ["steady", *["new"] * 3]
    for table in (trend_tables(result)["topics_over_time"], group_table(result)):
        assert set(table["total"].to_pylist()) == {200}
        assert [it["share"] for it in by_topic(table) if it["topic"] <= 0] == [0.5, 0, 0.5, 0.5]
    row = next(it for it in group_table(result).to_pylist() if it["topic"] == 0)
    assert (row["share_in_rest"], row["difference"]) == (0.5, "")


def test_empty_documents_and_other_rows_are_not_counted():
    result = labelled([0, 0, -1, None, 1, 1], shop=["a"] * 6, when=["2024"] * 6)
    assert group_table(result)["total"][0].as_py() == 5
    for some in (np.arange(4), np.arange(6) < 4):
        tables = group_tables(result, some) | trend_tables(result, some)
        for name in ("groups", "topics_over_time"):
            assert [it["documents"] for it in by_topic(tables[name])] == [1, 2, 0]
    assert verdicts(result) == trend_tables(result, np.arange(0))["trends"]["trend"].to_pylist()


def test_share_intervals_are_wilsons_and_cover():
    for hits, total in [(0, 12), (3, 12), (12, 12), (400, 1000)]:
        expected = stats.binomtest(hits, total).proportion_ci(method="wilson")
        assert np.ravel(chance.share_interval(np.array(hits), total)) == pytest.approx(expected)
    random = np.random.default_rng(0)
    shares = random.uniform(0.01, 0.6, 5000)
    low, high = chance.share_interval(random.binomial(40, shares), 40)
    assert ((low <= shares) & (shares <= high)).mean() == pytest.approx(0.95, abs=0.015)


def test_growth_of_the_whole_is_no_trend():
    assert set(verdicts(monthly(*[list(range(10, 130, 10))] * 3))) == {"steady"}


def test_chance_rarely_gives_a_finding():
    random, changes, differences = np.random.default_rng(0), 0, 0
    for _ in range(60):
        dates = np.datetime64("2024-01-01") + random.integers(0, 365, 400)
        labels = random.choice(20, 400, p=random.dirichlet(np.ones(20))).tolist()
        result = labelled(labels, when=dates.astype(str), shop=random.choice(list("abcd"), 400))
        changes += bool(set(verdicts(result)) - {"steady", "unclear"})
        differences += any(group_table(result)["difference"].to_pylist())
    assert changes <= 6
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
    rows = [row for row in rows if row["topic"] == 0] + [row for row in rows if row["topic"] != 0]
    assert rows[0].pop("p_value") < 0.001
    assert (rows[0].pop("share_low"), rows[0].pop("share_high")) == pytest.approx(
        (0.502, 0.691), abs=0.001
    )
    assert rows[0] == {
        **{"column": "shop", "value": "north", "topic": 0, "topic_name": "T0", "documents": 60},
        **{"share": 0.6, "share_in_rest": 0.2, "difference": "more", "total": 100},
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
    ours = chance.trend_test(counts, counts.sum(axis=0))[1][0]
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


def test_shorter_documents_make_no_topic_fall_on_its_own():
    subjects = ["sport", "finance", "space", "music"]
    long = [[(it, 0) for it in subjects[:3]]] * 60 + [[(it, 0) for it in subjects]] * 60
    short = [[(it, 0)] for it in subjects[:3]] * 40
    result = with_mentions(long + short, when=["2023"] * 120 + ["2024"] * 120)
    result = replace(result, settings=result.settings.changed(date="when"))
    rows = {it["topic_name"]: it for it in trend_tables(result)["trends"].to_pylist()}
    assert {rows[it]["trend"] for it in subjects} == {"falling"}
    assert [rows[it]["crowded_out"] for it in subjects] == [True, True, True, False]
