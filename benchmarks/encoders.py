"""Each encoder's agreement with sentence-transformers, and its speed on one core.

python -m benchmarks.encoders CORPUS_FOLDER
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import corpora, peers
from benchmarks.process import WORK
from gistmap.views.encoder import load_encoder

_PIECES, _EACH = 48, 40
_CORPORA = ("banking77", "agnews", "stackoverflow", "biomedical", "tweet")
_PROMPTS = {
    "sentence-transformers/all-MiniLM-L6-v2": None,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": None,
    "intfloat/e5-small-v2": "query: ",
    "sentence-transformers/all-mpnet-base-v2": None,
}
_REFERENCE = """
import json, sys, time, numpy
from sentence_transformers import SentenceTransformer
name, prompt, length, texts, out = sys.argv[1:]
texts = [json.loads(line)["text"] for line in open(texts, encoding="utf-8")]
model = SentenceTransformer(name, device="cpu")
model.max_seq_length, started = int(length), time.process_time()
numpy.save(out, model.encode(texts, prompt=prompt, normalize_embeddings=True))
print(time.process_time() - started)
"""


def main(folder: Path) -> None:
    os.environ.update(GISTMAP_THREADS="1", OMP_NUM_THREADS="1")
    random = np.random.default_rng(0)
    loaded = (corpora.load(folder, name).texts for name in _CORPORA)
    texts = [each[row] for each in loaded for row in random.choice(len(each), _EACH, replace=False)]
    file = corpora.Labelled("mixed", texts, [""] * len(texts)).write(WORK / "texts")
    for name, prompt in _PROMPTS.items():
        encoder, out = load_encoder(name, prompt=prompt), WORK / "reference.npy"
        encoder.encode(["warm"])
        started = time.process_time()
        vectors = encoder.encode(texts, _PIECES)
        ours = time.process_time() - started
        length = str(_PIECES + encoder.settings.prompt_pieces)
        command = [peers.python(), "-c", _REFERENCE, name, prompt or "", length, file, out]
        theirs = float(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        cosines = (vectors * np.load(out)).sum(axis=1)
        print(
            f"{name}, {encoder.settings.precision}: cosine {cosines.mean():.4f}, least "
            f"{cosines.min():.4f}; {len(texts) / ours:.1f} texts a second, "
            f"sentence-transformers {len(texts) / theirs:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
