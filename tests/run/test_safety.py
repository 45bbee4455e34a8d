"""Kills, full disks, two commands at once, and damaged runs."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gistmap import GistMap, GistmapError
from tests.support.subjects import corpus, gistmap, rows_of, shown

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
replace = Path.replace

# One start-up serves every kill: each child dies just before its nth change to the file system.
KILLER = """
import itertools, os, shutil, signal, sys
import gistmap.run.open_run
from gistmap.cli import main

run = sys.argv[1]
for deadline in itertools.count():
    sys.argv[1:] = ["rename", shutil.copytree(run, f"{run}-{deadline}"), "0", "Renamed"]
    if not os.fork():
        changes = itertools.count()
        def watch(event, arguments):
            if event in ("os.rename", "os.mkdir", "os.rmdir") and str(arguments[0]).startswith(run):
                if next(changes) == deadline:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(watch)
        main()
    status = os.wait()[1]
    if not os.WIFSIGNALED(status):
        sys.exit(os.WEXITSTATUS(status))
"""


@posix
def test_a_kill_at_any_moment_leaves_the_old_run_or_the_new(tmp_path, command):
    run = tmp_path / "run"
    GistMap(4, encoder="none").fit(corpus(10)).save(run)
    subprocess.run([sys.executable, "-c", KILLER, run], check=True, capture_output=True)
    old, outcomes = shown(run), []
    command("rename", run, 0, "Renamed")
    for folder in tmp_path.glob("run-*"):
        at_once = shown(folder)
        is_marked = at_once.pop("OUT-OF-DATE.txt", None)
        assert at_once.keys() == old.keys()
        assert at_once.items() <= old.items() | shown(run).items()
        assert is_marked or at_once in (old, shown(run))
        outcomes.append(GistMap.load(folder).model_.tree.names[0] == "Renamed")
        assert shown(folder) == (shown(run) if outcomes[-1] else old)
        command("rename", folder, 1, "Still works")
    assert min(outcomes.count(True), outcomes.count(False)) > 3


def test_a_table_held_open_elsewhere_leaves_the_run_as_it_was(run, monkeypatch):
    def as_on_windows(source, target):
        if run / "topics.csv" in (source, target):
            raise PermissionError(13, "Used by another process")
        return replace(source, target)

    before, model = shown(run), GistMap.load(run).rename(0, "Renamed")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(GistmapError, match="Close its files"):
        model.save(run)
    assert shown(run) == before
    assert GistMap.load(run).model_.tree.names[0] != "Renamed"


def test_an_interrupt_among_the_last_renames_leaves_the_new_run(run, monkeypatch):
    def interrupted_once(source, target):
        if source.parent.name == "new" and target == run / "report.html":
            monkeypatch.undo()
            raise KeyboardInterrupt
        return replace(source, target)

    model = GistMap.load(run).rename(0, "Renamed")
    monkeypatch.setattr(Path, "replace", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        model.save(run)
    assert b"Renamed" in shown(run)["topics.csv"]
    assert b"Renamed" in shown(run)["report.html"]


@posix
@pytest.mark.parametrize("room", [1000, 60_000])
def test_a_full_disk_leaves_the_run_as_it_was(run, room):
    import resource

    before = shown(run)
    done = gistmap(
        "rename", run, 0, "Renamed",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )  # fmt: skip
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "Cannot write" in done.stderr
    assert shown(run) == before
    assert {path.name for path in (run / ".gistmap").iterdir()} <= {"lock"}
    assert GistMap.load(run).model_.tree.names[0] != "Renamed"


def test_commands_at_once_take_turns_and_lose_no_edit(run):
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda it: gistmap("rename", run, it, f"Name {it}"), range(3)))
    assert [each.returncode for each in done] == [0, 0, 0]
    assert {"Name 0", "Name 1", "Name 2"} <= {row["name"] for row in rows_of(run / "topics.csv")}


@pytest.mark.parametrize(
    "name",
    [
        "model/model.json",
        "model/arrays.npz",
        "store/arrays.npz",
        "store/documents.arrow",
        "store/state.npz",
    ],
)
def test_a_damaged_run_is_named_as_such(run, name):
    content = (run / name).read_bytes()
    (run / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(GistmapError, match="damaged"):
        GistMap.load(run)


def test_a_newer_run_asks_for_an_upgrade(run):
    path = run / "model" / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 3}))
    with pytest.raises(GistmapError, match="Upgrade"):
        GistMap.load(run)
