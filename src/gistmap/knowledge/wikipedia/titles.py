"""Which pages a pack keeps: redirects resolved, unwanted pages out, the most linked first."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, find
from gistmap.knowledge.wikipedia.keys import Tally, largest
from gistmap.knowledge.wikipedia.scan import Spill

_LONGEST_REDIRECT_CHAIN = 8
_MOST_TITLES_COUNTED = 20_000_000


class Redirects:
    def __init__(self, spill: Spill) -> None:
        pairs = spill.joined("redirects")
        order = np.argsort(pairs[:, 0], kind="stable")
        self._sources, self._targets = pairs[order, 0], pairs[order, 1]
        # Each round doubles the steps followed. A loop ends on a redirect, which is no article.
        for _ in range(_LONGEST_REDIRECT_CHAIN.bit_length() - 1):
            self._targets = self.resolve(self._targets)

    def resolve(self, keys: Array) -> Array:
        places = find(self._sources, keys)
        resolved = keys.copy()
        resolved[places >= 0] = self._targets[places[places >= 0]]
        return resolved


@dataclass(frozen=True)
class Titles:
    """The pack's articles, most linked first, then other titles that are much linked to.

    The others (stubs, and pages that the dump lacks) give anchor texts their meaning too.
    """

    keys: Array
    articles: int
    order: Array

    def find(self, keys: Array) -> Array:
        return find(self.keys, keys, self.order)

    def find_articles(self, keys: Array) -> Array:
        places = self.find(keys)
        return np.where(places < self.articles, places, -1)


def unwanted_pages(spill: Spill, redirects: Redirects) -> Array:
    """Sorted keys of hidden categories, and of pages that a template hides or disambiguates."""
    marked = np.unique(spill.joined("unwanted"))
    users = [marked]
    for block in spill:
        pages, templates = block["uses"].T
        users.append(pages[find(marked, redirects.resolve(templates)) >= 0])
    return np.unique(np.concatenate(users))


def choose_titles(spill: Spill, redirects: Redirects, unwanted: Array, most: int) -> Titles:
    links = Tally(_MOST_TITLES_COUNTED)
    for block in spill:
        links.add(redirects.resolve(block["link_targets"]), block["link_counts"])
    linked, _, counts = links.totals()
    candidates = np.setdiff1d(spill.joined("articles"), unwanted)
    articles = candidates[largest(np.append(counts, 0)[find(linked, candidates)], most)]
    other = (counts > 1) & (find(np.sort(articles), linked) < 0) & (find(unwanted, linked) < 0)
    keys = np.concatenate([articles, linked[other][largest(counts[other], most)]])
    return Titles(keys, len(articles), np.argsort(keys))
