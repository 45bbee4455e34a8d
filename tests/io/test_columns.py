import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from gistmap import GistmapError, read
from gistmap.io.documents import Documents, as_documents

N = 60
PROSE = [f"My order number {n} came late and the box was badly damaged" for n in range(N)]
OTHER = [f"We are sorry about order {n} and will send a new one" for n in range(N)]
SHORT = [f"Late order of {n} damaged boxes" for n in range(N)]
CLUTTER = {
    "uuid": [f"3f2b8c1e-aaaa-4bbb-8ccc-{n:012}" for n in range(N)],
    "when": [f"Monday, 4 March 2024 10:{n:02}" for n in range(N)],
    "mail": [f"a.very.long.name.{n}@support.example.com" for n in range(N)],
    "link": [f"https://example.com/help/{n}/" + "very-long-path/" * 9 for n in range(N)],
    "queue": ["Billing and payments and refunds for business customers", "Other"] * (N // 2),
    "score": list(range(N)),
}


def chosen(columns, **options):
    return read(pa.table(CLUTTER | columns), **options).text_columns


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"q7": PROSE}, ("q7",)),
        ({"q7": [text if n % 3 == 0 else None for n, text in enumerate(PROSE)]}, ("q7",)),
        ({"字段": [f"我的银行卡{n}还没有到，请帮我查一下" for n in range(N)]}, ("字段",)),
        ({"Body": PROSE, "Subject": SHORT}, ("Subject", "Body")),
        ({"title": SHORT, "body": [None] * (N - 1) + PROSE[:1]}, ("title", "body")),
        ({"product_title": SHORT, "reviewText": PROSE}, ("reviewText",)),
        ({"user.description": OTHER, "text": SHORT}, ("text",)),
        ({"authors": [text * 2 for text in OTHER], "abstract": PROSE}, ("abstract",)),
        ({"Description": PROSE, "Resolution": OTHER}, ("Description",)),
        ({"chat": [[{"role": "user", "content": text}] for text in PROSE]}, ("chat",)),
    ],
)
def test_the_text_is_found(columns, expected):
    assert chosen(columns) == expected


def test_two_equal_candidates_are_listed():
    with pytest.raises(GistmapError, match=r"'likes', 'dislikes'.*--text"):
        chosen({"likes": PROSE, "dislikes": OTHER})


def test_categories_do_not_stand_in_for_an_empty_text_column():
    with pytest.raises(GistmapError, match="holds text"):
        read(pa.table({"text": ["", ""], "kind": ["open", "closed"]}))


def test_named_columns_are_joined_whatever_their_case():
    table = pa.table({"A": ["one", None], "b ": ["two", "three"]})
    assert read(table, text=["a", "B"]).texts == ["one\ntwo", "three"]
    with pytest.raises(GistmapError, match=r"no column 'c'.*'A', 'b '"):
        read(table, text="c")


def test_preferred_columns_count_only_if_present():
    assert chosen({"text": PROSE, "reply": OTHER}, prefer_text=["Reply"]) == ("reply",)
    assert chosen({"text": PROSE}, prefer_text=["reply"]) == ("text",)


def test_ids():
    assert read(pa.table({"Ticket ID": [7, 9], "text": PROSE[:2]})).ids == ["7", "9"]
    assert read(pa.table({"id": [7, 7], "text": PROSE[:2]})).ids == ["1", "2"]
    assert read(pa.table({"key": ["a", "b"], "text": PROSE[:2]}), id="KEY").ids == ["a", "b"]


@pytest.mark.parametrize(
    "wrap", [list, iter, pd.Series, lambda x: np.array(x, object), lambda x: pd.DataFrame({"q": x})]
)
def test_missing_values_are_empty_texts(wrap):
    texts = ["None", None, float("nan"), pd.NA, "nan", 12]
    assert list(as_documents(wrap(texts))) == ["None", "", "", "", "nan", "12"]


@pytest.mark.parametrize("wrong", ["one text", [["two", "tokens"]], {"a": "b"}, 3])
def test_what_is_not_a_list_of_texts_is_refused(wrong):
    with pytest.raises(GistmapError, match="Expected"):
        as_documents(wrong)


def test_take_and_concat_keep_problems_with_their_rows():
    first = Documents(pa.table({"a": [1, 2]}), ["x", ""], {1: "broken"})
    second = Documents(pa.table({"a": ["three"], "b": [True]}), [""], {0: "locked"})
    both = Documents.concat([first, second])
    assert both.table.to_pydict() == {"a": ["1", "2", "three"], "b": [None, None, True]}
    assert both.take([2, 0, 1]).problems == {0: "locked", 2: "broken"}
    assert both.take([2, 0]).column("A") == ["three", "1"]
