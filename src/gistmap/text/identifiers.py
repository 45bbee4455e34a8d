"""Tokens that identify someone or something: addresses, handles, long numbers, passwords."""

import re
from dataclasses import replace

import numpy as np

from gistmap.text.corpus import Corpus

_ADDRESS_OR_HANDLE = r"[\w.+-]{0,64}@[\w.-]*\w"
_LONG_NUMBER = r"\d(?:[ .-]?\d){6,}"
_CODE = r"\b(?=\w*\d)(?:\w*\d{5}\w*|(?=\w{7})\w*?(?:\d+[^\W\d]+){2}\w*|[^\W\d]+\d+[^\W\d]+\d\w{3,})"
IDENTIFIER = re.compile(rf"{_ADDRESS_OR_HANDLE}|{_CODE}|{_LONG_NUMBER}")
"""Product names such as "RTX4090", "mp3" and "H1N1" are none."""
_SHARED_BY = 20
"""A word with a digit in it passes for a product's name once this many texts use it."""
_SHORT_CODE = 5


def without_identifiers(corpus: Corpus) -> Corpus:
    """The corpus with its identifiers as tokens that are no words, so that they name nothing."""
    tokens, words = corpus.tokens, corpus.words
    unplain = np.flatnonzero([not word.isalpha() for word in words])
    coded = [it for it in unplain.tolist() if any(map(str.isdigit, words[it]))]
    texts_with = np.bincount(corpus.counts.indices, minlength=len(words))
    hidden = np.zeros(len(words) + 1, bool)
    hidden[coded] = [
        bool(IDENTIFIER.search(words[it]))
        or (len(words[it]) > _SHORT_CODE and texts_with[it] < _SHARED_BY)
        for it in coded
    ]
    word_of_token = corpus.word_of_form[tokens]
    after_at = np.array([form.endswith("@") for form in corpus.forms], bool)[tokens[:-1]]
    as_handle, uses = (
        np.bincount(it + 1, minlength=len(hidden))[1:]
        for it in (word_of_token[1:][after_at], word_of_token)
    )
    hidden[:-1] |= 2 * as_handle > uses
    if not hidden.any():
        return corpus
    masked = replace(
        corpus, word_of_form=np.where(hidden[corpus.word_of_form], -1, corpus.word_of_form)
    )
    vars(masked)["_stemming"] = corpus.stems, corpus.stem_of_word  # the words are the same
    return masked
