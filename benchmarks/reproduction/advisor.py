"""`ontology-advisor`: can cheap statistics foretell whether WordNet will help a corpus?

A linear model of the gain in NMI is fitted on all corpora but one, and tried on that one.
"""

from collections import Counter

import numpy as np

from benchmarks.corpora import load
from benchmarks.reproduction.lab import Lab, Sample, show
from benchmarks.reproduction.subsets import sample as draw_sample
from gistmap.arrays import Array
from gistmap.evaluation.measures import nmi
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.views.nouns import count_nouns

CORPORA = """20ng agnews banking77 bbc biomedical reuters searchsnippets stackexchange-titles
stackoverflow tweet""".split()  # noqa: SIM905
DRAWS, CLASSES, TEXTS = 6, 4, 60
METHODS = ("senses", "hotho", "ontology-kmeans")


def validate(lab: Lab) -> None:
    statistics, gains = [], []
    for name in CORPORA:
        corpus = load(lab.corpora, name)
        classes = sorted(each for each, size in Counter(corpus.labels).items() if size >= 25)
        for draw in range(DRAWS):
            chosen = np.random.default_rng(draw).choice(classes, CLASSES, replace=False)
            sample = Sample(draw_sample(corpus, chosen, TEXTS, f"{name}-{draw}"))
            statistics.append(describe(sample))
            baseline = nmi(sample.table("nouns"))
            gains.append([nmi(sample.table(method)) - baseline for method in METHODS])
    source = np.repeat(np.arange(len(CORPORA)), DRAWS)
    rows = []
    for method, gain in zip(METHODS, np.transpose(gains), strict=True):
        advice = held_out_predictions(np.array(statistics), gain, source)
        guess = held_out_predictions(np.empty((len(gain), 0)), gain, source)
        right = [f"{np.sum((each > 0) == (gain > 0))}" for each in (advice, guess)]
        rows.append([f"`{method}`", gain.mean(), int(np.sum(gain > 0)), *right])
    header = ["method", "mean gain in NMI", "helps", "advisor right", "constant guess right"]
    show(f"The advisor on {len(source)} samples of {len(CORPORA)} corpora", header, rows)


def describe(sample: Sample, texts: int = 100) -> list[float]:
    """The shares of polysemous and of synonymous nouns, and the mean similarity within a text."""
    lexicon = load_lexicon()
    nouns = count_nouns(sample.corpus, lexicon)
    senses = [lexicon.senses(lemma) for lemma in nouns.lemmas]
    uses = np.bincount(np.concatenate(senses))
    first = lexicon.first_senses(nouns.lemmas)[:, 0]
    similarities = []
    for columns in np.split(nouns.counts.indices, nouns.counts.indptr[1:-1])[:texts]:
        if len(columns) > 1:
            left, right = np.triu_indices(len(columns), 1)
            similarities.append(
                lexicon.wu_palmer(first[columns[left]], first[columns[right]]).mean()
            )
    return [
        float(np.mean([len(own) > 1 for own in senses])),
        float(np.mean([uses[own].max() > 1 for own in senses])),
        float(np.mean(similarities)),
    ]


def held_out_predictions(statistics: Array, gains: Array, source: Array) -> Array:
    """Each sample's gain as least squares predicts it from the other sources' samples."""
    design = np.column_stack([np.ones(len(gains)), statistics])
    predictions = np.zeros(len(gains))
    for held in np.unique(source):
        own = source == held
        predictions[own] = design[own] @ np.linalg.lstsq(design[~own], gains[~own])[0]
    return predictions
