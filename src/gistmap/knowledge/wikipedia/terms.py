"""The term index: each term's heaviest articles, and each article's heaviest terms."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, column_sums, find, one_hot, rank_in_group, unit_rows
from gistmap.knowledge.wikipedia.container import matrix_arrays, text_arrays
from gistmap.knowledge.wikipedia.keys import Tally, largest
from gistmap.knowledge.wikipedia.scan import Spill
from gistmap.knowledge.wikipedia.titles import Titles
from gistmap.progress import stage

_ARTICLES_PER_TERM = 256
_TERMS_PER_ARTICLE = 100
_MOST_TERMS = 1_000_000
_MOST_WORDS_COUNTED = 8_000_000


def index_terms(spill: Spill, titles: Titles) -> dict[str, Array]:
    """A term is a stem. Its weight in an article is ln(1 + tf) * idf, scaled to unit length."""
    stems, words = _count_vocabulary(spill, titles)
    keys, _, frequency = stems.totals()
    kept = np.sort(largest(frequency, _MOST_TERMS))
    keys, idf = keys[kept], np.log((titles.articles + 1) / frequency[kept]).astype(np.float32)
    postings = _Heaviest((len(keys), titles.articles), _ARTICLES_PER_TERM)
    profiles = _Heaviest((titles.articles, len(keys)), _TERMS_PER_ARTICLE)
    for block, articles, counts in _kept_counts(spill, titles, "Indexing words"):
        weights = column_sums(counts, find(keys, block["stems"]), len(keys))
        weights.data = np.log1p(weights.data) * idf[weights.indices]
        entries = unit_rows(weights).tocoo()
        postings.add(entries.col, articles[entries.row], entries.data)
        profiles.add(articles[entries.row], entries.col, entries.data)
    return (
        {"term_keys": keys, "term_idf": idf}
        | _word_arrays(spill, words, keys)
        | matrix_arrays("postings", *postings.rows())
        | matrix_arrays("profiles", *profiles.rows())
    )


def _count_vocabulary(spill: Spill, titles: Titles) -> tuple[Tally, Tally]:
    """The articles that use each stem, and the uses of each word, tagged with its stem."""
    stems, words = Tally(_MOST_WORDS_COUNTED), Tally(_MOST_WORDS_COUNTED)
    for block, _, counts in _kept_counts(spill, titles, "Counting words"):
        keys, columns = np.unique(block["stems"], return_inverse=True)
        frequency = (counts @ one_hot(columns, len(keys))).count_nonzero(axis=0)
        stems.add(keys[frequency > 0], frequency[frequency > 0])
        uses = counts.sum(axis=0)
        words.add(block["words"][uses > 0], uses[uses > 0], keys[columns[uses > 0]])
    return stems, words


def _kept_counts(
    spill: Spill, titles: Titles, step: str
) -> Iterator[tuple[Mapping[str, Array], Array, Sparse]]:
    """Each block, the pack's articles that it holds, and their counts of its words."""
    seen = np.zeros(titles.articles, bool)
    with stage(step, titles.articles, "articles") as advance:
        for block in spill:
            articles, rows = np.unique(titles.find_articles(block["articles"]), return_index=True)
            new = (articles >= 0) & ~seen[articles]  # Parts of a dump may overlap.
            seen[articles[new]] = True
            starts = block["starts"]
            entries = (block["counts"].astype(np.float32), block["columns"], starts)
            counts = sparse.csr_array(entries, shape=(len(starts) - 1, len(block["words"])))
            yield block, articles[new], counts[rows[new]]
            advance(int(new.sum()))


def _word_arrays(spill: Spill, words: Tally, term_keys: Array) -> dict[str, Array]:
    """Each word's term, so that reading needs no stemmer, and each term's commonest word."""
    keys, stems, counts = words.totals()
    terms = find(term_keys, stems)
    order = np.flatnonzero(terms >= 0)
    order = order[np.argsort(keys[order])]
    keys, terms, counts = keys[order], terms[order], counts[order]
    commonest = rank_in_group(terms, counts) == 0
    spellings = term_keys.copy()
    spellings[terms[commonest]] = keys[commonest]
    arrays = {"word_keys": keys, "word_terms": terms.astype(np.int32)}
    return arrays | text_arrays("terms", spill.texts(spellings))


class _Heaviest:
    """The heaviest entries of each row of a matrix that arrives in pieces.

    An entry is one integer: row, inverted 16-bit weight, column. Sorting those in place puts
    each row in order of falling weight, at eight bytes an entry.
    """

    def __init__(self, shape: tuple[int, int], per_row: int) -> None:
        self._rows, self._per_row = shape[0], per_row
        self._column_bits = shape[1].bit_length()
        self._row_shift = self._column_bits + 16
        self._parts = [np.empty(0, np.int64)]
        self._waiting = 0

    def add(self, rows: Array, columns: Array, weights: Array) -> None:
        lightness = (~weights.astype(np.float16).view(np.uint16)).astype(np.int64)
        codes = (rows.astype(np.int64) << 16 | lightness) << self._column_bits | columns
        self._parts.append(codes)
        self._waiting += len(codes)
        if self._waiting > max(len(self._parts[0]) // 2, 500_000):
            self._prune()

    def rows(self) -> tuple[Array, Array, Array]:
        """Row starts, columns and weights."""
        codes = self._prune()
        starts = np.searchsorted(codes, np.arange(self._rows + 1) << self._row_shift)
        weights = (~(codes >> self._column_bits).astype(np.uint16)).view(np.float16)
        return starts, (codes & (1 << self._column_bits) - 1).astype(np.int32), weights

    def _prune(self) -> Array:
        codes = np.concatenate(self._parts)
        self._parts.clear()
        codes.sort()
        changed_bits = codes[self._per_row :] ^ codes[: -self._per_row]
        kept = np.ones(len(codes), bool)
        kept[self._per_row :] = changed_bits >= 1 << self._row_shift
        del changed_bits
        self._parts, self._waiting = [codes[kept]], 0
        return self._parts[0]
