"""From documents to a result."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.arrays import Array, Sparse, find
from gistmap.cluster.kmeans import load_kernels
from gistmap.edit.append import with_texts
from gistmap.edit.parents import tidied
from gistmap.errors import GistmapError
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer, clean
from gistmap.features.unique import UniqueTexts
from gistmap.fit import large
from gistmap.fit.learn import learn
from gistmap.fit.prepare import Resources, checked, make_featurizer, preload_encoder
from gistmap.fit.steer import with_examples_pinned
from gistmap.fit.vectors import encoded_or_estimated
from gistmap.io.documents import Documents
from gistmap.methods.table import find_method
from gistmap.model.parts import Parts
from gistmap.model.predictions import fingerprint
from gistmap.model.result import Result
from gistmap.model.settings import MOST_TOPICS, Settings
from gistmap.progress import log, stage
from gistmap.seeds.seed import check_seeds
from gistmap.text.corpus import Corpus
from gistmap.text.language import language_name
from gistmap.text.noise import Cleaner


def fit(documents: Documents, settings: Settings, resources: Resources | None = None) -> Result:
    settings, resources = checked(settings), resources or Resources()
    clustering, seeds = settings.clustering, resources.seeds
    check_seeds(seeds, clustering.n_topics or MOST_TOPICS)
    raw = UniqueTexts.of(documents.texts, resources.embeddings, resources.copies)
    core = raw.take(slice(clustering.core))
    preload_encoder(core.texts, clustering.method, settings.features, resources)
    cleaner = Cleaner.learn(core.texts)
    texts = UniqueTexts.of(clean(cleaner, core.texts), core.embeddings, core.copies)
    check_enough(documents, len(texts), (clustering.n_topics or 0) - len(seeds))
    method = find_method(clustering.method)
    featurizer = make_featurizer(cleaner, texts.texts, method, settings.features, resources)
    # We spread fixed chunks over the cores ourselves. BLAS's own threads would compete with
    # ours, and could sum in an order that depends on their number.
    with threadpool_limits(1, "blas"):
        result = _fit_core(raw, core, texts, featurizer, settings, resources)
        if len(raw) > clustering.sample:
            result = large.complete(result, raw, resources.workers)
        result = replace(
            result,
            documents=documents,
            parts=result.parts.take(raw.of_row),
            notes=(*_reading_notes(featurizer, clustering.method), *result.notes),
            set_aside=_set_aside(
                cleaner, len(raw) / len(core), raw, result.parts.per_document == 0
            ),
        )
        for note in result.notes:
            log.warning("%s", note)
        result = with_examples_pinned(result) if seeds else result
    result = replace(result, fingerprint=fingerprint(result.texts.keys, result.topic_of_text))
    return tidied(result, resources.namer.named(result)) if resources.namer else result


def _fit_core(
    raw: UniqueTexts,
    core: UniqueTexts,
    texts: UniqueTexts,
    featurizer: Featurizer,
    settings: Settings,
    resources: Resources,
) -> Result:
    """A result whose documents are the unique `raw` texts, with parts for those of the `core`."""
    clustering, others = settings.clustering, None
    if len(texts) > clustering.sample:
        learned, others = large.learn_from_sample(featurizer, texts, clustering, resources)
    else:
        corpus, features = _read(featurizer, texts, resources)
        learned = learn(featurizer, texts, corpus, features, clustering, resources.seeds)
    keys = learned.texts.keys if others is None else np.append(learned.texts.keys, others.keys)
    parts = Parts.whole(core.texts, core.keys, texts.of_row)
    parts = parts.with_texts(find(keys, texts.keys, np.argsort(keys)))
    documents = Documents(None, raw.texts)
    result = Result(settings, featurizer, documents, parts, **vars(learned), seeds=resources.seeds)
    return result if others is None else with_texts(result, [others])


def _read(
    featurizer: Featurizer, texts: UniqueTexts, resources: Resources
) -> tuple[Corpus, Features]:
    def read_words() -> tuple[Corpus, Sparse]:
        corpus = featurizer.tokenise(texts.texts)
        terms = featurizer.terms(corpus)
        load_kernels()
        return corpus, terms

    # Python's share of the work runs while the encoder, which needs no interpreter lock, does.
    with stage("Reading the texts", len(texts)) as advance, ThreadPoolExecutor(1) as beside:
        words = beside.submit(read_words)
        vectors = encoded_or_estimated(featurizer, texts, resources, advance)
        corpus, terms = words.result()
    return corpus, Features(terms, vectors)


def check_enough(documents: Documents, distinct: int, k: int) -> None:
    if not distinct:
        unreadable = next(iter(documents.problems.values()), None)
        cure = (
            f"The first is unreadable: {unreadable}."
            if unreadable
            else "Check that this is the right input and text column."
        )
        raise GistmapError(f"No document of {documents.source} holds any words. {cure}")
    if k > distinct:
        raise GistmapError(
            f"Cannot make {k:,} topics from {distinct:,} different texts. "
            "Ask for fewer, or leave the number out."
        )


def _reading_notes(featurizer: Featurizer, method: str) -> list[str]:
    if method == "default" and featurizer.encoder is None and not featurizer.senses:
        name = language_name(featurizer.language)
        return [f"WordNet is English, so these {name} texts are grouped by their words alone."]
    return []


def _set_aside(
    cleaner: Cleaner, scale: float, raw: UniqueTexts, blank: Array
) -> tuple[tuple[str, int], ...]:
    """`scale` takes the cleaner's counts from the texts that it saw to all of them."""
    stock: Counter[str] = Counter()
    for place in np.flatnonzero(blank):
        if text := raw.texts[place].strip():
            stock[text.lower()[:60]] += int(raw.copies[place])
    common = sorted(stock.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    return (*((noise.what, round(noise.count * scale)) for noise in cleaner.set_aside), *common)
