"""The scores of the mentions method: `python -m benchmarks.mentions FOLDER [NAME...]`."""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.feedback import FIVE, Feedback, code_score, load, theme_score, tone_score
from gistmap.mentions.clauses import Clauses, Encode
from gistmap.mentions.codebook import Code, learn_codebook
from gistmap.mentions.coding import UNKNOWN, assign_codes, learn_lessons
from gistmap.mentions.space import learn_space
from gistmap.mentions.subjects import find_subjects, second_topics
from gistmap.mentions.tone import TONE_NAMES, learn_tone
from gistmap.text.clauses import clause_table
from gistmap.text.corpus import tokenise
from gistmap.views.encoder import load_encoder

CODED_ROWS, DRAWS = 100, 5


def measure(corpus: Feedback, language: str, encode: Encode | None) -> dict[str, float]:
    """The scores, and the seconds from texts to topics and tones."""
    started = time.perf_counter()
    table = clause_table(corpus.texts, language)
    quotes = [corpus.texts[row][start:end] for row, start, end in table.tolist()]
    parts = Clauses(tokenise(quotes, language), table[:, 0], encode(quotes) if encode else None)
    space = learn_space(parts, encode)
    points = space.points(parts.corpus, parts.vectors)
    subjects = find_subjects(parts, space, points)
    seconds = second_topics(points, subjects.labels, subjects.centres)
    model = learn_tone(parts, encode)
    tones = model.tones(parts) if model else np.zeros(len(parts), int)
    figures = {"seconds": time.perf_counter() - started, "topics": len(subjects.centres)}

    def mentions(*labellings: np.ndarray) -> list[list[tuple[int, str]]]:
        found: list[list[tuple[int, str]]] = [[] for _ in corpus.texts]
        for labels in labellings:
            for part in np.flatnonzero(labels >= 0):
                found[parts.documents[part]].append((labels[part], TONE_NAMES[tones[part]]))
        return found

    both = mentions(subjects.labels, seconds)
    for name, found in (("theme", both), ("first only", mentions(subjects.labels))):
        figures[name] = theme_score([{it for it, _ in some} for some in found], corpus.themes)
    figures["tone"] = tone_score(both, corpus.themes)

    names = corpus.theme_names
    codes = [Code(name.replace("_", " ")) for name in names]
    book = learn_codebook(codes, parts, space, points, encode)
    odds = book.log_odds(parts.corpus, points, space)
    truth = np.array([[name in themes for name in names] for themes in corpus.themes])

    def scored(odds: np.ndarray, rows: np.ndarray) -> tuple[float, float]:
        """The code score, and the share that are right of mentions given about 0.9."""
        confidence = assign_codes(odds, parts.documents)
        found: list[set[str]] = [set() for _ in corpus.texts]
        for part, code in np.argwhere(confidence):
            found[parts.documents[part]].add(names[code])
        sure = (abs(confidence - 0.9) < 0.05) & np.isin(parts.documents, rows)[:, None]
        score = code_score([found[row] for row in rows], [corpus.themes[row] for row in rows])
        return score, float(truth[parts.documents][sure].mean()) if sure.any() else np.nan

    figures["names"], figures["names at .9"] = scored(odds, np.arange(len(truth)))
    draws = []
    for seed in range(DRAWS):
        given, others = np.split(np.random.default_rng(seed).permutation(len(truth)), [CODED_ROWS])
        coded = np.full(truth.shape, UNKNOWN)
        coded[given] = truth[given]
        lessons = learn_lessons(coded, odds, parts, space, points)
        draws.append(scored(lessons.log_odds(odds, parts, space, points), others))
    figures["coded"], figures["coded at .9"] = np.mean(draws, axis=0)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=FIVE)
    parser.add_argument("--encoder", default="auto")
    parser.add_argument("--language", default="en")
    asked = parser.parse_args()
    encode = None if asked.encoder == "none" else load_encoder(asked.encoder, asked.language).encode
    for name in asked.names:
        figures = measure(load(asked.folder, name), asked.language, encode)
        print(
            name, *(f"{key} {value:.3g}" for key, value in figures.items()), sep=" | ", flush=True
        )


if __name__ == "__main__":
    main()
