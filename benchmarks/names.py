"""Topic names beside BERTopic's, with the verdicts on them, and the time that naming takes.

python -m benchmarks.names CORPUS_FOLDER [NAME...]

`name-verdicts.tsv` holds a model-labelled verdict for each name that has been read. Names without
one are printed as lines for that file, with their topic's size, classes and keywords.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.corpora import Labelled, load
from benchmarks.process import WORK
from gistmap.arrays import renumber
from gistmap.edit.revise import job_for
from gistmap.fit.fit import fit
from gistmap.io import read
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.naming.describe import Describer

CORPORA = ["agnews", "banking77", "bbc", "stackoverflow", "20ng", "tweet"]
OTHERS = [
    "gnad-de",
    "thucnews-zh",
    "r20200",
    "searchsnippets",
    "stackexchange-titles",
    "biomedical",
]
"""Read without BERTopic's names beside them."""
HELD_OUT = ["arxiv-balanced", "arxiv-6000"]
"""First read when the naming rules were finished. Keep it so: develop on the others."""
VERDICTS = Path(__file__).with_name("name-verdicts.tsv")
PEER_SAMPLE = 20


def load_with_k(folder: Path, name: str) -> tuple[Labelled, int | None]:
    """A corpus, and the number of topics if it is not left to gistmap."""
    if name == "arxiv-balanced":
        return load(folder, "arxiv-big").capped(60, 60, name), None
    if name == "arxiv-6000":  # three subjects make up most of it, which are too few names to count
        return load(folder, "arxiv-big").take(list(range(6000)), name), 30
    return load(folder, name), None


def classes(corpus: Labelled, labels: np.ndarray, topic: int) -> str:
    rows = np.flatnonzero(labels == topic)
    common = Counter(corpus.labels[row] for row in rows).most_common(2)
    return f"{len(rows)}: " + ", ".join(f"{label} {count}" for label, count in common)


def our_names(corpus: Labelled, result: Result) -> dict[str, str]:
    """Each name with what a reader needs to judge it."""
    labels = result.labelling.topics
    return {
        topic.name: f"{classes(corpus, labels, topic.id)}; {', '.join(topic.keywords)}"
        for topic in result.topics
    }


def peer_names(corpus: Labelled) -> dict[str, str]:
    """Evenly spaced in BERTopic's order of size, without its outliers."""
    run = peers.run("bertopic", corpus)
    names = [name for name in run["names"] if not name.startswith("-1_")]
    chosen = np.unique(np.linspace(0, len(names) - 1, PEER_SAMPLE).round().astype(int))
    return {names[topic]: classes(corpus, np.array(run["labels"]), topic) for topic in chosen}


def naming_seconds(result: Result) -> float:
    """The least CPU time of three runs, for all three levels, from the tokenised texts."""
    job, topics = job_for(result, np.arange(len(result.texts))), list(result.tree.names)
    _ = job.corpus.stem_counts  # the method has counted these already
    parents = {topic.id: topic.parent for topic in result.topics}
    families = renumber(np.array([parents[it] for it in topics]))
    leaves, times = result.predictions["leaf"], []
    for _ in range(3):
        started = time.process_time()
        describer = Describer(result.featurizer, job.corpus, job.vectors, leaves, rename=True)
        describer.parents(describer.nodes(result.tree, topics), topics, families)
        times.append(time.process_time() - started)
    return min(times)


def report(corpus: str, system: str, names: dict[str, str]) -> None:
    with VERDICTS.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        verdicts = {row["name"]: row["verdict"] for row in rows if row["corpus"] == corpus}
    tally = Counter(verdicts.get(name, "unread") for name in names)
    print(f"# {corpus}, {system}: {len(names)} names, {dict(sorted(tally.items()))}")
    for name in (name for name in names if name not in verdicts):
        print(corpus, name, "?", names[name], sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=CORPORA + OTHERS + HELD_OUT)
    parser.add_argument("-k", type=int, help="the number of topics, if not chosen by gistmap")
    arguments = parser.parse_args()
    for name in arguments.names:
        corpus, k = load_with_k(arguments.folder, name)
        result = fit(
            read(str(corpus.write(WORK / "texts"))), Settings().changed(n_topics=arguments.k or k)
        )
        report(name, "gistmap", our_names(corpus, result))
        if name in CORPORA:
            report(name, "BERTopic", peer_names(corpus))
        print(f"# {name}: named in {naming_seconds(result):.2f} s of CPU time", flush=True)


if __name__ == "__main__":
    main()
