"""General subjects, such as "Sports", for groups too broad for any phrase of their texts."""

from importlib.resources import files

import numpy as np
from scipy import sparse

from gistmap.arrays import one_hot
from gistmap.text.corpus import Corpus, tokenise
from gistmap.topics.naming.candidates import Candidate
from gistmap.topics.naming.groups import Groups

_OFFERED = 4


class Subjects:
    """A language's list: names with commas between, or lines of a name, a colon and cue words."""

    def __init__(self, corpus: Corpus) -> None:
        file = files(__package__) / "subjects" / f"{corpus.language.partition('+')[0]}.txt"
        listing = file.read_text("utf-8") if file.is_file() else ""
        self._glosses = listing.replace(", ", "\n").splitlines()
        self._names = [gloss.partition(":")[0] for gloss in self._glosses]
        self._has_cues = self._names != self._glosses
        # Each name is written twice, to weigh more than a cue.
        listed = tokenise([f"{it.partition(':')[0]} {it}" for it in self._glosses], corpus.language)
        place = {stem: column for column, stem in enumerate(corpus.stems)}
        columns = np.array([place.get(stem, -1) for stem in listed.stems], int)
        counts = listed.stem_counts
        lengths = np.sqrt(np.maximum(counts.power(2).sum(axis=1), 1))
        self._cues = sparse.diags_array(1 / lengths) @ counts @ one_hot(columns, len(corpus.stems))

    def offer(self, groups: Groups, rows: list[int], *, checked: bool) -> list[list[Candidate]]:
        """Subjects for some groups; `checked` says that an encoder will judge them."""
        matches = (groups.weights[rows] @ self._cues.T).toarray()
        count = _OFFERED if self._has_cues or not checked else len(self._names)
        return [
            [
                Candidate(self._names[it], float(match[it]), 1, 0.9, gloss=self._glosses[it])
                for it in np.argsort(-match, kind="stable")[:count]
                if match[it] > (0.05 * self._has_cues - 1e-9 if checked else 0.12)
            ]
            for match in matches
        ]
