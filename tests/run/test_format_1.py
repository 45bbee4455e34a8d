"""Runs that earlier releases saved still open, predict, and take changes."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from gistmap import GistMap
from tests.support.subjects import WordEncoder, about, assert_agrees

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize(("name", "encoder"), [("words", None), ("vectors", WordEncoder())])
def test_format_1(name, encoder, tmp_path):
    folder = shutil.copytree(FIXTURES / f"format-1-{name}", tmp_path / "run")
    model = GistMap.load(folder, encoder=encoder)
    assert [topic.size for topic in model.topics_] == [40, 20, 20, 15]
    new = [about(subject, 1, seed=9, length=12)[0] for subject in ("sport", "space", "cooking")]
    sport, space, cooking = model.predict(new)
    assert [model.model_.tree.names[it] for it in (sport, space)] == ["Sport", "Money and space"]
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
    # The model knows this text by its raw form, whatever cleaning now makes of it.
    assert model.predict([moved])[0] == model.labels_[-1] != model.labels_[1]
    assert_agrees(model)


@pytest.mark.parametrize("name", ["words", "vectors", "cleaning-2"])
def test_every_step_of_an_old_history_opens_as_it_was_stored(name, tmp_path):
    old = shutil.copytree(FIXTURES / f"format-1-{name}", tmp_path / "old")
    GistMap.load(old).save(tmp_path / "new")
    model = GistMap.load(tmp_path / "new")
    text_of_row = np.load(old / "store" / "arrays.npz")["text_of_row"]
    for folder in [old / "model", *sorted(old.glob("store/before-*"), reverse=True)]:
        if folder.name != "model":
            model.undo()
        stored = np.load(folder / "arrays.npz")["verdicts"][text_of_row[: len(model.labels_)]]
        assert model.labels_.tolist() == stored["topic"].tolist()
        assert model.confidence_.tolist() == stored["confidence"].tolist()
        assert model.document_table()["second_topic"].to_pylist() == stored["second"].tolist()
        topics = json.loads((folder / "model.json").read_text())["topics"]
        for topics_ in (model.topics_, GistMap.load(folder).topics_):
            for ours, theirs in zip(topics_, topics, strict=True):
                for field in ("id", "name", "size", "parent_name", "named_by_user"):
                    assert getattr(ours, field) == theirs[field]
                names = [it["name"] for it in theirs["subtopics"] if it["size"]]
                assert sorted(it.name for it in ours.subtopics) == sorted(names)


def test_an_old_run_takes_a_command_in_its_own_folder(tmp_path, command):
    folder = shutil.copytree(FIXTURES / "format-1-cleaning-2", tmp_path / "run")
    labels = GistMap.load(folder).labels_.tolist()
    command("rename", folder, 0, "Mine", "--overwrite")
    assert not list(folder.glob("store/before-*"))
    model = GistMap.load(folder / "model")
    assert model.predict(GistMap.load(folder).result_.documents.texts).tolist() == labels
    assert GistMap.load(folder).undo().undo().labels_.tolist() != labels
