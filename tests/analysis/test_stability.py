import numpy as np
import pytest

from gistmap import GistMap
from gistmap.analysis import stability as module
from gistmap.analysis.stability import stability
from gistmap.cli.show import show_summary
from tests.support.mentions import with_mentions
from tests.support.subjects import FIRST, corpus, rows_of


def by_id(model):
    table = model.topic_table().to_pydict()
    return dict(zip(table["topic"], table["stability"], strict=True))


def test_real_subjects_recur_and_a_jumble_does_not(model):
    assert min(by_id(model).values()) > 0.9
    sport, finance, space, music = model.labels_[::30].tolist()
    model.move([f"row:{row}" for row in range(31, 46)], sport)
    model.move([f"row:{row}" for row in range(1, 16)], finance)
    found = by_id(model)
    assert max(found[sport], found[finance]) < 0.6 < 0.9 < min(found[space], found[music])


def test_the_summary_names_unstable_topics(model, capsys):
    show_summary(model.result_)
    assert "Unstable" not in capsys.readouterr().out
    jumble = int(model.labels_[0])
    model.move([f"row:{row}" for row in range(1, 21)], int(model.labels_[30]))
    model.move([f"row:{row}" for start in (31, 61, 91) for row in range(start, start + 8)], jumble)
    show_summary(model.result_)
    listed, names = capsys.readouterr().out.partition("Unstable")[2], model.model_.tree.names
    assert names[jumble] in listed
    assert names[model.labels_[-1]] not in listed


def test_the_order_of_the_rows_changes_nothing():
    first, second = (GistMap(7, encoder="none").fit(it) for it in (corpus(), corpus()[::-1]))
    assert by_id(first) == by_id(second)
    assert len(set(by_id(first).values())) > 1


@pytest.mark.parametrize("texts", [["one text"], corpus(2), [f"{'x' * n}y" for n in range(3, 40)]])
def test_too_few_texts_or_topics_give_no_figure(texts):
    assert set(by_id(GistMap(1, encoder="none", language="en").fit(texts)).values()) == {None}


def test_texts_that_share_no_word_are_unstable():
    texts = [f"x{'y' * n}z" for n in range(3, 23)]
    model = GistMap(2, encoder="none", language="en", assign_all=True).fit(texts)
    ids = model.classes_.tolist()
    for place in (0, 1):
        model.move([f"row:{row}" for row in range(1 + place, 21, 2)], ids[place])
    assert 0 < max(by_id(model).values()) < 0.7


def test_a_topic_without_a_subject_gets_no_figure():
    model = GistMap(4, method="words").fit([*corpus(), *["n/a", "none"] * 5])
    found = by_id(model)
    assert found.pop(model.labels_[-1]) is None
    assert min(found.values()) > 0.9


def test_with_mentions_it_is_of_the_parts():
    result = with_mentions([[(FIRST[n // 30], 0), (FIRST[n % 4], 1)] for n in range(120)])
    assert (stability(result) > 0.9).all()


def test_a_rename_clusters_nothing_again(model, run, command, monkeypatch):
    def figures():
        return [row["stability"] for row in rows_of(run / "topics.csv")]

    in_memory, on_disk = by_id(model), figures()
    with monkeypatch.context() as patch:
        patch.setattr(module, "kmeans", None)
        assert by_id(model.rename(0, "Mine").undo()) == in_memory
        command("rename", run, 0, "Mine")
    assert figures() == on_disk
    (run / "store" / "stability.npz").write_bytes(b"damaged")
    command("rename", run, 0, "Ours")
    assert figures() == on_disk
    assert np.load(run / "store" / "stability.npz").files
