"""Downloads from a Hub on this machine, and the cache of prepared encoders."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gistmap import GistmapError
from gistmap.views.encoder import fetch, load_encoder
from tests.views.encoder.models import unit, write_json, write_lookup_model

MAX = pytest.approx(unit([4, 3, 5]))
ENCODE = """
import time
time.sleep = lambda seconds: None  # the Hub client waits between its retries
from gistmap import GistmapError
from gistmap.views.encoder import load_encoder
try:
    print(load_encoder("someone/tiny").encode(["cat dog"])[0].tolist())
except GistmapError as error:
    print(f'"{error}"')
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        file = self.path.split("/", 5)[-1]
        path = self.server.folder / file
        content = path.read_bytes() if path.is_file() else b""
        status = 503 if file == self.server.failing else 200 if content else 404
        self.send_response(status)
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def model(tmp_path, cache):
    return write_lookup_model(tmp_path / "model", {"pooling_mode": "max"})


@pytest.fixture
def hub(model, tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests, server.failing = model, [], None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "downloads"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "downloads"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def encode_from_hub(**environment):
    """The vector or the error message, from a new process."""
    command = [sys.executable, "-c", ENCODE]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def encode(model):
    fetch._from_folder.cache_clear()  # as in a new process
    return load_encoder(str(model)).encode(["cat dog"])[0]


@pytest.mark.parametrize("file", ["1_Pooling/config.json", "modules.json", "onnx/model.onnx"])
def test_an_outage_is_not_taken_for_a_missing_file(hub, file):
    hub.failing = file
    assert f"{file}: HTTP status 503" in encode_from_hub()
    hub.failing = None
    assert encode_from_hub() == MAX


def test_only_the_first_use_makes_requests_and_only_for_files(hub, cache):
    assert encode_from_hub() == MAX
    assert all(path.startswith("/someone/tiny/resolve/") for path in hub.requests)
    hub.requests.clear()
    assert encode_from_hub() == MAX
    shutil.rmtree(cache)
    assert encode_from_hub(HF_HUB_OFFLINE="1") == MAX
    assert not hub.requests


@pytest.mark.parametrize("name", ["tokenizer.json", "model.onnx"])
def test_a_damaged_download_is_fetched_again(hub, tmp_path, name):
    assert encode_from_hub() == MAX
    copies = [path for path in tmp_path.rglob(name) if hub.folder not in path.parents]
    assert len(copies) == 2  # the download and the prepared one
    for path in copies:
        path.write_bytes(path.read_bytes()[:50])
    assert encode_from_hub() == MAX


@pytest.mark.parametrize("name", ["encoder.json", "tokenizer.json", "model.onnx", "manifest.json"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"{}"),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(bytes(path.stat().st_size)),
    ],
)
def test_a_damaged_cache_is_rebuilt(model, name, damage):
    damage(load_encoder(str(model)).folder / name)
    assert encode(model) == MAX


def test_a_copied_cache_is_not_rebuilt(model):
    graph = load_encoder(str(model)).folder / "model.onnx"
    os.utime(graph, (1000, 1000))
    assert encode(model) == MAX
    assert graph.stat().st_mtime == 1000


def test_several_runs_can_prepare_one_model_at_once(model):
    with ThreadPoolExecutor(4) as pool:
        assert all(vector == MAX for vector in pool.map(encode, [model] * 4))


def test_a_changed_setting_makes_another_encoder(model):
    before = load_encoder(str(model)).revision
    write_json(model / "1_Pooling" / "config.json", {"pooling_mode": "cls"})
    assert load_encoder(str(model)).encode(["cat dog"])[0] == pytest.approx([1, 0, 0])
    with pytest.raises(GistmapError, match="not the encoder"):
        load_encoder(str(model), revision=before)


@pytest.mark.parametrize("file", ["modules.json", "tokenizer.json", "onnx/model.onnx"])
def test_a_damaged_file_in_a_folder_is_named(model, file):
    (model / file).write_bytes((model / file).read_bytes()[:50])
    with pytest.raises(GistmapError, match=f"Cannot read .*{file}"):
        load_encoder(str(model))


def test_a_cache_that_cannot_be_written_names_the_cure(model, cache):
    cache.write_text("a file")
    with pytest.raises(GistmapError, match="GISTMAP_CACHE"):
        load_encoder(str(model))
