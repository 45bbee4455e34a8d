import copy
import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from gistmap import GistMap, cli, read
from gistmap.knowledge.wikipedia import build_pack
from tests.support.large import write_encoder
from tests.support.subjects import EXAMPLES, WordEncoder, corpus
from tests.support.wiki import export

EXAMPLE = Path(__file__).parents[1] / "examples" / "customer-messages.csv"


def _rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def rows_of():
    return _rows


@pytest.fixture(scope="session")
def example():
    return EXAMPLE


@pytest.fixture(scope="session")
def messages():
    return [row["message"] for row in _rows(EXAMPLE)]


@pytest.fixture(scope="session")
def subjects():
    return [row["subject"] for row in _rows(EXAMPLE)]


@pytest.fixture(scope="session")
def fitted(messages):
    """The default method with the real encoder. Tests must not edit it."""
    return GistMap().fit(messages)


@pytest.fixture
def gistmap(tmp_path):
    """Run the real command in the test's own folder."""

    def run(*words, fails=False, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "gistmap", *map(str, words)],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert bool(done.returncode) == fails, done.stderr
        return done

    return run


@pytest.fixture(scope="session", params=["words", "vectors"])
def _fitted(request):
    return GistMap(4, encoder="none" if request.param == "words" else WordEncoder()).fit(corpus())


@pytest.fixture
def model(_fitted):
    """Rows 0, 30, 60 and 90 open sport, finance, space and music."""
    return copy.deepcopy(_fitted)


@pytest.fixture(scope="session")
def _saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("living") / "run"
    documents = read(EXAMPLES / "customer-messages.csv", text="message")
    GistMap(8, encoder="none", date="date", groups=["channel"]).fit(documents).save(folder)
    return folder


@pytest.fixture
def run(_saved, tmp_path):
    return shutil.copytree(_saved, tmp_path / "run")


@pytest.fixture
def command():
    """Run a command in this process, and return what it printed."""

    def invoke(*words):
        done = CliRunner().invoke(cli.gistmap, list(map(str, words)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return invoke


@pytest.fixture(scope="session")
def small_encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder") / "model")


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GISTMAP_CACHE", str(tmp_path_factory.getbasetemp() / "scale-cache"))


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    (folder / "tiny.xml").write_bytes(export())
    return build_pack(folder / "tiny.xml", folder / "tiny.pack")


@pytest.fixture
def build(tmp_path):
    """Build a pack from the contents of dump files."""

    def from_contents(*parts: bytes, **options):
        paths = [tmp_path / f"part{place}.xml" for place in range(len(parts))]
        for path, part in zip(paths, parts, strict=True):
            path.write_bytes(part)
        return build_pack(paths, tmp_path / "out.pack", **options)

    return from_contents
