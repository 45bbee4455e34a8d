import csv
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[3] / "examples" / "customer-messages.csv"


@pytest.fixture(scope="session")
def messages(example):
    with example.open(encoding="utf-8-sig", newline="") as file:
        return [row["message"] for row in csv.DictReader(file)]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty folder for prepared encoders."""
    monkeypatch.setenv("GISTMAP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
