"""Spans of a text, and marks on the spans that are not its message."""

from collections.abc import Iterable

Span = tuple[int, int]
"""`text[start:end]`."""
Mark = tuple[int, int, str]
"""A span, and what it holds in the words of the summary, such as "mail headers"."""


def between(marks: Iterable[Span | Mark], length: int) -> list[Span]:
    """The spans of a text of this length that no mark covers, in order. Marks may overlap."""
    spans, at = [], 0
    for mark in [*sorted(marks), (length, length)]:
        if mark[0] > at:
            spans.append((at, mark[0]))
        if mark[1] > at:
            at = mark[1]
    return spans


def blank(text: str, marks: Iterable[Span | Mark]) -> str:
    """The text with line breaks in place of the marked characters, so that offsets stay."""
    pieces, at = [], 0
    for start, end in between(marks, len(text)):
        pieces.append(text[start:end].rjust(end - at, "\n"))
        at = end
    return "".join(pieces).ljust(len(text), "\n")
