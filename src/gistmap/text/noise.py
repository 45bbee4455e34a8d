"""Finding the message in a text, among wording that is not what the text is about."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.text.answers import is_stock_answer
from gistmap.text.boilerplate import find_boilerplate
from gistmap.text.corpus import tokenise
from gistmap.text.courtesies import COURTESIES, mark_courtesies
from gistmap.text.judge import worth
from gistmap.text.labels import FIELDS, find_labels, mark_labels
from gistmap.text.mail import HEADERS, QUOTES, mark_mail
from gistmap.text.markup import (
    PLACEHOLDER,
    QUOTE_MARK,
    find_links,
    plain,
    render,
)
from gistmap.text.passages import PASSAGES, Passage, mark_passages
from gistmap.text.sample import sample
from gistmap.text.scan import batches
from gistmap.text.spans import Mark, Span, between, blank

__all__ = ["Cleaner", "SetAside", "is_stock_answer", "plain"]

_SAMPLE_SIZE = 2000
_SAMPLE_CHARACTERS = 1_000_000
_LEAST_SAMPLE = 200
_READ_AT_EACH_END = 10_000
_ALWAYS_COUNTED = 0.005
"""A text in this share of the rows is always read, as a sample would miscount its copies."""
_MARKUP, _PLACEHOLDERS, _LINKS = "markup", "placeholders", "links, addresses and handles"
_STANDS_ALONE = {QUOTES: 2, COURTESIES: 1, PASSAGES: 0, FIELDS: 0, HEADERS: 0}
"""What may prove to be the message, likeliest first. It is, unless the rest has this `worth`, or
half the worth of the two together."""
_SURE_MESSAGE = 30
"""So many words are a message, whatever they are."""
_LEADING = re.compile(rf"(?:\n{QUOTE_MARK}|\s[^\S\n]*+)*+")
_LETTER, _BREAK = re.compile(r"[^\W\d_]"), re.compile("\n")
_REPLIES_COMPARED = 200
_RELATED_FROM = 0.2


@dataclass(frozen=True)
class SetAside:
    """Something that the cleaner ignores."""

    what: str
    """A repeated passage as it was written, or a kind of noise such as "mail headers"."""
    count: int
    """The rows that hold it; an estimate if there are more texts than were sampled."""
    is_passage: bool


class _Marked(NamedTuple):
    """A text, and the marks on it."""

    raw: str
    shown: str
    """The text as `render` gives it, between two line breaks. The marks are on this."""
    offsets: list[int]
    marks: list[Mark]


@dataclass(frozen=True)
class Cleaner:
    """Finds the message in each text. `learn` makes one that also knows a corpus's own noise."""

    passages: tuple[Passage, ...] = ()
    keeps_quotes: bool = False
    """Whether quoted messages count even where the author's own words say enough."""
    set_aside: tuple[SetAside, ...] = ()
    labels: tuple[str, ...] = ()

    @classmethod
    def learn(cls, texts: Sequence[str], copies: Sequence[int] | Array | None = None) -> "Cleaner":
        """Learn from distinct texts in any order, and the number of rows that hold each."""
        read, exact, rows = _sampled(texts, np.ones(len(texts)) if copies is None else copies)
        marked = [_mark(text) for text in read]
        labels = find_labels([_unmarked(it) for it in marked], exact)
        cls(labels=labels)._add_learned(marked)
        found = list(find_boilerplate([_unmarked(it, links=False) for it in marked]))
        cleaner = cls(tuple(passage for passage, _ in found))
        cleaner._add_learned(marked)
        cleaner = replace(cleaner, labels=labels, keeps_quotes=_quotes_tell_subject(marked))
        counts: defaultdict[str, float] = defaultdict(float)
        for text, weight in zip(marked, rows.tolist(), strict=True):
            for kind in cleaner._kinds_of_noise(text):
                counts[kind] += weight
        passages = [SetAside(" … ".join(it), round(rows[at].sum()), True) for it, at in found]
        kinds = [SetAside(what, round(n), False) for what, n in sorted(counts.items())]
        return replace(cleaner, set_aside=(*passages, *sorted(kinds, key=lambda it: -it.count)))

    def spans(self, texts: Sequence[str]) -> list[list[Span]]:
        """For each text, the spans that are its message, in order. A placeholder has none.

        A text's spans depend on that text alone. They may hold links and inline markup, which
        `plain` takes out.
        """
        return [list(parts) for parts in self._messages(texts)]

    def clean(self, texts: Sequence[str]) -> list[str]:
        """Each text's `plain` spans, a line each. A text of nothing but links keeps them."""
        return ["\n".join(parts.values()) for parts in self._messages(texts)]

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Cleaner":
        """Read what `to_json` gave in any release. Before 0.3.0 there were no labels."""
        try:
            passages = tuple(tuple(map(str, passage)) for passage in data["passages"])
            set_aside = tuple(SetAside(**it) for it in data["set_aside"])
            labels = tuple(map(str, data.get("labels", ())))
            return cls(passages, bool(data["keeps_quotes"]), set_aside, labels)
        except (KeyError, TypeError) as error:
            raise GistmapError(
                "The model's list of ignored passages is damaged. Cluster the texts again."
            ) from error

    def _messages(self, texts: Sequence[str]) -> Iterator[dict[Span, str]]:
        for batch in batches(texts):
            marked = [_mark(text) for text in batch]
            self._add_learned(marked)
            for text in marked:
                yield _parts(text, text.marks and self._upheld(text))

    def _add_learned(self, texts: list[_Marked]) -> None:
        for text in texts if self.labels else ():
            text.marks.extend(mark_labels(_unmarked(text), self.labels))
        if self.passages:
            found = mark_passages([_unmarked(it, links=False) for it in texts], self.passages)
            for text, marks in zip(texts, found, strict=True):
                text.marks.extend(marks)

    def _upheld(self, text: _Marked) -> list[Mark]:
        """The marks that leave a message. Where the rest says too little, the marked part is it."""
        marks = [it for it in text.marks if not (self.keeps_quotes and it[2] == QUOTES)]
        rest = _words_left(text, marks)
        if len(rest.split(None, _SURE_MESSAGE)) > _SURE_MESSAGE:
            return marks
        kinds = {kind for _, _, kind in marks}
        for kind, enough in _STANDS_ALONE.items():
            if kind in kinds:
                others = [it for it in marks if it[2] != kind]
                restored = _words_left(text, others)
                if not _is_message(rest, enough, restored):
                    marks, rest = others, restored
        return marks

    def _kinds_of_noise(self, text: _Marked) -> set[str]:
        kinds = {kind for _, _, kind in text.marks and self._upheld(text)} - {PASSAGES}
        if text.offsets:
            kinds.add(_MARKUP)
        return kinds | {_LINKS} if any(find_links(text.shown)) else kinds


