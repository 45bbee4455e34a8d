"""Fodeh (2010): the studies of why nouns and core features work."""

import numpy as np
from scipy.sparse.linalg import svds

from benchmarks.reproduction.lab import FAMILIES, Lab, Sample, beside, panels, show
from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.cluster.labels import centroids
from gistmap.cluster.spherical import spherical_kmeans
from gistmap.evaluation.measures import contingency, purity
from gistmap.evaluation.separation import scatter_ratio, wilcoxon
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.methods.csf import Core, find_core
from gistmap.methods.features import senses_of
from gistmap.views.nouns import word_lemmas
from gistmap.views.weighting import weigh
from gistmap.views.words import document_frequency

# Reuters2 by z: documents labelled, and their purity.
PUBLISHED_COVERAGE = {
    1: (161, 0.936),
    3: (162, 0.930),
    5: (236, 0.757),
    7: (598, 0.521),
    9: (1403, 0.386),
    11: (2117, 0.321),
}
PUBLISHED_WILCOXON = {"Multiple-6000": (0.857, 0.860), "Reuters2": (0.931, 0.918)}


def core_features(lab: Lab) -> None:
    names = ("bin10", "Binary1", "Multi5-1", "Multi10-1", "Multiple-6000", "Reuters2")
    cores = {name: find_core(job := lab.sample(name).job(), senses_of(job)) for name in names}

    def reduction(name: str) -> list[object]:
        sample, core = lab.sample(name), cores[name]
        nouns = len(senses_of(sample.job()).nouns.lemmas)
        covered, kept = _labelled(sample, core.labels)
        dropped = 1 - len(core.features) / nouns
        return [name, nouns, len(core.features), dropped, covered / len(core.labels), kept]

    header = ["set", "nouns", "core senses", "reduction", "coverage", "purity of the covered"]
    show("Core features", header, map(reduction, names))
    curve = {
        z: _labelled(lab.sample("Reuters2"), cores["Reuters2"].within(z))
        for z in PUBLISHED_COVERAGE
    }
    rows = [
        [z, f"{curve[z][0]} ({count})", beside(curve[z][1], published)]
        for z, (count, published) in PUBLISHED_COVERAGE.items()
    ]
    show("`csf-threshold` on Reuters2", ["z", "documents labelled", "purity"], rows)
    figure, (core_axis, all_axis, curve_axis) = panels(3)
    _plot_distances(core_axis, all_axis, lab.sample("bin10"), cores["bin10"])
    for label, points in (("ours", curve), ("published", PUBLISHED_COVERAGE)):
        curve_axis.plot(*zip(*points.values(), strict=True), "o-", label=label)
    curve_axis.set(title="Reuters2, z from 1 to 11", xlabel="documents labelled", ylabel="purity")
    curve_axis.legend()
    lab.save(figure, "core")


def noun_shares(lab: Lab) -> None:
    reuters = lab.sample("Min20-Max200")
    rows, is_noun = reuters.views.matrix("words"), _noun_stems(reuters)
    leading = np.argsort(-centroids(rows, reuters.labels("words", 0), reuters.k))[:, :20]
    loadings = np.abs(svds(rows, 10, random_state=0)[2])
    shares = [
        ["Min20-Max200: all stems", _span(is_noun.mean()), "64%"],
        ["Min20-Max200: each centroid's top 20", _span(is_noun[leading].mean(axis=1)), "65–100%"],
    ]
    for percentile, published in ((99, "75–83%"), (95, "71–79%"), (90, "67–79%")):
        ours = [is_noun[each > np.percentile(each, percentile)].mean() for each in loadings]
        shares.append(
            [f"ten LSI components: above percentile {percentile}", _span(ours), published]
        )
    samples = [lab.sample(name) for names in FAMILIES.values() for name in names]
    ranked = [
        _noun_stems(each)[np.argsort(-_information(each.corpus.stem_counts))] for each in samples
    ]
    shares.append(["nine small sets: all stems", _span([each.mean() for each in ranked]), "36–39%"])
    for top, published in ((50, "62–82%"), (100, "61–78%"), (200, "64–76%")):
        ours = [each[:top].mean() for each in ranked]
        shares.append([f"nine small sets: top {top} by mutual information", _span(ours), published])
    show("The share of nouns", ["among", "ours", "published"], shares)
    _random_words(lab, reuters, is_noun)


