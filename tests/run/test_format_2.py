"""Runs that were saved in format 2 open with their topics, codes and history."""

import shutil
from pathlib import Path

from gistmap import GistMap
from tests.support.subjects import WordEncoder, about, assert_agrees

FIXTURES = Path(__file__).parents[1] / "fixtures"


def sizes(model):
    return {topic.name: topic.size for topic in model.topics_}


def test_one_topic_for_each_document(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-2-vectors", tmp_path / "run")
    model = GistMap.load(folder, encoder=WordEncoder())
    assert sizes(model) == {"Shares bank": 40, "Rhythm piano": 20, "Sport": 20, "Skillet onion": 15}
    assert model.predict(about("cooking", 1, seed=9, length=12)).tolist() == [4]
    assert_agrees(model)
    assert list(sizes(model.undo().undo().undo()).values()) == [20] * 4


def test_mentions_and_codes(tmp_path):
    model = GistMap.load(shutil.copytree(FIXTURES / "format-2-mentions", tmp_path / "run"))
    assert [(it.size, it.negative) for it in model.topics_ if it.name == "Showers"] == [(13, 8)]
    found = model.mentions(["The showers are filthy. Lovely music playlist."]).to_pylist()
    assert [(it["topic_name"], it["tone"]) for it in found] == [
        ("Showers", "negative"),
        ("Music", "positive"),
        ("Playlists", "positive"),
    ]
    assert sizes(model.redo())["Songs"] == 33
    assert "Playlists" not in sizes(model.undo().undo().undo())
