"""The test of a name by the encoder: its group's texts are about it, and the others are not."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, unit_rows
from gistmap.naming.candidates import Candidate, ranked
from gistmap.naming.grammar import Kind

_TEXTS_READ, _OTHERS_READ = 300, 1000
_CENTRING = 0.8
"""Less than one, so that what a whole corpus is about still counts for a name."""
_OTHERS_FARTHER = 0.9
"""A text is about a name if it lies nearer to it than this share of the other groups' texts."""
_PHRASES_ENCODED, _ENCODED_EACH = 250, (4, 16)
_CLOSENESS, _SUPPORT = 2.1, 1.0
"""The weights of the encoder's two signs, beside those of a phrase's words."""
_CAN_CATCH_UP = 1.2
_VERY_NARROW = 0.25
"""Below this reach, a phrase gives way to a broad name that fits about as many texts."""
_PLACE = 0.02
"""What a broad name loses for each before it, as the texts use those more."""
_ABOUT_AS_MANY, _MOST = 0.1, 0.7


class Meaning:
    def __init__(self, vectors: Array, encode: Callable[[list[str]], Array]) -> None:
        self._vectors, self._encode = vectors, encode
        self._middle = _CENTRING * vectors.mean(axis=0)
        self._sample = np.arange(0, len(vectors), 1 + len(vectors) // _OTHERS_READ)
        self._background = vectors[self._sample] - self._middle
        self._known: dict[str, Array] = {}

    def judged(
        self,
        options: list[list[Candidate]],
        inside: list[Array],
        broad: list[list[str]],
        nouns: Mapping[str, list[str]],
    ) -> list[list[Candidate]]:
        """Each group's options ranked again, with one of its `broad` names first if that is truer.

        `inside` holds each group's texts, and `nouns` the nouns that may stand for an adjective.
        """
        # A larger corpus takes longer anyway, and can afford to encode more.
        budget = max(_PHRASES_ENCODED, len(self._vectors) // 25)
        most = int(np.clip(budget // max(len(options), 1), *_ENCODED_EACH))
        leading = [
            [it for it in found[:most] if it.score > found[0].score - _CAN_CATCH_UP]
            for found in options
        ]
        self._learn(it.text for leaders in leading for it in leaders)
        judged = [
            self._ranked(leaders, texts) + found[len(leaders) :]
            for found, leaders, texts in zip(options, leading, inside, strict=True)
        ]
        rivals = [_rivals(it, names, nouns) for it, names in zip(judged, broad, strict=True)]
        self._learn(name for names in rivals for name in names)
        for found, names, texts in zip(judged, rivals, inside, strict=True):
            if names:
                closeness, support = self._fit(names, texts)
                best = int(np.argmax(closeness + support - _PLACE * np.arange(len(names))))
                if support[best] >= max(found[0].support - _ABOUT_AS_MANY, _MOST):
                    found.insert(0, Candidate(names[best], found[0].score, reach=1, support=1))
        return judged

    def _ranked(self, options: list[Candidate], texts: Array) -> list[Candidate]:
        if not options:
            return []
        closeness, support = self._fit([it.text for it in options], texts)
        gains = _CLOSENESS * closeness + _SUPPORT * support
        return ranked(
            [
                replace(it, score=it.score + gain, support=share)
                for it, gain, share in zip(options, gains.tolist(), support.tolist(), strict=True)
            ]
        )

    def _learn(self, names: Iterable[str]) -> None:
        """Encode, in one call, those that are new."""
        if new := [name for name in dict.fromkeys(names) if name not in self._known]:
            self._known.update(zip(new, unit_rows(np.asarray(self._encode(new))), strict=True))

    def _fit(self, names: Sequence[str], texts: Array) -> tuple[Array, Array]:
        """Each name's cosine with the centre of some texts, and the share that are about it."""
        vectors = np.array([self._known[name] for name in names])
        own = self._vectors[texts[:: 1 + len(texts) // _TEXTS_READ]] - self._middle
        near = vectors @ own.T
        others = (vectors @ self._background.T)[:, ~np.isin(self._sample, texts)]
        bar = np.quantile(others, _OTHERS_FARTHER, axis=1) if others.size else 0
        closeness = near.mean(axis=1) / (np.linalg.norm(own.mean(axis=0)) + 1e-9)
        return closeness, (bar < near.T).mean(axis=0)


def _rivals(
    options: list[Candidate], broad: list[str], nouns: Mapping[str, list[str]]
) -> list[str]:
    """The names that may replace the best option, though the texts need not hold them."""
    if not options:
        return []
    if options[0].kind == Kind.QUALITY and options[0].text in nouns:
        return nouns[options[0].text]
    return broad if options[0].reach < _VERY_NARROW else []
