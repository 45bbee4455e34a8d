"""What differs between languages: their names, stop words and stemming, and which one is used."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import Stemmer

from gistmap.errors import GistmapError
from gistmap.text.sample import sample

_MIXED_FROM = 0.1
_NAMED_FROM = 0.03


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
    from collections import Counter

    texts = [text[:500] for text in sample(texts, 300)]
    english = stop_words("en")
    if sum(text.isascii() or len(english & set(text.split())) > 3 for text in texts) >= 0.9 * len(texts):
        return Languages({"en": 1.0})
    import py3langid

    votes = Counter(py3langid.classify(text)[0] for text in texts)
    return Languages({code: n / len(texts) for code, n in votes.most_common()})


def check_language(code: str) -> str:
    """What a user typed ("DE", "pt-BR", "German", "en,fr") as a code for `language`."""
    code_of = {name.lower(): known for known, name in _names().items()} | _ALIASES
    codes = []
    for part in code.lower().replace(",", "+").split("+"):
        typed = part.strip().replace("_", "-").partition("-")[0]
        codes.append(code_of.get(typed, typed))
        if codes[-1] not in _names():
            raise GistmapError(
                f"Unknown language {part.strip()!r}. Give an ISO 639-1 code such as en, de or zh, "
                "or several as en+de."
            )
    return "+".join(dict.fromkeys(codes))


def language_name(code: str) -> str:
    """The name in English: "German", or "English and German" for "en+de"."""
    *others, last = [_names().get(part, part) for part in code.split("+")]
    return f"{', '.join(others)} and {last}" if others else last


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words and conversational filler, in lower case; none if we have no list."""
    lists = (files("gistmap.text") / "stopwords" / f"{code}.txt" for code in language.split("+"))
    return frozenset(" ".join(it.read_text("utf-8") for it in lists if it.is_file()).split())


def stem(words: Sequence[str], language: str) -> list[str]:
    """Snowball stems, or the words themselves in a language that has no stemmer.

    A word of a mixed corpus may be in any of its languages, so it passes through each stemmer.
    """
    names = (language_name(code).lower() for code in language.split("+"))
    stemmers = [Stemmer.Stemmer(name, 0) for name in names if name in Stemmer.algorithms()]
    stems: list[str] = stemmers[0].stemWords(words) if stemmers else list(words)
    for stemmer in stemmers[1:]:
        # Unchecked, several stemmers would wear unrelated words down to the same few letters.
        pairs = zip(stems, stemmer.stemWords(stems), strict=True)
        stems = [shorter if len(shorter) >= 4 else longer for longer, shorter in pairs]
    return stems


_ALIASES = {"nb": "no", "iw": "he", "jp": "ja", "cn": "zh", "farsi": "fa", "fil": "tl"}


@cache
def _names() -> dict[str, str]:
    entries = (files("gistmap.text") / "languages.txt").read_text("utf-8").split()
    return dict(zip(entries[::2], entries[1::2], strict=True))
