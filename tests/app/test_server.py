"""The server, asked over HTTP: whom it admits, what it takes, and that it loses no edit."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from gistmap import GistMap
from gistmap.app import server, session
from gistmap.app.routes import LARGEST_REQUEST
from gistmap.app.uploads import MOST_BYTES, MOST_FILES, Upload, safe_path
from gistmap.errors import GistmapError
from gistmap.io.folder import OUT_OF_DATE
from gistmap.run.folder import save_run
from gistmap.run.run import Run
from gistmap.run.storage import load_run
from tests.support.app import SECONDS, running
from tests.support.subjects import corpus


def state(app, folder):
    return app.ask("GET", f"runs/{folder.name}/state")


def change(app, folder, seen, **change):
    body = {"changes": [change], "seen": seen["versions"]}
    return app.send("POST", f"runs/{folder.name}/changes", body)


def names(folder):
    return load_run(folder).result.tree.names


def test_it_listens_on_loopback_and_says_when_a_port_is_taken():
    with server._listening(0) as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(GistmapError, match="--port"):
            server._listening(port)


def test_only_the_link_from_its_own_page_is_admitted(app, folder):
    own, seen = f"127.0.0.1:{app.port}", state(app, folder)["versions"]
    body = {"changes": [{"op": "rename", "topic": 0, "name": "Mine"}], "seen": seen}
    path, before = f"runs/{folder.name}/changes", names(folder)
    assert app.send("GET", "/")[0] == app.send("GET", "/runs")[0] == 403
    assert app.send("POST", f"/{'x' * 32}/{path}", body)[0] == 403
    for headers in (
        {"Host": f"example.org:{app.port}"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert app.send("POST", path, body, **headers)[0] == 403
    assert names(folder) == before
    assert app.send("GET", "", Host=f"localhost:{app.port}")[0] == 200
    assert app.send("POST", path, body, Origin=f"http://{own}")[0] == 200


def test_the_browser_is_given_a_link_that_works_once(tmp_path, monkeypatch):
    (script := tmp_path / "browser").write_text('#!/bin/sh\necho "$1"\n')
    script.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(script))
    with running(tmp_path, browse=True) as app:
        given = app.next_line().removeprefix(f"http://127.0.0.1:{app.port}")
        assert given not in app.link
        assert [app.send("GET", given)[0] for _ in range(2)] == [303, 403]


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("notes/März [1].txt", "notes/März [1].txt"),
        ("../../up.csv", "up.csv"),
        ("/etc/up.csv", "etc/up.csv"),
        ("C:\\Users\\..\\up.csv", "C_/Users/up.csv"),
        ("a\0b\n*.csv", "a_b__.csv"),
        ("NUL.txt", "_NUL.txt"),
        ("..", "file"),
        ("é" * 300 + ".csv", "é" * 100 + ".csv"),
    ],
)
def test_a_file_name_stays_a_name(name, kept):
    assert safe_path(name) == PurePosixPath(kept)


def test_files_with_one_name_are_all_kept(tmp_path):
    upload = Upload.announced([(it, 1) for it in ("a.txt", "../A.txt", "b", "b/c")], tmp_path)
    kept = [path.relative_to(upload.folder).as_posix() for path, _ in upload.awaited.values()]
    assert kept == ["a.txt", "A (2).txt", "b (3)", "b/c"]


def test_input_past_a_limit_is_refused_unread(app):
    for files in ([MOST_BYTES + 1], [1] * (MOST_FILES + 1)):
        announced = [{"name": "a.csv", "size": size} for size in files]
        status, answer = app.send("POST", "uploads", {"files": announced})
        assert status == 413
        assert "the limit is" in answer["error"]
    id = app.ask("POST", "uploads", {"files": [{"name": "a.csv", "size": 3}]})
    assert app.send("PUT", f"uploads/{id}/0", b"text\n")[0] == 413
    assert app.send("POST", f"uploads/{id}/jobs", {"task": "preview", "arguments": {}})[0] == 400
    assert app.send("POST", "uploads", b"", **{"Content-Length": LARGEST_REQUEST + 1})[0] == 413


@pytest.mark.parametrize("body", [b"{", [], {"changes": [3], "seen": {}}, {"changes": []}])
def test_a_malformed_request_is_refused(app, folder, body):
    assert app.send("POST", f"runs/{folder.name}/changes", body)[0] == 400


def test_only_listed_runs_open(app, folder):
    assert folder.name in [it["name"] for it in app.ask("GET", "runs")["runs"]]
    for name in ("%2E%2E", "missing", f"..%2F{app.home.name}%2F{folder.name}"):
        assert app.send("GET", f"runs/{name}/state")[0] == 404


def test_a_folder_becomes_a_run_whose_ids_are_its_own_paths(app, rows_of):
    files = {f"~notes/{at}.txt": text.encode() for at, text in enumerate(corpus())}
    files["numpy.py"] = b"raise SystemExit"
    arguments = {"reading": {}, "seeds": [], "settings": {"encoder": "none"}}
    (app.home / "~notes-topics").mkdir()
    order = {"task": "cluster", "arguments": arguments}
    job = app.finished(app.ask("POST", f"uploads/{(id := app.upload(files))}/jobs", order))
    assert (job["status"], job["run"]) == ("done", "~notes-topics-2")
    assert {it["path"] for it in rows_of(app.home / job["run"] / "documents.csv")} == set(files)
    assert app.send("POST", f"uploads/{id}/jobs", order)[0] == 404


def test_tabs_and_a_command_at_once_lose_no_edit(app, folder):
    seen = state(app, folder)
    command = [sys.executable, "-m", "gistmap", "rename", folder, "7", "Name 7"]
    with ThreadPoolExecutor(4) as pool:
        beside = pool.submit(subprocess.run, command, check=True, timeout=SECONDS)

        def rename(topic):
            return change(app, folder, seen, op="rename", topic=topic, name=f"Name {topic}")[0]

        assert list(pool.map(rename, range(6))) == [200] * 6
        beside.result()
    assert rename(6) == 200
    assert [names(folder)[it] for it in range(8)] == [f"Name {it}" for it in range(8)]
    assert len(state(app, folder)["done"]) == 8


def test_a_tab_that_is_behind_undoes_nothing_and_moves_no_other_row(app, folder, command):
    behind = change(app, folder, state(app, folder), op="rename", topic=0, name="Mine")[1]
    (extra := app.home / "extra.csv").write_text("message\nMy parcel is lost at sea\n")
    command("update", folder, extra, "--all-new")
    assert app.send("POST", f"runs/{folder.name}/undo", {"seen": behind["versions"]})[0] == 409
    assert change(app, folder, behind, op="move", document="row:1", topic=1)[0] == 409
    assert len(load_run(folder).done) == 2


def test_an_export_keeps_a_tab_up_to_date(app, folder):
    seen = change(app, folder, state(app, folder), op="rename", topic=0, name="Mine")[1]
    app.ask("POST", f"runs/{folder.name}/export", {})
    assert "Mine" in (folder / "topics.csv").read_text("utf-8")
    assert app.send("POST", f"runs/{folder.name}/undo", {"seen": seen["versions"]})[0] == 200


def test_a_table_that_the_user_changed_stays_and_is_named(app, folder):
    (folder / "topics.csv").write_text("my notes")
    assert change(app, folder, state(app, folder), op="rename", topic=0, name="Mine")[0] == 200
    app.ask("POST", f"runs/{folder.name}/export", {})
    assert "topics.csv" in app.ask("GET", f"runs/{folder.name}/news")["problem"]
    assert (folder / "topics.csv").read_text() == "my notes"


def test_after_a_pause_the_tables_catch_up(run, monkeypatch):
    monkeypatch.setattr(session, "IDLE_SECONDS", 0)
    opened = session.Session(run)
    opened.apply([{"op": "rename", "topic": 0, "name": "Mine"}], opened.state()["versions"])
    opened._timer.join(SECONDS)
    assert "Mine" in (run / "topics.csv").read_text("utf-8")


@pytest.mark.parametrize("docs", [[], [0], list(range(0, 140, 2))])
def test_a_selection_gets_its_own_analysis(app, folder, reviews, docs):
    def analysis(run):
        body = {"docs": docs, "seen": state(app, run)["versions"]}
        return app.ask("POST", f"runs/{run.name}/analysis", body)

    said = load_run(folder).result.parts.per_document[docs] > 0
    assert sum(analysis(folder)["groups"][0]["totals"]) == said.sum()
    assert analysis(reviews)["scores"][0]["documents"] == len(docs)


def test_the_owner_of_a_run_without_text_still_reads_and_edits_it(model, tmp_path):
    result = replace(model.result_, settings=model.result_.settings.changed(report_text=False))
    save_run(Run(result), tmp_path, None)
    opened = session.Session(tmp_path)
    seen = opened.state()["versions"]
    moved = opened.apply([{"op": "move", "document": "row:1", "topic": -1}], seen)
    assert "row" in moved["contents"]["docs"]["names"]
    assert opened.texts()["pieces"]
    opened.export()
    assert 'class="texts"' not in (tmp_path / "report.html").read_text("utf-8")


def test_a_kill_keeps_every_confirmed_edit_and_a_stop_writes_the_tables(run, tmp_path):
    with running(tmp_path, run) as app:
        assert app.link.endswith("/runs/run/")
        seen = change(app, run, state(app, run), op="rename", topic=0, name="Mine")[1]
        assert change(app, run, seen, op="move", document="row:1", topic=5)[0] == 200
        app.process.kill()
    model = GistMap.load(run)
    assert (names(run)[0], model.labels_[0]) == ("Mine", 5)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running(tmp_path, run, "--port", port) as app:
        assert app.port == port
        assert change(app, run, state(app, run), op="rename", topic=1, name="Ours")[0] == 200
        assert app.stop() == 0
    assert not (run / OUT_OF_DATE).exists()
    assert "Ours" in (run / "topics.csv").read_text("utf-8")
