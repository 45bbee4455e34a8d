"""Finding topics in more texts than a method can take at once.

Raw texts stand in the order of their hashes, so the first n are a random sample that depends
neither on the order of the input nor on how it was divided. Three such samples nest:

- the core is encoded, and thinned to the texts that the method learns from;
- the pool is searched for rare topics that the core was too small to show;
- the whole corpus is assigned.

The model therefore depends on the pool alone, and a client that holds no more can make it.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

import numpy as np
from scipy import sparse

from gistmap.arrays import Array
from gistmap.io.documents import as_documents
from gistmap.methods.space import Space
from gistmap.progress import log, stage
from gistmap.topics.assigning.features import Distinct, Features
from gistmap.topics.assigning.reader import Reader
from gistmap.topics.assigning.shortcut import Shortcut
from gistmap.topics.changing.founding import with_subjects
from gistmap.topics.changing.revise import placed, retrained
from gistmap.topics.finding.learn import Learned, learn
from gistmap.topics.finding.prepare import Supplies
from gistmap.topics.finding.vectors import encoded
from gistmap.topics.model import Judged
from gistmap.topics.result import History, Result
from gistmap.topics.scale.rare import rare_subjects
from gistmap.topics.scale.sampling import thin
from gistmap.topics.settings import Settings

_RAREST, _FEWEST = 0.0016, 15
"""The fewest texts of a rare topic: as a share of the sample's size, and in any case."""


def learn_from_sample(
    reader: Reader, core: Distinct, settings: Settings, supplies: Supplies
) -> Learned:
    """Topics from some of the core's cleaned texts, with the others assigned to them."""
    with stage("Encoding the texts", len(core)) as advance:
        vectors = encoded(reader, core, supplies, advance)
    log.info("Choosing a sample of %s texts to learn from", f"{settings.sample:,}")
    features, chosen = _read_and_thin(reader, core, vectors, settings)
    sample = core.take(chosen)
    corpus = reader.tokenise(sample.texts)
    learned = learn(reader, sample, corpus, features.take(chosen), settings, supplies.seeds)
    others = np.setdiff1d(np.arange(len(core)), chosen)
    features = features.take(others)
    verdicts = learned.model.assigner.judge(features, force=settings.assign_all)
    return _joined(learned, [Judged(core.keys[others], verdicts, features)])


def complete(
    learned: Learned, raw: Distinct, keys: Array, supplies: Supplies
) -> tuple[Learned, Array]:
    """With the rare topics, and with the raw texts past the core, whose cleaned `keys` are given.

    Also returns the key of every raw text.
    """
    model, core = learned.model, len(keys)
    learned = _with_rare_topics(learned, raw, keys, supplies)
    if len(raw) == core:
        return learned, keys
    if model.reader.can_encode and raw.embeddings is None:
        learned = _with_shortcut(learned)
    # The assigner does better for knowing the whole core, though it labelled half of it itself.
    verdicts = learned.model.verdicts.copy()
    verdicts["learned"] |= verdicts["topic"] >= 0
    model = retrained(learned.model, learned.features, verdicts)
    learned = replace(learned, model=model)
    end = model.settings.pool
    with stage("Assigning the other texts", len(raw) - core) as advance:
        learned, keys = _assign(learned, raw.take(slice(core, end)), keys, supplies, advance)
        learned = _with_rare_topics(learned, raw, keys, supplies)
        return _assign(learned, raw.take(slice(end, None)), keys, supplies, advance)


