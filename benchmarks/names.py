"""The verdicts on topic names, and the time that naming takes.

python -m benchmarks.names                          counts the verdicts
python -m benchmarks.names CORPUS_FOLDER NAME...    prints topics to judge, and times their naming

`name-verdicts.tsv` holds model-labelled verdicts on two names for each node: this namer's, and
that of 0.2.0's, which had lists of subjects. Develop no rule on its corpora.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.corpora import load
from benchmarks.process import WORK
from gistmap.arrays import renumber
from gistmap.edit.revise import job_for
from gistmap.fit.fit import fit
from gistmap.io import read
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.naming.describe import Describer

VERDICTS = Path(__file__).with_name("name-verdicts.tsv")
TEXTS_SHOWN, TEXT_LENGTH = 10, 90


def count_verdicts() -> None:
    with VERDICTS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    cuts = {(row["level"], row["corpus"]): None for row in rows if row["level"] == "topic"}
    for level, corpus in [*cuts, ("topic", ""), ("subtopic", ""), ("parent", "")]:
        own = [row for row in rows if row["level"] == level and corpus in ("", row["corpus"])]
        now, listed = (Counter(row[it] for row in own) for it in ("verdict", "listed_verdict"))
        print(f"{corpus or 'all'}, {len(own)} {level}s: {dict(now)}; 0.2.0's {dict(listed)}")


def show_topics(result: Result) -> None:
    """Each name with what a reader needs to judge it."""
    chance = np.random.default_rng(0)
    for topic in result.topics:
        print(topic.name, topic.size, ", ".join(topic.keywords), sep="\t")
        for text in result.cleaned(chance.permutation(result.texts_in([topic.id]))[:TEXTS_SHOWN]):
            print("\t" + " ".join(text.split())[:TEXT_LENGTH])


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("names", nargs="*")
    parser.add_argument("-k", type=int, help="the number of topics, if not chosen by gistmap")
    arguments = parser.parse_args()
    if not arguments.names:
        count_verdicts()
    for name in arguments.names:
        source = load(arguments.folder, name).write(WORK / "texts")
        result = fit(read(str(source)), Settings().changed(n_topics=arguments.k))
        show_topics(result)
        print(f"# {name}: named in {naming_seconds(result):.2f} s of CPU time", flush=True)


if __name__ == "__main__":
    main()
