"""Answers that only say that there is nothing to say."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

_LONGEST = 80
_RUNS_ON_FROM = 4
"""Letters in an answer that may run into the next word: "noneNothing", but not "nona"."""
_UNSPOKEN = re.compile("['’‘´`\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def is_stock_answer(text: str) -> bool:
    """Whether a text is a non-answer: "n/a", "-", a lone emoji, "Nothing to add, thanks"."""
    if len(text) > _LONGEST or not text.strip():
        return False
    words = _words(text)
    return not words or _stock_answer().fullmatch(words) is not None


def _words(text: str) -> str:
    """In lower case, without accents or punctuation, and with a space after each."""
    bare = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join([*_WORD.findall(bare), ""])


@cache
def _stock_answer() -> re.Pattern[str]:
    listed = (files("gistmap.text") / "stock-answers.txt").read_text("utf-8")
    answers, paddings, lone = re.split("#.*\n", listed)[1:]
    answer, padding, alone = _any_of(answers, _RUNS_ON_FROM), _any_of(paddings), _any_of(lone)
    return re.compile(f"{padding}*{answer}(?:{answer}|{padding})*|{alone}")


def _any_of(listed: str, runs_on_from: int = _LONGEST) -> str:
    """A pattern for any of the phrases, grouped by first letter so that a miss is quick."""
    endings: dict[str, list[str]] = {}
    for phrase in filter(None, map(_words, re.split("[,\n]", listed))):
        runs_on = len(phrase) > runs_on_from or not phrase.isascii()
        ending = phrase[1:-1] + (" ?" if runs_on else " ")
        endings.setdefault(phrase[0], []).append(ending)
    return f"(?:{'|'.join(first + '(?:' + '|'.join(it) + ')' for first, it in endings.items())})"
