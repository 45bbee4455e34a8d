"""Codebooks, coded rows, and corrections to codes."""

import copy
import csv
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from gistmap import GistMap, GistmapError, read
from gistmap.seeds.seed import split_codes
from tests.support.reviews import remembering, reviews
from tests.support.subjects import assert_agrees, rows_of

TEXTS, SUBJECTS, _ = reviews(150)
ENCODER = SimpleNamespace(encode=remembering("en"))


def raising(subject):
    return (SUBJECTS.reshape(150, 3) == subject).any(axis=1).astype(int).tolist()


def column(model, name):
    return model.code_table()[name].to_pylist()


@pytest.fixture(scope="module")
def _closed():
    seeds = ["Showers", "Trainers", "Parking"]
    return GistMap(encoder=ENCODER, seed_topics=seeds, only_seeds=True).fit(TEXTS)


@pytest.fixture
def closed(_closed):
    return copy.deepcopy(_closed)


def test_a_code_takes_its_mentions_and_nothing_else(closed):
    assert closed.code_table().column_names == ["id", "Showers", "Trainers", "Parking", "Other"]
    assert column(closed, "Showers") == raising("showers")
    assert not any(column(closed, "Parking"))
    neither = [
        int(not (a or b)) for a, b in zip(raising("showers"), raising("trainers"), strict=True)
    ]
    assert column(closed, "Other") == neither
    assert closed.predict(["The shower was cold.", "Loud music."]).tolist() == [0, 3]


def test_a_description_that_lists_phrases_gives_keywords():
    seeds = {"Q7": "mouldy, playlist"}
    found = column(GistMap(encoder=ENCODER, seed_topics=seeds, only_seeds=True).fit(TEXTS), "Q7")
    assert all(
        has for has, it in zip(found, TEXTS, strict=True) if "Mouldy" in it or "playlist" in it
    )


def test_an_open_codebook_discovers_the_rest():
    model = GistMap(encoder=ENCODER, seed_topics=["Showers"]).fit(TEXTS)
    assert column(model, "Showers") == raising("showers")
    assert raising("music") in model.code_table().to_pydict().values()
    assert sum("shower" in it.name.lower() for it in model.topics_) == 1


def test_coded_rows_teach_codes_with_opaque_names_and_keep_their_own():
    names = {"price": "A1", "music": "B2"}
    cells = [
        "; ".join(names[it] for it in own if it in names) or "none"
        for own in SUBJECTS.reshape(150, 3)
    ]
    slip = raising("price").index(0)
    cells[slip], cells[70:] = "a1", [""] * 80
    table = read(pa.table({"text": TEXTS, "codes": cells}), text="text")
    model = GistMap(encoder=ENCODER, coded="codes", only_seeds=True).fit(table)
    assert column(model, "A1")[:70] == [int("a1" in it.lower()) for it in cells[:70]]
    assert np.mean(np.equal(column(model, "B2"), raising("music"))[70:]) > 0.95
    tables = model.agreement_tables()
    assert tables["agreement"]["coded"].to_pylist()[1] == sum("B2" in it for it in cells)
    assert min(tables["agreement"]["kappa"].to_pylist()) > 0.7
    assert len(tables["to_check"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Staff, Price", "", "Food"], [["Staff", "Price"], [], ["Food"]]),
        (["Wait, queue; Price", "Wait, queue"], [["Wait, queue", "Price"], ["Wait, queue"]]),
        (["food, drink, Price"], [["food, drink", "Price"]]),
        (["['Staff', 'Price']"], [["Staff", "Price"]]),
    ],
)
def test_cells_of_codes(cells, expected):
    assert split_codes(cells, ["Food, drink"]) == expected


def test_an_added_code_finds_its_mentions_now_and_later(closed, tmp_path):
    closed.add("Music").save(tmp_path / "run")
    assert column(closed, "Music") == raising("music")
    assert column(closed, "Showers") == raising("showers")
    assert (
        GistMap.load(tmp_path / "run/model", encoder=ENCODER).predict(["Too much loud music"]) == 4
    )
    with pytest.raises(GistmapError, match="already called"):
        closed.add("music")
    assert "Music" not in closed.undo().code_table().column_names


