"""The peers' own environment, and their results, kept while machine and versions are unchanged."""

import functools
import hashlib
import json
import os
import platform
import subprocess
import venv
from pathlib import Path
from typing import Any

from benchmarks.corpora import Labelled
from benchmarks.process import WORK, measure

HERE = Path(__file__).parent
FROM_VECTORS = ("minilm-kmeans", "bertopic-kmeans", "evoc", "senstopic", "topeax")


@functools.cache
def python() -> Path:
    """The interpreter of the peers' environment, which is made on first use."""
    interpreter = WORK / "peers" / "bin" / "python"
    ready = WORK / "peers" / "ready"
    wanted = (HERE / "peer-requirements.txt").read_text()
    if not ready.exists() or ready.read_text() != wanted:
        venv.create(WORK / "peers", with_pip=True)
        install = ["-m", "pip", "install", "-q", "-r", str(HERE / "peer-requirements.txt")]
        subprocess.run([interpreter, *install], check=True)
        ready.write_text(wanted)
    return interpreter


@functools.cache
def _results() -> Path:
    versions = subprocess.check_output([python(), "-m", "pip", "freeze"], text=True)
    machine = f"{platform.node()} {platform.machine()} {os.cpu_count()} {versions}"
    machine += (HERE / "peer.py").read_text()
    folder = WORK / "results" / hashlib.sha256(machine.encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run(peer: str, corpus: Labelled, *, again: bool = False) -> dict[str, Any]:
    """A peer's labels, times and `peak_mb`. Shared encoding is charged to each peer."""
    path = _results() / f"{corpus.name}.{peer}.json"
    if again or not path.exists():
        shared = run("bertopic", corpus) if peer in FROM_VECTORS else {}
        texts = corpus.write(WORK / "texts")
        vectors = _results() / f"{corpus.name}.npy"
        answer = path.with_suffix(".part")
        cost = measure([python(), HERE / "peer.py", peer, texts, corpus.k, vectors, answer])
        costs = {
            "seconds": cost.seconds + shared.get("encoding_seconds", 0),
            "cpu_seconds": cost.cpu_seconds + shared.get("encoding_cpu_seconds", 0),
            "peak_mb": cost.peak_mb,
        }
        path.write_text(json.dumps(json.loads(answer.read_text()) | costs))
        answer.unlink()
    result: dict[str, Any] = json.loads(path.read_text())
    return result
