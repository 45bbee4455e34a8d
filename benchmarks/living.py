"""Updates, no-topic answers, seeds, confidence and the cost of edits.

python -m benchmarks.living CORPUS_FOLDER [PART...] [--cache FOLDER]
"""

import argparse
import resource
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.corpora import TIMED, Labelled, load
from benchmarks.process import GISTMAP, measure
from gistmap import GistMap
from gistmap.views.encoder import load_encoder

SEEDED = ["agnews", "bbc", "stackoverflow", "banking77"]
WITHHELD = [("sci.space", "rec.sport.hockey"), ("sci.med", "misc.forsale")]


@dataclass(frozen=True)
class Bench:
    folder: Path
    vectors: Path | None

    @cache  # noqa: B019 (there is only one)
    def corpus(self, name: str) -> Labelled:
        return load(self.folder, name)

    def fit(self, texts: list[str], labels: object = None, **options: object) -> GistMap:
        return GistMap(cache=self.vectors, **options).fit(texts, labels)


def update(bench: Bench) -> None:
    """Fit on four fifths of 18 groups; update with the last fifth and the two other groups."""
    corpus = bench.corpus("20ng")
    texts, classes = np.array(corpus.texts, object), np.array(corpus.labels)
    for groups in WITHHELD:
        later = np.isin(classes, groups) | (np.arange(len(texts)) % 5 == 0)
        model = bench.fit(texts[~later].tolist())
        before, ids = model.labels_, model.classes_
        model.partial_fit(texts[later].tolist())
        in_new = ~np.isin(model.predict(texts[later].tolist()), [-1, *ids])
        shares = [f"{name} {in_new[classes[later] == name].mean():.1%}" for name in groups]
        others = in_new[~np.isin(classes[later], groups)].mean()
        changed = (model.labels_[: len(before)] != before).sum()
        names = [topic.name for topic in model.topics_ if topic.id not in ids]
        print(
            f"in new topics: {', '.join(shares)}, others {others:.1%}; {changed} changed; {names}"
        )


def no_topic(bench: Bench) -> None:
    """Fit on half of banking77."""
    texts = bench.corpus("banking77").texts
    for encoder in ("auto", "none"):
        model = bench.fit(texts[::2], encoder=encoder)
        own, news = (model.predict(it) < 0 for it in (texts[1::2], bench.corpus("agnews").texts))
        print(f"encoder {encoder}: agnews {news.mean():.1%}, unseen banking77 {own.mean():.1%}")


def seeds(bench: Bench) -> None:
    """Accuracy. Unseeded topics get their best one-to-one match; seeds must hit by name."""
    rows = []
    print("corpus: seeded, unseeded, both told k, nearest name, 5% of labels known")
    for name in SEEDED:
        corpus = bench.corpus(name)
        names, gold = np.unique(corpus.labels, return_inverse=True)
        row = []
        for k in ("auto", corpus.k):
            seeded = bench.fit(corpus.texts, n_topics=k, seed_topics=names.tolist())
            table = contingency_matrix(gold, bench.fit(corpus.texts, n_topics=k).labels_)
            matched = table[linear_sum_assignment(table, maximize=True)].sum() / len(gold)
            row += [(seeded.labels_ == gold).mean(), matched]
        result = seeded.result_
        encoded = load_encoder("auto", "en").encode([it.replace("_", " ") for it in names], 48)
        nearest = (result.texts.features.unit_vectors @ encoded.T).argmax(axis=1)[
            result.labelling.main_texts
        ]
        hidden = np.arange(len(gold)) % 20 > 0
        model = bench.fit(corpus.texts, np.where(hidden, -1, gold))
        given = {topic.id: topic.name for topic in model.topics_}
        named = np.array([given.get(label, "") for label in model.labels_])
        rows.append([*row, (nearest == gold).mean(), (named == gold.astype(str))[hidden].mean()])
        print(name, np.round(rows[-1], 3), flush=True)
    print("mean", np.round(np.mean(rows, axis=0), 3))


def halves(bench: Bench) -> None:
    """Fit on half, told k. A document is right if its class is its topic's commonest."""
    for name in TIMED:
        corpus = bench.corpus(name)
        gold = np.unique(corpus.labels, return_inverse=True)[1]
        model = bench.fit(corpus.texts[::2], n_topics=corpus.k)
        labels, predicted = model.labels_, model.predict(corpus.texts[1::2])
        fitted, other = map(
            adjusted_mutual_info_score, (gold[::2], gold[1::2]), (labels, predicted)
        )
        class_of = np.array(
            [np.bincount(gold[::2][labels == it]).argmax() for it in model.classes_]
        )
        confidence, right = (
            model.confidence_[labels >= 0],
            (class_of[labels] == gold[::2])[labels >= 0],
        )
        fifths = np.array_split(right[np.argsort(confidence, kind="stable")], 5)
        print(
            f"{name}: AMI {fitted:.3f}, other half {other:.3f}; "
            f"no topic {(labels < 0).mean():.1%}, {(predicted < 0).mean():.1%}; "
            f"right by fifths of confidence {' '.join(f'{it.mean():.2f}' for it in fifths)}, "
            f"AUC {roc_auc_score(right, confidence):.2f}",
            flush=True,
        )


def cost(bench: Bench) -> None:
    """Whole commands on 20ng, without a cache, as shares of the run."""
    corpus = bench.corpus("20ng")
    rows = list(range(len(corpus.texts)))
    with tempfile.TemporaryDirectory() as scratch:
        folder, cut = Path(scratch), len(rows) // 101
        first, more = (
            corpus.take(it, name).write(folder)
            for it, name in ((rows[cut:], "a"), (rows[:cut], "b"))
        )
        out = folder / "out"
        run = _timed("cluster", first, "-o", out)
        print(f"cluster: {run[0]:.1f} s, {run[1]:.1f} s of CPU")
        edits = [("rename", 0, "Mine"), ("merge", 1, 2), ("split", 0), ("move", 1, 3), ("drop", 4)]
        for command, *words in [*edits, ("update", more), ("undo",)]:
            wall, cpu = _timed(command, out, *words)
            print(f"{command}: {wall:.1f} s, {wall / run[0]:.0%}; by CPU time {cpu / run[1]:.0%}")


def _timed(*words: object) -> tuple[float, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = measure([*GISTMAP, *words]).seconds
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (update, no_topic, seeds, halves, cost)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    for name in arguments.parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        PARTS[name](Bench(arguments.folder, arguments.cache))


if __name__ == "__main__":
    main()
