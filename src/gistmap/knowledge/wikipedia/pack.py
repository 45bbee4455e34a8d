"""Reading a pack. Articles, terms, categories and anchors are numbered; -1 stands for none."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np

from gistmap.arrays import Array, Sparse, text_keys
from gistmap.errors import GistmapError
from gistmap.knowledge.wikipedia.container import Container, is_pack
from gistmap.text.language import language_name, stem

_HOW_TO_BUILD = "Make one with `gistmap wikipedia download WIKI` and `gistmap wikipedia build`."


def open_pack(path: str | os.PathLike[str]) -> "Pack":
    """Map a pack into memory, at a cost that does not depend on its size."""
    path = Path(path)
    try:
        if not path.exists():
            raise GistmapError(f"There is no Wikipedia pack at {path}.\n{_HOW_TO_BUILD}")
        if not is_pack(path):
            raise GistmapError(f"{path} is not a Wikipedia pack.\n{_HOW_TO_BUILD}")
        return Pack(Container(path))
    except OSError as error:
        raise GistmapError(f"Cannot read the Wikipedia pack {path}: {error.strerror}.") from None


class Pack:
    """What one wiki knows: which articles use a word, their categories, and anchor texts."""

    def __init__(self, file: Container) -> None:
        self._file = file
        self.path = file.path
        self.name: str = file.facts["wiki"]
        self.language: str = file.facts["language"]
        self.identity = f"{self.name}-{file.facts['digest'][:12]}"
        self.n_articles: int = file.facts["articles"]
        self.n_titles = file.length("titles.starts") - 1
        """The articles, then link targets that have no text in the pack."""
        self.n_terms = file.length("term_keys")
        self.n_categories = file.length("category_depths")
        self.n_anchors = file.length("anchor_communities")

    def require_language(self, code: str) -> None:
        """Refuse texts, in "en" or "en+de" say, of which none are in the pack's language."""
        passes_for = self._file.facts.get("passes_for", self.language)
        if {self.language, passes_for}.isdisjoint(code.split("+")):
            raise GistmapError(
                f"The texts are in {language_name(code)}, but the Wikipedia pack {self.path} is in "
                f"{language_name(self.language)}.\nMake one with `gistmap wikipedia download "
                f"{code.partition('+')[0]}wiki` and `gistmap wikipedia build`, or correct the "
                f"texts' language with --language {passes_for}."
            )

    def terms(self, words: Sequence[str]) -> Array:
        """The term of each lower-case word."""
        return self._file.find("term_keys", self.term_keys(words))

    def term_keys(self, words: Sequence[str]) -> Array:
        """The key of each word's stem.

        The pack knows the stems of its own words, so it outlives a change of stemmer.
        """
        terms = self._lookup("word_terms", self._file.find("word_keys", text_keys(words)))
        keys = np.empty(len(words), np.uint64)
        keys[terms >= 0] = self._file.take("term_keys", terms[terms >= 0])
        unseen = [words[place] for place in np.flatnonzero(terms < 0).tolist()]
        keys[terms < 0] = text_keys(stem(unseen, self.language))
        return keys

    def term_words(self, terms: Array) -> list[str]:
        """Each term's commonest word."""
        return self._file.texts("terms", terms)

    def idf(self, terms: Array) -> Array:
        """ln((articles + 1) / articles that use the term)."""
        return self._file.take("term_idf", terms)

    def postings(self, terms: Array, most: int | None = None) -> Sparse:
        """Terms by articles: each term's heaviest articles, stored heaviest first."""
        return self._file.matrix("postings", terms, self.n_articles, most)

    def profiles(self, articles: Array, most: int | None = None) -> Sparse:
        """Articles by terms: each article's heaviest terms, stored heaviest first."""
        return self._file.matrix("profiles", articles, self.n_terms, most)

    def titles(self, articles: Array) -> list[str]:
        return self._file.texts("titles", articles)

    def url(self, title: str) -> str:
        """Empty if the dump did not give its wiki's address."""
        start: str = self._file.facts["url"]
        return start and start + quote(title.replace(" ", "_"), safe=":/,")

    def categories(self, articles: Array) -> Sparse:
        """Articles by their direct categories."""
        return self._file.matrix("article_categories", articles, self.n_categories)

    def parents(self, categories: Array) -> Sparse:
        """Categories by their parents. The graph has no cycles."""
        return self._file.matrix("category_parents", categories, self.n_categories)

    def depths(self, categories: Array) -> Array:
        """The fewest steps down from the root, or -1 for a category that is not under it."""
        return self._file.take("category_depths", categories)

    def category_sizes(self, categories: Array) -> Array:
        """How many articles are directly in each."""
        return self._file.take("category_sizes", categories)

    def category_titles(self, categories: Array) -> list[str]:
        return self._file.texts("categories", categories)

    def anchor_texts(self, anchors: Array) -> list[str]:
        return self._file.texts("anchors", anchors)

    def anchor_targets(self, anchors: Array) -> Sparse:
        """Anchors by titles: how many pages link so."""
        return self._file.matrix("anchor_targets", anchors, self.n_titles)

    def communities(self, anchors: Array) -> Array:
        return self._lookup("anchor_communities", anchors)

    def anchors_matching(self, ngrams: Array) -> Array:
        """The anchor with the greatest word-set Jaccard with each n-gram, if at least 0.6.

        An n-gram is a row of three `term_keys`, with zeros where it is shorter.
        """
        keys = np.sort(ngrams, axis=1)
        keys[:, 1:][keys[:, 1:] == keys[:, :-1]] = 0
        whole = keys.sum(axis=1)
        anchors, jaccard = self._phrases(whole)
        # The pack lists anchors that hold a whole n-gram. A trigram may also hold an anchor.
        trigrams = np.flatnonzero((keys != 0).all(axis=1) & (jaccard < 0.65))
        for left_out in range(3):
            pairs, jaccard = self._phrases(whole[trigrams] - keys[trigrams, left_out])
            anchors[trigrams[jaccard == 1]] = pairs[jaccard == 1]
            trigrams = trigrams[jaccard != 1]
        return anchors

    def _phrases(self, keys: Array) -> tuple[Array, Array]:
        places = self._file.find("phrase_keys", keys)
        return self._lookup("phrase_anchors", places), self._lookup("phrase_jaccard", places)

    def _lookup(self, name: str, places: Array) -> Array:
        known = self._file.take(name, places[places >= 0])
        values = np.full(len(places), -1, known.dtype)
        values[places >= 0] = known
        return values
