"""Which languages a pile of texts is in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array
from gistmap.text.language import all_stop_words, language_names, stop_words
from gistmap.text.sample import sample
from gistmap.text.tokens import normalise

_SAMPLE_SIZE = 300
_MIXED_FROM = 0.1
_NAMED_FROM = 0.03
_GRAMMAR_FROM, _LEAST_WORDS = 0.15, 30
"""The share of a language's texts that hold one of its stop words, and their distinct words."""
_CLEAR_LEAD, _SURE_LEAD = 1.3, 2
"""Log-likelihood over English for each byte. Sentences have 1.3 or more; other scripts over 3."""
_ENGLISH_SPELLING = re.compile(
    r"\b(?:th|wh|sh)|(?:ing|[^ i]ed|[lrtcnae]y|ght|th|ow|ew|ous|ment|tion|ness|ss|[cr]k)s?\b|ea|oo"
)


@dataclass(frozen=True)
class Languages:
    """The languages of a pile of texts."""

    shares: dict[str, float]
    """Each language's share of the texts by ISO 639 code, largest first."""

    @property
    def main(self) -> str:
        return next(iter(self.shares))

    @property
    def code(self) -> str:
        """What to pass as `language`: "en", or "en+de" if a tenth is not in the main language."""
        others = [code for code, share in self.shares.items() if share >= _NAMED_FROM][1:]
        mixed = sum(self.shares[code] for code in others) >= _MIXED_FROM
        return "+".join([self.main, *others]) if mixed else self.main


def detect(texts: Sequence[str]) -> Languages:
    """Find the languages from a sample of the distinct texts. With no evidence, English."""
    excerpts = _excerpts(sample(texts, _SAMPLE_SIZE))
    # The language model takes half a second to load, which plain English need not wait for.
    return Languages({"en": 1.0} if _is_plain_english(excerpts) else _shares(excerpts))


def looks_english(texts: Sequence[str]) -> bool:
    """A first guess, which loads no model."""
    return _is_plain_english(_excerpts(texts))


def language_of_each(texts: Sequence[str], language: str) -> Array:
    """Each text's likeliest part of a code such as "en+de", as its place there."""
    return np.asarray(_scores(list(map(_excerpt, texts)), language.split("+")).argmax(axis=1))


def _excerpts(texts: Sequence[str]) -> list[str]:
    return list(filter(None, map(_excerpt, texts)))


def _excerpt(text: str) -> str:
    """Some words in lower case from the middle, away from headers and footers."""
    start = max(0, len(text) // 2 - 150)
    chunks = normalise(text[start : start + 300]).lower().split()
    words = (chunk.strip(".,:;!?()\"'") for chunk in chunks if "@" not in chunk)
    return " ".join(word for word in words if word[:1].isalpha() and "://" not in word)


def _is_plain_english(excerpts: list[str]) -> bool:
    """Whether most excerpts look English, and hardly any look like something else."""
    english_words = stop_words("en")
    all_words = all_stop_words()
    english = foreign = 0
    for text in excerpts:
        words = set(text.split())
        ours = len(words & english_words)
        theirs = len(words & all_words) - ours
        signs = ours + len(_ENGLISH_SPELLING.findall(text))
        if (theirs > max(ours, 1) and 2 * theirs > signs) or not (text.isascii() or ours > theirs):
            foreign += 1
        elif signs >= len(words) / 6:
            english += 1
    return english >= 0.7 * len(excerpts) and foreign <= 0.07 * len(excerpts)


def _shares(excerpts: list[str]) -> dict[str, float]:
    """Fit the mixture of languages that best explains the excerpts.

    A vote of single texts would scatter the short ones over look-alike languages. Here they
    side with the languages that the rest of the sample shows.
    """
    codes = list(language_names())
    scores = _scores(excerpts, codes)
    # Naive Bayes is overconfident, the more so the longer the text.
    sizes = np.array([[len(text.encode(errors="replace"))] for text in excerpts])
    likelihoods = np.exp((scores - scores.max(axis=1, keepdims=True)) / np.sqrt(sizes))
    # Names and technical terms in plain letters resemble any language; most often it is English.
    prior = np.zeros(len(codes))
    prior[codes.index("en")] = 3 * np.mean([text.isascii() for text in excerpts])
    likelihoods *= 1 + prior / 3
    shares = np.ones(len(codes)) + prior
    for _ in range(50):
        chances = likelihoods * shares + 1e-30
        shares = (chances / chances.sum(axis=1, keepdims=True)).sum(axis=0) + prior
    chosen = chances.argmax(axis=1)
    leads = (scores[np.arange(len(chosen)), chosen] - scores[:, codes.index("en")]) / sizes[:, 0]
    votes = Counter(codes[place] for place in chosen)
    kept: dict[str, int] = {}
    for code, count in votes.most_common():
        rows = np.flatnonzero(chosen == codes.index(code))
        is_main = not kept and (code == "en" or votes["en"] < _MIXED_FROM * len(chosen))
        # One or two odd texts don't make a language.
        if is_main or (count > 2 and _is_evident(code, [excerpts[i] for i in rows], leads[rows])):
            kept[code] = count
    return {code: count / sum(kept.values()) for code, count in kept.items()} or {"en": 1.0}


def _is_evident(code: str, excerpts: list[str], leads: Array) -> bool:
    """Whether excerpts are in a language, and not codes or names that happen to resemble it."""
    words, own = [set(it.split()) for it in excerpts], stop_words(code) - stop_words("en")
    has_grammar = np.mean([bool(it & own) for it in words]) >= _GRAMMAR_FROM
    is_varied = len(set().union(*words)) >= _LEAST_WORDS
    lead = np.median(leads)
    signs = (has_grammar, is_varied, lead >= _CLEAR_LEAD)
    return bool(code == "en" or lead >= _SURE_LEAD or sum(map(bool, signs)) >= 2)


def _scores(excerpts: list[str], codes: list[str]) -> Array:
    """Excerpts by languages: log-likelihoods."""
    import py3langid

    ranked = (dict(py3langid.rank(text)) for text in excerpts)
    return np.array([[rank.get(code, -np.inf) for code in codes] for rank in ranked])
