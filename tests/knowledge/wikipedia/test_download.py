"""Every request here goes to the loopback server below."""

import bz2
import hashlib
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from gistmap.cli.wikipedia import wikipedia
from gistmap.errors import GistmapError
from gistmap.knowledge.wikipedia import build_pack, download, download_dump
from tests.support.wiki import PAGES, export

WIKI = "/other/mediawiki_content_current/tinywiki/"
DUMP = f"{WIKI}2026-02-01/xml/bzip2/"
PARTS = {
    f"tinywiki-2026-02-01-p{part}p{part}.xml.bz2": bz2.compress(
        export(dict(list(PAGES.items())[part::5]))
    )
    for part in range(5)
}
FIRST = next(iter(PARTS))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        server.requests.append((name, self.headers["Range"], self.headers["User-Agent"]))
        fault = server.faults[name].pop(0) if server.faults[name] else None
        server.on_request(name)
        body = server.files.get(self.path)
        if body is None or isinstance(fault, int):
            return self.answer(fault or 404, b"", {"Retry-After": server.retry_after})
        start = int((self.headers["Range"] or "bytes=0-")[6:-1]) if fault != "whole" else 0
        if start >= len(body):
            return self.answer(416, b"")
        rest = body[start:][::-1] if fault == "garble" else body[start:]
        return self.answer(206 if start else 200, rest, sent=50 if fault == "drop" else None)

    def answer(self, status, body, headers=None, sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    dates = ("2026-01-01", "2026-02-01", "2026-03-01")  # The last is still being written.
    sums = "".join(f"{hashlib.sha256(it).hexdigest()}  {name}\n" for name, it in PARTS.items())
    server.files = {DUMP + name: content for name, content in PARTS.items()} | {
        WIKI: "".join(f'<a href="{date}/">{date}/</a>' for date in dates).encode(),
        f"{WIKI}2026-01-01/xml/bzip2/SHA256SUMS": sums.encode(),
        f"{DUMP}SHA256SUMS": sums.encode(),
    }
    server.requests, server.faults, server.retry_after = [], defaultdict(list), "0"
    server.on_request = lambda name: None
    server.url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(download, "WIKIMEDIA", server.url)
    monkeypatch.setattr(download, "FIRST_WAIT", 0.001)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GISTMAP_CONTACT", raising=False)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "tinywiki-2026-02-01").mkdir()
    return tmp_path / "tinywiki-2026-02-01"


def fetch(folder, wiki="tinywiki"):
    return download_dump(wiki, folder.parent, contact="me@example.org")


def saved(folder):
    return {path.name: path.read_bytes() for path in folder.glob("tinywiki*")}


def ranges(server):
    return [asked for name, asked, _ in server.requests if name == FIRST]


def test_the_newest_complete_dump_is_fetched_and_builds(server, folder, pack, tmp_path):
    command = ["download", "tinywiki", "-o", str(tmp_path), "--contact", "me@example.org"]
    assert "wikipedia build" in CliRunner().invoke(wikipedia, command).output
    assert saved(folder) == PARTS
    assert all(it.startswith("gistmap/") and "me@example.org" in it for *_, it in server.requests)
    assert build_pack(folder, tmp_path / "pack").identity == pack.identity


def test_three_parts_and_no_more_are_fetched_at_once(server, folder):
    arrived, crowd = threading.Condition(), []

    def hold(name):
        if name in PARTS:
            with arrived:
                crowd.append(name)
                arrived.notify_all()
                assert arrived.wait_for(lambda: len(crowd) >= 3, timeout=30)
                if name == FIRST:
                    arrived.wait_for(lambda: len(crowd) > 3, timeout=0.2)
                    server.at_once = len(crowd)
                    arrived.notify_all()
                arrived.wait_for(lambda: hasattr(server, "at_once"), timeout=30)

    server.on_request = hold
    fetch(folder)
    assert server.at_once == 3


def test_dropped_connections_resume_for_as_long_as_they_get_further(server, folder):
    server.faults[FIRST], server.faults["SHA256SUMS"] = ["drop"] * 8, [None, "drop"]
    assert saved(fetch(folder)) == PARTS
    assert ranges(server) == [None, *(f"bytes={50 * done}-" for done in range(1, 9))]


def test_a_server_may_ignore_the_range(server, folder):
    server.faults[FIRST] = ["drop", "whole"]
    assert saved(fetch(folder)) == PARTS
    assert len(ranges(server)) == 2


@pytest.mark.parametrize("left", [PARTS[FIRST][:99], PARTS[FIRST], b"wrong"], ids=range(3))
def test_a_second_run_resumes(server, folder, left):
    (folder / f"{FIRST}.part").write_bytes(left)
    assert saved(fetch(folder)) == PARTS
    assert ranges(server)[0] == f"bytes={len(left)}-"
    server.requests.clear()
    fetch(folder)
    assert not ranges(server)


def test_a_wrong_checksum_is_an_error_and_leaves_no_dump(server, folder, tmp_path):
    server.faults[FIRST] = ["garble"] * 2
    with pytest.raises(GistmapError, match="checksum"):
        fetch(folder)
    assert FIRST not in saved(folder)
    with pytest.raises(GistmapError, match="unfinished"):
        build_pack(folder, tmp_path / "pack")


def test_waits_grow_and_obey_the_server(server, folder, monkeypatch, caplog):
    monkeypatch.setattr(download, "FIRST_WAIT", 0.01)
    server.faults[FIRST] = [503, 429, 500]
    with caplog.at_level("INFO", "gistmap"):
        assert saved(fetch(folder)) == PARTS
    assert [it.args[2] for it in caplog.records if "again" in it.msg] == [0.01, 0.02, 0.04]
    (folder / FIRST).unlink()
    server.faults[FIRST], server.retry_after = [429], "86400"
    with pytest.raises(GistmapError, match=r"(?s)429.*later"):
        fetch(folder)


@pytest.mark.parametrize(("status", "attempts"), [(503, 6), (403, 1)])
def test_a_lasting_failure_ends(server, folder, status, attempts):
    server.faults[FIRST] = [status] * 99
    with pytest.raises(GistmapError, match=str(status)):
        fetch(folder)
    assert len(ranges(server)) == attempts


def test_a_users_file_is_kept(folder):
    (folder / FIRST).write_text("mine")
    with pytest.raises(GistmapError, match="Move it away"):
        fetch(folder)
    assert (folder / FIRST).read_text() == "mine"


def test_a_listing_cannot_name_files_elsewhere(server, folder):
    server.files[f"{DUMP}SHA256SUMS"] += b"0" * 64 + b"  ../outside.xml.bz2\n"
    with pytest.raises(GistmapError, match="cannot be read"):
        fetch(folder)
    assert list(folder.parent.rglob("*")) == [folder]


def test_bad_requests_are_explained(server, folder):
    with pytest.raises(GistmapError, match="--contact"):
        download_dump("tinywiki", folder)
    with pytest.raises(GistmapError, match="such as simplewiki"):
        fetch(folder, "../en")
    assert not server.requests
    with pytest.raises(GistmapError, match="no complete dump"):
        fetch(folder, "absentwiki")