def _sampled(texts: Sequence[str], copies: Sequence[int] | Array) -> tuple[list[str], Array, Array]:
    """Texts to learn from, their copies, and the rows that each stands for in the corpus.

    Only the ends of a long text are read, and fewer texts if they are long.
    """
    rows = {
        text: n for text, n in zip(texts, np.asarray(copies).tolist(), strict=True) if text.strip()
    }
    total = sum(rows.values())
    many = max(_ALWAYS_COUNTED * total, 1)
    common = sorted([text for text, n in rows.items() if n > many])
    read: dict[str, str] = {}
    room = _SAMPLE_CHARACTERS
    for text in [*common, *sample(rows.keys() - common, _SAMPLE_SIZE)]:
        if room <= 0 and len(read) >= _LEAST_SAMPLE + len(common):
            break
        is_long = len(text) > 2 * _READ_AT_EACH_END
        read[text] = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}" if is_long else text
        room -= len(read[text])
    exact = np.array([rows[text] for text in read], float)
    counted, drawn = np.split(exact, [len(common)])
    scale = (total - counted.sum()) / max(drawn.sum(), 1)
    return list(read.values()), exact, np.concatenate([counted, scale * drawn])


def _mark(raw: str) -> _Marked:
    """A text with the marks that need no learning."""
    offsets: list[int] = []
    shown = f"\n{render(raw, offsets)}\n"
    marks = mark_mail(shown)
    ends_in_quote = marks and marks[-1][1] == len(shown)
    marks += mark_courtesies(shown, marks[-1][0] if ends_in_quote else len(shown))
    if "]" in shown:  # Inside a sentence, a placeholder is left to `plain`.
        found = (it.span() for it in PLACEHOLDER.finditer(shown))
        marks += [(*it, _PLACEHOLDERS) for it in found if shown[it[1]] in "\r\n"]
    if offsets:  # A block of HTML ends a span.
        breaks = (it.start() for it in _BREAK.finditer(shown[1:-1]))
        marks += [(at + 1, at + 2, _MARKUP) for at in breaks if raw[offsets[at]] != "\n"]
    return _Marked(raw, shown, offsets, marks)


