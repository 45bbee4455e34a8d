"""Time, memory and quality on large corpora.

python -m benchmarks.scale CORPUS_FOLDER PART... [--encoder NAME]
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.corpora import Labelled, load
from benchmarks.loopback import cluster
from benchmarks.process import GISTMAP, WORK, Cost, measure
from gistmap import GistMap
from gistmap.cluster.graph import neighbours
from gistmap.fit.workers import workers_at
from gistmap.io.documents import as_documents
from gistmap.methods.space import Space
from gistmap.run.open_run import open_model
from gistmap.run.pipelines import assign_into
from gistmap.text.corpus import tokenise

HOME = WORK / "scale"
LABELLED = ["20ng", "biomedical", "searchsnippets", "stackoverflow"]
SENTENCE_SOURCES = ["arxiv-big", "20ng", "reuters", "bbc", "agnews", "biomedical", "stackoverflow"]


def abstracts(folder: Path, encoder: str) -> None:
    """All of arxiv-big against a tenth of it."""
    papers = load(folder, "arxiv-big")
    costs = [
        _cluster(papers.take(list(range(count)), f"abstracts-{count}").write(HOME), count, encoder)
        for count in (12_000, 120_000)
    ]
    print(f"ten times the texts took {costs[1].seconds / costs[0].seconds:.1f} times as long")


def sentences(folder: Path, encoder: str) -> None:
    """The curve up to a million distinct sentences."""
    for count in (10_000, 100_000, 1_000_000):
        _cluster(_sentences(folder, count), count, encoder)


def assign(folder: Path, encoder: str) -> None:
    """Memory against the size of the input."""
    model = _model_of_sentences(folder, encoder)
    for count in (100_000, 1_000_000):
        source, target = _sentences(folder, count), HOME / "assigned.csv"
        cost = measure([*GISTMAP, "assign", model, source, "-o", target, "--overwrite"])
        _show(f"assign {source.stem}", count, cost)


def quality(folder: Path, encoder: str) -> None:
    """The large path, made to start at a third of each corpus, against the exact one."""
    for corpus in (load(folder, name) for name in LABELLED):
        _compare(corpus, corpus.k, len(corpus.texts) // 3, encoder, seeds=3)


def quality_joined(folder: Path, encoder: str) -> None:
    """The same at the real limit, on those corpora as one."""
    every = [load(folder, name) for name in LABELLED]
    texts = [text for corpus in every for text in corpus.texts]
    joined = Labelled("joined", texts, [it.name + label for it in every for label in it.labels])
    _compare(joined, joined.k, GistMap().sample, encoder, seeds=2)


def shortcut(folder: Path, encoder: str) -> None:
    """What skipping the encoder saves and costs, on texts that the model has not seen."""
    for corpus in (load(folder, name) for name in LABELLED):
        seen = 2 * len(corpus.texts) // 3
        fitted = GistMap(corpus.k, encoder=encoder, cache=HOME / "vectors", sample=seen // 2 - 200)
        model, texts = fitted.fit(corpus.texts[:seen]).model_, corpus.texts[seen:]
        featurizer = model.featurizer
        terms = featurizer.terms(featurizer.tokenise(featurizer.unique(texts).texts))
        skipped = 1 - len(featurizer.shortcut.vectors(terms)[1]) / terms.shape[0]
        without, with_it = (
            adjusted_mutual_info_score(corpus.labels[seen:], each.label(as_documents(texts)).topics)
            for each in (replace(model, featurizer=replace(featurizer, shortcut=None)), model)
        )
        print(f"{corpus.name:16} skips {skipped:.0%}: AMI {without:.3f} to {with_it:.3f}")


def quality_full(folder: Path, encoder: str) -> None:
    """The large path against the exact one on all of arxiv-big."""
    _compare(load(folder, "arxiv-big"), 40, GistMap().sample, encoder, seeds=1)


def rare(folder: Path, encoder: str) -> None:
    """A subject that holds 0.2% of arxiv-big, with the number of topics left open."""
    papers, posts = load(folder, "arxiv-big"), load(folder, "20ng")
    count = round(0.002 * len(papers.texts))
    planted = [t for t, g in zip(posts.texts, posts.labels, strict=True) if "hockey" in g][:count]
    model = GistMap(encoder=encoder, cache=HOME / "vectors").fit(papers.texts[count:] + planted)
    topic, found = Counter(model.labels_[-count:].tolist()).most_common(1)[0]
    size, name = (model.labels_ == topic).sum(), model.model_.tree.names.get(topic, "no topic")
    print(f"{found} of {count} posts on hockey are in {name!r}, which holds {size} documents")


def exact_neighbours(folder: Path, encoder: str) -> None:
    """What approximate neighbours could save at most, at the largest size that uses any."""
    texts = load(folder, "arxiv-big").texts[: GistMap().sample]
    started = time.perf_counter()
    vectors = GistMap(encoder=encoder).fit(texts).result_.texts.features.unit_vectors
    whole = time.perf_counter() - started
    points = Space(tokenise(texts), vectors, 0).points
    started = time.perf_counter()
    neighbours(points, 15)
    print(f"exact neighbours: {time.perf_counter() - started:.2f} s of a fit of {whole:.1f} s")


def workers(folder: Path, encoder: str) -> None:
    """A second Dask worker's gain, against a second independent process's."""
    model, parts = _model_of_sentences(folder, encoder), HOME / "parts"
    texts = _distinct_sentences(folder)[-24_000:]
    for part in range(24):
        (parts / f"half={part % 2}").mkdir(parents=True, exist_ok=True)
        table = pa.table({"text": texts[part::24]})
        pq.write_table(table, parts / f"half={part % 2}" / f"{part}.parquet")
    halves = [parts / "half=0", parts / "half=1"]
    alone, side_by_side = _processes(model, [halves]), _processes(model, [[it] for it in halves])
    one, two = (_on_workers(model, parts, count) for count in (1, 2))
    print(f"processes: {alone:.1f} s, {side_by_side:.1f} s; workers: {one:.1f} s, {two:.1f} s")
    print(
        f"gain of a second process {alone / side_by_side:.2f}, of a second worker {one / two:.2f}"
    )


def _processes(model: Path, shares: list[list[Path]]) -> float:
    """Seconds for one-core processes to label a share each, not counting their start."""
    running = [
        subprocess.Popen(
            [sys.executable, "-c", _TIMED_ASSIGN, model, HOME / f"share-{number}.parquet", *share],
            env=os.environ | {"GISTMAP_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
        )
        for number, share in enumerate(shares)
    ]
    return max(float(process.communicate()[0]) for process in running)


_TIMED_ASSIGN = """
import sys, time
from pathlib import Path
from gistmap.run.pipelines import assign_into
from gistmap.parallel import HERE
from gistmap.run.open_run import open_model
model = open_model(Path(sys.argv[1]))
model.predict(["A first text loads the kernels."])
started = time.perf_counter()
assign_into(sys.argv[2], sys.argv[3:], {}, model, HERE)
print(time.perf_counter() - started)
"""


def _on_workers(folder: Path, parts: Path, count: int) -> float:
    """The same on a cluster. Sending the model to the workers is counted."""
    model = open_model(folder)
    with (
        tempfile.TemporaryDirectory() as scratch,
        cluster(Path(scratch), count) as started,
        workers_at(started.address) as remote,
    ):
        list(remote.map(model.predict, [["A first text loads the kernels."]] * 4 * count))
        began = time.perf_counter()
        assign_into(f"{scratch}/labelled", [str(parts)], {}, model, remote)
        return time.perf_counter() - began


def _compare(corpus: Labelled, k: int, sample: int, encoder: str, seeds: int) -> None:
    def scores(size: int) -> Iterator[float]:
        for seed in range(seeds):
            model = GistMap(k, encoder=encoder, cache=HOME / "vectors", random_state=seed)
            labels = model.set_params(sample=size).fit_predict(corpus.texts)
            yield adjusted_mutual_info_score(corpus.labels, labels)

    exact, large = (np.mean(list(scores(size))) for size in (len(corpus.texts), sample))
    print(f"{corpus.name:16} AMI {exact:.3f} exact, {large:.3f} from {sample:,}", flush=True)


def _cluster(source: Path, count: int, encoder: str) -> Cost:
    out = HOME / f"{source.stem}-topics"
    shutil.rmtree(out, ignore_errors=True)  # or its vectors would be reused
    cost = measure([*GISTMAP, "cluster", source, "-o", out, "--encoder", encoder])
    _show(source.stem, count, cost)
    return cost


def _show(what: str, count: int, cost: Cost) -> None:
    each = f"{cost.seconds / count * 1e6:,.0f} µs a text"
    print(f"{what:28}{cost.seconds:8.1f} s{cost.peak_mb:8,.0f} MB{each:>20}", flush=True)


def _model_of_sentences(folder: Path, encoder: str) -> Path:
    _cluster(_sentences(folder, 10_000), 10_000, encoder)
    return HOME / "sentences-10000-topics"


def _sentences(folder: Path, count: int) -> Path:
    name = f"sentences-{count}"
    if (HOME / f"{name}.jsonl").exists():
        return HOME / f"{name}.jsonl"
    return Labelled(name, _distinct_sentences(folder)[:count], []).write(HOME)


@cache
def _distinct_sentences(folder: Path) -> list[str]:
    """Of 4 to 60 words, shuffled."""
    texts = (text for name in SENTENCE_SOURCES for text in load(folder, name).texts)
    split = (it.split() for text in texts for it in re.split(r"(?<=[.!?])\s+|\n\n", text))
    found = list(dict.fromkeys(" ".join(words) for words in split if 4 <= len(words) <= 60))
    random.Random(0).shuffle(found)
    if len(found) < 1_000_000:
        raise SystemExit(f"{folder} holds only {len(found):,} sentences.")
    return found


PARTS = [abstracts, sentences, assign, workers, exact_neighbours]
PARTS += [quality, quality_joined, quality_full, shortcut, rare]


def main() -> None:
    parts = {part.__name__.replace("_", "-"): part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--encoder", default="auto")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.folder, arguments.encoder)


if __name__ == "__main__":
    main()
