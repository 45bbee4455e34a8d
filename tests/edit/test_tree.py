"""Parents and subtopics take the same edits as topics."""

import copy
import random

import pytest

from gistmap import GistMap, GistmapError
from tests.support.subjects import WordEncoder, about, assert_agrees, corpus

NAMES = ("Sport", "Finance", "Space", "Music")


@pytest.fixture
def named(model):
    for topic, name in zip(model.labels_[::30].tolist(), NAMES, strict=True):
        model.rename(topic, name).regroup(topic, -1)
    return model


@pytest.fixture(scope="module")
def _nested():
    return GistMap(2, encoder=WordEncoder()).fit(corpus(60))


@pytest.fixture
def nested(_nested):
    return copy.deepcopy(_nested)


def topic(model, name):
    return next(it for it in model.topics_ if it.name == name)


def parents(model):
    return [topic(model, name).parent_name for name in NAMES if name in repr(model.topics_)]


def test_parents_are_made_renamed_merged_and_split(named):
    named.regroup("Sport", "Leisure").regroup("Music", "Leisure").rename("Leisure", "Pastimes")
    assert parents(named) == ["Pastimes", "Finance", "Space", "Pastimes"]
    labels = named.labels_
    named.regroup("Finance", "Work").regroup("Space", "Work").merge("Work", "Pastimes")
    assert parents(named) == ["Work"] * 4
    assert len(set(parents(named.split("Work", 2)))) == 2
    assert (named.labels_ == labels).all()
    assert_agrees(named)


def test_a_parents_name_follows_its_topics(named):
    named.merge("Sport", "Finance", "Space", "Music").split("Sport", 4)
    assert {it.parent_name for it in named.topics_} == {"Sport"}
    second, third, fourth = (it.id for it in named.topics_ if it.name != "Sport")
    named.rename(second, "Lights").rename(third, "Coffee").rename(fourth, "Volume")
    named.rename("Sport", "Heating")
    assert "Sport" not in named.topics_[0].parent_name
    named.merge("Lights", "Heating")
    assert named.topics_[0].parent_name in (
        "Lights, Coffee and Volume",
        "Lights, Volume and Coffee",
    )
    assert named.merge("Lights", "Coffee").topics_[0].parent_name == "Lights and Volume"
    assert named.drop("Volume").topics_[0].parent_name == "Lights"


def test_subtopics_are_renamed_merged_and_split(nested):
    labels, (first, second, *others) = nested.labels_, nested.topics_[0].subtopics
    nested.rename(first.id, "Mine").merge(second.id, "Mine")
    joined = next(it for it in nested.topics_[0].subtopics if it.id == second.id)
    assert (joined.name, joined.size) == ("Mine", first.size + second.size)
    assert nested.document_table()["subtopic_name"].to_pylist().count("Mine") == joined.size
    subtopics = nested.split("Mine").topics_[0].subtopics
    assert len(subtopics) == len(others) + 2
    assert sum(it.size for it in subtopics) == nested.topics_[0].size
    assert (nested.labels_ == labels).all()
    assert_agrees(nested)


def test_a_subtopic_becomes_a_topic_takes_documents_and_is_dropped(nested):
    first, second = nested.topics_[0].subtopics[:2]
    assert topic(nested.regroup(first.id, -1), first.name).size == first.size
    row = nested.labels_.tolist().index(topic(nested, first.name).id)
    assert (
        nested.move(row + 1, second.id).document_table()["subtopic_name"][row].as_py()
        == second.name
    )
    assert (nested.drop(second.id).labels_ == -1).sum() >= second.size + 1
    assert_agrees(nested)


def test_edits_that_make_no_sense_say_why(named):
    named.regroup("Sport", "Leisure").regroup("Music", "Leisure")
    for edit, message in [
        (lambda: named.move(1, "Leisure"), "heading of several topics"),
        (lambda: named.merge("Leisure", "Sport"), "already part of"),
        (lambda: named.regroup("Leisure", "Sport"), "inside itself"),
        (lambda: named.regroup("Leisure", "Space"), "is a parent"),
        (lambda: named.split("Leisure", 3), "2 to 2 parts"),
    ]:
        with pytest.raises(GistmapError, match=message):
            edit()


@pytest.mark.parametrize("seed", range(6))
def test_any_edit_of_any_node_keeps_the_outputs_in_step_and_is_undone_exactly(nested, seed):
    draw, new, states = random.Random(seed), about("music", 5, 7) + about("cooking", 5), []
    nested.split(0, 3).split(1)

    def state():
        return nested.document_table(), nested.topics_, nested.predict_proba(new).tolist()

    while len(states) < 8:
        before, run = state(), nested.fitted_
        first, second = draw.sample(list(nested.result_.tree.nodes), 2)
        change = draw.choice(
            [
                {"op": "merge", "topics": [first, second]},
                {"op": "regroup", "topic": first, "parent": draw.choice([second, -1, "New"])},
                {"op": "split", "topic": first},
                {"op": "drop", "topic": first},
                {"op": "move", "document": draw.randrange(1, 241), "topic": first},
            ]
        )
        try:
            nested.apply([change])
        except GistmapError:
            continue
        if nested.fitted_ is not run:
            states.append(before)
            assert_agrees(nested)
    last = state()
    for expected in reversed(states):
        nested.undo()
        assert state() == expected
    for _ in states:
        nested.redo()
    assert state() == last
