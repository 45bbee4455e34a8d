"""Transcripts in which each turn starts with its speaker, and perhaps a time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile

from gistmap.io.columns import count_words
from gistmap.io.records.rows import Row
from gistmap.io.records.speakers import TIME, clock, is_name

_TIME = rf"[\[(]?(?P<time>{TIME})(?: ?[-–] ?{TIME})?[\])]?"
_NAME = r"(?P<name>[^\W\d_][^:：\t!?\"\[\]]{0,59}?)"
_COLON = r"\**(?::\**(?:\s+|$)|：)(?P<text>.*)"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        # Zoom's chat: "10:01:05 From Ann Lee to Everyone: text"
        rf"(?:[\d-]{{10}} )?{_TIME}\s+From\s+{_NAME}(?:\s+[Tt]o\s[^:]*)? ?{_COLON}",
        rf"{_TIME}[\s–-]+\**{_NAME} ?{_COLON}",  # "[1:05] Ann Lee: text"
        rf"\**{_NAME}\**\s*{_TIME}{_COLON}",  # "Ann Lee (1:05): text"
        rf"[*\[]*{_NAME}[*\]]*\s+{_TIME}(?P<text>)",  # Otter, Teams and Zoom: "Ann Lee  1:05"
        rf"{_NAME}\s\s+{_TIME}\s*(?P<text>[^\d:].*)",  # "Ann Lee   1:05 text"
        rf"\**{_NAME} ?{_COLON}",  # "Ann Lee: text"
    )
]
_TIME_ALONE = re.compile(_TIME)
_TIME_AROUND = re.compile(rf"^[\[(]({TIME})[\])]\s*|\s*#({TIME})-\d#$")
_OTTER_FOOTER = "Transcribed by https://otter.ai"

_FEWEST_TURNS = 4
_MOST_TURN_LINES = 10
"""On average, where no blank lines set the turns apart."""
_LINE_SHARE, _PARAGRAPH_SHARE = 0.7, 0.4
"""How many lines, or else paragraphs, must start a turn. A long answer has several paragraphs."""
_RECURRING_SHARE = 0.8
"""How many turns must be by speakers who speak again."""
_SPEECH_SHARE, _SPEECH_WORDS = 0.7, 3
"""How many turns must end as a sentence does, or have this many words."""
_TITLE_CHARACTERS, _TITLE_LINES = 500, 10
"""Up to this much text before the first turn is taken for a title, and left out."""


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    """Without the speaker and time."""
    speaker: str = ""
    time: str = ""
    starts_paragraph: bool = False
    is_wrapped: bool = False
    """Whether it plainly continues the line above."""


def is_transcript(sample: str) -> bool:
    """Whether most of the text is speech, in turns by speakers who come back."""
    if sample.count(":") + sample.count("：") < _FEWEST_TURNS:
        return False
    lines = list(_lines(sample))
    turns = [turn for turn in _turns(lines) if turn["speaker"]]
    if len(turns) < _FEWEST_TURNS:
        return False
    recurring = [count for count in Counter(it["speaker"] for it in turns).values() if count > 1]
    # One label on every line may be anything, but a name with a time is one person dictating.
    fewest_speakers = 1 if all(turn.get("time") for turn in turns) else 2
    return (
        len(recurring) >= fewest_speakers
        and sum(recurring) >= _RECURRING_SHARE * len(turns)
        and sum(_is_speech(turn["text"]) for turn in turns) >= _SPEECH_SHARE * len(turns)
        and _is_mostly_turns([line for line in lines if line.text or line.speaker])
    )


def _is_speech(text: str) -> bool:
    """As opposed to a field's value or a list."""
    first = text.partition("\n")[0]
    is_list = first.startswith(("* ", "- ", "• ", "o "))
    return not is_list and (first[-1:] in set(".?!…。？！") or count_words(first) >= _SPEECH_WORDS)


def _is_mostly_turns(lines: list[_Line]) -> bool:
    spoken = list(dropwhile(lambda line: not line.speaker, lines))
    if len(lines) - len(spoken) > max(len(spoken), _TITLE_LINES):
        return False
    turns = sum(bool(line.speaker) for line in spoken)
    others = sum(not (line.speaker or line.is_wrapped) for line in spoken)
    paragraphs = [bool(line.speaker) for line in spoken if line.starts_paragraph]
    by_lines = turns >= max(_LINE_SHARE * (turns + others), len(spoken) / _MOST_TURN_LINES)
    return by_lines or sum(paragraphs) >= max(_PARAGRAPH_SHARE * len(paragraphs), turns / 2)


def parse(text: str) -> Iterator[Row]:
    """A row for each turn. A line without a speaker belongs to the turn above it."""
    return _turns(_lines(text.rstrip().removesuffix(_OTTER_FOOTER)))


def _turns(lines: Iterable[_Line]) -> Iterator[Row]:
    turns: list[tuple[str, str, list[str]]] = [("", "", [])]
    time = ""
    for line in lines:
        time = line.time or time
        if line.speaker:
            turns.append((time, line.speaker, []))
        if line.text:
            turns[-1][2].append(("\n\n" if line.starts_paragraph else " ") + line.text)
    for start, speaker, pieces in turns:
        speech = "".join(pieces).strip()
        if speaker or len(speech) > _TITLE_CHARACTERS:
            yield ({"time": start} if time else {}) | {"speaker": speaker, "text": speech}


def _lines(text: str) -> Iterator[_Line]:
    """The lines that are not blank."""
    raw = text.split("\n")
    matches = [_turn_start(line.strip()) for line in raw]
    uses = Counter(_name(match) for match in matches if match)
    speakers = {name for name, count in uses.items() if _is_speaker(name, count)}
    after_blank, after_heading = True, False
    for line, match in zip(raw, matches, strict=True):
        words = line.strip()
        if not words:
            after_blank = True
            continue
        if match and (name := _name(match)) in speakers:
            around = _TIME_AROUND.search(match["text"])
            time = match.groupdict().get("time") or (around and (around[1] or around[2]))
            words = _TIME_AROUND.sub("", match["text"])
            yield _Line(words, name, clock(time) if time else "", after_blank)
            after_heading = not words
        elif alone := _TIME_ALONE.fullmatch(words):
            yield _Line("", time=clock(alone["time"]))
        else:
            is_wrapped = after_heading or (not after_blank and _continues(line))
            yield _Line(words, "", "", after_blank and not after_heading, is_wrapped)
            after_heading = False
        after_blank = False


def _turn_start(line: str) -> re.Match[str] | None:
    if ":" not in line[:100] and "：" not in line[:100]:
        return None
    return next(filter(None, (layout.fullmatch(line) for layout in _LAYOUTS)), None)


def _name(match: re.Match[str]) -> str:
    return " ".join(match["name"].split())


def _is_speaker(label: str, uses: int) -> bool:
    """A short label that recurs need not be all in capitals: "Unknown speaker"."""
    is_short = label[0].isupper() and len(label.split()) == 2
    return is_name(label.title() if is_short and uses > 2 else label)


def _continues(line: str) -> bool:
    return line[0].isspace() or line[0].islower()