def _unmarked(text: _Marked, *, links: bool = True) -> str:
    """The shown text with quotes, but with blanks for all else that is marked."""
    marks: list[Span | Mark] = [it for it in text.marks if it[2] not in (QUOTES, _MARKUP)]
    marks += () if links else find_links(text.shown)
    return blank(text.shown, marks) if marks else text.shown


def _words_left(text: _Marked, marks: list[Mark]) -> str:
    return "\n".join([text.shown[start:end] for start, end in between(marks, len(text.shown))])


def _is_message(rest: str, enough: float, whole: str) -> bool:
    is_answer = (
        not enough
        or (said := worth(rest)) >= enough
        or 2 * said >= worth(whole)
        or is_stock_answer(rest)
    )
    return is_answer and _LETTER.search(rest) is not None


def _parts(text: _Marked, marks: list[Mark]) -> dict[Span, str]:
    """The spans of the raw text that the marks leave, each with its `plain` form."""
    raw, shown, offsets, _ = text
    if not marks and (whole := plain(raw.strip())):
        return {(len(raw) - len(raw.lstrip()), len(raw.rstrip())): whole}
    parts = {}
    for start, end in between(marks, len(shown)):
        end = start + len(shown[start:end].rstrip()) - 1
        start = (lead.end() if (lead := _LEADING.match(shown, start)) else start) - 1
        if start < end:
            start, end = (offsets[start], offsets[end]) if offsets else (start, end)
            parts[start, end] = plain(raw[start:end])
    if all(parts.values()):
        return parts
    links = {it: render(raw[slice(*it)]) for it in parts if any(find_links(raw[slice(*it)]))}
    return {span: words for span, words in parts.items() if words} or links


def _quotes_tell_subject(texts: Sequence[_Marked]) -> bool:
    """Whether replies tend to have more in common with what they quote than with other quotes.

    In a discussion they do, and the quotation says what "I agree" is about. Where people
    answer a notification to ask about something else, they don't.
    """
    sides = []
    for text in texts:
        if quoted := [it for it in text.marks if it[2] == QUOTES]:
            others = [it for it in text.marks if it[2] != QUOTES]
            unquoted = [(*span, "") for span in between(quoted, len(text.shown))]
            sides += [_words_left(text, text.marks), _words_left(text, others + unquoted)]
    if not sides:
        return False
    counts = tokenise([side[:1000] for side in sides[: 2 * _REPLIES_COMPARED]]).counts.sign()
    own, quotes = counts[::2], counts[1::2]
    if 2 * len(set(own.indices)) < len(set(quotes.indices)):
        return True  # Covering notes in the same few words, above different messages.
    rarity = np.log(counts.shape[0] / counts.sum(axis=0))
    shared = (own.multiply(rarity) @ quotes.T).toarray()
    return bool(np.sign(shared.diagonal()[:, None] - shared).mean() > _RELATED_FROM)
