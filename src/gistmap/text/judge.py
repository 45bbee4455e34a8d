"""The check on all that is set aside: what remains must still be the message."""

import re

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse
from gistmap.text.corpus import number
from gistmap.text.language import all_stop_words, language_names, stop_words
from gistmap.text.passages import Words

EVERYWHERE = 0.9
_LEAST_TEXTS, _LEAST_SHARE = 5, 0.01
_NAME_WORTH = 0.4
"""What a capitalised word adds to a message, beside 1 for another. It may be only a name."""
_WORD = re.compile(r"[\u3041-\u9fff]{1,2}|[\u0e00-\u0eff]{1,4}|[^\W\d_]{2,}(?:'\w+)?")
_OPENING = 300
_PROSE_FROM = 0.2
"""The share of stop words that shows sentences. Prose has .3 to .6; lists of products have .1."""
_LEAST_LIST = 5
"""Words that are not sentences, such as keywords or headlines, are a message from so many on."""
_COMMON_FROM = 0.03
"""Outside sentences, a word in this share of the texts is one of a field's few values."""


def least_texts(count: int) -> float:
    """How many of `count` texts must share wording for it to be a passage or a label."""
    return max(_LEAST_TEXTS, _LEAST_SHARE * count)


def worth(text: str) -> float:
    """How much the opening of a text says, in content words."""
    stops = all_stop_words()
    words = _WORD.findall(text, 0, _OPENING)
    return sum([_NAME_WORTH if it[0].isupper() else 1 for it in words if it.lower() not in stops])


class Judge:
    """Weighs wording that many texts repeat against the rest of those texts.

    Words are given by their places in `words`, and texts by their rows.
    """

    def __init__(self, words: Words) -> None:
        self.words, self.count = words, len(words.offsets) - 1
        self.removed = np.zeros(len(words), bool)
        """The words that have been set aside so far."""
        _, firsts, form_ids = np.unique(words.hashes, return_index=True, return_inverse=True)
        forms = words.block.strings(words.starts[firsts], words.ends[firsts])
        lowered, word_of_form = number([form.lower() for form in forms])
        self.ids = word_of_form[form_ids]
        uses = dict(zip(lowered, np.bincount(self.ids).tolist(), strict=True))
        # The list that fits best, which is quicker to find than the language.
        lists = map(stop_words, language_names())
        stops = max(lists, key=lambda listed: sum(uses.get(it, 0) for it in listed))
        self.size = np.where(words.is_unspaced, 0.5, 1) * ~words.is_number
        self.is_capitalised = np.array([form[0].isupper() for form in forms], bool)[form_ids]
        self.is_stop = np.array([it in stops for it in lowered], bool)[self.ids]
        self.worth = self.size * ~self.is_stop * np.where(self.is_capitalised, _NAME_WORTH, 1)
        self.holds = incidence(words.text_of, self.ids, (self.count, len(lowered)))
        self.texts_with = self.holds.sum(axis=0)

    def rest(self, inside: Array) -> Array:
        """The other words of the texts that hold these, without those already set aside."""
        remains = np.isin(self.words.text_of, self.words.text_of[inside]) & ~self.removed
        remains[inside] = False
        return np.flatnonzero(remains)

    def said(self, rows: Array, rest: Array, quantile: float = 0.5) -> float:
        """The worth of `rest` in a typical one of these texts."""
        totals = np.bincount(self.words.text_of[rest], self.worth[rest], self.count)
        return float(np.quantile(totals[rows], quantile))

    def is_message(self, rows: Array, rest: Array, least: float, quantile: float = 0.5) -> bool:
        """Whether `rest` is sentences of this worth, or a long list; not names or field values."""
        rest = rest[self.texts_with[self.ids[rest]] < EVERYWHERE * self.count]
        if self.is_stop[rest].sum() > _PROSE_FROM * self.size[rest].sum():
            return self.said(rows, rest, quantile) >= least
        is_rare = self.texts_with[self.ids[rest]] <= max(_COMMON_FROM * self.count, _LEAST_TEXTS)
        return self.said(rows, rest[is_rare], quantile) >= _LEAST_LIST

    def likeness(self, rows: Array, groups: Array, rest: Array) -> float:
        """How many times as often the words of `rest` recur in their text's group as outside it.

        `groups` numbers the group of each of `rows`. Near 1, the groups tell nothing of `rest`.
        """
        members = incidence(groups, rows, (groups.max() + 1, self.count))
        group_of = np.zeros(self.count, int)
        group_of[rows] = groups
        ids, group = self.ids[rest], group_of[self.words.text_of[rest]]
        here, sizes = (members @ self.holds)[group, ids], members.sum(axis=1)[group]
        weights = self.worth[rest] * np.log(self.count / self.texts_with[ids]) ** 2
        inside = weights @ (here - 1) / max(weights @ (sizes - 1), 1e-9)
        outside = (
            weights @ (self.texts_with[ids] - here) / max(weights @ (self.count - sizes), 1e-9)
        )
        return float(inside / max(outside, 1e-9))


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    """A matrix with a 1 at each of these places."""
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.int32)
