"""Corrections, in the library."""

import json
import random

import numpy as np
import pytest

from gistmap import GistMap, GistmapError
from gistmap.edit import split
from tests.support.subjects import FIRST, WordEncoder, about, assert_agrees, corpus


def ids(model):
    return model.labels_[::30].tolist()


def topic(model, wanted):
    return next(each for each in model.topics_ if each.id == wanted)


def test_a_merge_keeps_user_names_and_leaves_other_topics_alone(model):
    sport, finance, space, music = ids(model)
    model.rename(sport, "My sport")
    before, confidence = {it.id: it for it in model.topics_}, model.confidence_
    model.merge(space, music)
    assert ids(model) == [sport, finance, space, space]
    assert [topic(model, it) for it in (sport, finance)] == [before[sport], before[finance]]
    assert (model.confidence_[:60] == confidence[:60]).all()
    assert topic(model, sport).name == "My sport"
    assert before[music].name in [it.name for it in topic(model, space).subtopics]
    assert set(model.predict(about("music", 10, seed=1))) == {space}
    assert_agrees(model)


def test_a_user_name_survives_being_merged_away_and_split(model):
    sport, finance, *_ = ids(model)
    model.rename(finance, "Mine").merge(sport, "Mine")
    assert topic(model, sport).name == "Mine"
    model.split("Mine")
    assert topic(model, sport).name == "Mine"


def test_a_split_finds_the_parts_again_under_ids_never_used(model):
    sport, finance, space, music = ids(model)
    model.merge(max(sport, finance), min(sport, finance)).split(max(sport, finance))
    assert sorted(ids(model)[:2]) == [max(sport, finance), 4]
    assert ids(model)[2:] == [space, music]
    assert model.predict(corpus(5, seed=1)).tolist() == np.repeat(ids(model), 5).tolist()
    assert_agrees(model)
    model.undo().split(max(sport, finance))
    assert sorted(model.classes_)[-1] == 5


def test_a_split_of_more_texts_than_it_learns_from_assigns_the_rest(model, monkeypatch):
    monkeypatch.setattr(split, "_MOST_SPLIT", 30)
    model.merge(ids(model)[:2]).split(ids(model)[0])
    assert model.labels_.tolist() == np.repeat(ids(model), 30).tolist()
    assert len(set(ids(model))) == 4
    assert_agrees(model)


def test_a_moved_document_takes_its_copies_and_leaves_the_examples():
    texts = corpus()
    model = GistMap(4, encoder="none").fit(texts + texts[:30])
    sport, finance = ids(model)[:2]
    row, expected = texts.index(topic(model, sport).examples[0]), model.labels_
    model.move(row + 1, finance)
    expected[[row, row + 120]] = finance
    assert model.labels_.tolist() == expected.tolist()
    assert model.confidence_[row] == 1
    assert model.predict(corpus(10, seed=1)).tolist() == np.repeat(ids(model)[:4], 10).tolist()
    assert_agrees(model)


def test_texts_like_the_moved_ones_follow_them():
    odd = [f"{text} skillet garlic onion" for text in about("cooking", 6)]
    model = GistMap(4, encoder=WordEncoder()).fit(corpus() + odd)
    target = next(it for it in ids(model) if it not in model.labels_[120:])
    model.move(range(121, 127), target)
    assert set(model.predict([f"{text} onion" for text in odd])) == {target}


def test_a_dropped_topic_takes_later_texts_with_it(model):
    sport, *others = ids(model)
    model.drop(sport)
    assert ids(model) == [-1, *others]
    model.move(31, others[1])  # the model is learned again
    assert set(model.predict(about("sport", 10, seed=1))) == {-1}
    assert_agrees(model)


def test_with_assign_all_a_dropped_topics_documents_get_another():
    model = GistMap(4, encoder="none", assign_all=True).fit(corpus())
    assert model.drop(0).labels_.min() > 0
    assert model.predict(corpus(5, seed=1)).min() > 0
    assert_agrees(model)


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_keep_all_outputs_in_agreement_and_can_be_undone(model, seed):
    draw, states = random.Random(seed), []
    for step in range(7):
        states.append((model.document_table(), model.topics_))
        first, second = draw.sample([it.id for it in model.topics_ if it.size > 3], 2)
        few = len(model.topics_) < 4
        [
            lambda: model.rename(first, f"Name {step}"),  # noqa: B023
            lambda: model.split(first, 3),  # noqa: B023
            lambda: model.move(draw.sample(range(1, 121), 4), draw.choice([first, -1])),  # noqa: B023
            lambda: model.partial_fit(about(draw.choice([*FIRST, "cooking"]), 12, step + 1)),  # noqa: B023
            lambda: model.merge(first, second),  # noqa: B023
            lambda: model.drop(first),  # noqa: B023
        ][draw.randrange(4 if few else 6)]()
        assert_agrees(model)
    for state in reversed(states):
        model.undo()
        assert (model.document_table(), model.topics_) == state
    with pytest.raises(GistmapError, match="nothing to undo"):
        model.undo()


