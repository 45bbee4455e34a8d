from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmap.text.clauses import clause_table, clauses


def quotes(text, language="en", within=None):
    return [text[start:end] for start, end in clauses(text, language, within)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Clean rooms and friendly staff.", ["Clean rooms", "and friendly staff."]),
        ("Nice view, but the bed was hard!", ["Nice view", "but the bed was hard!"]),
        ("We had fish and chips.", ["We had fish and chips."]),
        ("However, it broke.", ["However, it broke."]),
        ("good food. slow service", ["good food.", "slow service"]),
        ("Good food.Slow service", ["Good food.", "Slow service"]),
        ("I saw Dr. Okafor at 9:30 for $1,200.50.", ["I saw Dr. Okafor at 9:30 for $1,200.50."]),
        ("Great pool (a bit cold) - tiny gym", ["Great pool", "a bit cold", "tiny gym"]),
        ("Fast delivery<br><BR />Torn box</p>", ["Fast delivery", "Torn box"]),
        ("Pros:\n- battery\n- screen\n1. Too heavy", ["Pros", "battery", "screen", "Too heavy"]),
        (
            "😀😀 Loved the spa. Hated 𝒕he lift. Bye",
            ["😀😀 Loved the spa.", "Hated 𝒕he lift.", "Bye"],
        ),
        ("Broken \ud83d text. Still cut", ["Broken \ud83d text.", "Still cut"]),
        (
            "It really didn&#039;t help me. Tea &amp; cake were fine",
            ["It really didn&#039;t help me.", "Tea &amp; cake were fine"],
        ),
        ('We loved <a href="a;b c, d e">the pool</a>', ['We loved <a href="a;b c, d e">the pool']),
        (
            "See the map https://x.org/a,b for the way",
            ["See the map https://x.org/a,b for the way"],
        ),
        ("... , \n", []),
        ("", []),
    ],
)
def test_worked_examples(text, expected):
    assert quotes(text) == expected


@pytest.mark.parametrize(
    ("language", "expected", "between"),
    [
        ("de", ["Das Zimmer war sauber", "aber das Personal unfreundlich."], " "),
        ("en+fr", ["La chambre est propre", "mais le lit est dur"], " "),
        ("ru", ["Номер чистый", "но завтрак дорогой"], " "),
        ("ar", ["الغرفة نظيفة", "الفطور سيء"], "، "),
        ("hi", ["कमरा साफ़ था।", "खाना ठंडा था।"], " "),
        ("zh", ["房间很干净", "服务态度不好。"], "，"),
        ("zh", ["房间很干净", "但是早餐太贵了"], ""),
        ("ja", ["部屋はきれいでしたが", "朝食は高かったです。"], ""),
        ("ko", ["방은 깨끗했지만", "직원이 불친절했어요"], " "),
        ("th", ["ห้องสะอาดมาก", "พนักงานไม่สุภาพ"], " "),
    ],
)
def test_other_languages(language, expected, between):
    assert quotes(between.join(expected), language) == expected


def test_a_conjunction_of_one_language_does_not_cut_another():
    assert len(clauses("Nous sommes restés en ville deux jours", "fr")) == 1
    assert len(clauses("Mooie kamer en lekker ontbijt", "nl")) == 2


def test_a_wrapped_line_is_one_clause_and_a_short_line_ends_one():
    wrapped = "The receptionist who was working on the night that we arrived\r\nwas very kind"
    assert quotes(wrapped) == [wrapped]
    assert quotes("kind receptionist\nnoisy street") == ["kind receptionist", "noisy street"]


@pytest.mark.parametrize(
    ("text", "language"), [("so it goes on " * 50, "en"), ("很长的话" * 100, "zh")]
)
def test_a_run_on_is_cut_between_words(text, language):
    pieces = quotes(text, language)
    assert 5 <= len(pieces) <= 8
    assert (" " if language == "en" else "").join(pieces) == text.strip()


def test_only_the_given_spans_are_read():
    text = "Dear team, the lift broke [logo] the pool shut. Regards"
    assert quotes(text, within=[(11, 25), (32, 47)]) == ["the lift broke", "the pool shut."]
    assert quotes(text, within=[]) == []


def test_the_table_lists_each_texts_clauses():
    assert clause_table(["Good bed, bad view", "", "Fine"]).tolist() == [
        [0, 0, 8],
        [0, 10, 18],
        [2, 0, 4],
    ]
    assert clause_table([]).shape == (0, 3)


BITS = [*"., ;:!?()\n-—😀。，\0", "\r\n", "and", "but", "Dr", "room", "Staff", "房间", "ห้อง", "12"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(BITS), max_size=60).map("".join), st.sampled_from(["en", "th+zh"]))
def test_clauses_are_ordered_and_keep_every_letter(text, language):
    spans = clauses(text, language)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    kept = "".join(quotes(text, language))
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))
