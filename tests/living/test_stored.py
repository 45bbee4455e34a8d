"""Runs that earlier releases saved still open, predict, and take changes."""

import shutil
from pathlib import Path

import pytest

from gistmap import GistMap
from tests.living.support import WordEncoder, about, assert_agrees

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize(("name", "encoder"), [("words", None), ("vectors", WordEncoder())])
def test_format_1(name, encoder, tmp_path):
    folder = shutil.copytree(FIXTURES / f"format-1-{name}", tmp_path / "run")
    model = GistMap.load(folder, encoder=encoder)
    assert [topic.size for topic in model.topics_] == [40, 20, 20, 15]
    new = [about(subject, 1, seed=9, length=12)[0] for subject in ("sport", "space", "cooking")]
    sport, space, cooking = model.predict(new)
    assert [model.model_.names[it] for it in (sport, space)] == ["Sport", "Money and space"]
    assert cooking == 4
    assert_agrees(model)
    model.split(space).save(tmp_path / "again")
    for _ in range(4):
        model.undo()
    assert [topic.size for topic in model.topics_] == [20] * 4


def test_format_1_with_the_second_cleaning_rules(tmp_path):
    model = GistMap.load(shutil.copytree(FIXTURES / "format-1-cleaning-2", tmp_path / "run"))
    moved = model.result_.documents.texts[0]
    assert moved.startswith("Good morning,")
    # Only its cleaned form tells the model that it knows this text, and that it was moved.
    assert model.predict([moved])[0] == model.labels_[-1] != model.labels_[1]
    assert_agrees(model)