@pytest.mark.parametrize("method", ["words", "nouns", "ens-both", "nmf"])
def test_edits_updates_and_seeds_work_for_other_methods(method):
    model = GistMap(4, method=method, seed_topics={"Sport": "football goal league"}).fit(corpus())
    assert set(model.labels_[:30]) == {0}
    model.merge(1, 2).split(1).move(1, 3).partial_fit(about("cooking", 20))
    assert len(model.topics_) == 5
    assert_agrees(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"op": "rename", "topic": 9, "name": "x"}, "no topic '9'"),
        ({"op": "rename", "topic": 1, "name": " \n"}, "1 to 200 characters"),
        ({"op": "rename", "topic": 1, "name": "TAKEN"}, "already called"),
        ({"op": "rename", "topic": "Takn", "name": "x"}, "Did you mean 'Taken'"),
        ({"op": "rename", "topic": 1, "nmae": "x"}, "takes the keys"),
        ({"op": "rename", "topic": None, "name": "x"}, "an id or a name"),
        ({"op": "merge", "topics": [0, "Taken"]}, "two different"),
        ({"op": "merge", "topics": "0 1"}, "a list"),
        ({"op": "split", "topic": 1, "k": 500}, "2 to 30 parts"),
        ({"op": "split", "topic": 1, "k": 2.5}, "2 to 30 parts"),
        ({"op": "move", "document": "x", "topic": 1}, "no document 'x'"),
        ({"op": "delete", "topic": 1}, "one of: rename"),
        ("drop", "one of: rename"),
    ],
)
def test_a_bad_change_is_named_and_nothing_is_changed(model, change, message):
    before = model.result_
    with pytest.raises(GistmapError, match=f"Change 2.*{message}"):
        model.apply([{"op": "rename", "topic": 0, "name": "Taken"}, change])
    assert model.result_ is before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_changes_is_one_step_and_meets_only_its_own_run(model, tmp_path, encoding):
    changes = [{"op": "rename", "topic": 3, "name": "Café"}, {"op": "merge", "topics": [3, 1]}]
    content = {"gistmap_changes": 1, "run": model.result_.fingerprint, "changes": changes}
    path = tmp_path / "changes.json"
    path.write_text(json.dumps(content, ensure_ascii=False), encoding)
    model.split(0).partial_fit(about("sport", 3, seed=1)).save(tmp_path / "run")
    loaded = GistMap.load(tmp_path / "run").apply(path)
    assert (loaded.topics_[0].id, loaded.topics_[0].name) == (3, "Café")
    assert loaded.undo().topics_ == model.topics_
    with pytest.raises(GistmapError, match="another run"):
        GistMap(4, encoder="none").fit(corpus(seed=1)).apply(path)
    with pytest.raises(GistmapError, match="Upgrade"):
        model.apply(content | {"gistmap_changes": 2})


def test_the_last_topic_stays_and_an_empty_document_cannot_move():
    model = GistMap(1, encoder="none").fit([*about("sport", 5), ""])
    with pytest.raises(GistmapError, match="only one"):
        model.drop(0)
    with pytest.raises(GistmapError, match="is empty"):
        model.move(6, 0)
    assert_agrees(model.split(0, 5))


def test_a_later_download_from_the_same_page_makes_only_its_new_changes(model):
    changes = [
        {"op": "rename", "topic": 1, "name": "Both"},
        {"op": "merge", "topics": [0, 1]},
        {"op": "merge", "topics": [2, 0]},
    ]
    file = {"run": model.result_.fingerprint, "changes": changes}
    once = model.apply(file).result_
    assert model.apply(file).result_ is once
    changes.append({"op": "rename", "topic": 3, "name": "Later"})
    assert model.apply(file).model_.tree.names == {2: "Both", 3: "Later"}
    with pytest.raises(GistmapError, match="no topic '1'"):
        model.apply(file | {"changes": [{"op": "merge", "topics": [3, 1]}]})


def test_an_edit_made_twice_is_undone_at_once(model):
    names, labels = model.model_.tree.names, model.labels_
    assert model.rename(0, "Mine").rename(0, "Mine").undo().model_.tree.names == names
    assert (model.move(1, labels[30]).move(1, labels[30]).undo().labels_ == labels).all()
