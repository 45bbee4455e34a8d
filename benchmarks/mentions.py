"""The scores for feedback: `python -m benchmarks.mentions FOLDER [NAME...]`."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks.feedback import FIVE, Feedback, code_score, load, theme_score, tone_score
from gistmap import GistMap, read

CODED_ROWS = 100


def by_document(table: pa.Table, count: int, *columns: str) -> list[list[tuple]]:
    found: list[list[tuple]] = [[] for _ in range(count)]
    for row, *cells in zip(*(table[it].to_pylist() for it in ("row", *columns)), strict=True):
        found[row - 1].append(tuple(cells))
    return found


def discovered(corpus: Feedback, **options: object) -> dict[str, float]:
    """With default settings; and the theme score where half of the texts are new to the model."""
    model, count = GistMap(**options).fit(corpus.texts), len(corpus.texts)
    half = GistMap(**options).fit(corpus.texts[::2])
    found = by_document(model.mention_table(), count, "topic", "tone")
    later = by_document(half.mentions(corpus.texts), count, "topic", "tone")
    whole, halved = ([{topic for topic, _ in own} for own in it] for it in (found, later))
    return {
        "topics": len(model.topics_),
        "theme": theme_score(whole, corpus.themes),
        "tone": tone_score(found, corpus.themes),
        "theme, fitted half": theme_score(halved[::2], corpus.themes[::2]),
        "other half": theme_score(halved[1::2], corpus.themes[1::2]),
    }


def coded(corpus: Feedback, given: int, draw: int, **options: object) -> tuple[float, float]:
    """The code score on the rows not `given`, and how many of the mentions near 0.9 are right."""
    themes = [{it.replace("_", " ") for it in own} for own in corpus.themes]
    order = np.random.default_rng(draw).permutation(len(themes)).tolist()
    known, scored = set(order[:given]), order[CODED_ROWS:]
    cells = [
        "; ".join(sorted(it)) or "none" if row in known else "" for row, it in enumerate(themes)
    ]
    table = read(pa.table({"text": corpus.texts, "codes": cells}), text="text")
    names = sorted(set().union(*themes))
    model = GistMap(seed_topics=names, only_seeds=True, coded="codes" if given else None, **options)
    found = by_document(model.fit(table).mention_table(), len(themes), "topic_name", "confidence")
    sure = [
        name in themes[row] for row in scored for name, it in found[row] if abs(it - 0.9) < 0.05
    ]
    codes = [{name for name, _ in found[row]} for row in scored]
    return code_score(codes, [themes[row] for row in scored]), float(np.mean(sure or [np.nan]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=FIVE)
    parser.add_argument("--encoder", default="auto")
    parser.add_argument(
        "--draws", type=int, default=3, help="Of the coded rows; 0 skips the codes."
    )
    parser.add_argument(
        "--cache", type=Path, default=Path(tempfile.gettempdir(), "gistmap-vectors")
    )
    asked = parser.parse_args()
    options = {"encoder": asked.encoder, "cache": asked.cache}
    for name in asked.names:
        corpus = load(asked.folder, name)
        figures = discovered(corpus, **options)
        if asked.draws:
            figures["names"], figures["right at .9"] = coded(corpus, 0, 0, **options)
            draws = [coded(corpus, CODED_ROWS, it, **options) for it in range(asked.draws)]
            figures["coded"], figures["coded, right at .9"] = np.mean(draws, axis=0)
        print(name, *(f"{key} {it:.3g}" for key, it in figures.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
