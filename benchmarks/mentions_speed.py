"""Time and memory with mentions: beside BERTopic on the same sentences, and at ten times the size.

python -m benchmarks.mentions_speed FEEDBACK_FOLDER bertopic [NAME...]
python -m benchmarks.mentions_speed FEEDBACK_FOLDER scale [--reviews N] [--effort LEVEL]
"""

import argparse
import random
import tempfile
from pathlib import Path

from icu4py.breakers import SentenceBreaker

from benchmarks import peers
from benchmarks.corpora import Labelled
from benchmarks.feedback import FIVE, load, theme_score
from benchmarks.process import GISTMAP, WORK, Cost, measure


def sentences_of(text: str) -> list[str]:
    return [it.strip() for it in SentenceBreaker(text, "en") if it.strip()]


def cluster(name: str, texts: list[str], *options: str) -> Cost:
    """The whole command, report included."""
    source = Labelled(name, texts, []).write(WORK / "texts")
    with tempfile.TemporaryDirectory() as folder:
        return measure([*GISTMAP, "cluster", source, "-o", Path(folder, "out"), *options])


def beside_bertopic(folder: Path, name: str) -> None:
    corpus = load(folder, name)
    cut = [(row, it) for row, text in enumerate(corpus.texts) for it in sentences_of(text)]
    sentences = Labelled(f"{name}-sentences", [it for _, it in cut], [])
    ours, theirs = cluster(name, corpus.texts), peers.run("bertopic", sentences, again=True)
    found: list[set[int]] = [set() for _ in corpus.texts]
    for (row, _), topic in zip(cut, theirs["reassigned"], strict=True):
        found[row].add(topic)
    print(
        f"{name}, {len(cut):,} sentences: {ours.seconds:.0f} s and {ours.peak_mb:.0f} MB, against "
        f"{theirs['seconds']:.0f} s and {theirs['peak_mb']:.0f} MB: "
        f"{theirs['seconds'] / ours.seconds:.1f} times as fast. "
        f"BERTopic's theme score is {theme_score(found, corpus.themes):.3f}",
        flush=True,
    )


def spliced_reviews(folder: Path, count: int) -> list[str]:
    """Reviews of six sentences, each made of the halves of two real ones, so that few repeat."""
    pool = [it.split() for text in load(folder, "hotels").texts for it in sentences_of(text)]
    draw = random.Random(0)

    def sentence() -> str:
        first, second = draw.sample(pool, 2)
        return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])

    return [" ".join(sentence() for _ in range(6)) for _ in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("part", choices=["bertopic", "scale"])
    parser.add_argument("names", nargs="*", default=FIVE)
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--effort", default="normal")
    asked = parser.parse_args()
    if asked.part == "bertopic":
        for name in asked.names:
            beside_bertopic(asked.folder, name)
        return
    for count in (asked.reviews // 10, asked.reviews):
        texts = spliced_reviews(asked.folder, count)
        cost = cluster(f"reviews-{count}", texts, "--effort", asked.effort)
        print(f"{count:,} reviews: {cost}", flush=True)


if __name__ == "__main__":
    main()
