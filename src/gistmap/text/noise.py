"""Wording that is not what a text is about."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from gistmap.errors import GistmapError
from gistmap.text import mail
from gistmap.text.boilerplate import find_boilerplate
from gistmap.text.corpus import tokenise
from gistmap.text.courtesies import strip_bare_greeting
from gistmap.text.language import stop_words
from gistmap.text.markup import strip_addresses, strip_codes, strip_links, strip_markup
from gistmap.text.passages import Passage, strip_passages
from gistmap.text.sample import sample
from gistmap.text.tokens import normalise

_RULES = 2
_SAMPLE_SIZE = 2000
_SAMPLE_CHARACTERS = 1_000_000
_LEAST_SAMPLE = 200
_READ_AT_EACH_END = 10_000
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class SetAside:
    """Something that the cleaner ignores."""

    what: str
    """A repeated passage as it was written, or a kind of noise such as "links"."""
    count: int
    """The different texts that hold it; an estimate if there are more than were sampled."""
    is_passage: bool


@dataclass(frozen=True)
class Cleaner:
    """Takes out boilerplate, the trappings of mail, links and markup. `learn` makes one."""

    passages: tuple[Passage, ...] = ()
    keeps_quotes: bool = False
    """Whether the words of quoted messages follow the author's own, or are dropped."""
    set_aside: tuple[SetAside, ...] = ()
    rules: int = _RULES
    """A model knows its texts by their cleaned form, so it keeps the rules that it was made with.

    Those of version 1 leave terminal colours, encoded files, and greetings without a name.
    """

    @classmethod
    def learn(cls, texts: Sequence[str]) -> "Cleaner":
        """Find what to ignore from a sample of the distinct texts, whatever their order."""
        distinct = {text for text in texts if text.strip()}
        read = _bounded(sample(distinct, _SAMPLE_SIZE))
        noise: Counter[str] = Counter()
        messages = [_take_apart(text, noise, _RULES) for text in read]
        keeps_quotes = _quotes_tell_subject(messages)
        if keeps_quotes:
            noise["the marks and attributions of quoted replies"] = noise.pop("quoted replies")
        found = find_boilerplate([_put_together(it, keeps_quotes) for it in messages])
        scale = len(distinct) / max(len(read), 1)
        set_aside = [
            SetAside(" … ".join(it.passage), round(it.texts * scale), True) for it in found
        ]
        set_aside += [SetAside(what, round(n * scale), False) for what, n in noise.most_common()]
        return cls(tuple(it.passage for it in found), keeps_quotes, tuple(set_aside))

    def clean(self, texts: Sequence[str]) -> list[str]:
        """Each text's result depends on that text alone."""
        unreported: Counter[str] = Counter()
        messages = (_take_apart(text, unreported, self.rules) for text in texts)
        bodies = [_put_together(it, self.keeps_quotes) for it in messages]
        return strip_passages(bodies, self.passages)

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return {
            "version": self.rules,
            "passages": [list(passage) for passage in self.passages],
            "keeps_quotes": self.keeps_quotes,
            "set_aside": [asdict(it) for it in self.set_aside],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Cleaner":
        try:
            if data["version"] > _RULES:
                raise GistmapError("A newer gistmap saved this model. Upgrade gistmap to load it.")
            passages = tuple(tuple(map(str, passage)) for passage in data["passages"])
            set_aside = tuple(SetAside(**it) for it in data["set_aside"])
            return cls(passages, bool(data["keeps_quotes"]), set_aside, data["version"])
        except (KeyError, TypeError) as error:
            raise GistmapError(
                "The model's list of ignored passages is damaged. Cluster the texts again."
            ) from error


def is_stock_answer(text: str) -> bool:
    """Whether a text only says that there is nothing to say: "n/a", "No comment.", "-"."""
    return len(text) <= 60 and bool(text.strip()) and _letters(text) in _stock_answers()


@cache
def _stock_answers() -> frozenset[str]:
    listed = (files("gistmap.text") / "stock-answers.txt").read_text("utf-8")
    return frozenset({"", *map(_letters, re.split("[,\n]", listed))})


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalise(text).casefold()))


def _bounded(texts: list[str]) -> list[str]:
    """The first texts, and only the two ends of long ones, so that learning takes little time."""
    kept: list[str] = []
    room = _SAMPLE_CHARACTERS
    for text in texts:
        if room <= 0 and len(kept) >= _LEAST_SAMPLE:
            break
        is_long = len(text) > 2 * _READ_AT_EACH_END
        kept.append(f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}" if is_long else text)
        room -= len(kept[-1])
    return kept


def _take_apart(text: str, noise: Counter[str], rules: int) -> tuple[str, str]:
    """The author's own words and the quoted ones. Counts in `noise` what else there was."""
    plain = strip_markup(strip_codes(text) if rules > 1 else text)
    message = mail.parse(plain)
    own, quoted = strip_bare_greeting(message.own) if rules > 1 else message.own, message.quoted
    has_courtesies = message.has_courtesies or len(own) < len(message.own)
    for what, strip in (("links", strip_links), ("e-mail addresses", strip_addresses)):
        before = len(own) + len(quoted)
        own, quoted = strip(own), quoted and strip(quoted)
        if len(own) + len(quoted) < before:
            noise[what] += 1
    for what, is_there in (
        ("markup", plain != text),
        ("mail headers", message.has_headers),
        ("greetings and signatures", has_courtesies),
        ("quoted replies", quoted),
    ):
        if is_there:
            noise[what] += 1
    return own, quoted


def _put_together(message: tuple[str, str], keeps_quotes: bool) -> str:
    own, quoted = message
    if quoted and (keeps_quotes or _says_little(own)):
        return f"{own.strip()}\n{quoted.strip()}".strip()
    return own.strip()


def _says_little(text: str) -> bool:
    """Above a forwarded message, "FYI" or "any news?" leaves only that message to go by."""
    words = _WORD.findall(text[:500].lower())
    return sum(len(word.encode()) for word in words if word not in stop_words("en")) < 12


def _quotes_tell_subject(messages: Sequence[tuple[str, str]]) -> bool:
    """Whether replies tend to have more in common with what they quote than with other quotes.

    In a discussion they do, and the quotation says what "I agree" is about. Where people
    answer a notification to ask about something else, they don't.
    """
    replies = [message for message in messages if message[1]][:200]
    if not replies:
        return False
    own, quoted = (
        {" ".join(_WORD.findall(it[:200])) for it in side} for side in zip(*replies, strict=True)
    )
    if 3 * len(own) < len(quoted):
        return True  # The same few covering notes, above different messages.
    counts = tokenise([part[:1000] for reply in replies for part in reply]).counts.sign()
    rarity = np.log(counts.shape[0] / counts.sum(axis=0))
    shared = (counts[::2].multiply(rarity) @ counts[1::2].T).toarray()
    return bool(np.sign(shared.diagonal()[:, None] - shared).mean() > 0.2)
