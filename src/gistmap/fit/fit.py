"""From documents to a result."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.arrays import Array, Sparse, find
from gistmap.cluster.kmeans import load_kernels
from gistmap.edit.append import with_texts
from gistmap.edit.non_answers import with_non_answers_apart, with_topic_for_non_answers
from gistmap.edit.parents import tidied
from gistmap.errors import GistmapError
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer, clean, says_nothing
from gistmap.features.parts import Parts
from gistmap.features.unique import UniqueTexts
from gistmap.fit import large
from gistmap.fit.coded import read_coded, with_coded_rows
from gistmap.fit.learn import learn
from gistmap.fit.mentions import fit_mentions
from gistmap.fit.prepare import (
    Resources,
    check_codebook,
    checked,
    for_clauses,
    make_featurizer,
    preload_encoder,
    wants_mentions,
)
from gistmap.fit.steer import warn_of_empty_seeds, with_examples_pinned
from gistmap.fit.vectors import encoded_or_estimated
from gistmap.io.documents import Documents
from gistmap.methods.table import find_method
from gistmap.model.predictions import Classified, blank_predictions, fingerprint
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.model.tree import NO_ANSWER
from gistmap.progress import log, stage
from gistmap.text.corpus import Corpus
from gistmap.text.language import language_name
from gistmap.text.noise import Cleaner


def fit(documents: Documents, settings: Settings, resources: Resources | None = None) -> Result:
    settings, resources = checked(settings), resources or Resources()
    raw = UniqueTexts.of(documents.texts, resources.embeddings, resources.copies)
    coded = read_coded(documents, settings.columns.coded, resources.seeds, raw.of_row)
    resources = replace(resources, seeds=coded.seeds) if coded else resources
    clustering, seeds = settings.clustering, resources.seeds
    check_codebook(clustering, seeds, is_coded=bool(coded))
    core = raw.take(slice(clustering.core))
    preload_encoder(core.texts, clustering.method, settings.features, resources)
    cleaner = Cleaner.learn(core.texts, core.copies)
    texts = UniqueTexts.of(clean(cleaner, core.texts), core.embeddings, core.copies)
    answers = texts.take(np.flatnonzero([not says_nothing(text) for text in texts.texts]))
    check_enough(documents, len(answers), (clustering.n_topics or 0) - len(seeds))
    method = find_method(clustering.method)
    featurizer = make_featurizer(cleaner, answers.texts, method, settings.features, resources)
    several = wants_mentions(clustering, answers.texts, featurizer, resources, is_coded=bool(coded))
    settings = settings.changed(mentions=several)
    # We spread fixed chunks over the cores ourselves. BLAS's own threads would compete with
    # ours, and could sum in an order that depends on their number.
    with threadpool_limits(1, "blas"):
        if several:
            result = fit_mentions(raw, for_clauses(featurizer), settings, resources, coded)
            result = large.with_late_surges(result, raw)
        else:
            result = _fit_answers(raw, answers, featurizer, settings, resources)
            result = _with_core(with_topic_for_non_answers(result, raw), core, texts)
            if len(raw) > clustering.sample:
                result = large.with_late_surges(large.complete(result, raw, resources.workers), raw)
        scale, is_blank = raw.copies.sum() / core.copies.sum(), result.parts.per_document == 0
        result = replace(
            with_non_answers_apart(result),
            documents=documents,
            parts=result.parts.take(raw.of_row),
            notes=(*_reading_notes(result.featurizer, clustering.method), *result.notes),
            set_aside=_set_aside(cleaner, scale, raw, is_blank),
        )
        for note in result.notes:
            log.warning("%s", note)
        if seeds:
            result = (
                with_coded_rows(result, coded, raw.of_row)
                if several
                else with_examples_pinned(result)
            )
            warn_of_empty_seeds(result)
    result = replace(result, fingerprint=fingerprint(result.texts.keys, result.topic_of_text))
    return tidied(result, resources.namer.named(result)) if resources.namer else result


def _fit_answers(
    raw: UniqueTexts,
    answers: UniqueTexts,
    featurizer: Featurizer,
    settings: Settings,
    resources: Resources,
) -> Result:
    """The topics of the core's `answers`. Its documents are the `raw` texts, without parts yet."""
    clustering, others = settings.clustering, None
    if len(answers) > clustering.sample:
        learned, others = large.learn_from_sample(featurizer, answers, settings, resources)
    else:
        corpus, features = _read(featurizer, answers, settings.features.effort, resources)
        learned = learn(featurizer, answers, corpus, features, settings, resources)
    documents, parts = Documents(None, raw.texts), Parts.whole([], raw.keys[:0], raw.of_row[:0])
    result = Result(settings, featurizer, documents, parts, **vars(learned), seeds=resources.seeds)
    return result if others is None else with_texts(result, [others])


def _with_core(result: Result, core: UniqueTexts, texts: UniqueTexts) -> Result:
    """With parts for the raw texts of the `core`, and with its `texts` that say nothing."""
    rest = texts.take(np.flatnonzero(~np.isin(texts.keys, result.texts.keys)))
    if len(rest):
        predictions = blank_predictions(len(rest))
        predictions["leaf"], predictions["confidence"] = NO_ANSWER, 1
        features = result.featurizer.features(rest)
        result = with_texts(result, [Classified(rest.keys, predictions, features)])
    places = find(result.texts.keys, texts.keys, np.argsort(result.texts.keys))
    return replace(
        result, parts=Parts.whole(core.texts, core.keys, texts.of_row).with_texts(places)
    )


def _read(
    featurizer: Featurizer, texts: UniqueTexts, effort: str, resources: Resources
) -> tuple[Corpus, Features]:
    def read_words() -> tuple[Corpus, Sparse]:
        corpus = featurizer.tokenise(texts.texts)
        terms = featurizer.terms(corpus)
        load_kernels()
        return corpus, terms

    # Python's share of the work runs while the encoder, which needs no interpreter lock, does.
    with stage("Reading the texts", len(texts)) as advance, ThreadPoolExecutor(1) as beside:
        words = beside.submit(read_words)
        vectors = encoded_or_estimated(featurizer, texts, effort, resources, advance)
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
    name = language_name(featurizer.language)
    if featurizer.space and not featurizer.tone:
        return [f"Without an encoder only English has a tone, so these {name} texts are neutral."]
    if method == "default" and featurizer.encoder is None and not featurizer.senses:
        return [f"WordNet is English, so these {name} texts are grouped by their words alone."]
    return []


def _set_aside(
    cleaner: Cleaner, scale: float, raw: UniqueTexts, blank: Array
) -> tuple[tuple[str, int], ...]:
    """`scale` takes the cleaner's counts from the rows that it saw to all of them."""
    stock: Counter[str] = Counter()
    for place in np.flatnonzero(blank):
        if text := raw.texts[place].strip():
            stock[text.lower()[:60]] += int(raw.copies[place])
    common = sorted(stock.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    return (*((noise.what, round(noise.count * scale)) for noise in cleaner.set_aside), *common)
