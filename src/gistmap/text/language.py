"""What differs between languages: their names, stop words and stemming."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import Stemmer

from gistmap.errors import GistmapError
from gistmap.text.tokens import normalise

_ALIASES = {
    "nb": "no", "iw": "he", "jp": "ja", "cn": "zh", "farsi": "fa", "fil": "tl", "jap": "ja",
    "ger": "de", "fre": "fr", "dut": "nl", "chi": "zh", "cze": "cs", "gre": "el", "rum": "ro",
}  # fmt: skip
_UNDETECTED = """aa ab ae ak av ay bi bm ce ch co cr cu cv dv ee ff fj gn gv ho hz ia ie
    ii ik io iu kg ki kj kl kr ks kv kw lg li ln lu mh mi na nd ng nr nv ny
    oj os pi rm rn sc sd sg sh sm ss su ti tn to ts tw ty ve vo wo za""".split()  # noqa: SIM905
"""The rest of ISO 639-1: languages that the detector lacks, but a user can name."""
_KOREAN_PARTICLE = re.compile(
    r"(?<=[가-힣]{2})들?(?:에서|에게|으로|부터|까지|[이가은는을를의에도와과로만]){1,2}$"
)


def check_language(code: str) -> str:
    """What a user typed ("DE", "pt-BR", "German", "en,fr") as a code for `language`."""
    from icu4py.locale import Locale

    code_of = {name.lower(): known for known, name in language_names().items()} | _ALIASES
    codes = []
    for part in code.lower().replace(",", "+").split("+"):
        typed = part.strip().replace("_", "-").partition("-")[0]
        typed = code_of.get(typed, typed)
        if re.fullmatch("[a-z]{3}", typed):  # ISO 639-3, which ICU shortens where it can
            short = Locale(typed).language or typed
            codes.append(_ALIASES.get(short, short))
        elif typed in language_names() or typed in _UNDETECTED:
            codes.append(typed)
        else:
            raise GistmapError(
                f"Unknown language {part.strip()!r}. Give an ISO 639 code such as en, de or ltg, "
                "or several as en+de."
            )
    return "+".join(dict.fromkeys(codes))


def language_name(code: str) -> str:
    """The name in English: "German", or "English and German" for "en+de"."""
    *others, last = [language_names().get(part, part) for part in code.split("+")]
    return f"{', '.join(others)} and {last}" if others else last


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words and conversational filler, in lower case."""
    lists = (files("gistmap.text") / "stopwords" / f"{code}.txt" for code in language.split("+"))
    listed = " ".join(it.read_text("utf-8") for it in lists if it.is_file())
    # English titles and names turn up in every language.
    return frozenset(normalise(listed).split()) | {"the", "of", "and"}


@cache
def all_stop_words() -> frozenset[str]:
    """The stop words of every language that has a list."""
    return stop_words("+".join(language_names()))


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
def language_names() -> dict[str, str]:
    """By code, for the languages that can be detected."""
    entries = (files("gistmap.text") / "languages.txt").read_text("utf-8").split()
    return dict(zip(entries[::2], entries[1::2], strict=True))
