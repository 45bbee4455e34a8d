"""How soon an edit shows in the app, against the command that makes the same edit.

python -m benchmarks.app CORPUS_FOLDER [CORPUS...] [--baseline SOURCE_FOLDER]
"""

import argparse
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.corpora import load
from benchmarks.process import GISTMAP, WORK, measure

DOCUMENTS, TRIALS = 20_000, 7
RUNS = WORK / "app"
_PRESS = """async (selector) => {
  const [toast, began] = [document.getElementById("toast"), performance.now()];
  toast.replaceChildren();
  const saved = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("The edit was not saved")), 60e3);
    const check = () => toast.textContent.startsWith("Saved") && done();
    new MutationObserver(check).observe(toast, { childList: true });
  });
  document.querySelector(selector).click();
  await saved;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - began) / 1000;
}"""


@contextmanager
def opened(run: Path) -> Iterator:
    """A page of the app on a run."""
    from playwright.sync_api import sync_playwright

    words = [*GISTMAP, "app", run, "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as app:
        try:
            with sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(
                    viewport={"width": 1366, "height": 680}, reduced_motion="reduce"
                )
                page.goto(app.stdout.readline().strip())
                page.wait_for_selector("body[data-ready=all]", timeout=120_000)
                yield page
        finally:
            app.terminate()


def in_app(page, trial: int) -> tuple[float, float]:
    """Seconds from the click until the page has drawn the saved rename, and the saved move."""
    page.evaluate("location.hash = 'topic=0'")
    page.click("[data-key=edit-Rename]")
    page.fill("dialog input", f"Name {trial}")
    rename = page.evaluate(_PRESS, "dialog .solid")
    page.locator(".doc-card").last.click()
    page.click("[data-key=move]")
    return rename, page.evaluate(_PRESS, "[data-key=pick-1]")


def by_command(command: list[str], run: Path, trial: int) -> tuple[float, float]:
    rename = measure([*command, "rename", run, 0, f"Name {trial}"]).seconds
    return rename, measure([*command, "move", run, f"row:{trial + 1}", 1]).seconds


def fresh_copy(command: list[str], texts: Path, kept: Path, name: str) -> Path:
    """An unedited copy of the texts' run, which is made once and kept."""
    if not (kept / "model").exists():
        measure([*command, "cluster", texts, "-o", kept])
    shutil.rmtree(RUNS / name, ignore_errors=True)
    return shutil.copytree(kept, RUNS / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="*", default=["stackoverflow"])
    parser.add_argument("--baseline", help="Time the command of the gistmap in this folder.")
    asked = parser.parse_args()
    command = ["env", f"PYTHONPATH={asked.baseline}", *GISTMAP] if asked.baseline else GISTMAP
    for name in asked.corpora:
        corpus = load(asked.folder, name)
        corpus = corpus.take(list(range(min(len(corpus.texts), DOCUMENTS))), name)
        texts = corpus.write(RUNS)
        ours = fresh_copy(GISTMAP, texts, RUNS / name, "app")
        kept = RUNS / (f"{name}-baseline" if asked.baseline else name)
        theirs = fresh_copy(command, texts, kept, "command")
        with opened(ours) as page:
            trials = [(in_app(page, it), by_command(command, theirs, it)) for it in range(TRIALS)]
        for edit, times in zip(("rename", "move"), np.transpose(trials, (2, 1, 0)), strict=True):
            app, slow = np.median(times, axis=1)
            print(
                f"{name}, {len(corpus.texts):,} documents, {edit}: app {app:.2f} s (slowest "
                f"{times[0].max():.2f}), command {slow:.2f} s, ratio {app / slow:.2f}"
            )


if __name__ == "__main__":
    main()
