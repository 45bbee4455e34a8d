"""Feedback corpora, whose texts raise several themes each, and the three measures on them.

A corpus is a file NAME.jsonl.xz with the keys `text` and `themes`. The latter maps each theme
that people marked in the text to `positive`, `negative` or `mixed`.
"""

import json
import lzma
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FIVE = ["restaurants", "hotels", "courses", "phones", "ambulance-survey"]
MOST_TOPICS = 40
"""Only the largest topics count, as nobody reads more."""
_LEAST_GAIN = 0.01


@dataclass(frozen=True)
class Feedback:
    """Texts, each with the tone of every theme that it raises."""

    name: str
    texts: list[str]
    themes: list[dict[str, str]]

    @property
    def theme_names(self) -> list[str]:
        return _names(self.themes)


def load(folder: Path, name: str) -> Feedback:
    with lzma.open(folder / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return Feedback(name, [row["text"] for row in rows], [row["themes"] for row in rows])


def theme_score(found: Sequence[Collection[int]], themes: Sequence[Collection[str]]) -> float:
    """The mean Matthews correlation between each theme and the topics that stand for it.

    `found` has each text's topics. They are matched to themes on one half of the texts and scored
    on the other, both ways round, so a guess that ignores the text scores about 0.
    """
    has_topic, has_theme = _marks(found, _largest(found)), _marks(themes, _names(themes))
    first = np.random.default_rng(0).random(len(found)) < 0.5
    scores = []
    for half in (first, ~first):
        stands_for = _match(has_topic[half], has_theme[half])
        scores.append(_correlations(has_topic[~half] @ stands_for, has_theme[~half]))
    return float(np.mean(scores))


def code_score(found: Sequence[Collection[str]], themes: Sequence[Collection[str]]) -> float:
    """The same for a codebook: `found` has each text's theme names, so nothing is matched."""
    names = _names(themes)
    return float(_correlations(_marks(found, names), _marks(themes, names)).mean())


def tone_score(
    mentions: Sequence[Sequence[tuple[int, str]]], themes: Sequence[Mapping[str, str]]
) -> float:
    """Balanced accuracy of praise against complaint, over the themes that were rightly found.

    `mentions` has each text's pairs of topic and tone. A tie counts as wrong.
    """
    found = [{topic for topic, _ in pairs} for pairs in mentions]
    topics, names = _largest(found), _names(themes)
    stands_for = _match(_marks(found, topics), _marks(themes, names))
    theme_of = {topics[topic]: names[theme] for topic, theme in np.argwhere(stands_for)}
    hits: dict[str, list[bool]] = {"positive": [], "negative": []}
    for pairs, marked in zip(mentions, themes, strict=True):
        balance: Counter[str] = Counter()
        for topic, tone in pairs:
            if topic in theme_of:
                balance[theme_of[topic]] += (tone == "positive") - (tone == "negative")
        for name, lead in balance.items():
            if marked.get(name) in hits:
                hits[marked[name]].append(lead > 0 if marked[name] == "positive" else lead < 0)
    return float(np.mean([np.mean(some) if some else 0 for some in hits.values()]))


def _names(themes: Sequence[Collection[str]]) -> list[str]:
    return sorted({name for some in themes for name in some})


def _largest(found: Sequence[Collection[int]]) -> list[int]:
    sizes = Counter(topic for some in found for topic in set(some) if topic != -1)
    return [topic for topic, _ in sizes.most_common(MOST_TOPICS)]


def _marks(rows: Sequence[Collection[Hashable]], columns: Sequence[Hashable]) -> np.ndarray:
    marks = [[column in row for column in columns] for row in rows]
    return np.array(marks, bool).reshape(len(rows), len(columns))


def _correlations(guesses: np.ndarray, truths: np.ndarray) -> np.ndarray:
    """Of each pair of columns; 0 where either is constant."""
    spread = guesses.std(axis=0) * truths.std(axis=0)
    covariance = (guesses & truths).mean(axis=0) - guesses.mean(axis=0) * truths.mean(axis=0)
    return np.divide(covariance, spread, out=np.zeros_like(spread), where=spread > 0)


def _match(has_topic: np.ndarray, has_theme: np.ndarray) -> np.ndarray:
    """Topics by themes. In turn, the topic that most improves a theme is given to it."""
    stands_for = np.zeros((has_topic.shape[1], has_theme.shape[1]), bool)

    def gains_for(theme: int) -> np.ndarray:
        covered, truth = has_topic @ stands_for[:, [theme]], has_theme[:, [theme]]
        return _correlations(covered | has_topic, truth) - _correlations(covered, truth)

    gains = np.column_stack([gains_for(theme) for theme in range(has_theme.shape[1])])
    while gains.max(initial=0) >= _LEAST_GAIN:
        topic, theme = np.unravel_index(gains.argmax(), gains.shape)
        stands_for[topic, theme] = True
        gains[:, theme] = gains_for(theme)
        gains[stands_for.any(axis=1)] = 0
    return stands_for
