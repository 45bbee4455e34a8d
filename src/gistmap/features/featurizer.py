"""From raw texts to features, the same way in fitting and in every later prediction."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any
from zlib import crc32

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot, unit_rows
from gistmap.errors import GistmapError
from gistmap.features.estimation import Shortcut
from gistmap.features.features import TERM_SPACE, Features, as_int8
from gistmap.features.unique import CHUNK, UniqueTexts
from gistmap.mentions.space import SubjectSpace
from gistmap.mentions.tone import ToneModel
from gistmap.parallel import spans
from gistmap.text.condense import condensed
from gistmap.text.corpus import Corpus, tokenise
from gistmap.text.noise import Cleaner, is_stock_answer
from gistmap.views.encoder import STATIC, Encoder, OnnxEncoder, StaticEncoder, load_encoder
from gistmap.views.encoder.cache import VectorCache
from gistmap.views.sources import FeatureSource, Knowledge

CUSTOM = "custom"
_LETTER = re.compile(r"[^\W\d_]")
_loading, _one_at_a_time = Lock(), Lock()


@dataclass(frozen=True)
class EncoderRecord:
    """Enough to get the same vectors again."""

    name: str
    """A Hub model, a folder, `wordllama`, or `custom` for the caller's encoder or embeddings."""
    revision: str | None
    width: int
    pieces: int
    """How many word pieces of a text it reads."""
    condensed: bool = False
    """Whether it reads only a text's content words."""


