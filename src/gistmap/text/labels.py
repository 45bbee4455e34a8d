"""Speakers, field names, headings and placeholders, learned from how a corpus lays out its texts.

A label is a template, such as "\\nMessage:" or "\\nTicket {number} for {names}\\n". A line break
at either end ties it to that end of a line. The texts given here start and end with one too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from gistmap.arrays import Array
from gistmap.text.answers import is_stock_answer
from gistmap.text.corpus import number
from gistmap.text.judge import Judge, least_texts, worth
from gistmap.text.markup import PLACEHOLDER
from gistmap.text.passages import Words
from gistmap.text.spans import Mark

LABELS, FIELDS = "speakers, field names and other labels", "routine and unanswered fields"

_NAME = r"\b[A-ZÀ-ÞА-Я][^\W\d]*+(?:['-][A-Z][^\W\d]*+)*+(?!\d)"
_SLOTS = {
    "number": r"[\w.+-]++@[\w.-]++|\b[A-Z-]*+\d(?:[\d:/.,T ()-]*\d)?(?: ?[AaPp][Mm]\b)?",
    "names": rf"{_NAME}(?:\.? {_NAME})++",
    "name": _NAME,
}
_NUMBER = re.compile(f"(?P<number>{_SLOTS['number']})")
_SLOT = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SLOTS.items()))
_FULL_NAME = re.compile(_SLOTS["names"])
_SLOT_NAME, _DIGIT = re.compile(r"\{\w+}"), re.compile(r"\d")
_VALUE = re.compile(rf"[ \t]*+[^\n.!?:。]{{1,40}}?(?=[ \t\r]*+\n| {_NAME}: )")
_ASKS_SUBJECT = re.compile(
    "reason|subject|topic|categor|issue|problem|type|error|fault|summary|title|messag|comment"
    "|grund|betreff|thema|motif|motiv|objet|asunto|reden|причин|тема|原因|问题|理由",
    re.IGNORECASE,
)
_TIME = r"[\[(]?\d++[:/.-]\d[\d:/., T-]*+(?:[AaPp][Mm])?[\])]?"
_PREFIX = re.compile(
    rf"(?:{_TIME}[ -]*+)?(?:\**+[^\W\d][\w'./-]*+(?: [\w'./-]++){{0,3}}(?: ?{_TIME}| \([\w ]++\))?"
    r"\**+ ?(?::(?:\*\*)?(?!\S)|：)|<[^\W\d][\w-]*+>)"
)
_BRACKETED = re.compile(r"[\[<【][^\W\d][\w ]{1,40}+[\]>】](?!\()")
_INLINE_FIELD = re.compile(rf" {_NAME}:(?= )|(?<=[.!?|]) \w++(?: \w++){{0,2}}:(?= )|(?<=。)\w++：")
_LINE = re.compile(r"\n[ \t]*+(\S(?:.*\S)?)")
_HEADING = re.compile(r"#++ .+|\*\*.+\*\*|.+[:：?]")
_MOST_TEXTS, _OPENING, _LONGEST_LINE = 500, 500, 80
_LEAST_COPIES = 3
_USUAL = 0.5
"""A label that is alone in its text needs this share of the corpus to have some label."""
_SURE_IN_FORMS, _SURE_ALONE = 0.1, 1 / 3
"""In this share of the texts a label is part of the layout, even if those texts are alike."""
_MOST_LIKENESS = 2
_LEAST_WORTH, _TALKATIVE = 2.5, 0.75
"""What the rest must say at this quantile of the texts, as many turns are only "Yes"."""
_MOST_SMALL, _FILLED_FROM = 0.3, 0.7
_MOST_BLANK_WORDS = 4
_VARYING = re.compile(r"\{name|\{number}.*\n")
_SPEAKER = re.compile(r"\n(?:\W*\{number}.*|\{names}\W*|.* \{number}\W*)[:：>]")
"""With a full name, a time or a number, a label is a speaker even if its texts are alike."""


def find_labels(texts: Sequence[str], copies: Array) -> tuple[str, ...]:
    """The labels of distinct texts, each of which stands for so many rows."""
    repeated = (texts[row].strip() for row in np.flatnonzero(copies >= _LEAST_COPIES).tolist())
    labels = [f"\n{text}\n" for text in repeated if _BRACKETED.fullmatch(text)]
    texts, found = [text[:_OPENING] for text in texts[:_MOST_TEXTS]], defaultdict(list)
    for row, text in enumerate(texts):
        for start, end, template in _candidates(text):
            found[template].append((row, start, end))
    least = least_texts(len(texts))
    places = {it: np.array(at) for it, at in found.items() if len({p[0] for p in at}) >= least}
    labels += filter(_is_blank_field, places)
    labels += _judged(texts, places) if places else ()
    return tuple(sorted(set(labels), key=lambda it: (-len(it), not it.endswith("\n"), it)))


def mark_labels(text: str, labels: tuple[str, ...]) -> list[Mark]:
    """Where a text holds these labels."""
    found = _pattern(labels).finditer(text)
    return [(*it.span(), FIELDS if it.lastgroup else LABELS) for it in found]


def _candidates(text: str) -> Iterator[tuple[int, int, str]]:
    """The span and template of all that is laid out like a label."""
    fields = _INLINE_FIELD.finditer(text) if ": " in text or "：" in text else ()
    for match in (*_BRACKETED.finditer(text), *fields):
        if not PLACEHOLDER.match(match[0]):
            yield match.start(), match.end(), match[0]
    has_lines = text.count("\n") > 2
    for match in _LINE.finditer(text):
        line, (start, end) = match[1], match.span(1)
        if prefix := _PREFIX.match(line):
            for template in {_NUMBER.sub(_slot, prefix[0]), _SLOT.sub(_slot, prefix[0])}:
                yield start, start + prefix.end(), f"\n{template}"
        if has_lines and len(line) <= _LONGEST_LINE and (whole := _whole_line(line, prefix)):
            yield start, end, f"\n{whole}\n"


def _whole_line(line: str, prefix: re.Match[str] | None) -> str | None:
    """The template of a heading, an unanswered field, or a line of mostly names and numbers."""
    if prefix or _DIGIT.search(line):
        opening = prefix[0] if prefix else line.partition(" ")[0]
        values, slots = _SLOT.subn(_slot, line[len(opening) :])
        # One capitalised word is as often a subject as a name: "Reason: Damaged".
        is_filled_in = slots > 1 or (prefix and "{name}" not in values)
        if is_filled_in and worth(_SLOT_NAME.sub("", values)) < slots:
            return _NUMBER.sub(_slot, opening) + values
    if _FULL_NAME.fullmatch(line):
        return "{names}"
    is_blank = line.count(" ") < _MOST_BLANK_WORDS and _is_blank_field(line)
    return line if is_blank or _HEADING.fullmatch(line) else None


def _judged(texts: Sequence[str], places: dict[str, Array]) -> Iterator[str]:
    """Those of the templates that leave a message, and tell nothing about it.

    `places` holds the row, start and end of each use of each template.
    """
    judge = Judge(words := Words(texts))
    insides = {template: words.within(*at.T) for template, at in places.items()}
    judge.removed[np.concatenate([*insides.values()])] = True
    starts = np.unique(np.concatenate([*places.values()])[:, :2], axis=0)
    labels_in = np.bincount(starts[:, 0], minlength=len(texts))
    is_usual = np.mean(labels_in > 0) >= _USUAL
    for template, inside in insides.items():
        rows, firsts = np.unique(places[template][:, 0], return_index=True)
        is_form, share = np.median(labels_in[rows]) > 1, len(rows) / len(texts)
        is_sure = share >= (_SURE_IN_FORMS if is_form else _SURE_ALONE)
        varies, is_speaker = _VARYING.search(template), _SPEAKER.fullmatch(template)
        if (
            not (is_form or is_usual or _BRACKETED.match(template))
            or (template.endswith("?\n") and share < _USUAL)  # Customers repeat questions too.
            or (varies and not is_sure)
            or ("{name" in template and not _holds_names(judge, inside, len(rows)))
        ):
            continue
        rest, least = judge.rest(inside), 1 if is_form or is_speaker else _LEAST_WORTH
        groups = number([texts[row][start:end] for row, start, end in places[template][firsts]])[1]
        if judge.is_message(rows, rest, least, _TALKATIVE) and (
            is_speaker
            or (is_sure and not varies)
            or judge.likeness(rows, groups, rest) <= _MOST_LIKENESS
        ):
            yield template
            if is_sure and _is_detail(judge, texts, template, places[template]):
                yield template + "{value}"


def _is_detail(judge: Judge, texts: Sequence[str], label: str, places: Array) -> bool:
    """Whether a field holds one of a few keywords, beside a message that they tell nothing of."""
    found = {row: it for row, _, end in places.tolist() if (it := _VALUE.match(texts[row], end))}
    groups = number([_NUMBER.sub("", it[0]) for it in found.values()])[1]
    is_listed = len(found) >= _FILLED_FROM * len(places) and 2 * groups.max() < len(found)
    if not is_listed or not label.endswith((":", "：")) or _ASKS_SUBJECT.search(label):
        return False
    rows = np.array([*found])
    inside = judge.words.within(rows, *np.array([it.span() for it in found.values()]).T)
    rest = judge.rest(inside)
    return (
        not judge.is_message(rows, inside, 0)
        and judge.is_message(rows, rest, _LEAST_WORTH, _TALKATIVE)
        and judge.likeness(rows, groups, rest) <= _MOST_LIKENESS
    )


def _holds_names(judge: Judge, inside: Array, texts: int) -> bool:
    """Whether the capitalised words that vary in a label are seldom written in lower case."""
    ids = judge.ids[inside[judge.is_capitalised[inside]]]
    ids = ids[np.bincount(ids)[ids] < texts]
    return bool(np.isin(ids, judge.ids[~judge.is_capitalised]).sum() < _MOST_SMALL * len(ids))


def _slot(match: re.Match[str]) -> str:
    return f"{{{match.lastgroup}}}"


def _is_blank_field(line: str) -> bool:
    return is_stock_answer(line) and ":" not in line and any(map(str.isalpha, line))


@cache
def _pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    """Matches any of the labels; in a named group, if it takes a field's value with it."""
    options = []
    for place, label in enumerate(labels):
        pattern = re.escape(label.strip("\n"))
        for name, slot in (*_SLOTS.items(), ("value", _VALUE.pattern)):
            pattern = pattern.replace(rf"\{{{name}\}}", f"(?:{slot})")
        if label.endswith(("}\n", "{value}")) or _is_blank_field(label):
            pattern = f"(?P<field{place}>{pattern})"
        opening = r"\n[ \t]*+" * label.startswith("\n")
        options.append(opening + pattern + r"(?=[ \t\r]*+\n)" * label.endswith("\n"))
    return re.compile("|".join(options))
