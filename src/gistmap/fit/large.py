"""Finding topics in more texts than a method can take at once.

Raw texts stand in the order of their hashes, so the first n are a random sample that depends
neither on the order of the input nor on how it was divided. Three such samples nest:

- the core is encoded, and thinned to the texts that the method learns from;
- the pool is searched for rare topics that the core was too small to show;
- the whole corpus is assigned.

The model therefore depends on the pool alone, and a client that holds no more can make it.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gistmap.edit.append import with_raw_texts
from gistmap.edit.new_topics import with_new_topics, with_surges
from gistmap.edit.parents import tidied
from gistmap.edit.revise import retrained, with_valid_runners_up
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer
from gistmap.features.parts import Parts
from gistmap.features.unique import UniqueTexts
from gistmap.fit.learn import Learned, learn
from gistmap.fit.prepare import Resources
from gistmap.fit.rare import find_rare_topics
from gistmap.fit.sampling import thin
from gistmap.fit.shortcut import learn_shortcut
from gistmap.fit.vectors import encoded
from gistmap.methods.space import Space
from gistmap.model.predictions import Classified
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.model.tree import NO_ANSWER
from gistmap.parallel import Workers
from gistmap.progress import log, stage

_RAREST, _FEWEST = 0.0016, 15
"""The fewest texts of a rare topic: as a share of the sample's size, and in any case."""


def learn_from_sample(
    featurizer: Featurizer, core: UniqueTexts, all_settings: Settings, resources: Resources
) -> tuple[Learned, Classified]:
    """Topics from some of the core's cleaned texts, and the others assigned to them."""
    settings = all_settings.clustering
    with stage("Encoding the texts", len(core)) as advance:
        vectors = encoded(featurizer, core, resources, advance)
    log.info("Choosing a sample of %s texts to learn from", f"{settings.sample:,}")
    corpus = featurizer.tokenise(core.texts)
    features = Features(featurizer.terms(corpus), vectors)
    chosen = thin(Space(corpus, features.unit_vectors, settings.seed).points, settings.sample)
    sample = core.take(chosen)
    corpus = featurizer.tokenise(sample.texts)
    learned = learn(featurizer, sample, corpus, features.take(chosen), all_settings, resources)
    others = np.setdiff1d(np.arange(len(core)), chosen)
    classifier, features = (
        learned.training.classifier(learned.texts.features),
        features.take(others),
    )
    predictions = classifier.classify(features, force=settings.assign_all)
    return learned, Classified(core.keys[others], predictions, features)


def complete(result: Result, raw: UniqueTexts, workers: Workers) -> Result:
    """With the rare topics, and with the raw texts past the core.

    The result's rows are the raw texts here, of which only the core's have parts yet.
    """
    core, pool = len(result.parts.keys), result.settings.clustering.pool
    result = _with_rare_topics(result)
    if len(raw) == core:
        return result
    if result.featurizer.can_encode and raw.embeddings is None:
        shortcut = learn_shortcut(result.texts, result.classifier, result.tree)
        result = replace(result, featurizer=replace(result.featurizer, shortcut=shortcut))
    # The classifier does better for knowing the whole core, though it labelled half of it itself.
    predictions = result.predictions.copy()
    predictions["learned"] |= predictions["leaf"] >= 0
    result = retrained(result, predictions)
    with stage("Assigning the other texts", len(raw) - core) as advance:
        result = _with_rare_topics(_assigned(result, raw.take(slice(core, pool)), workers, advance))
        return _assigned(result, raw.take(slice(pool, None)), workers, advance)


def with_late_surges(result: Result, raw: UniqueTexts) -> Result:
    """With topics for the surges that the sample lacked: it takes no note of copies."""
    if result.settings.clustering.n_topics or result.settings.clustering.only_seeds:
        return result
    after = with_surges(result, result.predictions["leaf"] != NO_ANSWER, result.parts, raw.copies)
    emptied = set(result.topic_of_text.tolist()) - {
        *after.topic_of_text.tolist(),
        *range(-1, len(result.seeds)),
    }
    gone = [it for topic in emptied for it in after.tree.subtree(topic)]
    return tidied(result, with_valid_runners_up(replace(after, tree=after.tree.changed(gone=gone))))


def _assigned(
    result: Result, raw: UniqueTexts, workers: Workers, advance: Callable[[int], object]
) -> Result:
    grown, parts = with_raw_texts(result, raw, workers, advance)
    return replace(grown, parts=Parts.concat([result.parts, parts]))


def _with_rare_topics(result: Result) -> Result:
    settings, features = result.settings.clustering, result.texts.features
    if settings.n_topics or settings.detail == "coarse":
        return result
    fewest = max(round(_RAREST * settings.sample), _FEWEST)
    second = result.tree.topic_of(result.predictions["second"])
    rare, strays = find_rare_topics(features, result.topic_of_text, second, fewest)
    if strays.any():  # they join their nearest topics, so that similar texts fit from now on
        predictions, rows = result.predictions.copy(), np.flatnonzero(strays)
        predictions[rows] = result.classifier.classify(features.take(rows), force=True)
        predictions["learned"] |= strays
        result = retrained(result, predictions)
    texts = np.flatnonzero(rare >= 0)
    if not len(texts):
        return result
    log.info("Adding rare topics: %s", rare.max() + 1)
    assigned = np.flatnonzero(~result.predictions["learned"])
    return with_new_topics(result, texts, rare[texts], rare[texts], assigned)
