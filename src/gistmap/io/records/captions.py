"""Captions (WebVTT, SRT, SBV and timed text) joined into turns of speech."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from gistmap.io.records.rows import Row
from gistmap.io.records.speakers import TIME, clock, is_name

# Some transcribers write only the start. Whisper puts the times in brackets before the speech.
TIMING = re.compile(
    rf"^[ \t]*(?:\[({TIME}) *--> *{TIME}\]|({TIME})(?: *--> *{TIME}.*|,{TIME} *| *)$)", re.MULTILINE
)

_TURN_CHARACTERS = 1_000
"""After this much, a speaker's turn is cut at the next end of a sentence."""
_SENTENCE_CHARACTERS = 400
"""How long to wait for that end: automatic captions often have no punctuation."""
_SENTENCE_END = re.compile(r"(?<!\.\.)[.!?。！？؟।][\"”')\]]?$")
_BETWEEN_CUES = re.compile(
    rf"""^[ \t]*\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*
    |^(?:[ \t]*\n[^\n<]{{1,100}}|\d+\ *)\n(?=\ *{TIME}\ *-->)
    |^Transcribed\ by\ https://otter\.ai""",
    re.VERBOSE | re.MULTILINE,
)
"""WebVTT's comments and styles, a cue's identifier or number, and Otter's last line."""
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_MARKUP = re.compile(r"<rt>.*?</rt>|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]{1,40}\]|[♪♫]|^>>|^-+ ?(?!\d)")
"""Such as [Music], and the marks for a change of speaker."""
_LABEL = re.compile(r"(?:>> ?)?(?:([^:：\[\]]{1,60})(?::\s|：|:$)|\[([^\[\]]{1,60})\]:)\s*")


@dataclass(frozen=True)
class _Line:
    time: str
    speaker: str
    text: str
    starts_cue: bool


def parse(text: str) -> Iterator[Row]:
    """A row for each speaker's turn or, where no speaker is named, for each sentence."""
    lines = list(_without_repeats(_with_name_lines(list(_cues(text)))))
    return _turns(lines if any(line.speaker for line in lines) else _with_labels(lines))


def _cues(text: str) -> Iterator[list[_Line]]:
    _, *pieces = TIMING.split(_BETWEEN_CUES.sub("", text))
    for bracketed, start, rest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        yield list(_lines(rest.strip(), clock(bracketed or start)))


def _lines(cue: str, time: str) -> Iterator[_Line]:
    speaker = ""
    for number, line in enumerate(cue.split("\n")):
        if voice := _VOICE.search(line):
            speaker = " ".join(html.unescape(voice[1]).split())
        if words := " ".join(html.unescape(_MARKUP.sub("", line)).split()):
            yield _Line(time, speaker, words, starts_cue=not number)


def _with_name_lines(cues: list[list[_Line]]) -> list[list[_Line]]:
    """Teams' older Word transcripts give the speaker on the first line of each cue."""
    names = {cue[0].text for cue in cues if cue}
    are_names = 2 * len(names) <= len(cues) and all(map(is_name, names))
    if not are_names or any(len(cue) == 1 for cue in cues):
        return cues
    return [[replace(line, speaker=cue[0].text.rstrip(":")) for line in cue[1:]] for cue in cues]


def _without_repeats(cues: Iterable[list[_Line]]) -> Iterator[_Line]:
    """Rolling captions start each cue with the last lines of the cue before it."""
    previous: list[tuple[str, str]] = []
    for cue in cues:
        current = [(line.speaker, line.text) for line in cue]
        overlaps = range(min(len(current), len(previous), 3), 0, -1)
        yield from cue[next((n for n in overlaps if previous[-n:] == current[:n]), 0) :]
        previous = current or previous


def _with_labels(lines: list[_Line]) -> list[_Line]:
    """Take the speakers from labels such as "Ann Lee:". One holds until the next."""
    labels = [_LABEL.match(line.text) if line.starts_cue else None for line in lines]
    names = [(label[1] or label[2]).strip() if label else "" for label in labels]
    # Where most cues have a label, as Zoom writes them, even "ann's phone" is a speaker.
    if 2 * sum(map(bool, names)) <= sum(line.starts_cue for line in lines):
        names = [name if is_name(name) else "" for name in names]
        if not any(names[:3]):  # A film's subtitles name a speaker only now and then.
            return lines
    labelled, speaker = [], ""
    for line, label, name in zip(lines, labels, names, strict=True):
        speaker = name or speaker
        text = line.text[label.end() :] if label and name else line.text
        labelled.append(replace(line, speaker=speaker, text=text))
    return labelled


def _turns(lines: Iterable[_Line]) -> Iterator[Row]:
    row: Row = {}
    for line in lines:
        if not (speech := " ".join(_SOUND.sub("", line.text).split())):
            continue
        if row and (row["speaker"] != line.speaker or _is_complete(row)):
            yield row
            row = {}
        if row:
            row["text"] += f" {speech}"
        else:
            row = {"time": line.time, "speaker": line.speaker, "text": speech}
    if row:
        yield row


def _is_complete(row: Row) -> bool:
    surplus = len(row["text"]) - (_TURN_CHARACTERS if row["speaker"] else 0)
    ends_sentence = _SENTENCE_END.search(row["text"][-4:]) is not None
    return surplus >= (0 if ends_sentence else _SENTENCE_CHARACTERS)