def _with_rare_topics(learned: Learned, raw: Distinct, keys: Array, supplies: Supplies) -> Learned:
    """`keys` are those of the first raw texts, which are the ones that the model has seen."""
    model, settings = learned.model, learned.model.settings
    if settings.n_topics or settings.detail == "coarse":
        return learned
    fewest = max(round(_RAREST * settings.sample), _FEWEST)
    subjects, strays = rare_subjects(learned.features, model.verdicts, fewest)
    if strays.any():  # they join their nearest topics, so that their like will fit from now on
        verdicts, features = model.verdicts.copy(), learned.features
        verdicts[strays] = model.assigner.judge(features.take(np.flatnonzero(strays)), force=True)
        verdicts["learned"] |= strays
        model = retrained(model, features, verdicts)
    texts = np.flatnonzero(subjects >= 0)
    if not len(texts):
        return replace(learned, model=model)
    log.info("Adding rare topics: %s", subjects.max() + 1)
    rows = (as_documents(raw.texts[: len(keys)]), model.places(keys))
    history = History(next_topic=len(supplies.seeds))  # a seed has its id even while it is empty
    result = Result(model, *rows, learned.features, learned.positions, history=history)
    assigned = np.flatnonzero(~model.verdicts["learned"])
    result = with_subjects(result, texts, subjects[texts], subjects[texts], assigned)
    return replace(learned, model=result.model, positions=result.text_positions)


def _read_and_thin(
    reader: Reader, texts: Distinct, vectors: Array, settings: Settings
) -> tuple[Features, Array]:
    corpus = reader.tokenise(texts.texts)
    features = Features(reader.terms(corpus), vectors)
    points = Space(corpus, features.unit_vectors, settings.seed).points
    return features, thin(points, settings.sample)


def _with_shortcut(learned: Learned) -> Learned:
    model = learned.model
    shortcut = Shortcut.learn(learned.features, model.verdicts, model.assigner)
    return replace(learned, model=replace(model, reader=replace(model.reader, shortcut=shortcut)))


def _assign(
    learned: Learned,
    raw: Distinct,
    earlier_keys: Array,
    supplies: Supplies,
    advance: Callable[[int], object],
) -> tuple[Learned, Array]:
    """With these raw texts judged and added, and their keys after the earlier ones."""
    keys = [earlier_keys]

    def unseen() -> Iterator[Judged]:
        for met in supplies.workers.map(learned.model.meet, raw.chunks()):
            keys.append(met.key_of_row)
            advance(len(met.key_of_row))
            yield met.unseen

    joined = _joined(learned, unseen()) if len(raw) else learned
    return joined, np.concatenate(keys)


def _joined(learned: Learned, batches: Iterable[Judged]) -> Learned:
    """With more texts, each placed on the map."""
    model, old = learned.model, len(learned.features)
    every = _gathered(chain([Judged(model.keys, model.verdicts, learned.features)], batches))
    new, verdicts = every.features.take(slice(old, None)), every.verdicts[old:]
    return replace(
        learned,
        model=replace(model, keys=every.keys, verdicts=every.verdicts),
        features=every.features,
        positions=placed(model, learned.features, learned.positions, new, verdicts),
    )


def _gathered(batches: Iterable[Judged]) -> Judged:
    """Each text once. The vectors, which are most of the bytes, are mapped from a file."""
    seen: set[int] = set()  # different raw texts can be the same once they are cleaned
    keys, verdicts, terms = [], [], []
    with tempfile.TemporaryFile() as file:
        for batch in batches:
            new = np.flatnonzero([key not in seen for key in batch.keys.tolist()])
            seen.update(batch.keys.tolist())
            features = batch.features.take(new)
            keys.append(batch.keys[new])
            verdicts.append(batch.verdicts[new])
            terms.append(features.terms)
            file.write(features.vectors.tobytes())
        vectors = _mapped(file, (len(seen), features.vectors.shape[1]))
    features = Features(sparse.vstack(terms, format="csr"), vectors)
    return Judged(np.concatenate(keys), np.concatenate(verdicts), features)


def _mapped(file: IO[bytes], shape: tuple[int, int]) -> Array:
    if not shape[1]:
        return np.zeros(shape, np.int8)
    file.flush()
    return np.asarray(np.memmap(file, np.int8, "c", shape=shape))
