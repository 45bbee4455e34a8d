"""Answers that say there is nothing to say."""

import pytest

from gistmap import GistMap
from tests.support.subjects import WordEncoder, about, assert_agrees, corpus

NOTHING = ["Nothing.", "No", "n/a", "👍", "Nothing."]


def own_topic(model):
    return next(it for it in model.topics_ if it.name == "Nothing to add")


@pytest.mark.parametrize("encoder", ["none", WordEncoder()])
@pytest.mark.parametrize("assign_all", [False, True])
def test_they_have_a_topic_that_shapes_no_other(encoder, assign_all):
    alone = GistMap(4, encoder=encoder, assign_all=assign_all).fit(corpus())
    model = GistMap(4, encoder=encoder, assign_all=assign_all).fit([*corpus(), *NOTHING, "", " "])
    assert model.labels_.tolist() == [*alone.labels_, *[4] * 5, -1, -1]
    assert model.document_table()["status"].to_pylist()[120:] == ["ok"] * 5 + ["empty"] * 2
    assert (own_topic(model).size, own_topic(model).share) == (5, 5 / 125)
    assert model.predict(["None", "nope!", "🙂"]).tolist() == [4] * 3
    assert_agrees(model)


def test_they_can_be_moved_merged_and_dropped():
    model = GistMap(4, encoder="none").fit([*corpus(), *NOTHING])
    assert model.move(121, 0).labels_[120:].tolist() == [0, 4, 4, 4, 0]
    assert model.merge(1, 4).predict(["nope"]).tolist() == [1]
    assert_agrees(model)
    assert model.undo().drop(4).partial_fit(["none"]).labels_[-1] == -1
    assert_agrees(model)


def test_an_update_brings_their_topic(model):
    assert model.predict(NOTHING).tolist() == [-1] * 5
    model.partial_fit(NOTHING + about("sport", 3, seed=1))
    assert model.update_.new_topics == {own_topic(model).id: 5}
    assert_agrees(model)
