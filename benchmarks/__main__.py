"""Accuracy, whole-process time and peak memory, for gistmap beside its peers.

python -m benchmarks CORPUS_FOLDER [--corpora NAME...] [--peers NAME...] [--again] [--plot FILE]
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from sklearn.metrics import adjusted_mutual_info_score

from benchmarks import corpora, peers
from benchmarks.process import GISTMAP, WORK, measure

PEERS = ["lsa", "sib", "minilm-kmeans", "bertopic-kmeans", "bertopic", "evoc"]
Figures = dict[str, dict[str, float]]


def run_gistmap(corpus: corpora.Labelled, *flags: object) -> dict[str, Any]:
    """The command on defaults, report included, into a fresh folder."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out"
        cost = measure([*GISTMAP, "cluster", corpus.write(WORK / "texts"), "-o", out, *flags])
        csv.field_size_limit(2**31 - 1)
        with (out / "documents.csv").open(encoding="utf-8-sig", newline="") as file:
            labels = [int(row["topic"]) for row in csv.DictReader(file)]
    return {"labels": labels, "seconds": cost.seconds, "peak_mb": cost.peak_mb}


def run_all(corpus: corpora.Labelled, peer_names: list[str], again: bool) -> Figures:
    runs = {
        "gistmap": run_gistmap(corpus),
        "gistmap -k": run_gistmap(corpus, "-k", corpus.k),
        "gistmap -k, no encoder": run_gistmap(corpus, "-k", corpus.k, "--encoder", "none"),
    }
    for peer in peer_names:
        runs[peer] = run = peers.run(peer, corpus, again=again)
        if "reassigned" in run:
            runs[f"{peer}, reassigned"] = run | {"labels": run["reassigned"]}
    return {
        name: {
            "ami": adjusted_mutual_info_score(corpus.labels, run["labels"]),
            "topics": len(set(run["labels"]) - {-1}),
            "seconds": run["seconds"],
            "peak_mb": run["peak_mb"],
        }
        for name, run in runs.items()
    }


def show(results: dict[str, Figures], figure: str, form: str) -> None:
    names = list(next(iter(results.values())))
    print(f"\n| {figure} | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    rows = {corpus: [runs[name][figure] for name in names] for corpus, runs in results.items()}
    if figure == "ami":
        rows["mean"] = [mean(column) for column in zip(*rows.values(), strict=True)]
    for corpus, row in rows.items():
        print(f"| {corpus} | {' | '.join(format(value, form) for value in row)} |")


def show_ratio(results: dict[str, Figures], ours: str, theirs: str) -> None:
    timed = {name: runs for name, runs in results.items() if name in corpora.TIMED} or results
    if all(theirs in runs for runs in timed.values()):
        ratios = {name: r[theirs]["seconds"] / r[ours]["seconds"] for name, r in timed.items()}
        each = ", ".join(f"{name} {ratio:.1f}" for name, ratio in ratios.items())
        print(
            f"\n{ours} is {geometric_mean(ratios.values()):.1f} times as fast as {theirs}: {each}"
        )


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
    parser.add_argument("--corpora", nargs="+", default=corpora.TEN)
    parser.add_argument("--peers", nargs="*", default=PEERS, choices=PEERS)
    parser.add_argument("--again", action="store_true", help="do not reuse the peers' results")
    parser.add_argument("--plot", type=Path, help="draw accuracy against time")
    arguments = parser.parse_args()
    chosen = [corpora.load(arguments.folder, name) for name in arguments.corpora]
    run_gistmap(chosen[0].take(list(range(600)), "warm-up"))  # fetches and compiles, once
    results = {each.name: run_all(each, arguments.peers, arguments.again) for each in chosen}
    (WORK / "latest.json").write_text(json.dumps(results, indent=1))
    for figure, form in {"ami": ".3f", "topics": "d", "seconds": ".1f", "peak_mb": ".0f"}.items():
        show(results, figure, form)
    show_ratio(results, "gistmap", "bertopic")
    show_ratio(results, "gistmap -k, no encoder", "sib")
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
