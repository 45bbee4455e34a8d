"""English words of praise and complaint in a clause, and what negation does to them."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from gistmap.arrays import Array
from gistmap.mentions.lists import read_list

CUES = 6
PRAISE, COMPLAINT, DENIED_PRAISE, DENIED_COMPLAINT, DENIAL, WISH = range(CUES)

_WORD = re.compile(r"[a-z']+")
_NEGATIONS = frozenset(
    """not no never nothing none nobody neither nor without hardly barely cannot
    cant couldnt didnt doesnt dont isnt wasnt werent wont wouldnt""".split()  # noqa: SIM905
)
_REACH = 4  # words after a negation
# "Could not be better", "can't thank you enough": the negation makes the verdict stronger.
_UNSURPASSED = re.compile(
    r"\b(?:can|could|ca)(?:n'?t| ?not) (?:\w+ ){1,4}?"
    r"(?:better|more|enough|happier|nicer|kinder|friendlier|easier|worse)\b(?! than)"
    r"|\b(?:can|ca)(?:n'?t| ?not) (?:be beat|beat\b|wait to)"
)
_UNSURPASSED_VERB = re.compile(
    r"\b(?:be|been|gone|done|do|ask|asked|wish|wished|hoped|say|thank|praise|recommend|beat|wait)\b"
)
_WISH = re.compile(r"\b(?:too|should|wish|needs?|[wc]ould (?:be|have been))\b")


def tone_cues(texts: Sequence[str]) -> Array:
    """Texts by the six cues above, with a one where the text has the cue."""
    cues = np.zeros((len(texts), CUES), np.float32)
    for row, text in enumerate(texts):
        cues[row, _cues(text.lower().replace("’", "'"))] = 1
    return cues


def cue_tones(cues: Array) -> Array:
    """1 for a text whose cues are all for praise, -1 for one whose are all against, else 0."""
    praises = cues[:, [PRAISE, DENIED_COMPLAINT]].any(axis=1)
    complains = cues[:, [COMPLAINT, DENIED_PRAISE]].any(axis=1)
    is_hedged = cues[:, [DENIAL, WISH]].any(axis=1)
    return np.asarray((praises & ~complains & ~is_hedged) * 1.0 - (complains & ~praises))


def _cues(text: str) -> list[int]:
    tones = _tone_words()
    found, negated_until = [], -1
    for place, word in enumerate(_WORD.findall(text)):
        if word in _NEGATIONS or word.endswith("n't"):
            negated_until = place + _REACH
        elif word in tones:
            found.append(tones[word] + (DENIED_PRAISE if place <= negated_until else 0))
    if negated_until >= 0:
        if (idiom := _UNSURPASSED.search(text)) and _UNSURPASSED_VERB.search(idiom[0]):
            return [COMPLAINT if "worse" in idiom[0] or DENIED_COMPLAINT in found else PRAISE]
        if max(found, default=PRAISE) < DENIED_PRAISE:
            found.append(DENIAL)
    return [*found, WISH] if _WISH.search(text) else found


@cache
def _tone_words() -> dict[str, int]:
    """With their inflections. A stemmer would make "effect" of "effective"."""
    lists = read_list("tone-words.txt")
    return {
        form: cue
        for cue, heading in ((PRAISE, "positive"), (COMPLAINT, "negative"))
        for word in lists[heading]
        for form in (
            *(word + ending for ending in ("", "s", "ly", "ment", "ness")),
            *(word.removesuffix("e") + ending for ending in ("ed", "ing", "est")),
        )
    }
