"""Outside knowledge as features: WordNet's senses and Wikipedia's concepts, behind one interface.

Each source imports its modules on first use, which the default run never reaches.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from gistmap.arrays import Sparse, unit_rows, used_columns, with_values
from gistmap.errors import GistmapError
from gistmap.text.corpus import Corpus
from gistmap.views.words import repeated, tfidf

if TYPE_CHECKING:
    from gistmap.knowledge.wikipedia import Pack
    from gistmap.knowledge.wordnet import Lexicon

_LEAST_CONCEPT_SCORE = 0.3


class FeatureSource(Protocol):
    """The weights are relative to a text's own words, and were set on the benchmark corpora."""

    kind: str
    term_weight: float
    """In the classifier."""
    link_weight: float
    """In the default method's graph of texts that share terms."""
    point_weight: float
    """In its points, where there is no encoder."""

    def word_features(self, words: Sequence[str]) -> tuple[Sparse, Sequence[str]]:
        """Words by features, and the features' names."""

    def text_features(self, corpus: Corpus) -> Sparse:
        """Texts by the features that several of them share, in rows of unit length."""


@dataclass
class Senses:
    lexicon: "Lexicon"
    kind, term_weight, link_weight, point_weight = "sense", 0.1, 0.3, 0.0

    def word_features(self, words: Sequence[str]) -> tuple[Sparse, Sequence[str]]:
        from gistmap.views.senses import word_senses

        senses, synsets = word_senses(words, self.lexicon, levels=1)
        return senses, [self.lexicon.name(synset) for synset in synsets]

    def text_features(self, corpus: Corpus) -> Sparse:
        senses, _ = self.word_features(corpus.words)
        return tfidf(repeated(corpus.counts @ senses), sublinear=True)


@dataclass
class Concepts:
    pack: "Pack"
    kind, term_weight, link_weight, point_weight = "concept", 0.3, 0.5, 0.7

    def word_features(self, words: Sequence[str]) -> tuple[Sparse, Sequence[str]]:
        from gistmap.views.concepts import word_concepts

        scores = unit_rows(word_concepts(words, self.pack))
        scores = with_values(scores, scores.data * (scores.data > _LEAST_CONCEPT_SCORE))
        scores.eliminate_zeros()
        scores, articles = used_columns(scores)
        return scores, self.pack.titles(articles)

    def text_features(self, corpus: Corpus) -> Sparse:
        from gistmap.views.concepts import concepts

        return unit_rows(repeated(concepts(corpus, self.pack, nominations=0)))


@dataclass(frozen=True)
class Knowledge:
    """Where a run's lexicon and pack are."""

    wordnet: str | Path | None = None
    """None for the shipped lexicon."""
    wikipedia: str | Path | None = None
    pack_identity: str | None = None
    """Of the pack that a saved model was made with."""

    def sources(self, *, senses: bool) -> list[FeatureSource]:
        sources: list[FeatureSource] = [Senses(self.lexicon)] if senses else []
        return [*sources, Concepts(self.pack)] if self.wikipedia else sources

    @property
    def lexicon(self) -> "Lexicon":
        from gistmap.knowledge.wordnet import load_lexicon

        return load_lexicon(self.wordnet)

    @property
    def pack(self) -> "Pack":
        from gistmap.knowledge.wikipedia import open_pack

        if self.wikipedia is None:
            raise GistmapError("This needs a Wikipedia pack; see `gistmap wikipedia --help`.")
        if self.pack_identity is None:
            return open_pack(self.wikipedia)
        needs = f"These topics need the Wikipedia pack {self.pack_identity}"
        cure = "Name its place with --wikipedia PACK."
        if not Path(self.wikipedia).exists():
            raise GistmapError(f"{needs}, which is no longer at {self.wikipedia}. {cure}")
        pack = open_pack(self.wikipedia)
        if pack.identity != self.pack_identity:
            raise GistmapError(f"{needs}, but {self.wikipedia} holds {pack.identity}. {cure}")
        return pack
