"""Edits that are stored at once, and exported later."""

import pytest

from gistmap import GistMap, GistmapError, read
from gistmap.run.open_run import OpenRun, open_model
from tests.support.subjects import EXAMPLES, rows_of, shown


def renaming(topic, name):
    return lambda run: run.apply([{"op": "rename", "topic": topic, "name": name}])


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_an_edit_is_durable_before_its_tables_are_written_and_the_folder_says_so(run, command):
    before = shown(run)
    OpenRun(run).change(renaming(0, "Mine"), export=False)
    assert shown(run).keys() - before.keys() == {"OUT-OF-DATE.txt"}
    with pytest.raises(GistmapError, match="your edits"):
        command("cluster", EXAMPLES / "next-week.csv", "-o", run)
    assert open_model(run).tree.names[0] == "Mine"
    assert shown(run).keys() == before.keys()
    assert "Mine" in [row["name"] for row in rows_of(run / "topics.csv")]


def test_two_holders_of_one_folder_lose_no_edit(run):
    first, second = OpenRun(run), OpenRun(run)
    first.change(renaming(0, "First"), export=False)
    second.change(renaming(1, "Second"), export=False)
    _, after = first.change(renaming(2, "Third"), export=False)
    assert [after.result.tree.names[it] for it in range(3)] == ["First", "Second", "Third"]
    assert after.done[1].what.endswith(" to Second")


def test_a_step_of_the_history_costs_kilobytes(run, command):
    before = size_of(run / "store")
    command("rename", run, 0, "Mine")
    command("merge", run, 1, 2)
    command("move", run, "row:1", 3)
    assert size_of(run / "store") - before < 12_000


def test_a_move_teaches_the_stored_run_as_it_does_the_open_one(run):
    opened, new = OpenRun(run), read(EXAMPLES / "next-week.csv")
    moves = [
        {"op": "move", "document": f"row:{row}", "topic": 0}
        for row in opened.run.result.parts.rows[:30] + 1
    ]
    opened.change(lambda it: it.apply(moves), export=False)
    opened.change(lambda it: it.apply([{"op": "merge", "topics": [1, 2]}]), export=False)
    assert (
        GistMap.load(run).predict_proba(new) == opened.run.result.model.probabilities(new)
    ).all()


def test_an_update_is_undone_and_redone_whole(run, command):
    before = shown(run)
    command("update", run, EXAMPLES / "next-week.csv")
    after = shown(run)
    command("undo", run)
    assert shown(run) == before
    command("redo", run)
    assert shown(run) == after
    with pytest.raises(GistmapError, match="nothing to redo"):
        command("redo", run)
