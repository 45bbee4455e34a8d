"""What the report costs, how true its map is, and how it copes with a large run.

python -m benchmarks.report CORPUS_FOLDER cost|map [CORPUS...]
python -m benchmarks.report CORPUS_FOLDER large
python -m benchmarks.report examples picture
"""

import argparse
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.app import opened
from benchmarks.corpora import TIMED, Labelled, load
from benchmarks.process import GISTMAP, WORK, measure
from gistmap.cluster.layout import embed
from gistmap.edit.revise import job_for
from gistmap.methods.recipe import Job
from gistmap.model.result import Result
from gistmap.report.assemble import write_report
from gistmap.run.open_run import OpenRun

RUNS = WORK / "report"

_UMAP = """
import sys, numpy, umap
layout = umap.UMAP(metric="cosine", random_state=0).fit_transform(numpy.load(sys.argv[1]))
numpy.save(sys.argv[2], layout)
"""
_FRAMES = 20
_ZOOM = """async (frames) => {
  for (let frame = 0; frame < frames; frame++) {
    const wheel = { deltaY: -20, clientX: 900, clientY: 450 };
    document.getElementById("points").dispatchEvent(new WheelEvent("wheel", wheel));
    await new Promise(requestAnimationFrame);
  }
}"""


def cluster(corpus: Labelled, out: Path, *options: str) -> float:
    texts = corpus.write(WORK / "texts")
    shutil.rmtree(out, ignore_errors=True)  # or its vectors would be reused
    return measure([*GISTMAP, "cluster", texts, "-o", out, *options]).seconds


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def job_of(result: Result) -> Job:
    """The run's texts again, whose `space` holds the vectors that the map was laid out from."""
    return job_for(result, np.arange(len(result.texts)))


def cost(corpus: Labelled) -> None:
    """Layout and page are timed alone. In a run they overlap other work, so they add less."""
    whole = cluster(corpus, RUNS / corpus.name)
    result = OpenRun(RUNS / corpus.name).run.result
    space = job_of(result).space
    graph, start = space.graph, space.points[:, :2]
    embed(graph[:2, :2], start[:2])  # Loads Numba, as the clustering has by this point.
    layout = seconds(lambda: embed(graph, start))
    page = seconds(lambda: write_report(result, RUNS / "timed.html"))
    added = (layout + page) / (whole - layout - page)
    print(
        f"{corpus.name}: run {whole:.1f} s, layout {layout:.2f} s, page {page:.2f} s, +{added:.0%}"
    )


def neighbour_accuracy(positions: np.ndarray, labels: np.ndarray) -> float:
    """How often a point's label is the most common one among its ten nearest others."""
    from sklearn.neighbors import KNeighborsClassifier

    return float(np.mean(KNeighborsClassifier(10).fit(positions, labels).predict(None) == labels))


def map_accuracy(corpus: Labelled) -> None:
    if not (RUNS / corpus.name).exists():
        cluster(corpus, RUNS / corpus.name)
    result = OpenRun(RUNS / corpus.name).run.result
    vectors, layout = RUNS / "vectors.npy", RUNS / "umap.npy"
    np.save(vectors, job_of(result).space.points)
    subprocess.run([peers.python(), "-W", "ignore", "-c", _UMAP, vectors, layout], check=True)
    labels = np.array(corpus.labels)[result.first_parts["row"]]
    ours = neighbour_accuracy(result.positions, labels)
    print(
        f"{corpus.name}: gistmap {ours:.3f}, UMAP {neighbour_accuracy(np.load(layout), labels):.3f}"
    )


def large(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    paths = [RUNS / "20ng.html", RUNS / "arxiv-big.html"]
    for path in paths:
        run = RUNS / f"{path.stem}-no-encoder"
        if not run.exists():
            cluster(load(folder, path.stem), run, "--encoder", "none")
        write_report(OpenRun(run).run.result, path)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        trials = [[open_page(browser, path) for path in paths] for _ in range(3)]
    for path, (drawn, ready, frame) in zip(paths, np.median(trials, axis=0), strict=True):
        print(
            f"{path.stem}: {path.stat().st_size / 1e6:.1f} MB, map after {drawn:.2f} s, "
            f"texts after {ready:.2f} s, {frame:.0f} ms of work a frame"
        )


def open_page(browser, path: Path) -> tuple[float, float, float]:
    """Seconds until the map and the texts are ready; main-thread milliseconds a zooming frame."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(
        """window.marks = {};
        new MutationObserver(() => (marks[document.body.dataset.ready] = performance.now() / 1000))
          .observe(document, { subtree: true, attributeFilter: ["data-ready"] })"""
    )
    page.goto(path.resolve().as_uri())
    page.wait_for_selector("body[data-ready=all]")
    marks, session = page.evaluate("marks"), page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.evaluate(_ZOOM, _FRAMES)
    metrics = {it["name"]: it["value"] for it in session.send("Performance.getMetrics")["metrics"]}
    page.close()
    return marks["map"], marks["all"], 1000 * metrics["TaskDuration"] / _FRAMES


def picture(examples: Path) -> None:
    """Take the screenshots for the docs."""
    run, images = RUNS / "example", examples.parent / "docs" / "images"
    options = ["--score", "rating", "--date", "date", "--group", "trip", "--overwrite"]
    measure([*GISTMAP, "cluster", examples / "hotel-reviews.csv", "-o", run, *options])
    with opened(run) as page:
        page.set_viewport_size({"width": 1400, "height": 840})
        page.locator("#topics .topic-row").filter(has_text="Breakfast").click()
        page.wait_for_timeout(2000)
        page.screenshot(path=images / "app.png")
        page.goto((run / "report.html").resolve().as_uri())
        page.wait_for_selector("body[data-ready=all]")
        page.screenshot(path=images / "report.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("what", choices=["cost", "map", "large", "picture"])
    parser.add_argument("corpora", nargs="*", default=TIMED)
    asked = parser.parse_args()
    if asked.what in ("large", "picture"):
        {"large": large, "picture": picture}[asked.what](asked.folder)
        return
    for name in asked.corpora:
        {"cost": cost, "map": map_accuracy}[asked.what](load(asked.folder, name))


if __name__ == "__main__":
    main()
