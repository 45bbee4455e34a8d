import copy
import shutil

import pytest
from click.testing import CliRunner

from gistmap import GistMap, read
from gistmap.cli import gistmap
from tests.living.support import EXAMPLES, WordEncoder, corpus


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
        done = CliRunner().invoke(gistmap, list(map(str, words)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return invoke
