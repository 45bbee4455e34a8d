"""Each method's time and memory on all of 20 Newsgroups and on a tenth, as whole commands.

    python -m benchmarks.reproduction.scale CORPORA [METHOD...]

The baseline is scikit-learn's TF-IDF, LSA and k-means. Times are CPU seconds on one thread.
"""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpora import load
from benchmarks.process import GISTMAP, measure
from benchmarks.reproduction.lab import show
from gistmap.methods import classic, ensembles, wordnet

PEER = Path(__file__).parents[1] / "peer.py"


def cost(command: Sequence[object]) -> tuple[float, float]:
    """CPU seconds, which other work on the machine disturbs least, and peak megabytes."""
    before = os.times()
    peak = measure(command).peak_mb
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), peak


def main(corpora: Path, methods: Sequence[str]) -> None:
    os.environ.update(GISTMAP_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    posts = load(corpora, "20ng")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        everything = posts.write(folder)
        tenth = posts.take(list(range(len(posts.texts) // 10)), "tenth").write(folder)
        peer = [sys.executable, PEER, "lsa", everything, posts.k, folder / "v", folder / "lsa"]
        baseline, peak = cost(peer)

        def row(method: str) -> list[str]:
            options = ["--method", method, "-k", posts.k, "-o", folder / "out"]
            small, _ = cost([*GISTMAP, "cluster", tenth, *options])
            large, peak = cost([*GISTMAP, "cluster", everything, *options])
            figures = (large, large / baseline, large / small)
            return [f"`{method}`", *(f"{each:.1f}" for each in figures), f"{peak:.0f}"]

        header = ["method", "seconds", "times the baseline", "times a tenth", "peak MB"]
        show(f"The baseline takes {baseline:.1f} s and {peak:.0f} MB", header, map(row, methods))


if __name__ == "__main__":
    ours = [method.name for module in (classic, wordnet, ensembles) for method in module.METHODS]
    main(Path(sys.argv[1]), sys.argv[2:] or ours)
