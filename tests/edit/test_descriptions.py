"""A topic's description in the table, the stored model and the report, and after edits."""

from gistmap import GistMap
from gistmap.report.privacy import anonymised
from tests.support.naming import fill

TEXTS = fill("the parking fee", "the parking meter", "the Excel macro", "the Excel chart")


def fitted():
    return GistMap(2, encoder="none", mentions=False).fit(TEXTS)


def test_a_description_is_in_the_table_and_is_stored(tmp_path):
    model = fitted()
    lines = model.topic_table()["description"].to_pylist()
    assert sum("parking meter" in it.lower() for it in lines) == 1
    model.save(tmp_path / "run")
    assert [it.description for it in GistMap.load(tmp_path / "run").topics_] == lines


def test_a_description_follows_a_merge_and_its_undoing():
    model = fitted()
    before = model.topics_
    line = model.merge([it.id for it in before]).topics_[0].description.lower()
    assert "parking" in line
    assert "excel" in line
    assert model.undo().topics_ == before


def test_a_report_without_texts_has_no_description():
    result = fitted().result_
    assert all(it.description for it in result.topics)
    assert not any(it.description for it in anonymised(result).topics)
