"""Runs of words in a corpus, and how its texts usually write them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, rows_of, with_values
from gistmap.text.corpus import Corpus, number
from gistmap.text.scan import UNSPACED_RUN
from gistmap.text.tokens import normalise, word_of

LONGEST = 4
_TOKENS_IN_ALL = 300_000
_TOKENS_AT_LEAST = 40
_USES_READ = 40
_FEW_TOKENS = 50_000
"""In fewer, even the right phrase may occur only once."""
_SENTENCE_ENDS = frozenset('.!?:\n"“„«»([>|')


class Openings:
    """The first words of every text: all of a short one, and less of each in a large corpus."""

    def __init__(self, corpus: Corpus, aliases: Mapping[str, str]) -> None:
        self.corpus = corpus
        others = np.flatnonzero(corpus.word_of_form < 0)
        lowered = [word_of(corpus.forms[form], corpus.language) for form in others]
        rest, places = number([aliases.get(word, word) for word in lowered])
        self.vocabulary = corpus.words + rest
        """The content words, then every other token."""
        self._rest = {word: len(corpus.words) + place for place, word in enumerate(rest)}
        self.word_of_form = corpus.word_of_form.copy()
        self.word_of_form[others] = len(corpus.words) + places
        limit = max(_TOKENS_AT_LEAST, _TOKENS_IN_ALL // max(len(corpus), 1))
        lengths = np.minimum(np.diff(corpus.offsets), limit)
        self.texts = np.repeat(np.arange(len(corpus), dtype=np.int32), lengths)
        skipped = corpus.offsets[:-1] - (np.cumsum(lengths) - lengths)
        self.forms = corpus.tokens[np.arange(len(self.texts)) + skipped[self.texts]]
        self.words = self.word_of_form[self.forms]
        self.uses = np.bincount(self.words, minlength=len(self.vocabulary))
        self._first = np.diff(self.texts, prepend=-1) != 0
        self.usual = cache(lambda word: self.elect(word, self.votes(word)))
        """A word as the texts write it inside a sentence."""

    @property
    def function_words(self) -> Collection[str]:
        """The corpus's tokens that are not content words."""
        return self._rest

    def mark(self, function_words: Collection[str]) -> Array:
        """A mask over `vocabulary`."""
        marked = np.zeros(len(self.vocabulary), bool)
        marked[[self._rest[word] for word in function_words if word in self._rest]] = True
        return marked

    def after(self, function_words: Collection[str]) -> Array:
        """The places that follow one of these words."""
        return np.asarray(np.roll(self.mark(function_words)[self.words], 1) & ~self._first)

    def before(self, function_words: Collection[str]) -> Array:
        return np.asarray(np.roll(self.mark(function_words)[self.words] & ~self._first, -1))

    def share(self, places: Array) -> Array:
        """The share of each word's uses that lie at these places; less for a rare word."""
        found = np.bincount(self.words[places], minlength=len(self.vocabulary))
        return np.asarray(found / (self.uses + 1))

    @cached_property
    def in_prose(self) -> Array:
        """Where a capital says something about the word: inside a sentence that is no headline."""
        opens = self._first | self.after([it for it in self._rest if it[-1:] in _SENTENCE_ENDS])
        sentences = np.cumsum(opens)
        small = self._cases(str.islower)[self.forms] & (self.words < len(self.corpus.words))
        return np.asarray(~opens & (np.bincount(sentences, small) > 0)[sentences])

    def _cases(self, test: Callable[[str], bool]) -> Array:
        return np.fromiter(map(test, self.corpus.forms), bool, len(self.corpus.forms))

    def votes(self, word: int) -> dict[int, float]:
        """How often the texts write a word in each of its forms, inside a sentence."""
        forms, ends, votes = self._votes
        span = slice(ends[word], ends[word + 1])
        return dict(zip(forms[span], votes[span], strict=True))

    def elect(self, word: int, votes: Mapping[int, float], capitals: float = 0.5) -> str:
        """The spelling to show. A capital counts for `capitals` of a vote: headings use many."""
        plain = self.vocabulary[word]
        tally: defaultdict[str, float] = defaultdict(float)
        for form, count in votes.items():
            spelling = self.corpus.forms[form][: len(plain)]  # without a possessive
            if spelling.lower() == plain:
                tally[spelling] += count
        small = tally.pop(plain, 0)
        best = max(tally, key=tally.__getitem__, default=plain)
        # Whoever types "jQuery" or "SVN" means it.
        deliberate = best[1:] != plain[1:] and (len(plain) < 5 or not best.isupper())
        return best if sum(tally.values()) * (2 if deliberate else capitals) > small else plain

    @cached_property
    def _votes(self) -> tuple[list[int], list[int], list[float]]:
        """Forms sorted by word, each word's span of them, and their votes."""
        size = len(self.corpus.forms)
        votes = np.bincount(self.forms[self.in_prose], minlength=size).astype(float)
        # Other uses only settle what is left open, and not in a corpus of headlines.
        elsewhere = np.bincount(self.corpus.tokens, minlength=size)
        if self.in_prose.sum() < 0.2 * len(self.forms):
            upper = self._cases(str.isupper)
            shouted = 3 * upper[self.forms].sum() > len(self.forms)
            elsewhere[upper if shouted else self._cases(str.istitle) & ~upper] = 0
        votes += 0.01 * elsewhere
        order = np.argsort(self.word_of_form, kind="stable")
        ends = np.searchsorted(self.word_of_form[order], np.arange(len(self.vocabulary) + 1))
        return order.tolist(), ends.tolist(), votes[order].tolist()


