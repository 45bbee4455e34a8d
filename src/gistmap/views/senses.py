"""The sense views: one WordNet synset for each noun in each text, and their hypernyms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, compact, one_hot, used_columns, with_values
from gistmap.knowledge.wordnet.lexicon import Lexicon
from gistmap.views.nouns import Nouns, word_lemmas


@dataclass(frozen=True, eq=False)
class Senses:
    """A choice of sense for each stored entry of `nouns.counts`, that is, each noun in a text."""

    nouns: Nouns
    candidates: Array
    """Each noun's synsets, commonest first, padded with -1."""
    scores: Array
    """For each entry, how well each of the noun's candidates fits the text."""

    @cached_property
    def ranks(self) -> Array:
        """Each entry's best candidate; ties go to the commoner sense."""
        tied = self.scores >= self.scores.max(axis=1, keepdims=True) * (1 - 1e-6)
        return np.asarray(tied.argmax(axis=1))

    @property
    def columns(self) -> Array:
        """Each entry's place in `synsets`."""
        return self._compacted[0]

    @property
    def synsets(self) -> Array:
        """The synsets that were chosen somewhere, ascending."""
        return self._compacted[1]

    @cached_property
    def counts(self) -> Sparse:
        """Texts by `synsets`: how often the nouns with that sense occur."""
        nouns = self.nouns.counts
        shape = (nouns.shape[0], len(self.synsets))
        counts = sparse.csr_array((nouns.data, self.columns, nouns.indptr), shape, copy=True)
        counts.sum_duplicates()
        return counts

    def take(self, texts: Array) -> "Senses":
        """Those of some texts alone."""
        counts = self.nouns.counts
        entries = with_values(counts, np.arange(counts.nnz))[texts].data
        kept, used = used_columns(counts[texts])
        nouns = Nouns(kept, self.nouns.lemmas[used])
        return Senses(nouns, self.candidates[used], self.scores[entries])

    @cached_property
    def _compacted(self) -> tuple[Array, Array]:
        return compact(self.candidates[self.nouns.counts.indices, self.ranks])


def disambiguate(nouns: Nouns, lexicon: Lexicon, candidates: int = 3) -> Senses:
    """Give each noun the sense closest, by Wu-Palmer similarity, to its text's other nouns.

    Only a noun's commonest `candidates` senses are considered.
    """
    from gistmap.knowledge.wordnet.similarity import context_scores

    widest = int(np.diff(lexicon.sense_offsets)[nouns.lemmas].max(initial=1))
    synsets = lexicon.first_senses(nouns.lemmas, min(candidates, widest))
    return Senses(nouns, synsets, context_scores(lexicon.taxonomy, nouns.counts, synsets))


def with_hypernyms(senses: Senses, lexicon: Lexicon, levels: int) -> tuple[Sparse, Array]:
    """Texts by synsets, where a sense also counts for its ancestors; and those synsets."""
    ancestors, synsets = used_columns(lexicon.ancestors(senses.synsets, levels))
    return senses.counts @ ancestors, synsets


def word_senses(
    words: Sequence[str], lexicon: Lexicon, levels: int = 3, decay: float = 0.5
) -> tuple[Sparse, Array]:
    """Words by synsets, without context; and those synsets.

    A noun has 1 for its commonest sense and `decay ** steps` for hypernyms up to `levels` above.
    """
    places, senses = compact(lexicon.first_senses(word_lemmas(words, lexicon))[:, 0])
    ancestors, synsets = used_columns(lexicon.ancestors(senses, levels, decay))
    return one_hot(places, len(senses)) @ ancestors, synsets
