"""From documents to a result."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.arrays import Array, Sparse
from gistmap.cluster.kmeans import load_kernels
from gistmap.errors import GistmapError
from gistmap.io.documents import Documents
from gistmap.progress import log, stage
from gistmap.text.corpus import Corpus
from gistmap.text.language import language_name
from gistmap.text.noise import Cleaner
from gistmap.topics.assigning.features import Distinct, Features
from gistmap.topics.assigning.reader import Reader, clean
from gistmap.topics.comparing.groups import check_groups
from gistmap.topics.comparing.trends import check_dates
from gistmap.topics.finding.learn import Learned, learn
from gistmap.topics.finding.prepare import MOST_TOPICS, Supplies, anticipate, checked, make_reader
from gistmap.topics.finding.vectors import encoded_or_estimated
from gistmap.topics.result import Result
from gistmap.topics.scale import large
from gistmap.topics.seeding.seeds import check_seeds
from gistmap.topics.seeding.steer import with_every_seed
from gistmap.topics.settings import Settings


def fit(documents: Documents, settings: Settings, supplies: Supplies | None = None) -> Result:
    settings, supplies = checked(settings), supplies or Supplies()
    check_dates(documents, settings)
    check_groups(documents, settings)
    check_seeds(supplies.seeds, settings.n_topics or MOST_TOPICS)
    raw = Distinct.among(documents.texts, supplies.embeddings, supplies.copies)
    core = raw.take(slice(settings.core))
    anticipate(core.texts, settings, supplies)
    cleaner = Cleaner.learn(core.texts, core.copies)
    texts = Distinct.among(clean(cleaner, core.texts), core.embeddings, core.copies)
    check_enough(documents, len(texts), (settings.n_topics or 0) - len(supplies.seeds))
    reader = make_reader(cleaner, texts.texts, settings, supplies)
    # We spread fixed chunks over the cores ourselves. BLAS's own threads would compete with
    # ours, and could sum in an order that depends on their number.
    with threadpool_limits(1, "blas"):
        learned = _learn(reader, texts, settings, supplies)
        keys = texts.key_of_row
        if len(raw) > settings.sample:
            learned, keys = large.complete(learned, raw, keys, supplies)
    of_raw = learned.model.places(keys)
    notes = (*_reading_notes(reader, settings), *learned.notes)
    for note in notes:
        log.warning("%s", note)
    result = Result(
        replace(learned.model, text_columns=documents.text_columns),
        documents,
        np.append(of_raw, -1)[raw.of_row],
        learned.features,
        learned.positions,
        notes,
        _set_aside(cleaner, raw.copies.sum() / core.copies.sum(), raw, of_raw < 0),
        supplies.seeds,
    ).counted()
    if supplies.seeds:
        with threadpool_limits(1, "blas"):
            result = with_every_seed(result)
    return supplies.namer.named(result) if supplies.namer else result


def _learn(reader: Reader, texts: Distinct, settings: Settings, supplies: Supplies) -> Learned:
    if len(texts) > settings.sample:
        return large.learn_from_sample(reader, texts, settings, supplies)
    corpus, features = _read(reader, texts, supplies)
    return learn(reader, texts, corpus, features, settings, supplies.seeds)


def _read(reader: Reader, texts: Distinct, supplies: Supplies) -> tuple[Corpus, Features]:
    def read_words() -> tuple[Corpus, Sparse]:
        corpus = reader.tokenise(texts.texts)
        terms = reader.terms(corpus)
        load_kernels()
        return corpus, terms

    # Python's share of the work runs while the encoder, which needs no interpreter lock, does.
    with stage("Reading the texts", len(texts)) as advance, ThreadPoolExecutor(1) as beside:
        words = beside.submit(read_words)
        vectors = encoded_or_estimated(reader, texts, supplies, advance)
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


def _reading_notes(reader: Reader, settings: Settings) -> list[str]:
    if settings.method == "default" and reader.encoder is None and not reader.senses:
        name = language_name(reader.language)
        return [f"WordNet is English, so these {name} texts are grouped by their words alone."]
    return []


def _set_aside(
    cleaner: Cleaner, scale: float, raw: Distinct, blank: Array
) -> tuple[tuple[str, int], ...]:
    """`scale` takes the cleaner's counts from the rows that it saw to all of them."""
    stock: Counter[str] = Counter()
    for place in np.flatnonzero(blank):
        if text := raw.texts[place].strip():
            stock[text.lower()[:60]] += int(raw.copies[place])
    common = sorted(stock.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    return (*((noise.what, round(noise.count * scale)) for noise in cleaner.set_aside), *common)
