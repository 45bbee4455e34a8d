"""Against a real scheduler and workers, each a process with its own folder and cache."""

import csv
import os
import socket
import subprocess
import sys
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client

from benchmarks.loopback import cluster
from gistmap import GistMap, read
from gistmap.errors import GistmapError
from gistmap.fit import encoders, remote
from gistmap.fit.workers import workers_at
from tests.support.large import make_texts

pytestmark = pytest.mark.usefixtures("own_cache")

pytestmark = pytest.mark.xdist_group("dask")


def start(*words, cwd):
    command = [sys.executable, "-m", "gistmap", *map(str, words)]
    return subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def finish(process, code=0):
    said = process.communicate(timeout=300)[0]
    assert process.returncode == code, said
    return said


def topic_rows(folder):
    with (folder / "topics.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def dask_cluster(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster"), 2) as started:
        yield started


@pytest.fixture(scope="module")
def home(tmp_path_factory, small_encoder):
    """Holds `parts/`, of 12,600 rows with copies and blanks, and a local run in `local/`."""
    folder = tmp_path_factory.mktemp("client")
    texts = make_texts([4000, 3000, 3000, 1500, 500])[0]
    texts += [*texts[:500], *[""] * 50, *["n/a"] * 50]
    table = pa.table({"id": [f"t{row}" for row in range(len(texts))], "text": texts})
    for part in range(6):
        (folder / "parts" / f"day={part}").mkdir(parents=True)
        path = folder / "parts" / f"day={part}" / "0.parquet"
        pq.write_table(table.slice(2100 * part, 2100), path, row_group_size=500)
    model = GistMap(encoder=small_encoder, sample=600, language="en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GISTMAP_CACHE", str(folder / "cache"))
        model.fit(read(folder / "parts")).save(folder / "local")
    pq.write_table(model.document_table(), folder / "expected.parquet")
    return folder


def options(encoder):
    return ["--encoder", encoder, "--sample", 600, "--language", "en"]


_DIES_WHILE_WRITING = """
import os
from gistmap.run import partitioned

def die(folder, number, content, write=partitioned.write_part):
    write(folder, number, content[: len(content) // 2])
    os.kill(os.getpid(), 9)

partitioned.write_part = die
"""


def test_parts_get_the_local_labels_though_a_worker_is_killed(dask_cluster, home, small_encoder):
    (home / "dies.py").write_text(_DIES_WHILE_WRITING)
    dask_cluster.start_worker("victim", DASK_DISTRIBUTED__WORKER__PRELOAD=repr([f"{home}/dies.py"]))
    dask_cluster.wait_for(3)
    words = ["cluster", "parts", "-o", "far", "--scheduler", dask_cluster.address]
    assert "12,600 documents" in finish(start(*words, *options(small_encoder), cwd=home))
    assert dask_cluster.processes["victim"].wait(60)
    found = pq.read_table(home / "far" / "documents")
    assert found.equals(pq.read_table(home / "expected.parquet"))
    assert found.column_names[:3] == ["id", "text", "day"]
    assert topic_rows(home / "far") == topic_rows(home / "local")
    assert '"total":12600' in (home / "far" / "report.html").read_text("utf-8")
    assert len(GistMap.load(home / "far").labels_) == 3600  # the client held only the pool
    assert not list(dask_cluster.folder.glob("*/cache/*"))  # and no worker fetched a model


def test_assign_writes_parts_or_one_file(dask_cluster, home):
    expected = pq.read_table(home / "expected.parquet")
    scheduler = ["--scheduler", dask_cluster.address]
    by_url = [(home / "parts").as_uri(), "-o", (home / "by-url").as_uri()]
    finish(start("assign", "local", *by_url, *scheduler, cwd=home))
    assert pq.read_table(home / "by-url").equals(expected)
    assert (home / "by-url" / "_SUCCESS").exists()
    finish(start("assign", "local", "parts", "-o", "one.parquet", *scheduler, cwd=home))
    assert pq.read_table(home / "one.parquet").equals(expected)


@pytest.mark.parametrize("sample", [600, 25_000])
def test_a_client_in_the_library_changes_nothing(dask_cluster, small_encoder, sample):
    texts, more = make_texts([2000, 1500, 1000])[0], make_texts([50, 50, 50, 50], seed=1)[0]
    here, there = (GistMap(encoder=small_encoder, sample=sample, language="en") for _ in "ab")
    with Client(dask_cluster.address, set_as_default=False) as client:
        there.fit(texts, client=client)
        assert there.document_table().equals(here.fit(texts).document_table())
        assert there.predict(more, client=client).tolist() == here.predict(more).tolist()
        assert client.status == "running"


@pytest.mark.parametrize("effort", ["low", "high"])
def test_workers_serve_every_effort(dask_cluster, small_encoder, effort, monkeypatch):
    name = str(small_encoder.resolve())  # stands in for the main and the extra encoders
    monkeypatch.setattr(encoders, "ENGLISH", name)
    monkeypatch.setattr(encoders, "_WITH_MPNET", {name: 1.0})
    texts, encoder = make_texts([900, 600, 500])[0], name if effort == "high" else "auto"
    model = GistMap(encoder=encoder, effort=effort, sample=600, language="en")
    here = model.fit(texts).document_table()
    with Client(dask_cluster.address, set_as_default=False) as client:
        assert model.fit(texts, client=client).document_table().equals(here)


def test_an_encoder_that_cannot_travel_is_named(dask_cluster):
    class Bound:
        def __init__(self):
            self.lock = threading.Lock()

        def encode(self, texts):
            return [[len(text), 1.0] for text in texts]

    with pytest.raises(GistmapError, match="Cannot send your encoder"):
        GistMap(encoder=Bound()).fit(make_texts([50])[0], client=dask_cluster.address)


def test_an_unreachable_scheduler_is_one_line(home):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        said = finish(start("cluster", "parts", "-o", "none", "--scheduler", address, cwd=home), 1)
    assert said.startswith(f"Error: Cannot reach a Dask scheduler at {address}.")
    assert said.count("\n") == 1
    assert not (home / "none").exists()


def test_no_worker_another_version_and_a_lost_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "_FIRST_WORKER_SECONDS", 0)
    record = tmp_path / "old" / "gistmap-0.0.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: gistmap\nVersion: 0.0.0\n")
    with cluster(tmp_path / "cluster", 0) as started:
        with pytest.raises(GistmapError, match="no worker"), workers_at(started.address):
            pass
        started.start_worker("current")
        started.wait_for(1)
        with workers_at(started.address) as workers:
            started.start_worker("old", PYTHONPATH=os.fspath(record.parent))
            started.wait_for(2)
            with pytest.raises(GistmapError, match=r"gistmap 0\.0\.0"), workers_at(started.address):
                pass
            started.kill("current")
            with pytest.raises(GistmapError, match=r"gistmap 0\.0\.0"):  # it joined after the check
                list(workers.map(len, ["one"]))
            started.kill("scheduler")
            with pytest.raises(GistmapError, match="Lost the connection"):
                list(workers.map(len, ["one"]))
