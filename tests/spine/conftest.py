import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gistmap import GistMap

EXAMPLE = Path(__file__).parents[2] / "examples" / "customer-messages.csv"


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
