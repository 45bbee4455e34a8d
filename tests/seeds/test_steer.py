"""Seed topics and known labels."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

from gistmap import GistMap, GistmapError, Seed
from gistmap.io import write_table
from gistmap.seeds.seed import as_seeds
from tests.support.subjects import FIRST, WordEncoder, about, assert_agrees, corpus

SEEDS = {"Money": "bank loan profit", "Kitchen": ["recipe", "oven", "butter"]}
either_way = pytest.mark.parametrize("encoder", ["none", WordEncoder()])


def names(model):
    return {topic.id: topic.name for topic in model.topics_}


def named_rows(model):
    return model.document_table()["topic_name"].to_pylist()


@either_way
@pytest.mark.parametrize("options", [{}, {"n_topics": 5}, {"detail": "coarse"}, {"sample": 100}])
def test_each_seed_stays_under_its_name_even_when_empty(encoder, options):
    model = GistMap(encoder=encoder, seed_topics=SEEDS, **options).fit(corpus())
    assert [names(model)[0], names(model)[1]] == ["Money", "Kitchen"]
    assert model.topics_[-1].size == 0
    assert len(model.topics_) == options.get("n_topics", len(model.topics_)) > 2
    if "detail" not in options:
        assert np.flatnonzero(model.labels_ == 0).tolist() == list(range(30, 60))
    assert_agrees(model)


@either_way
def test_an_update_fills_the_seed_that_was_empty(encoder, tmp_path):
    GistMap(encoder=encoder, seed_topics=SEEDS).fit(corpus()).save(tmp_path)
    model = GistMap.load(tmp_path, encoder=None if encoder == "none" else encoder)
    model.partial_fit(about("cooking", 20))
    assert set(named_rows(model)[120:]) == {"Kitchen"}
    assert_agrees(model)


def test_names_alone_are_matched_by_meaning_and_may_cover_everything():
    for k in ("auto", 4, 6):
        model = GistMap(k, encoder=WordEncoder(), seed_topics=FIRST).fit(corpus())
        assert len(model.topics_) == (6 if k == 6 else 4)
        assert np.mean(named_rows(model) == np.repeat(FIRST, 30)) > (0.8 if k == 6 else 0.99)


def test_a_seed_takes_nothing_that_is_merely_near(messages, subjects):
    model = GistMap(seed_topics=["Mortgage", "Car insurance", "Passwords"]).fit(messages)
    mortgage, insurance, passwords = (np.array(subjects)[model.labels_ == it] for it in range(3))
    assert len(mortgage) + len(insurance) <= 3
    assert len(passwords) >= 8
    assert np.mean(passwords == "account login") > 0.9


def test_seeds_that_match_nothing_or_have_no_words_still_stand():
    model = GistMap(encoder="none", seed_topics=["Zzz", "42"]).fit(corpus())
    assert model.labels_.min() >= 2
    assert len(GistMap(2, encoder="none", seed_topics=["Zzz", "42"]).fit(corpus()).topics_) == 2
    with pytest.raises(GistmapError, match="room for only 1"):
        GistMap(1, encoder="none", seed_topics=SEEDS).fit(corpus())


@pytest.mark.parametrize("unknown", [None, float("nan"), "", -1])
def test_a_few_labels_name_their_topics_and_the_rest_is_discovered(unknown):
    y = [unknown] * 120
    y[:3], y[60:63] = ["A"] * 3, ["B"] * 3
    model = GistMap(encoder="none").fit(corpus(), y)
    rows = named_rows(model)
    assert (set(rows[:30]), set(rows[60:90])) == ({"A"}, {"B"})
    assert not {"A", "B"} & set(rows[30:60] + rows[90:])


@pytest.mark.parametrize("sample", [100, 1000])
def test_a_label_stands_against_the_texts_own_words_and_numbers_become_ids(sample):
    y = np.repeat([3.0, 2, 1, 0], 60)
    y[np.arange(240) % 3 > 0], y[:9] = np.nan, 0
    texts = corpus(60)
    model = GistMap(sample=sample).fit(texts, y, embeddings=WordEncoder().encode(texts))
    assert (model.labels_ == y)[~np.isnan(y)].all()
    assert (model.labels_ == np.repeat([3, 2, 1, 0], 60)).mean() > 0.9


def test_a_pipelines_targets_steer_only_where_they_can_be_the_topics():
    texts, y = corpus(), np.repeat(["x", "y"], 60)
    for k, topics in (("auto", 2), (4, 4)):
        steps = clone(make_pipeline(GistMap(k, encoder="none"), LogisticRegression())).fit(texts, y)
        assert len(steps[0].topics_) == topics
        assert steps.score(corpus(5, seed=1), np.repeat(["x", "y"], 10)) == 1
    plain = GistMap(encoder="none").fit(texts)
    assert GistMap(encoder="none").fit(texts, np.linspace(0, 1, 120)).topics_ == plain.topics_
    with pytest.raises(GistmapError, match="one label for each"):
        plain.fit(texts, y[:5])


@pytest.mark.parametrize(
    "y", [np.repeat([-1, 1], 60), [-1.0, 1.0] * 60, np.eye(2).repeat(60, axis=0)], ids=range(3)
)
def test_signed_classes_and_several_targets_leave_a_pipelines_topics_alone(y):
    steps = make_pipeline(GistMap(4, encoder="none"), Ridge()).fit(corpus(), y)
    assert steps[0].topics_ == GistMap(4, encoder="none").fit(corpus()).topics_


WANTED = (Seed("Café, bar", "Hot drinks"), Seed("Login"))
FILES = {
    "a.txt": "Café, bar: Hot drinks\r\n\r\nLogin\r\n",
    "a.md": "- Café, bar: Hot drinks\n- Login:",
    "b.md": "# Our topics\n\n## Shop\n1. **Café, bar**: Hot drinks\n\n---\n* **Login:**\n",
    "c.md": "## Café, bar: Hot drinks\n\n## Login\n",
    "d.csv": 'Topics,Definitions\n"Café, bar",Hot drinks\nLogin,\n',
    "a.csv": 'Name,Description\n"Café, bar",Hot drinks\nLogin,\n,\n',
    "b.csv": '"Café, bar",Hot drinks\nLogin\n',
    "c.csv": "topic;name;definition\n7;Café, bar;Hot drinks\n8;Login;\n",
    "a.tsv": "Café, bar\tHot drinks\nLogin\t\n",
    "a.json": json.dumps({"Café, bar": "Hot drinks", "Login": None}),
    "b.json": json.dumps([{"name": "Café, bar", "description": "Hot drinks"}, "Login", "login"]),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_seed_files_as_people_write_them(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert as_seeds(tmp_path / name) == WANTED


def test_seeds_from_a_data_frame_or_a_set():
    frame = pd.DataFrame({"Topic": ["Café, bar", "Login"], "description": ["Hot drinks", None]})
    assert as_seeds(frame) == WANTED
    assert [seed.name for seed in as_seeds(set("fedcba"))] == list("abcdef")
    with pytest.raises(GistmapError, match="need a column 'name'"):
        as_seeds(frame[["description"]])


def test_a_codebook_in_a_spreadsheet(tmp_path):
    columns = {
        "Code": ["Pay", "Pay"],
        "Keywords": ["card; bank", None],
        "Example 1": ["a b", "c d"],
    }
    write_table(pa.table(columns), tmp_path / "book.xlsx")
    assert as_seeds(tmp_path / "book.xlsx") == (Seed("Pay", "", ("card", "bank"), ("a b", "c d")),)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n", "names no topics"),
        ("a.json", "[{]", "not valid JSON"),
        ("a.json", '[{"title": "x"}]', "has no name"),
        ("a.json", "7", "a list of names"),
        ("a.txt", None, "no such file"),
    ],
)
def test_a_bad_seed_file_is_named(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(GistmapError, match=message):
        as_seeds(tmp_path / name)
