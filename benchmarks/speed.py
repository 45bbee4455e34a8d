"""Where the time goes: the encoder beside two others, start-up, the library, each command.

python -m benchmarks.speed CORPUS_FOLDER
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import corpora, peers
from benchmarks.process import GISTMAP, WORK, measure
from gistmap import GistMap
from gistmap.views.encoder import load_encoder

_PIECES = 48
_SENTENCE_TRANSFORMERS = f"""
import json, sys, time
from sentence_transformers import SentenceTransformer
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
model.max_seq_length, started = {_PIECES}, time.perf_counter()
model.encode(texts)
print(time.perf_counter() - started)
"""


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def plain_onnx_seconds(pieces: list[list[int]]) -> float:
    """The published int8 export on ONNX Runtime's defaults, in batches of equal length."""
    import onnxruntime
    from huggingface_hub import hf_hub_download

    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    session, started = onnxruntime.InferenceSession(path), time.perf_counter()
    for length, group in groupby(sorted(pieces, key=len), key=len):
        rows = np.array(list(group))
        for ids in np.array_split(rows, len(rows) * length // 768 + 1):
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            session.run(None, feed)
    return time.perf_counter() - started


def encoders(corpus: corpora.Labelled) -> None:
    encoder = load_encoder("auto")
    encoder.encode(["warm"])
    pieces = encoder.piece_ids(corpus.texts, _PIECES)
    command = [peers.python(), "-c", _SENTENCE_TRANSFORMERS, corpus.write(WORK / "texts")]
    seconds = {
        "gistmap": timed(lambda: encoder.encode(corpus.texts, _PIECES)),
        "plain ONNX Runtime loop": plain_onnx_seconds(pieces),
        "sentence-transformers": float(subprocess.check_output(command, stderr=subprocess.DEVNULL)),
    }
    for name, taken in seconds.items():
        print(f"{name}: {sum(map(len, pieces)) / taken:,.0f} pieces a second")


def start_up(texts: Path, scratch: Path) -> None:
    numpy, usage = (
        median(measure(command).seconds for _ in range(7))
        for command in ([sys.executable, "-c", "import numpy"], [*GISTMAP, "--help"])
    )
    print(f"--help: {usage:.3f} s, {usage / numpy:.1f} times `import numpy`")
    fresh = {"NUMBA_CACHE_DIR": str(scratch / "numba"), "GISTMAP_CACHE": str(scratch / "cache")}
    command = [*GISTMAP, "cluster", texts, "-o", scratch / "first"]
    run = {"env": os.environ | fresh, "check": True, "capture_output": True}
    print(f"first run, without the download: {timed(lambda: subprocess.run(command, **run)):.1f} s")


def commands(texts: Path, scratch: Path) -> None:
    out, more = scratch / "out", scratch / "more.jsonl"
    lines = texts.read_text("utf-8").splitlines()
    more.write_text("\n".join(line[:-2] + ' again"}' for line in lines[::100]), "utf-8")
    for words in (
        ["cluster", texts, "-o", out],
        ["cluster", texts, "-o", out, "-k", 30],
        ["assign", out, more, "-o", scratch / "more.csv", "--overwrite"],
        ["search", out, "a problem with my card"],
        ["explain", out, 5],
        ["rename", out, 0, "A name of my own"],
        ["merge", out, 1, 2],
        ["split", out, 1],
        ["update", out, more],
        ["undo", out],
    ):
        print(f"{texts.stem} {words[0]}: {measure([*GISTMAP, *words]).seconds:.1f} s", flush=True)
    shutil.rmtree(out)


def library(corpus: corpora.Labelled, others: list[str]) -> None:
    model = GistMap()
    for effort in ("high", "low", "normal"):
        model.set_params(effort=effort).fit(corpus.texts[:200])
        seconds = timed(lambda: model.fit(corpus.texts))
        print(f"fit at {effort} effort, {corpus.name}, in a warm process: {seconds:.1f} s")
    one = median(timed(lambda text=text: model.predict([text])) for text in others[:50])
    print(f"predict, one new text: {1000 * one:.1f} ms")
    many = [f"{text} {number}" for number in range(5) for text in others]
    print(f"predict, {len(many):,} new texts: {timed(lambda: model.predict(many)):.1f} s")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    banking, questions = (corpora.load(folder, name) for name in ("banking77", "stackoverflow"))
    encoders(corpora.load(folder, "agnews").take(list(range(2000)), "agnews-2000"))
    with tempfile.TemporaryDirectory() as temporary:
        start_up(banking.write(WORK / "texts"), Path(temporary))
        for each in (banking, corpora.load(folder, "20ng")):
            commands(each.write(WORK / "texts"), Path(temporary))
    library(banking, questions.texts)
