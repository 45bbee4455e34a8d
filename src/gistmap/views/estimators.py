"""Views as scikit-learn transformers, from texts to sparse rows."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gistmap.arrays import Array, Sparse, column_sums
from gistmap.errors import GistmapError
from gistmap.io.documents import as_documents
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.text.corpus import tokenise
from gistmap.text.language import check_language
from gistmap.views.limits import check_range
from gistmap.views.nouns import count_nouns
from gistmap.views.senses import disambiguate, with_hypernyms
from gistmap.views.weighting import weigh
from gistmap.views.words import inverse_frequency


class TextView(TransformerMixin, BaseEstimator, ABC):
    """Learns `vocabulary_` and `idf_`; features that it did not see are ignored later."""

    weighting: str

    @abstractmethod
    def _count(self, texts: list[str]) -> tuple[Sparse, list[str]]:
        """Texts by features, and the features' names."""

    def fit(self, texts: Any, y: Any = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Any, y: Any = None) -> Sparse:
        counts, names = self._count(as_documents(texts).texts)
        if not names:
            raise GistmapError(f"{type(self).__name__} finds no features in these texts.")
        self.vocabulary_ = {name: column for column, name in enumerate(sorted(names))}
        counts = self._known(counts, names)
        self.idf_ = inverse_frequency(counts)
        return weigh(counts, self.weighting, self.idf_)

    def transform(self, texts: Any) -> Sparse:
        check_is_fitted(self)
        counts = self._known(*self._count(as_documents(texts).texts))
        return weigh(counts, self.weighting, self.idf_)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _known(self, counts: Sparse, names: list[str]) -> Sparse:
        columns = np.array([self.vocabulary_.get(name, -1) for name in names], np.int32)
        known = column_sums(counts, columns, len(self.vocabulary_))
        # scikit-learn's clusterers take 32-bit indices only.
        known.indices, known.indptr = known.indices.astype(np.int32), known.indptr.astype(np.int32)
        return known


class WordView(TextView):
    """The stems of content words."""

    def __init__(self, *, language: str = "en", weighting: str = "log-tfidf") -> None:
        self.language = language
        self.weighting = weighting

    def _count(self, texts: list[str]) -> tuple[Sparse, list[str]]:
        corpus = tokenise(texts, check_language(self.language))
        return corpus.stem_counts, corpus.stems


class NounView(TextView):
    """English nouns, as WordNet's lemmas. `wordnet` names another lexicon."""

    def __init__(self, *, weighting: str = "log-tfidf", wordnet: str | Path | None = None) -> None:
        self.weighting = weighting
        self.wordnet = wordnet

    def _count(self, texts: list[str]) -> tuple[Sparse, list[str]]:
        lexicon = load_lexicon(self.wordnet)
        nouns = count_nouns(tokenise(texts), lexicon)
        return nouns.counts, [lexicon.lemmas[lemma] for lemma in nouns.lemmas]


class SenseView(TextView):
    """Each English noun's sense in its text, such as `bank.n.01`, and `hypernyms` levels above.

    The sense is the best of the noun's commonest `candidates`, by Wu-Palmer similarity.
    """

    def __init__(
        self,
        *,
        candidates: int = 3,
        hypernyms: int = 0,
        weighting: str = "binary-idf",
        wordnet: str | Path | None = None,
    ) -> None:
        self.candidates = candidates
        self.hypernyms = hypernyms
        self.weighting = weighting
        self.wordnet = wordnet

    def _count(self, texts: list[str]) -> tuple[Sparse, list[str]]:
        check_range(1, candidates=self.candidates)
        check_range(0, hypernyms=self.hypernyms)
        lexicon = load_lexicon(self.wordnet)
        senses = disambiguate(count_nouns(tokenise(texts), lexicon), lexicon, self.candidates)
        counts, synsets = with_hypernyms(senses, lexicon, self.hypernyms)
        return counts, [lexicon.name(synset) for synset in synsets]
