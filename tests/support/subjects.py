"""Made-up subjects with words of their own, and ways to look at a run."""

import csv
import random
import re
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = {
    "sport": "football goal striker referee league match coach stadium penalty keeper trophy fans",
    "finance": "bank shares profit interest investor dividend bond market loan inflation tax audit",
    "space": "rocket orbit planet astronaut telescope galaxy comet launch moon probe crater mars",
    "music": "guitar album singer concert melody drummer chorus piano band lyrics violin rhythm",
    "cooking": "recipe oven butter flour onion simmer garlic bake sauce pepper dough skillet",
}
FIRST = ("sport", "finance", "space", "music")


def about(subject: str, count: int, seed: int = 0, length: int = 7) -> list[str]:
    draw, words = random.Random(f"{subject}{seed}"), WORDS[subject].split()
    return [" ".join(draw.choices(words, k=length)) for _ in range(count)]


def corpus(each: int = 30, seed: int = 0) -> list[str]:
    return [text for subject in FIRST for text in about(subject, each, seed)]


class WordEncoder:
    """A text is the sum of its words, and the words of a subject lie near its name."""

    def __init__(self) -> None:
        self.seen: list[str] = []

    def encode(self, texts: list[str]) -> np.ndarray:
        self.seen += texts
        return np.array(
            [sum(map(_word, re.findall(r"\w+", text.lower())), np.zeros(48)) for text in texts]
        )


@cache
def _word(word: str) -> np.ndarray:
    subject = next((name for name, words in WORDS.items() if word in words.split()), word)
    return sum(
        np.random.default_rng(zlib.crc32(it.encode())).normal(size=48) for it in (word, subject)
    )


def gistmap(*words: object, **options) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "gistmap", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def shown(folder: Path) -> dict[str, bytes]:
    """The files that a user opens."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def assert_agrees(model, embeddings=None) -> None:
    """The labels, both tables and the predictions tell one story."""
    names = {topic.id: topic.name for topic in model.topics_}
    labels, table = model.labels_, model.document_table().to_pydict()
    texts = model.result_.documents.texts
    assert len({name.casefold() for name in names.values() if name}) == len(names)
    assert table["topic"] == labels.tolist()
    assert table["topic_name"] == [names.get(label, "") for label in labels]
    assert set(labels) | set(table["second_topic"]) <= {-1, *names}
    assert all(
        first != second
        for first, second in zip(labels, table["second_topic"], strict=True)
        if first >= 0
    )
    assert model.topic_table()["size"].to_pylist() == [(labels == topic).sum() for topic in names]
    assert (model.predict(texts, embeddings=embeddings) == labels).all()
    best = model.classes_[model.predict_proba(texts, embeddings=embeddings).argmax(axis=1)]
    assert (best == labels)[labels >= 0].all()
    for topic in model.topics_:
        own = {text for text, label in zip(texts, labels, strict=True) if label == topic.id}
        assert set(topic.examples) <= own
        assert len(set(topic.examples)) == len(topic.examples) >= min(len(own), 1)
