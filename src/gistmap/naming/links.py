"""The Wikipedia articles and categories that each topic is about."""

from collections.abc import Iterator

import numpy as np

from gistmap.arrays import Array, Sparse, find, group_sums, unit_rows
from gistmap.knowledge.wikipedia.keys import largest
from gistmap.knowledge.wikipedia.pack import Pack
from gistmap.model.topic import Link
from gistmap.text.corpus import Corpus, tokenise
from gistmap.views.concepts import count_terms
from gistmap.views.weighting import binary

Links = tuple[Link, ...]

_SHOWN = 3
_TERMS = 60
_CANDIDATES = 40
_LEAST_FIT = 0.065
_NEAR_THE_BEST = 0.5
_UNNAMED = 0.25
"""What is left of an article's fit when the topic uses no word of its title."""
_LEAST_CATEGORY_FIT = 0.3


def topic_links(corpus: Corpus, labels: Array, pack: Pack) -> list[tuple[Links, Links]]:
    """The articles and the categories of labels 0, 1, ...; none where nothing fits well."""
    return [_links(terms, weights, pack) for terms, weights in _topic_terms(corpus, labels, pack)]


def _topic_terms(corpus: Corpus, labels: Array, pack: Pack) -> Iterator[tuple[Array, Array]]:
    """Each topic's terms that are commoner in it than elsewhere and rare in Wikipedia, sorted."""
    terms = count_terms(corpus, pack)
    present, idf = binary(terms.counts), pack.idf(terms.ids)
    everywhere, inside = present.sum(axis=0), group_sums(present, labels)
    inside.sort_indices()
    for topic, size in enumerate(np.bincount(labels[labels >= 0]).tolist()):
        row = inside[[topic]]
        outside = (everywhere[row.indices] - row.data) / max(len(corpus) - size, 1)
        lead = np.maximum(np.sqrt(row.data / max(size, 1)) - np.sqrt(outside), 0)
        weights = lead * np.sqrt(idf[row.indices]) * (row.data >= min(2, size))
        best = np.sort(largest(weights, _TERMS))
        yield terms.ids[row.indices[best]], unit_rows(weights[None, best])[0]


def _links(terms: Array, weights: Array, pack: Pack) -> tuple[Links, Links]:
    if not weights.any():
        return (), ()
    scores = weights @ pack.postings(terms)
    articles = largest(scores, min(_CANDIDATES, int(np.count_nonzero(scores))))
    shares = unit_rows(pack.profiles(articles))[:, terms].toarray() * weights
    # One shared word proves nothing: it may have another sense in the article.
    overlap = shares.sum(axis=1) - shares.max(axis=1)
    titles = pack.titles(articles)
    fit = overlap * (_UNNAMED + (1 - _UNNAMED) * _named(titles, terms, weights, pack))
    shown = tuple(Link(titles[at], pack.url(titles[at])) for at in _best(fit, _LEAST_FIT))
    return shown, _categories(pack.categories(articles), overlap, pack) if shown else ()


def _named(titles: list[str], terms: Array, weights: Array, pack: Pack) -> Array:
    """From 0 to 1, how far each title is made of words that are prominent in the topic."""
    words = tokenise([title.partition(" (")[0] for title in titles], pack.language)
    prominence = np.append(np.minimum(2 * weights / weights.max(), 1), 0)
    used = prominence[find(terms, pack.terms(words.words))]
    return np.asarray(words.counts @ used / np.maximum(words.counts.sum(axis=1), 1))


def _categories(memberships: Sparse, overlap: Array, pack: Pack) -> Links:
    """Categories that hold several of the closest articles, and not very many others."""
    categories = np.unique(memberships.indices)
    held = memberships[:, categories].toarray()
    share, count = overlap**2 @ held / (overlap**2).sum(), held.sum(axis=0)
    fit = share * (count / pack.category_sizes(categories)) ** 0.25 * (count > 1)
    titles = pack.category_titles(categories[_best(fit, _LEAST_CATEGORY_FIT)])
    return tuple(Link(title, pack.url(f"Category:{title}")) for title in titles)


def _best(fit: Array, least: float) -> Array:
    best = largest(fit, _SHOWN)
    return np.asarray(best[fit[best] >= max(least, _NEAR_THE_BEST * fit.max(initial=0))])
