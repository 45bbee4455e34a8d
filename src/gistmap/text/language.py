"""What differs between languages: their names, stop words and stemming, and which one is used."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import Stemmer

from gistmap.errors import GistmapError
from gistmap.text.sample import sample
from gistmap.text.tokens import normalise

_SAMPLE_SIZE = 300
_MIXED_FROM = 0.1
_NAMED_FROM = 0.03
_ALIASES = {
    "nb": "no", "iw": "he", "jp": "ja", "cn": "zh", "farsi": "fa", "fil": "tl", "jap": "ja",
    "ger": "de", "fre": "fr", "dut": "nl", "chi": "zh", "cze": "cs", "gre": "el", "rum": "ro",
}  # fmt: skip
_UNDETECTED = """aa ab ae ak av ay bi bm ce ch co cr cu cv dv ee ff fj gn gv ho hz ia ie
    ii ik io iu kg ki kj kl kr ks kv kw lg li ln lu mh mi na nd ng nr nv ny
    oj os pi rm rn sc sd sg sh sm ss su ti tn to ts tw ty ve vo wo za""".split()  # noqa: SIM905
"""The rest of ISO 639-1: languages that the detector lacks, but a user can name."""
_ENGLISH_SPELLING = re.compile(
    r"\b(?:th|wh|sh)|(?:ing|[^ i]ed|[lrtcnae]y|ght|th|ow|ew|ous|ment|tion|ness|ss|[cr]k)s?\b|ea|oo"
)
_KOREAN_PARTICLE = re.compile(
    r"(?<=[가-힣]{2})들?(?:에서|에게|으로|부터|까지|[이가은는을를의에도와과로만]){1,2}$"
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
    excerpts = [_excerpt(text) for text in sample(texts, _SAMPLE_SIZE)]
    excerpts = [text for text in excerpts if text]
    # The language model takes half a second to load, which plain English need not wait for.
    return Languages({"en": 1.0} if _is_plain_english(excerpts) else _shares(excerpts))


def check_language(code: str) -> str:
    """What a user typed ("DE", "pt-BR", "German", "en,fr") as a code for `language`."""
    from icu4py.locale import Locale

    code_of = {name.lower(): known for known, name in _names().items()} | _ALIASES
    codes = []
    for part in code.lower().replace(",", "+").split("+"):
        typed = part.strip().replace("_", "-").partition("-")[0]
        typed = code_of.get(typed, typed)
        if re.fullmatch("[a-z]{3}", typed):  # ISO 639-3, which ICU shortens where it can
            short = Locale(typed).language or typed
            codes.append(_ALIASES.get(short, short))
        elif typed in _names() or typed in _UNDETECTED:
            codes.append(typed)
        else:
            raise GistmapError(
                f"Unknown language {part.strip()!r}. Give an ISO 639 code such as en, de or ltg, "
                "or several as en+de."
            )
    return "+".join(dict.fromkeys(codes))


def language_name(code: str) -> str:
    """The name in English: "German", or "English and German" for "en+de"."""
    *others, last = [_names().get(part, part) for part in code.split("+")]
    return f"{', '.join(others)} and {last}" if others else last


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words and conversational filler, in lower case."""
    lists = (files("gistmap.text") / "stopwords" / f"{code}.txt" for code in language.split("+"))
    listed = " ".join(it.read_text("utf-8") for it in lists if it.is_file())
    # English titles and names turn up in every language.
    return frozenset(normalise(listed).split()) | {"the", "of", "and"}


def stem(words: Sequence[str], language: str) -> list[str]:
    """Snowball stems, or the words themselves in a language that has no stemmer.

    A word of a mixed corpus may be in any of its languages, so it passes through each stemmer.
    """
    names = (language_name(code).lower() for code in language.split("+"))
    known = sorted(set(names) & set(Stemmer.algorithms()), key=lambda it: (it != "english", it))
    # English goes first, as its stemmer mostly leaves other languages' endings alone.
    stemmers = [Stemmer.Stemmer(name, 0) for name in known]
    stems: list[str] = stemmers[0].stemWords(words) if stemmers else list(words)
    for stemmer in stemmers[1:]:
        # Unchecked, several stemmers would wear unrelated words down to the same few letters.
        pairs = zip(stems, stemmer.stemWords(stems), strict=True)
        stems = [shorter if len(shorter) >= 4 else longer for longer, shorter in pairs]
    if "ko" in language.split("+"):
        stems = [_KOREAN_PARTICLE.sub("", word) for word in stems]
    return stems


@cache
def _names() -> dict[str, str]:
    entries = (files("gistmap.text") / "languages.txt").read_text("utf-8").split()
    return dict(zip(entries[::2], entries[1::2], strict=True))


def _excerpt(text: str) -> str:
    """Some words in lower case from the middle, away from headers and footers."""
    start = max(0, len(text) // 2 - 150)
    chunks = normalise(text[start : start + 300]).lower().split()
    words = (chunk.strip(".,:;!?()\"'") for chunk in chunks if "@" not in chunk)
    return " ".join(word for word in words if word[:1].isalpha() and "://" not in word)


def _is_plain_english(excerpts: list[str]) -> bool:
    """Whether most excerpts look English, and hardly any look like something else."""
    english_words = stop_words("en")
    lists = (files("gistmap.text") / "stopwords").iterdir()
    all_words = stop_words("+".join(sorted(it.name.removesuffix(".txt") for it in lists)))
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
    import py3langid

    codes = list(_names())
    ranked = [dict(py3langid.rank(text)) for text in excerpts]
    scores = np.array([[rank.get(code, -np.inf) for code in codes] for rank in ranked])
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
    votes = np.bincount(chances.argmax(axis=1), minlength=len(codes))
    order = np.argsort(-votes, kind="stable")
    # One or two odd texts don't make a language.
    kept = [place for place in order if votes[place] > 2 or place == order[0]]
    return {codes[place]: float(votes[place] / votes[kept].sum()) for place in kept}
