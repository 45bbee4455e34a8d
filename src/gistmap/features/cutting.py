"""From raw documents to their parts and the unique texts of those."""

from dataclasses import replace

import numpy as np

from gistmap.arrays import Array
from gistmap.features.featurizer import Featurizer, says_nothing
from gistmap.features.parts import Parts
from gistmap.features.unique import UniqueTexts
from gistmap.mentions.clauses import Clauses
from gistmap.text.clauses import clauses
from gistmap.text.corpus import Corpus
from gistmap.text.markup import plain
from gistmap.text.spans import Span


def cut(featurizer: Featurizer, raw: UniqueTexts) -> tuple[Parts, UniqueTexts]:
    """With mentions the parts have their tones, and the texts the encoder's vectors."""
    if featurizer.space is None:
        texts = featurizer.unique(raw.texts, raw.embeddings)
        return Parts.whole(raw.texts, raw.keys, texts.of_row), texts
    parts, texts = cut_into_clauses(featurizer, raw)
    if not len(texts) or featurizer.tone is None:
        return parts, texts
    if featurizer.encoder:
        texts = replace(texts, embeddings=featurizer.vectors(texts))
    every = clauses_of(parts, featurizer.tokenise(texts.texts), texts.embeddings)
    return with_tones(parts, texts, featurizer.tone.tones(every)), texts


def cut_into_clauses(featurizer: Featurizer, raw: UniqueTexts) -> tuple[Parts, UniqueTexts]:
    """The clauses of each message. A message without a clause that says anything is one part."""
    table: list[tuple[int, int, int]] = []
    cleaned: list[str] = []
    messages = featurizer.cleaner.spans(raw.texts)
    for row, (text, spans) in enumerate(zip(raw.texts, messages, strict=True)):
        found: dict[Span, str] = {}
        if spans and not says_nothing(text):
            found = {it: part_text(text, it) for it in clauses(text, featurizer.language, spans)}
            found = {span: words for span, words in found.items() if not says_nothing(words)}
        if spans and not found:
            whole = spans[0][0], spans[-1][1]
            found = {whole: part_text(text, whole)}
        table += [(row, *span) for span in found]
        cleaned += found.values()
    rows, starts, ends = np.array(table, int).reshape(-1, 3).T
    texts = UniqueTexts.of(cleaned, copies=raw.copies[rows])
    return Parts.of(rows, starts, ends, texts.of_row, raw.keys), texts


def part_text(raw: str, span: Span) -> str:
    """The cleaned text of a clause."""
    quote = raw[span[0] : span[1]]
    return plain(quote) or quote


def clauses_of(parts: Parts, corpus: Corpus, vectors: Array | None) -> Clauses:
    """The parts one by one, from the corpus and the encoder's vectors of their unique texts."""
    own = vectors[parts.texts] if vectors is not None and vectors.size else None
    return Clauses(corpus.take(parts.texts), parts.rows, own)


def with_tones(parts: Parts, texts: UniqueTexts, tones: Array) -> Parts:
    """An answer that says nothing has no tone."""
    table = parts.table.copy()
    table["tone"] = tones * ~np.fromiter(map(says_nothing, texts.texts), bool)[parts.texts]
    return Parts(table, parts.keys)
