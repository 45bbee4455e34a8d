import csv
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shop() -> list[dict[str, str]]:
    """The example messages that have a subject."""
    path = Path(__file__).parents[2] / "examples" / "customer-messages.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if row["subject"]]


@pytest.fixture(scope="session")
def messages(shop) -> list[str]:
    return [row["message"] for row in shop]