def test_a_code_is_added_to_documents_with_one_topic_each(fitted):
    model = copy.deepcopy(fitted).add("Passwords", "password, reset link")
    rows = [row for row, it in enumerate(model.result_.documents.texts) if "password" in it.lower()]
    added = next(it for it in model.topics_ if it.name == "Passwords")
    assert (model.labels_[rows] == added.id).all()
    assert added.size < 3 * len(rows)
    assert model.predict(["I forgot my password again"]) == added.id


def test_a_second_code_on_a_document_with_one_topic(model):
    first, other = model.labels_[[0, 30]].tolist()
    assert model.code(1, other).document_table()["topics"][0].as_py() == f"{first}; {other}"
    assert model.code(1, first, remove=True).labels_[0] == other
    assert model.predict(model.result_.documents.texts).tolist() == model.labels_.tolist()
    assert_agrees(model.move(1, first))


def test_a_correction_spreads_on_request_and_spares_the_users_own(closed):
    first, kept, *others = (row for row, it in enumerate(TEXTS) if "Mouldy showers" in it)
    closed.code(kept + 1, "Showers").code(first + 1, "Showers", remove=True)
    assert [column(closed, "Showers")[row] for row in (first, kept, others[-1])] == [0, 1, 1]
    closed.learn()
    assert [column(closed, "Showers")[row] for row in (first, kept, others[-1])] == [0, 1, 0]
    assert closed.predict(["Mouldy showers. Never again."]).tolist() == [3]
    assert column(closed, "Trainers") == raising("trainers")


def test_codes_stay_through_a_merge(closed):
    row = next(
        at
        for at, pair in enumerate(zip(raising("showers"), raising("trainers"), strict=True))
        if all(pair)
    )
    closed.code(row + 1, "Showers", remove=True).merge("Showers", "Trainers")
    assert column(closed, "Showers")[row] == 1
    assert closed.predict(["My trainer was late"]).tolist() == [0]


def save_copy(rows, path, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_corrected_copy_of_the_codes_is_applied_in_any_order(closed, tmp_path, command):
    run = tmp_path / "run"
    closed.save(run)
    rows, row = rows_of(run / "codes.csv"), raising("showers").index(1)
    assert "so already" in command("apply", run, save_copy(rows, tmp_path / "same.csv"))
    rows[row] |= {"Showers": "", "Parking": "x"}
    said = command("apply", run, save_copy(rows[:100][::-1], tmp_path / "copy.csv", delimiter=";"))
    after = rows_of(run / "codes.csv")[row]
    assert (after["Showers"], after["Parking"]) == ("0", "1")
    assert "gistmap learn" in said
    rows[0]["Trainers"] = "maybe"
    with pytest.raises(GistmapError, match="Use 1 and 0"):
        command("apply", run, save_copy(rows, tmp_path / "copy.csv"))


def test_a_corrected_copy_of_the_documents_is_applied_by_id_or_name(run, tmp_path, command):
    rows, topics = rows_of(run / "documents.csv"), rows_of(run / "topics.csv")
    first, second, third = [it for it in rows if it["topic"] == "0"][:3]
    first["topic"], second["topic_name"], third["topic_name"] = "2", topics[1]["name"].upper(), ""
    command("apply", run, save_copy(rows[::-1], tmp_path / "copy.csv"))
    after = rows_of(run / "documents.csv")
    assert [after[rows.index(it)]["topic"] for it in (first, second, third)] == [
        "2",
        topics[1]["topic"],
        "-1",
    ]
    first["topic_name"] = "Nonsense"
    with pytest.raises(GistmapError, match="no topic 'Nonsense'"):
        command("apply", run, save_copy(rows, tmp_path / "copy.csv"))
