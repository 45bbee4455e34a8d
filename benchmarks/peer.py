"""Run one peer on one corpus. This file runs in the peers' environment, without gistmap.

    python peer.py PEER CORPUS.jsonl K VECTORS.npy RESULT.json

`bertopic` encodes the texts and leaves the vectors for the peers that start from them.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Result = dict[str, Any]


def lsa(texts: list[str], k: int, vectors: Path) -> Result:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    weights = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    points = TruncatedSVD(100, random_state=0).fit_transform(weights.fit_transform(texts))
    return {"labels": KMeans(k, n_init=5, random_state=0).fit_predict(normalize(points))}


def sib(texts: list[str], k: int, vectors: Path) -> Result:
    from sib import SIB
    from sklearn.feature_extraction.text import CountVectorizer

    counts = CountVectorizer(stop_words="english", max_features=5000).fit_transform(texts)
    return {"labels": SIB(k, n_init=4, n_jobs=-1, random_state=0).fit(counts).labels_}


def bertopic(texts: list[str], k: int, vectors: Path) -> Result:
    """The quick start, with its encoding step called apart so that the vectors can be kept."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    started, cpu_started = time.perf_counter(), time.process_time()
    english = not vectors.stem.endswith(("-de", "-zh"))
    name = "all-MiniLM-L6-v2" if english else "paraphrase-multilingual-MiniLM-L12-v2"
    encoder = SentenceTransformer(f"sentence-transformers/{name}")
    points = encoder.encode(texts)
    encoding_seconds = time.perf_counter() - started
    encoding_cpu_seconds = time.process_time() - cpu_started
    np.save(vectors, points)
    model = BERTopic(embedding_model=encoder)
    labels, _ = model.fit_transform(texts, points)
    return {
        "labels": np.array(labels),
        "reassigned": _reassign(np.array(labels), points),
        "names": list(model.get_topic_info()["Name"]),
        "encoding_seconds": encoding_seconds,
        "encoding_cpu_seconds": encoding_cpu_seconds,
    }


def minilm_kmeans(texts: list[str], k: int, vectors: Path) -> Result:
    from sklearn.cluster import KMeans

    return {"labels": KMeans(k, n_init=5, random_state=0).fit_predict(np.load(vectors))}


def bertopic_kmeans(texts: list[str], k: int, vectors: Path) -> Result:
    from sklearn.cluster import KMeans
    from umap import UMAP

    # BERTopic's own settings for this stage.
    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine")
    points = reducer.fit_transform(np.load(vectors))
    return {"labels": KMeans(k, n_init=5, random_state=0).fit_predict(points)}


def evoc(texts: list[str], k: int, vectors: Path) -> Result:
    from evoc import EVoC

    points = np.load(vectors)
    return {"labels": _reassign(EVoC(random_state=0).fit_predict(points), points)}


def static_evoc(texts: list[str], k: int, vectors: Path) -> Result:
    import wordllama
    from evoc import EVoC

    # The package looks for its own tokenizer in the wrong folder, and then on the network.
    folder = Path(wordllama.__file__).parent
    points = wordllama.WordLlama.load(cache_dir=folder, disable_download=True).embed(texts)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    return {"labels": _reassign(EVoC(random_state=0).fit_predict(points), points)}


def senstopic(texts: list[str], k: int, vectors: Path) -> Result:
    from turftopic import SensTopic

    shares = SensTopic(k, random_state=0).fit_transform(texts, embeddings=np.load(vectors))
    return {"labels": shares.argmax(axis=1)}


def topeax(texts: list[str], k: int, vectors: Path) -> Result:
    from turftopic import Topeax

    shares = Topeax(random_state=0).fit_transform(texts, embeddings=np.load(vectors))
    return {"labels": shares.argmax(axis=1)}


def _reassign(labels: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Give each outlier the topic of the nearest centroid."""
    topics = np.unique(labels[labels >= 0])
    if not len(topics):
        return labels
    centroids = np.stack([points[labels == topic].mean(axis=0) for topic in topics])
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
    return np.where(labels >= 0, labels, topics[(points @ centroids.T).argmax(axis=1)])


PEERS: dict[str, Callable[[list[str], int, Path], Result]] = {
    "lsa": lsa,
    "sib": sib,
    "bertopic": bertopic,
    "minilm-kmeans": minilm_kmeans,
    "bertopic-kmeans": bertopic_kmeans,
    "evoc": evoc,
    "static-evoc": static_evoc,
    "senstopic": senstopic,
    "topeax": topeax,
}

if __name__ == "__main__":
    name, corpus, topic_count, vector_file, result_file = sys.argv[1:]
    with Path(corpus).open(encoding="utf-8") as lines:
        corpus_texts = [json.loads(line)["text"] for line in lines]
    result = PEERS[name](corpus_texts, int(topic_count), Path(vector_file))
    Path(result_file).write_text(json.dumps(result, default=np.ndarray.tolist))
