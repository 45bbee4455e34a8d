"""A run writes only where docs/encoders.md says. Telemetry would leave files in the home folder."""

import os
import subprocess
import sys

import pytest
from distributed import Client

from benchmarks.loopback import cluster
from gistmap import GistMap
from gistmap.views.encoder import load_encoder
from gistmap.views.encoder.store import cache_folder


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Child processes get an empty home and temporary folder, and no opt-out to inherit."""
    load_encoder("auto")
    kept = {"GISTMAP_CACHE": str(cache_folder())}
    kept |= {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    for name in list(os.environ):
        monkeypatch.delenv(name)
    home = tmp_path / "home"
    (home / "tmp").mkdir(parents=True)
    for name, value in (kept | {"HOME": str(home), "TMPDIR": str(home / "tmp")}).items():
        monkeypatch.setenv(name, value)
    return home


def test_a_warm_run_writes_only_its_output(home, example, tmp_path):
    prepared = load_encoder("auto").folder
    before = files(prepared)
    command = [sys.executable, "-m", "gistmap", "cluster", example, "-o", "out"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "out" / "report.html").exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "out"]
    assert list(home.rglob("*")) == [home / "tmp"]
    assert files(prepared) == before


def test_dask_workers_write_only_in_their_own_folder(home, messages, tmp_path):
    with cluster(tmp_path / "cluster", 1) as started, Client(started.address) as client:
        GistMap(3).fit(messages[:100], client=client)
        assert all(client.run(lambda: "onnxruntime" in sys.modules).values())
    assert not [path for path in files(home) if "dask-scratch-space" not in str(path)]