@dataclass(frozen=True, eq=False)
class Phrases:
    """The openings' content words, and their runs of words: in a large corpus, those that recur."""

    openings: Openings
    words: Array
    """Places in the vocabulary, padded with -1. A phrase of one word has that word's number."""
    counts: Sparse
    """Texts by phrases: one where the text uses the phrase."""
    enclosed: Array
    """The share of each phrase's uses that one content word extends: high for "Sox"."""
    starts: Sparse
    """Phrases by places in `kept`."""
    kept: Array
    """The places in the openings of the tokens that were not left out."""

    @cached_property
    def lengths(self) -> Array:
        return np.asarray((self.words >= 0).sum(axis=1))

    @cached_property
    def spans(self) -> tuple[Array, Array]:
        """The places in the openings of the first and the last word of each use in `starts`."""
        first = self.starts.indices
        last = first + np.repeat(self.lengths - 1, np.diff(self.starts.indptr))
        return self.kept[first], self.kept[last]

    def share(self, marked: Array) -> Array:
        """The share of each phrase's uses that a mask over `spans` marks."""
        found = with_values(self.starts, marked.astype(np.float32)).sum(axis=1)
        return np.asarray(found / np.maximum(np.diff(self.starts.indptr), 1))

    def counts_of(self, marked: Array) -> Sparse:
        """As `counts`, for the uses that a mask over `spans` marks."""
        places = self.openings.texts[self.spans[0][marked]], rows_of(self.starts)[marked]
        return sparse.csr_array((np.ones(marked.sum()), places), self.counts.shape).sign()

    def overlap(self, first: int, second: int) -> float:
        """The share of the rarer phrase's texts that use the other too."""
        one, other = (self.openings.texts[self.kept[self._uses(it)]] for it in (first, second))
        rarer, commoner = sorted((one, other), key=len)
        nearest = np.minimum(np.searchsorted(commoner, rarer), len(commoner) - 1)
        return float(np.mean(commoner[nearest] == rarer))

    def _uses(self, phrase: int) -> Array:
        start, end = self.starts.indptr[phrase : phrase + 2]
        return np.asarray(self.starts.indices[start:end])

    def plain(self, phrase: int) -> str:
        """A phrase in its words' usual spellings; quicker than `written`."""
        return join_words(
            [self.openings.usual(it) for it in self.words[phrase].tolist() if it >= 0]
        )

    def written(self, phrase: int) -> str:
        """A phrase with the capitals and hyphens that the texts give it."""
        words = [word for word in self.words[phrase].tolist() if word >= 0]
        if len(words) == 1:
            return self.plain(phrase)
        openings = self.openings
        starts = self._uses(phrase)
        places = self.kept[starts[:: 1 + len(starts) // _USES_READ, None] + np.arange(len(words))]
        spellings = []
        for word, column in zip(words, places.T, strict=True):
            forms = openings.forms[column[openings.in_prose[column]]].tolist()
            usual = openings.usual(word)
            settled = (
                len(forms) < 4 or not usual[1:].islower() or word >= len(openings.corpus.words)
            )
            spellings.append(usual if settled else openings.elect(word, Counter(forms)))
        texts = openings.texts[places[:5, 0]]
        sample = [normalise(openings.corpus.texts[text][:5000]).lower() for text in texts]
        return join_words(spellings, sample)


def join_words(words: Sequence[str], sample: Sequence[str] = ()) -> str:
    """Words with spaces where their script has them, or hyphens where most of `sample` does."""
    joined = words[0]
    for left, right in pairwise(words):
        pair = f"{left}-{right}".lower()
        if 2 * sum(pair in text for text in sample) > len(sample):
            joined += "-"
        elif not (left.endswith("'") or UNSPACED_RUN.search(left[-1] + right[0])):
            joined += " "
        joined += right
    return joined


def find_phrases(
    openings: Openings, links: Collection[str], particles: Collection[str], omitted: Collection[str]
) -> Phrases:
    """Phrases hold content words and `links`, and run across `omitted` tokens without them.

    `particles` are the links that belong to a word as a content word would: "top up".
    """
    kept = np.flatnonzero(~openings.mark(omitted)[openings.words])
    stream, texts = openings.words[kept].astype(np.int64), openings.texts[kept]
    size, content = len(openings.vocabulary), len(openings.corpus.words)
    binds = (np.arange(size) < content) | openings.mark(particles)
    allowed = binds | openings.mark(links)
    places = np.flatnonzero(allowed[stream])
    words = np.full((size, LONGEST), -1, np.int32)
    words[:, 0] = np.arange(size)
    uses, extended = openings.uses, np.zeros(size)
    found = [(stream[places], places)]
    least = 1 if len(stream) < _FEW_TOKENS else 2
    for length in range(2, LONGEST + 2):
        shorter, places = found[-1]
        joins = np.flatnonzero((np.diff(places) == 1) & (np.diff(texts[places]) == 0))
        pairs = shorter[joins] * len(words) + shorter[joins + 1]
        distinct, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        recurs = counts >= least
        heads, tails = np.divmod(distinct[recurs], len(words))
        longer, last = words[heads], words[tails, length - 2]
        for part, added in ((heads, last), (tails, longer[:, 0])):
            np.maximum.at(extended, part, counts[recurs] * binds[added])
        if length > LONGEST:  # these only show which phrases are cut short
            break
        longer[:, length - 1] = last
        numbers = len(words) + np.cumsum(recurs) - 1
        found.append((numbers[which][recurs[which]], places[joins][recurs[which]]))
        words = np.concatenate([words, longer])
        uses = np.concatenate([uses, counts[recurs]])
        extended = np.concatenate([extended, np.zeros(len(longer))])
    phrases, places = (np.concatenate(column) for column in zip(*found, strict=True))
    ones = np.ones(len(phrases), np.float32)
    starts = sparse.csr_array((ones, (phrases, places)), shape=(len(words), len(stream)))
    shape = (len(words), len(openings.corpus))
    by_text = sparse.csr_array((ones, texts[starts.indices], starts.indptr.copy()), shape=shape)
    by_text.sum_duplicates()
    return Phrases(openings, words, by_text.sign().T.tocsr(), extended / (uses + 1), starts, kept)
