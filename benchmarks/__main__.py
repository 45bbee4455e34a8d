"""Accuracy, whole-process time and peak memory, for gistmap beside its peers.

python -m benchmarks CORPUS_FOLDER [--corpora NAME...] [--levels NAME...] [--peers NAME...]
                                   [--again] [--cache] [--plot FILE]
"""

import argparse
import csv
import json
import tempfile
from itertools import product
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from benchmarks import corpora, peers
from benchmarks.peer import PEERS
from benchmarks.process import GISTMAP, WORK, measure

LEVELS = {
    "low": ["--effort", "low"],
    "normal": [],
    "high": ["--effort", "high"],
    "none": ["--encoder", "none"],
}
RATIOS = [("normal", "bertopic"), ("high", "bertopic"), ("low -k", "sib"), ("low", "static-evoc")]
FORMS = {"ami": ".3f", "nmi": ".3f", "topics": "d", "seconds": ".1f", "cpu_seconds": ".1f"}
FORMS |= {"peak_mb": ".0f"}
Figures = dict[str, dict[str, float]]


def run_gistmap(corpus: corpora.Labelled, *flags: object) -> dict[str, Any]:
    """The command on defaults, report included, into a fresh folder."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out"
        cost = measure([*GISTMAP, "cluster", corpus.write(WORK / "texts"), "-o", out, *flags])
        csv.field_size_limit(2**31 - 1)
        with (out / "documents.csv").open(encoding="utf-8-sig", newline="") as file:
            labels = [int(row["topic"]) for row in csv.DictReader(file)]
    return {"labels": labels} | vars(cost)


def run_all(corpus: corpora.Labelled, asked: argparse.Namespace) -> Figures:
    runs, cache = {}, ["--cache", WORK / "vectors"] if asked.cache else []
    for level in asked.levels:
        runs[f"gistmap {level}"] = run_gistmap(corpus, *LEVELS[level], *cache)
        runs[f"gistmap {level} -k"] = run_gistmap(corpus, *LEVELS[level], *cache, "-k", corpus.k)
    for peer in asked.peers:
        runs[peer] = run = peers.run(peer, corpus, again=asked.again)
        if "reassigned" in run:
            runs[f"{peer}, reassigned"] = run | {"labels": run["reassigned"]}
    return {
        name: {
            "ami": adjusted_mutual_info_score(corpus.labels, run["labels"]),
            "topics": len(set(run["labels"]) - {-1}),
            "nmi": normalized_mutual_info_score(corpus.labels, run["labels"]),
            "seconds": run["seconds"],
            "cpu_seconds": run["cpu_seconds"],
            "peak_mb": run["peak_mb"],
        }
        for name, run in runs.items()
    }


def show(results: dict[str, Figures], figure: str, form: str) -> None:
    names = list(next(iter(results.values())))
    print(f"\n| {figure} | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    rows = {corpus: [runs[name][figure] for name in names] for corpus, runs in results.items()}
    if figure in ("ami", "nmi"):
        rows["mean"] = [mean(column) for column in zip(*rows.values(), strict=True)]
    for corpus, row in rows.items():
        print(f"| {corpus} | {' | '.join(format(value, form) for value in row)} |")


def show_ratio(results: dict[str, Figures], ours: str, theirs: str, figure: str) -> None:
    if all({ours, theirs} <= set(runs) for runs in results.values()):
        ratios = {name: runs[theirs][figure] / runs[ours][figure] for name, runs in results.items()}
        each = ", ".join(f"{name} {ratio:.1f}" for name, ratio in ratios.items())
        overall = geometric_mean(ratios.values())
        print(f"\nIn {figure}, {ours} is {overall:.1f} times as fast as {theirs}: {each}")


def plot(results: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for name in next(iter(results.values())):
        seconds = geometric_mean(runs[name]["seconds"] for runs in results.values())
        ami = mean(runs[name]["ami"] for runs in results.values())
        axes.scatter(seconds, ami, color="#0072b2" if name.startswith("gistmap") else "#888888")
        axes.annotate(name, (seconds, ami), xytext=(6, -3), textcoords="offset points")
    axes.set(xscale="log", xlabel="Seconds (geometric mean)", ylabel="AMI (mean)")
    axes.margins(x=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpora", nargs="+", default=corpora.TEN, help="or `timed` for six")
    parser.add_argument("--levels", nargs="+", default=list(LEVELS), choices=LEVELS)
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--again", action="store_true", help="do not reuse the peers' results")
    parser.add_argument("--cache", action="store_true", help="keep our vectors; voids our times")
    parser.add_argument("--plot", type=Path, help="draw accuracy against time")
    arguments = parser.parse_args()
    names = corpora.TIMED if arguments.corpora == ["timed"] else arguments.corpora
    chosen = [corpora.load(arguments.folder, name) for name in names]
    warm_up = chosen[0].take(list(range(300)), f"warm-up-{chosen[0].name}")
    for level in arguments.levels:  # each fetches and compiles once, which is not timed
        run_gistmap(warm_up, *LEVELS[level])
    for peer in arguments.peers:
        peers.run(peer, warm_up)
    results = {each.name: run_all(each, arguments) for each in chosen}
    (WORK / "latest.json").write_text(json.dumps(results, indent=1))
    for figure, form in FORMS.items():
        show(results, figure, form)
    for (ours, theirs), figure in product(
        RATIOS * (not arguments.cache), ("seconds", "cpu_seconds")
    ):
        show_ratio(results, f"gistmap {ours}", theirs, figure)
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
