"""The noun lexicon. Lemmas and synsets are integers, so that look-ups work on whole arrays."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from gistmap.arrays import Array, Sparse

# WordNet's rules of detachment for nouns, with NLTK's "ves".
_ENDINGS = (
    ("s", ""),
    ("ses", "s"),
    ("ves", "f"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
    ("ies", "y"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    notice: str
    """The licence that heads the source files."""
    lemmas: list[str]
    """Sorted, in lower case, with spaces between the words of a compound."""
    irregular: dict[str, list[str]]
    """Irregular plurals and their singulars."""
    sense_offsets: Array
    sense_synsets: Array
    """Lemma `i` means `sense_synsets[sense_offsets[i]:sense_offsets[i + 1]]`, commonest first."""
    heads: list[str]
    """Each synset's first word as WordNet writes it, such as "dog" or "New York"."""
    depths: Array
    """The number of synsets on each synset's longest path to the root, which has depth 1."""
    lineage_offsets: Array
    lineage: Array
    """Each synset and all its ancestors, those farthest from the root first."""
    lineage_steps: Array
    """The fewest hypernym links from the synset up to that ancestor."""
    lineage_distances: Array
    """As `lineage_steps`, but the path may climb past the ancestor and come down to it."""

    def lemma(self, word: str) -> int:
        """The place in `lemmas` of a word's base form (WordNet's morphy), or -1."""
        return next(iter(self.base_forms(word)), -1)

    def lemmas_of(self, words: Sequence[str]) -> Array:
        return np.fromiter(map(self.lemma, words), np.int32, len(words))

    def base_forms(self, word: str) -> list[int]:
        """Every lemma that a word may be a form of, itself first: "glasses" and "glass"."""
        word = word.lower()
        forms = self.irregular.get(word, [])
        if not forms and word.endswith(("s", "men")):
            forms = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
        return [place for place in map(self._find, (word, *forms)) if place >= 0]

    def senses(self, lemma: int) -> Array:
        """A lemma's synsets, commonest first; none for -1."""
        if lemma < 0:
            return self.sense_synsets[:0]
        return self.sense_synsets[self.sense_offsets[lemma] : self.sense_offsets[lemma + 1]]

    def first_senses(self, lemmas: Array, count: int = 1) -> Array:
        """A row of `count` synsets for each lemma, padded with -1."""
        places = self.sense_offsets[lemmas, None] + np.arange(count)
        present = (places < self.sense_offsets[lemmas + 1, None]) & (lemmas >= 0)[:, None]
        return np.where(present, self.sense_synsets[places * present], np.int32(-1))

    def name(self, synset: int) -> str:
        """A synset's conventional identifier, such as "dog.n.01"."""
        head = self.heads[synset].lower()
        rank = self.senses(self._find(head)).tolist().index(synset) + 1
        return f"{head.replace(' ', '_')}.n.{rank:02d}"

    def hypernyms(self, synset: int) -> Array:
        """A synset's direct parents, those that it is an instance of included."""
        span = slice(self.lineage_offsets[synset], self.lineage_offsets[synset + 1])
        return np.asarray(self.lineage[span][self.lineage_steps[span] == 1])

    def ancestors(self, synsets: ArrayLike, levels: int = 255, decay: float = 1.0) -> Sparse:
        """Rows of `decay ** steps` over all synsets: each itself and up to `levels` above it."""
        rows = np.asarray(synsets, np.intp)
        starts = self.lineage_offsets[rows]
        sizes = self.lineage_offsets[rows + 1] - starts
        ends = np.concatenate([[0], np.cumsum(sizes)])
        places = np.repeat(starts - ends[:-1], sizes) + np.arange(ends[-1])
        near = self.lineage_steps[places] <= min(levels, 255)
        places = places[near]
        ends = np.concatenate([[0], np.cumsum(near)])[ends].astype(np.int32)
        weights = np.float32(decay) ** self.lineage_steps[places]
        shape = (len(rows), len(self.heads))
        return sparse.csr_array((weights, self.lineage[places], ends), shape=shape)

    @property
    def taxonomy(self) -> tuple[Array, Array, Array, Array]:
        """The arrays that the kernels in `similarity` take."""
        return self.lineage_offsets, self.lineage, self.lineage_distances, self.depths

    def wu_palmer(self, first: ArrayLike, second: ArrayLike) -> Array:
        """The similarity of synsets, pair by pair; the arguments broadcast."""
        from gistmap.knowledge.wordnet.similarity import wu_palmer

        return wu_palmer(self.taxonomy, first, second)

    def _find(self, lemma: str) -> int:
        place = bisect_left(self.lemmas, lemma)
        return place if place < len(self.lemmas) and self.lemmas[place] == lemma else -1
