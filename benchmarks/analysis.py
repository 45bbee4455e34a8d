"""Whether stability foretells what refits do, whether intervals cover, and what analyses cost.

python -m benchmarks.analysis CORPUS_FOLDER PART...
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse, stats

from benchmarks import feedback
from benchmarks.corpora import load
from gistmap import GistMap, read
from gistmap.analysis import chance, regression
from gistmap.analysis.crossing import membership
from gistmap.analysis.findings import find_findings
from gistmap.analysis.stability import stability
from gistmap.analysis.table import summary_tables
from gistmap.arrays import one_hot
from gistmap.io.arrow import table_of
from gistmap.views.encoder import load_encoder

REFITS = 8


def _cuts(folder: Path) -> Iterator[tuple[str, list[str], dict[str, object]]]:
    """None of these shaped the measure."""
    arxiv = load(folder, "arxiv-big")
    for field in ("cs.AI", "math.AP", "cs.LG"):
        papers = [text for text, it in zip(arxiv.texts, arxiv.labels, strict=True) if it == field]
        yield field, papers[:850], {}
    yield "stackoverflow", load(folder, "stackoverflow").texts[:1500], {}
    yield "biomedical", load(folder, "biomedical").texts[:1500], {}
    yield "searchsnippets", load(folder, "searchsnippets").texts[:1500], {"encoder": "none"}
    yield "bbc", load(folder, "bbc").texts[:850], {"method": "words", "n_topics": 12}


class _Remembering:
    """The default encoder, which reads each text only once over all the refits."""

    def __init__(self) -> None:
        self._known: dict[str, np.ndarray] = {}

    def encode(self, texts: list[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known |= zip(new, load_encoder("auto", "en").encode(new, 48), strict=True)
        return np.array([self._known[text] for text in texts])


def _recurrence(model: GistMap, texts: list[str], options: dict[str, object]) -> np.ndarray:
    """Refits by topics: the Jaccard index with the closest topic of a refit on four fifths."""
    result, found = model.result_, []
    own = membership(result, None)
    vectors = None if result.has_mentions else result.texts.features.unit_vectors
    for seed in range(1, REFITS + 1):
        rows = np.random.default_rng(seed).permutation(len(texts))[: len(texts) * 4 // 5]
        given = None if vectors is None else vectors[result.labelling.main_texts[rows]]
        refit = GistMap(random_state=seed, **options)
        other = membership(refit.fit([texts[it] for it in rows], embeddings=given).result_, None)
        shared = (own[rows].T @ other).toarray()
        either = own[rows].sum(axis=0)[:, None] + other.sum(axis=0) - shared
        found.append((shared / np.maximum(either, 1)).max(axis=1))
    return np.array(found)


def _judged(name: str, texts: list[str], options: dict[str, object]) -> list[list[float]]:
    """For each topic: its mean overlap with refits, then four guesses at that."""
    started = time.process_time()
    model = GistMap(**options).fit(texts)
    fitted = time.process_time()
    ours = stability(model.result_)
    cost = (time.process_time() - fitted) / (fitted - started)
    first, *others = _recurrence(model, texts, options)
    said = model.result_.labelling.mentions
    sure = [said["confidence"][said["topic"] == it.id].mean() for it in model.topics_]
    sizes = [it.share for it in model.topics_]
    rows = np.column_stack([np.mean(others, axis=0), ours, first, sure, sizes])[~np.isnan(ours)]
    rho = stats.spearmanr(rows[:, 0], rows[:, 1])[0]
    print(f"{name}: {len(rows)} topics, rho {rho:.2f}, {cost:.1%} of the fit", flush=True)
    return rows.tolist()


def refits(folder: Path) -> None:
    """Stability, and three other guesses, against the mean overlap with real refits."""
    _compare([row for cut in _cuts(folder) for row in _judged(*cut)])


def mentions(folder: Path) -> None:
    """The same with mentions, on a folder of feedback corpora."""
    options = {"mentions": True, "encoder": _Remembering()}
    cuts = ((name, feedback.load(folder, name).texts[:1000]) for name in ("phones", "courses"))
    _compare([row for name, texts in cuts for row in _judged(name, texts, options)])


def _compare(rows: list[list[float]]) -> None:
    truth, *guesses = np.transpose(rows)
    for name, guess in zip(("stability", "one refit", "confidence", "size"), guesses, strict=True):
        rho, error = stats.spearmanr(truth, guess)[0], np.abs(truth - guess).mean()
        print(f"{name}: rho {rho:.2f}, mean error {error:.2f}")
    for low, high in ((0, 0.5), (0.5, 0.75), (0.75, 1.01)):
        some = truth[(low <= guesses[0]) & (guesses[0] < high)]
        print(
            f"from {low}: {len(some)} topics, {some.mean():.2f}, {(some > 0.5).mean():.0%} over .5"
        )


def coverage(_: Path) -> None:
    """2,000 draws of 500 documents and 20 topics, with scores that owe nothing to the topics."""
    random, shares = np.random.default_rng(0), np.geomspace(0.3, 0.015, 20)
    draws = {
        "stars": lambda: random.choice([1, 2, 3, 4, 5], 500, p=[0.15, 0.05, 0.05, 0.15, 0.6]),
        "yes or no": lambda: random.random(500) < 0.1,
        "amounts": lambda: random.lognormal(size=500),
    }
    designs = {
        regression.against_the_rest: lambda: one_hot(
            random.choice(20, 500, p=shares / shares.sum()), 20
        ),
        regression.others_held_equal: lambda: sparse.csr_array(random.random((500, 20)) < shares),
    }
    for estimate, design in designs.items():
        for name, scores in draws.items():
            found = [estimate(design().astype(float), scores() * 1.0) for _ in range(2000)]
            p_values = np.array([it.p_value for it in found])
            covered = (p_values[~np.isnan(p_values)] > 0.05).mean()
            false = np.mean([chance.discoveries(it).any() for it in p_values])
            print(f"{estimate.__name__}, {name}: {covered:.1%} cover, {false:.1%} find anything")


def cost(folder: Path) -> None:
    """Milliseconds on stackoverflow without an encoder, with a date, a group and a score."""
    texts, random = load(folder, "stackoverflow").texts, np.random.default_rng(0)
    columns = {
        "text": texts,
        "when": (np.datetime64("2020-01-01T00:00") + random.integers(0, 2e6, len(texts))).astype(
            str
        ),
        "shop": random.choice(list("abcdefgh"), len(texts)),
        "stars": random.integers(1, 6, len(texts)),
    }
    model = GistMap(50, encoder="none", date="when", groups=["shop"], score="stars")
    started = time.perf_counter()
    model.fit(read(table_of(columns), text="text"))
    print(f"fit: {1000 * (time.perf_counter() - started):.0f}")
    for name, edit in {
        "first": model.get_params,
        "rename": lambda: model.rename(0, "Mine"),
        "merge": lambda: model.merge(1, 2, 3),
    }.items():
        edit()
        result, times = replace(model.result_), []
        for work in (lambda it: it.topics, stability, summary_tables, find_findings):
            started = time.perf_counter()
            work(result)
            times.append(1000 * (time.perf_counter() - started))
        print(
            "{}: sizes {:.0f}, stability {:.0f}, tables {:.0f}, findings {:.0f}".format(
                name, *times
            )
        )


PARTS = {part.__name__: part for part in (refits, mentions, coverage, cost)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="+", metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        PARTS[name](arguments.folder)


if __name__ == "__main__":
    main()