@dataclass(frozen=True)
class TermKind:
    """One kind of term that the words of a corpus stand for."""

    kind: str
    """`word`, `sense` or `concept`."""
    of_word: Sparse
    """`corpus.words` by `names`."""
    names: Sequence[str]

    @cached_property
    def hashes(self) -> Array:
        start = crc32(self.kind.encode())
        hashes = (crc32(name.encode("utf-8", "replace"), start) for name in self.names)
        return (np.fromiter(hashes, np.int64, len(self.names)) % TERM_SPACE).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Featurizer:
    language: str
    stop_words: tuple[str, ...]
    cleaner: Cleaner
    encoder: EncoderRecord | None = None
    senses: bool = False
    """Whether WordNet's senses are terms."""
    knowledge: Knowledge = field(default_factory=Knowledge)
    supplied: Encoder | None = None
    """An encoder that the caller gave. It is not saved."""
    cache: Path | None = None
    """Where to keep vectors. It is not saved."""
    shortcut: Shortcut | None = None
    space: SubjectSpace | None = None
    """Set where documents are cut into clauses, whose vectors are then points of this space."""
    tone: ToneModel | None = None

    def tokenise(self, cleaned: Sequence[str]) -> Corpus:
        return tokenise(cleaned, self.language, self.stop_words)

    def clean(self, raw: Sequence[str]) -> list[str]:
        return clean(self.cleaner, raw)

    def unique(self, raw: Sequence[str], embeddings: Array | None = None) -> UniqueTexts:
        """The different cleaned texts among raw ones."""
        return UniqueTexts.of(self.clean(raw), embeddings)

    def relocated(self, encoder: str | Encoder | None, wikipedia: str | None) -> "Featurizer":
        """Told where its encoder (a folder, or the caller's own) and its pack are now."""
        moved = self
        if isinstance(encoder, str) and self.encoder:
            moved = replace(self, encoder=replace(self.encoder, name=encoder))
        elif not isinstance(encoder, str | None):
            moved = replace(self, supplied=encoder)
        if wikipedia and self.knowledge.wikipedia:
            pack = str(Path(wikipedia).resolve())
            moved = replace(moved, knowledge=replace(self.knowledge, wikipedia=pack))
        return moved

    def for_queries(self, has_vectors: bool = False) -> "Featurizer":
        """A copy that never estimates, and goes by terms alone if it has no way to a vector."""
        encoder = self.encoder if has_vectors or self.can_encode else None
        return replace(self, shortcut=None, encoder=encoder)

    def features(self, texts: UniqueTexts) -> Features:
        corpus = self.tokenise(texts.texts)
        terms = self.terms(corpus)
        if self.space:
            own = self.vectors(texts) if self.encoder else None
            return Features(terms, as_int8(self.space.points(corpus, own)))
        if self.shortcut is None or texts.embeddings is not None:
            return Features(terms, self.vectors(texts))
        vectors, doubtful = self.shortcut.vectors(terms)
        vectors[doubtful] = self.vectors(texts.take(doubtful))
        return Features(terms, vectors)

    def terms(self, corpus: Corpus) -> Sparse:
        parts = []
        for kind in self.term_kinds(corpus):
            # Summed as doubles, which makes the order of the words (and so the batch) immaterial.
            counts = (corpus.counts.astype(np.float64) @ kind.of_word).tocsr()
            values = np.log1p(counts.data).astype(np.float32)
            entries = (values, kind.hashes[counts.indices], counts.indptr)
            parts.append(sparse.csr_array(entries, shape=(len(corpus), TERM_SPACE)))
            parts[-1].sum_duplicates()
        return sum(parts[1:], parts[0])

    def term_kinds(self, corpus: Corpus) -> Iterator[TermKind]:
        yield TermKind("word", one_hot(corpus.stem_of_word, len(corpus.stems)), corpus.stems)
        for source in self._sources:
            of_word, names = source.word_features(corpus.words)
            yield TermKind(source.kind, source.term_weight * of_word, names)

    @cached_property
    def _sources(self) -> list[FeatureSource]:
        return self.knowledge.sources(senses=self.senses)

    def vectors(self, texts: UniqueTexts) -> Array:
        """In int8: the caller's embeddings, or from the cache, or encoded now."""
        if self.encoder is None:
            return np.zeros((len(texts), 0), np.int8)
        if texts.embeddings is not None:
            return self._checked(texts.embeddings)
        vectors = np.zeros((len(texts), self.encoder.width), np.int8)
        missing = self._cache.fill(texts.keys, vectors) if self._cache else np.arange(len(texts))
        for span in spans(len(missing), CHUNK):
            rows = missing[span]
            some = [texts.texts[row] for row in rows]
            some = condensed(some, self.language) if self.encoder.condensed else some
            vectors[rows] = as_int8(self.encode(some))
            if self._cache:
                self._cache.add(texts.keys[rows], vectors[rows])
        return vectors

    @property
    def can_encode(self) -> bool:
        return self.encoder is not None and (self.encoder.name != CUSTOM or bool(self.supplied))

    @property
    def encode_phrases(self) -> Callable[[list[str]], Array] | None:
        """`encode`, if there is an encoder at hand."""
        return self.encode if self.can_encode else None

    def embed(self, phrases: list[str]) -> Array:
        """Unit vectors that compare with the texts' own."""
        vectors = self.encode(phrases)
        return self.space.points(self.tokenise(phrases), vectors) if self.space else vectors

    def encode(self, texts: list[str]) -> Array:
        """Unit vectors."""
        encoder = self.loaded_encoder()
        if isinstance(encoder, OnnxEncoder | StaticEncoder) and self.encoder:
            return encoder.encode(texts, self.encoder.pieces)
        with _one_at_a_time:  # the caller's encoder may not be safe for threads
            vectors = encoder.encode(texts)
        return np.asarray(unit_rows(self._checked(as_vectors(vectors, len(texts)))))

    def loaded_encoder(self) -> Encoder:
        if self.encoder is None or not self.can_encode:
            raise GistmapError(
                "These topics were made with your own encoder or embeddings, and new texts need "
                "the same: pass embeddings=, or load the model with encoder=."
            )
        if self.supplied is not None:
            return self.supplied
        if self.encoder.name == STATIC:
            return StaticEncoder()
        with _loading:  # so that threads do not each fetch it
            return load_encoder(self.encoder.name, revision=self.encoder.revision)

    def _checked(self, vectors: Array) -> Array:
        if self.encoder and vectors.shape[1] != self.encoder.width:
            raise GistmapError(
                f"The vectors have {vectors.shape[1]} dimensions, but these topics were made "
                f"with {self.encoder.width}. Use the same encoder."
            )
        return vectors

    @cached_property
    def _cache(self) -> VectorCache | None:
        if self.cache is None or self.encoder is None or self.encoder.name in (CUSTOM, STATIC):
            return None
        return VectorCache(self.cache, repr(self.encoder))


def clean(cleaner: Cleaner, texts: Sequence[str]) -> list[str]:
    """Texts without their noise; blank where nothing is left."""
    return [text.strip() for text in cleaner.clean(texts)]


def says_nothing(cleaned: str) -> bool:
    """Whether a text has no words, or only says that there is nothing to say."""
    return not _LETTER.search(cleaned) or is_stock_answer(cleaned)


def as_vectors(embeddings: Any, rows: int) -> Array:
    """The caller's vectors, checked."""
    try:
        vectors = np.asarray(embeddings, np.float32)
    except (TypeError, ValueError):
        vectors = np.empty(0, np.float32)
    if vectors.ndim != 2 or len(vectors) != rows or not vectors.shape[1]:
        raise GistmapError(
            f"Expected a dense row of numbers for each of {rows:,} texts, but the embeddings "
            f"have the shape {getattr(embeddings, 'shape', vectors.shape)}."
        )
    if not np.isfinite(vectors).all():
        raise GistmapError("The embeddings hold NaN or infinity. Replace those rows with zeros.")
    return vectors