def views(lab: Lab) -> None:
    def separation(name: str) -> list[object]:
        sample = lab.sample(name)
        matrices = [sample.views.matrix(view) for view in ("nouns", "senses")]
        ranks = [wilcoxon(rows, sample.classes) for rows in matrices]
        ratios = [scatter_ratio(rows, sample.classes) for rows in matrices]
        return [name, *map(beside, ranks, PUBLISHED_WILCOXON[name]), *ratios]

    header = ["set", "WMW, nouns", "WMW, senses", "scatter, nouns", "scatter, senses"]
    show("Nouns and senses as views", header, map(separation, PUBLISHED_WILCOXON))
    sample, lexicon = lab.sample("Reuters2"), load_lexicon()
    senses = senses_of(sample.job())
    figure, (axis,) = panels(1, width=5)
    for label, counts in (("nouns", senses.nouns.counts), ("senses", senses.counts)):
        axis.ecdf(document_frequency(counts), label=label)
    axis.set(
        title="Reuters2", xlabel="document frequency", ylabel="share of features", xscale="log"
    )
    axis.legend()
    lab.save(figure, "frequency")
    rare = np.mean(document_frequency(senses.nouns.counts) < 200)
    print(f"\nReuters2's nouns in under 200 documents: {beside(rare, 0.986)}")
    names = {
        "words": sample.corpus.stems,
        "nouns": [lexicon.lemmas[lemma] for lemma in senses.nouns.lemmas],
        "senses": [lexicon.name(synset) for synset in senses.synsets],
    }
    topic = sorted(set(sample.data.labels)).index("coffee")

    def leading(view: str) -> list[str]:
        weights = centroids(sample.views.matrix(view), sample.classes, sample.k)[topic]
        return [view, ", ".join(names[view][at] for at in np.argsort(-weights)[:15])]

    show("The leading features of the class coffee", ["view", "features"], map(leading, names))


def _random_words(lab: Lab, sample: Sample, is_noun: Array, draws: int = 50) -> None:
    rows, random = sample.views.matrix("words"), np.random.default_rng(0)

    def purity_of(columns: Array) -> float:
        return sample.purity(spherical_kmeans(rows[:, columns], sample.k, starts=3))

    drawn = [purity_of(random.permutation(is_noun)) for _ in range(draws)]
    nouns = purity_of(is_noun)
    figure, (axis,) = panels(1, width=5)
    axis.hist(drawn, label="random stems")
    axis.axvline(nouns, c="black", label="stems of nouns")
    axis.set(title="Min20-Max200", xlabel="purity", ylabel="vocabularies")
    axis.legend()
    lab.save(figure, "random-words")
    header = ["stems of nouns", f"as many random stems, mean of {draws}", "best"]
    row = [beside(nouns, 0.78), beside(np.mean(drawn), 0.682), max(drawn)]
    show("Purity on Min20-Max200, best of three starts", header, [row])


def _plot_distances(core_axis, all_axis, sample: Sample, core: Core) -> None:
    in_core = unit_rows(weigh(senses_of(sample.job()).counts[:, core.features], "binary-idf"))
    for axis, title, rows, labels in (
        (core_axis, "bin10, core senses", in_core, core.labels),
        (all_axis, "bin10, all senses", core.rows, sample.labels("senses", 0)),
    ):
        distances = (1 - rows @ centroids(rows, labels, 2).T)[labels >= 0]
        axis.scatter(*distances.T, c=sample.classes[labels >= 0], s=8, cmap="coolwarm")
        axis.set(title=title, xlabel="distance to centroid 1", ylabel="distance to centroid 2")


def _labelled(sample: Sample, labels: Array) -> tuple[int, float]:
    """How many documents have a label, and their purity."""
    some = labels >= 0
    return int(some.sum()), purity(contingency(sample.classes[some], labels[some]))


def _noun_stems(sample: Sample) -> Array:
    corpus = sample.corpus
    is_noun = word_lemmas(corpus.words, load_lexicon()) >= 0
    return np.bincount(corpus.stem_of_word, is_noun, len(corpus.stems)) > 0


def _information(counts: Sparse) -> Array:
    """Each word's part in the mutual information between words and documents."""
    joint = (counts / counts.sum()).tocoo()
    chance = joint.sum(axis=1)[joint.row] * joint.sum(axis=0)[joint.col]
    return np.bincount(joint.col, joint.data * np.log(joint.data / chance), counts.shape[1])


def _span(shares) -> str:
    low, high = (round(100 * float(pick(shares))) for pick in (np.min, np.max))
    return f"{low}%" if low == high else f"{low}–{high}%"
