"""One server for each module, and in its folder a fresh run for each test."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest

from gistmap import GistMap, read
from tests.support import browser as chromium
from tests.support.app import running
from tests.support.subjects import EXAMPLES

browser, browse = chromium.browser, chromium.browse


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with running(tmp_path_factory.mktemp("home")) as started:
        yield started


def _copied(source, app):
    return shutil.copytree(source, Path(mkdtemp(dir=app.home)), dirs_exist_ok=True)


@pytest.fixture
def folder(app, _saved):
    """The example's customer messages."""
    return _copied(_saved, app)


@pytest.fixture(scope="session")
def _reviews(tmp_path_factory):
    documents = read(EXAMPLES / "hotel-reviews.csv", text="review")
    model = GistMap(effort="low", mentions=True, score="rating").fit(documents)
    model.save(path := tmp_path_factory.mktemp("reviews") / "run")
    return path


@pytest.fixture
def reviews(app, _reviews):
    return _copied(_reviews, app)
