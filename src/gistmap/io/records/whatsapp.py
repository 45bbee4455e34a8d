"""WhatsApp's text export, from Android and iOS, whatever the phone's date format."""

import re
from collections.abc import Iterator
from contextlib import suppress

from gistmap.errors import GistmapError
from gistmap.io.records.rows import Row
from gistmap.io.records.speakers import is_line_kind

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"
"""Invisible marks of writing direction."""
_WITHOUT_MARKS = dict.fromkeys(map(ord, _MARKS))
_STAMP = (
    rf"(?P<day>\d{{1,4}}(?:[{_MARKS}]?[-/.] ?\d{{1,4}}){{2}})\.?(?P<before>[,،\s][^\d\n]{{0,12}})"
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?(?P<after>[^\d\n\]:-]{0,18}?)"
)
# iOS writes "[stamp] ", and Android "stamp - ".
_START = re.compile(
    rf"^[{_MARKS}]*(?P<ios>\[)?[{_MARKS}]*{_STAMP}(?(ios)\]\s|[ \xa0][-–][ \xa0])"
    r"(?:(?P<speaker>[^:\n\"“„«]{1,80}):(?:[ \xa0]|$))?",
    re.MULTILINE,
)
_AFTERNOON = re.compile(
    r"(?i)p\.?\s?m|nachm|abends|tarde|noite|noche|下午|晚上|傍晚|午後|오후|م|ÖS"
)
_MORNING = re.compile(r"(?i)a\.?\s?m|vorm|morgens|madrugada|上午|凌晨|午前|오전|ص|ÖÖ")
_FILE_TYPES = "jpe?g|png|webp|mp[34]|opus|m4a|aac|pdf|vcf|docx?|xlsx?|pptx?|zip"
_NOTICE = re.compile(
    rf"""\A[{_MARKS}]*(?:<[^<>\n]+>|[^\n]+\.(?:{_FILE_TYPES})\ \([^()\n]+\)|null
        |This\ message\ was\ deleted|You\ deleted\ this\ message|Missed\ \w+\ call
        |Messages\ and\ calls\ are\ end-to-end\ encrypted.*)\.?$
    |\ [{_MARKS}]?<[^<>\n]+\ [^<>\n]+>\Z""",
    re.VERBOSE | re.MULTILINE,
)
"""What Android writes in place of a picture or a deleted message, or after an edited one."""
_IOS_NOTICE = re.compile(r"(?:\A| )\u200e[^\n]{0,500}\Z")
"""iOS puts a left-to-right mark before its own words, in every language."""
_SAMPLE_MESSAGES = 200


def is_chat(sample: str) -> bool:
    """Whether it starts with a date and time, and most of those are followed by a sender."""
    if not _START.search("\n".join(sample.lstrip().split("\n", 4)[:4])):
        return False
    senders = [start["speaker"] for start in _START.finditer(sample)][:_SAMPLE_MESSAGES]
    named = [it for it in senders if it and not is_line_kind(it)]
    return 2 * len(named) >= len(senders) and len(set(named)) < max(0.8 * len(named), 5)


def parse(text: str) -> Iterator[Row]:
    """A row for each message. WhatsApp's own words go in the column `notice`."""
    starts = list(_START.finditer(text))
    ends = [*(start.start() for start in starts[1:]), len(text)]
    days = _iso_days({start["day"] for start in starts})
    for start, end in zip(starts, ends, strict=True):
        if not start["speaker"]:  # Such as "Ann joined".
            continue
        message = text[start.end() : end].strip()
        notice = _NOTICE.search(message) or (start["ios"] and _IOS_NOTICE.search(message))
        if notice:
            message = message[: notice.start()] + message[notice.end() :]
        yield {
            "date": f"{days[start['day']]} {_time(start)}",
            "speaker": " ".join(_visible(start["speaker"]).lstrip("~").split()),
            "text": _visible(message),
            "notice": _visible(notice[0]) if notice else "",
        }


def _visible(text: str) -> str:
    return (text if text.isascii() else text.translate(_WITHOUT_MARKS)).strip()


def _iso_days(written: set[str]) -> dict[str, str]:
    """Each day as yyyy-mm-dd; or as written, if the chat does not show which number is the day."""
    from gistmap.io.dates import parse_dates

    days = {day: _visible(day) for day in written}
    with suppress(GistmapError):
        parsed = parse_dates(list(days.values()), "date").astype("datetime64[D]").tolist()
        return {day: str(iso or days[day]) for day, iso in zip(days, parsed, strict=True)}
    return days


def _time(start: re.Match[str]) -> str:
    """On the 24-hour clock."""
    hour, half = int(start["hour"]), start["before"] + start["after"]
    if _AFTERNOON.search(half):
        hour = hour % 12 + 12
    elif _MORNING.search(half):
        hour %= 12
    return f"{hour:02}:{int(start['minute']):02}:{int(start['second'] or 0):02}"
