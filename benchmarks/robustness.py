"""Does accuracy hold over seeds, on other cuts, and in two languages?

python -m benchmarks.robustness CORPUS_FOLDER seeds|cuts|mixed
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score as ami

from benchmarks import corpora, peers
from benchmarks.corpora import Labelled
from benchmarks.process import WORK
from gistmap import GistMap
from gistmap.views.encoder import load_encoder

CACHE = WORK / "vectors"
_UMAP = """
import sys, numpy, umap
reducer = umap.UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine")
for path in sys.argv[1:]:
    numpy.save(path, reducer.fit_transform(numpy.load(path)))
"""


def seeds(folder: Path) -> None:
    print("| corpus | AMI, seeds 0-4 | range | topics | furthest from their mean |")
    for name in corpora.TEN:
        corpus = corpora.load(folder, name)
        models = [GistMap(cache=CACHE, random_state=seed) for seed in range(5)]
        found = [model.fit_predict(corpus.texts) for model in models]
        scores, ks = [ami(corpus.labels, each) for each in found], [max(f) + 1 for f in found]
        spread = max(abs(k / mean(ks) - 1) for k in ks)
        cells = f"{mean(scores):.3f} | {np.ptp(scores):.3f} | {min(ks)}-{max(ks)} | {spread:.0%}"
        print(f"| {name} | {cells} |", flush=True)


def other_cuts(folder: Path) -> Iterator[Labelled]:
    random = np.random.default_rng(2027)

    def cut(corpus: Labelled, sizes: list[int], name: str) -> Labelled:
        labels = np.array(corpus.labels)
        classes, counts = np.unique(labels, return_counts=True)
        chosen = random.permutation(classes[counts >= max(sizes)])
        rows = [
            random.permutation(np.flatnonzero(labels == label))[:size]
            for label, size in zip(chosen, sizes, strict=False)
        ]
        return corpus.take(np.concatenate(rows).tolist(), name)

    def titles(corpus: Labelled) -> Labelled:
        return Labelled(corpus.name, [t.partition("\n")[0] for t in corpus.texts], corpus.labels)

    def skewed(classes: int, largest: int) -> list[int]:
        return [largest // rank for rank in range(1, classes + 1)]

    news, arxiv = corpora.load(folder, "20ng"), corpora.load(folder, "arxiv-big")
    yield cut(news, [25] * 4, "20ng, 4 groups of 25")
    yield cut(news, skewed(8, 300), "20ng, 8 skewed groups")
    yield cut(corpora.load(folder, "banking77"), [25] * 20, "banking77, 20 intents of 25")
    yield cut(corpora.load(folder, "stackoverflow"), skewed(12, 600), "stackoverflow, 12 skewed")
    yield cut(corpora.load(folder, "searchsnippets"), [60] * 5, "searchsnippets, 5 of 60")
    yield titles(corpora.load(folder, "bbc")).take(list(range(1500)), "bbc, titles")
    yield cut(arxiv, [60] * 15, "arxiv, 15 categories of 60")
    yield titles(cut(arxiv, [80] * 30, "arxiv titles, 30 categories of 80"))


def cuts(folder: Path) -> None:
    """The peers' stages run on our encoder's vectors of the whole text, up to 256 pieces."""
    chosen = list(other_cuts(folder))
    vectors = [load_encoder("auto").encode(corpus.texts, 256) for corpus in chosen]
    paths = [WORK / f"cut-{number}.npy" for number in range(len(chosen))]
    for path, points in zip(paths, vectors, strict=True):
        np.save(path, points)
    subprocess.run([peers.python(), "-c", _UMAP, *paths], check=True, capture_output=True)
    print("| cut | gistmap | gistmap -k | MiniLM + k-means | MiniLM + UMAP + k-means |")
    for corpus, points, path in zip(chosen, vectors, paths, strict=True):
        ours = [GistMap(k, cache=CACHE).fit_predict(corpus.texts) for k in ("auto", corpus.k)]
        peer = KMeans(corpus.k, n_init=5, random_state=0)
        found = [*ours, peer.fit_predict(points), peer.fit_predict(np.load(path))]
        print(f"| {corpus.name} | {' | '.join(f'{ami(corpus.labels, f):.3f}' for f in found)} |")


def mixed(folder: Path) -> None:
    """The sections that an English corpus and another one share, as one corpus."""
    shared = {
        ("bbc", "gnad-de", 150): "sport=Sport business=Wirtschaft tech=Web entertainment=Kultur",
        ("agnews", "thucnews-zh", 200): (
            "Sports=sports Business=finance Sci/Tech=science World=politics"
        ),
    }
    print("| corpus | AMI with the sections | with the languages | told k | with the languages |")
    for (*names, most), pairs in shared.items():
        rows = []
        for side, name in enumerate(names):
            corpus = corpora.load(folder, name).capped(1, most, name)
            sections = [pair.split("=")[side] for pair in pairs.split()]
            labelled = zip(corpus.texts, corpus.labels, strict=True)
            rows += [(text, sections.index(it), side) for text, it in labelled if it in sections]
        texts, *truths = zip(*rows, strict=True)
        found = [GistMap(k).fit_predict(list(texts)) for k in ("auto", len(sections))]
        cells = (f"{ami(truth, labels):.3f}" for labels in found for truth in truths)
        print(f"| {' and '.join(names)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    {"seeds": seeds, "cuts": cuts, "mixed": mixed}[sys.argv[2]](Path(sys.argv[1]))
