"""Labelled corpora: a folder of NAME.jsonl.xz files with the keys `text` and `label`."""

import json
import lzma
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

TIMED = ["tweet", "banking77", "agnews", "stackoverflow", "bbc", "20ng"]
TEN = sorted([*TIMED, "biomedical", "r20200", "searchsnippets", "stackexchange-titles"])


@dataclass(frozen=True)
class Labelled:
    """Texts with their classes."""

    name: str
    texts: list[str]
    labels: list[str]

    @property
    def k(self) -> int:
        return len(set(self.labels))

    def take(self, rows: list[int], name: str) -> "Labelled":
        return Labelled(name, [self.texts[i] for i in rows], [self.labels[i] for i in rows])

    def capped(self, at_least: int, at_most: int, name: str) -> "Labelled":
        """The first `at_most` documents of each class that has `at_least`."""
        sizes = Counter(self.labels)
        seen: Counter[str] = Counter()
        rows = []
        for row, label in enumerate(self.labels):
            seen[label] += 1
            if sizes[label] >= at_least and seen[label] <= at_most:
                rows.append(row)
        return self.take(rows, name)

    def write(self, folder: Path) -> Path:
        """Write the texts, without their labels, as JSON Lines."""
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.name}.jsonl"
        lines = (json.dumps({"text": text}) + "\n" for text in self.texts)
        path.write_text("".join(lines), encoding="utf-8")
        return path


def load(folder: Path, name: str) -> Labelled:
    if name == "r20200":
        return load(folder, "reuters").capped(20, 200, name)
    with lzma.open(folder / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return Labelled(name, [row["text"] for row in rows], [row["label"] for row in rows])
