"""The views that an evaluation can compare, by name."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gistmap.arrays import Matrix, Sparse, unit_rows, used_columns
from gistmap.errors import GistmapError
from gistmap.features.featurizer import Featurizer, clean, says_nothing
from gistmap.features.unique import UniqueTexts
from gistmap.fit.fit import check_enough
from gistmap.fit.prepare import Resources, make_featurizer
from gistmap.io.documents import Documents
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.methods.recipe import Method
from gistmap.methods.table import find_method
from gistmap.model.settings import FeatureSettings
from gistmap.text.noise import Cleaner
from gistmap.views.encoder import Encoder
from gistmap.views.nouns import count_nouns
from gistmap.views.senses import Senses, disambiguate, with_hypernyms
from gistmap.views.weighting import weigh

_ENGLISH = ("nouns", "senses", "hypernyms")
_WIKIPEDIA = ("concepts", "categories")
VIEWS = ("words", *_ENGLISH, *_WIKIPEDIA, "encoder")


class Views:
    """The distinct texts of some documents, read as a fit reads them."""

    def __init__(
        self, documents: Documents, settings: FeatureSettings, own_encoder: Encoder | None = None
    ) -> None:
        self._settings = settings
        self.own_encoder = own_encoder
        raw = UniqueTexts.of(documents.texts)
        self._cleaner = Cleaner.learn(raw.texts, raw.copies)
        self.texts = UniqueTexts.of(clean(self._cleaner, documents.texts))
        check_enough(documents, sum(not says_nothing(text) for text in self.texts.texts), 0)
        texts, first_rows = np.unique(self.texts.of_row, return_index=True)
        self.rows = first_rows[texts >= 0]
        """The first document that holds each text."""
        self._featurizer = self._featurizer_with("none")
        self.corpus = self._featurizer.tokenise(self.texts.texts)

    def check(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in VIEWS:
                raise GistmapError(f"There is no view {name!r}. The views: {', '.join(VIEWS)}.")
            if name in _ENGLISH and not self._featurizer.senses:
                raise GistmapError(f"The view {name} uses WordNet, and the texts are not English.")
            if name in _WIKIPEDIA and not self._settings.wikipedia:
                raise GistmapError(f"The view {name} needs --wikipedia PACK.")
            if name == "encoder" and self._settings.encoder == "none":
                raise GistmapError("The view encoder needs one. Leave out --encoder none.")

    def check_methods(self, methods: Sequence[Method]) -> None:
        """Refuse a WordNet method on other languages now, not after the others have run."""
        for method in methods:
            if not self._featurizer.senses and method.needs_english:
                make_featurizer(
                    self._cleaner, self.texts.texts, method, self._settings, Resources()
                )

    def matrix(self, name: str) -> Matrix:
        """Rows of unit length, weighted as the view's method weighs them."""
        if name == "encoder":
            return self._featurizer_with(self._settings.encoder, self.own_encoder).encode(
                self.texts.texts
            )
        if name in _WIKIPEDIA:
            return unit_rows(used_columns(self._from_wikipedia(name))[0])
        if name == "words":
            return weigh(self.corpus.stem_counts, "tfidf")
        lexicon = load_lexicon(self._settings.wordnet)
        if name == "nouns":
            return weigh(count_nouns(self.corpus, lexicon).counts, "tfidf")
        levels = 5 if name == "hypernyms" else 0
        return weigh(with_hypernyms(self._senses, lexicon, levels)[0], "binary-idf")

    @cached_property
    def _senses(self) -> Senses:
        lexicon = load_lexicon(self._settings.wordnet)
        return disambiguate(count_nouns(self.corpus, lexicon), lexicon)

    def _from_wikipedia(self, name: str) -> Sparse:
        from gistmap.views.categories import categories_above
        from gistmap.views.concepts import concepts

        pack = self._featurizer.knowledge.pack
        scores = concepts(self.corpus, pack)
        return scores if name == "concepts" else categories_above(scores, pack)

    def _featurizer_with(self, encoder: str, own: Encoder | None = None) -> Featurizer:
        settings = replace(self._settings, encoder=encoder)
        return make_featurizer(
            self._cleaner, self.texts.texts, find_method("default"), settings, Resources(own)
        )
