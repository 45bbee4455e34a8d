"""Long documents to their pages or paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gistmap.io.arrow import take
from gistmap.io.documents import PLACE, Documents
from gistmap.io.tables import with_columns

UNITS = ("paragraph", "page")

_HEADING_LENGTH = 50
_BLANK_LINE = re.compile(r"\n\s*\n")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_END = re.compile(r"[.!?。！？][\"”')]?$")


def split_text(text: str, unit: str) -> list[tuple[str, str]]:
    """The place and text of each page or paragraph. A blank text gives one blank entry."""
    pages = text.replace("\r\n", "\n").split("\f")
    found = []
    for number, page in enumerate(pages, 1):
        if unit == "page":
            found += [(f"page {number}", page.strip())] if page.strip() else []
            continue
        prefix = f"page {number}, " if len(pages) > 1 else ""
        more = [(f"{prefix}paragraph {n}", part) for n, part in enumerate(_paragraphs(page), 1)]
        if found and more and _runs_on(found[-1][1], more[0][1]):
            place, start = found.pop()
            start = start[:-1] if re.search(r"\w-$", start[-2:]) else f"{start}\n"
            more[0] = place, start + more[0][1]
        found += more
    return found or [("", "")]


def _runs_on(start: str, rest: str) -> bool:
    """Whether a page ends in the middle of a sentence."""
    return rest[0].islower() and not _SENTENCE_END.search(start[-2:])


def _paragraphs(page: str) -> Iterator[str]:
    """The paragraphs of a page. A heading stays with the paragraph under it."""
    blocks = [block.strip() for block in _BLANK_LINE.split(page)]
    blocks = [block for block in blocks if _LETTER.search(block)]  # Not page numbers or rules.
    if len(blocks) == 1:
        # Without blank lines, lines are paragraphs if they end as sentences do.
        lines = [line.strip() for line in blocks[0].split("\n")]
        if sum(bool(_SENTENCE_END.search(line)) for line in lines) > 0.8 * len(lines):
            blocks = lines
    heading = ""
    for block, following in zip(blocks, [*blocks[1:], ""], strict=False):
        is_short = len(block) < min(_HEADING_LENGTH, len(following) / 2)
        if (is_short and not _SENTENCE_END.search(block)) or (
            following and _is_markdown_heading(block)
        ):
            heading += f"{block}\n"
        else:
            yield heading + block
            heading = ""


def _is_markdown_heading(block: str) -> bool:
    return re.fullmatch(r"#{1,6} .*", block) is not None


def with_closing_attached(mail: str) -> str:
    """Join a mail's sign-off and signature to its last paragraph: alone they form a topic."""
    body, *signature = re.split(r"\n(?=-- ?\n)", mail, maxsplit=1)
    blocks = _BLANK_LINE.split(body.rstrip())
    end = len(blocks) - 1
    while end > 1 and len(blocks[end]) < _HEADING_LENGTH and not _SENTENCE_END.search(blocks[end]):
        end -= 1
    last = _BLANK_LINE.sub("\n", "\n".join(blocks[end:] + signature))
    return "\n\n".join([*blocks[:end], last])


def split_rows(whole: Documents, unit: str) -> Documents:
    """Repeat each row for each page or paragraph of its text, with columns `place`, `part`."""
    found = [
        (row, f"{whole.ids[row]}#{place}".removesuffix("#"), part)
        for row, text in enumerate(whole.texts)
        for place, part in split_text(text, unit)
    ]
    rows, places, texts = map(list, zip(*found, strict=True))
    table = with_columns(take(whole.table, rows), {PLACE: places, "part": texts})
    problems = {new: whole.problems[old] for new, old in enumerate(rows) if old in whole.problems}
    place, part = table.column_names[-2:]
    return replace(
        whole, table=table, texts=texts, problems=problems, text_columns=(part,), id_column=place
    )
