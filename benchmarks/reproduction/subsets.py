"""The papers' subsets of 20 Newsgroups and Reuters-21578.

No paper lists its documents, so these are seeded samples of the same classes and sizes.
"""

import functools
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.corpora import Labelled, load

_BINARY = ("talk.politics.mideast", "talk.politics.misc")
_MULTI5 = (
    "comp.graphics",
    "rec.motorcycles",
    "rec.sport.baseball",
    "sci.space",
    "talk.politics.mideast",
)
_MULTI10 = (
    "alt.atheism",
    "comp.sys.mac.hardware",
    "misc.forsale",
    "rec.autos",
    "rec.sport.hockey",
    "sci.crypt",
    "sci.electronics",
    "sci.med",
    "sci.space",
    "talk.politics.guns",
)
_MIN20_MAX200 = """alum bop cocoa coffee copper cotton cpi gas gnp gold grain housing ipi iron-steel
jobs livestock money-supply nat-gas orange pet-chem reserves retail rubber ship strategic-metal
sugar tin veg-oil wpi zinc"""

BINARY = ("Binary1", "Binary2", "Binary3")
MULTI5 = ("Multi5-1", "Multi5-2", "Multi5-3")
MULTI10 = ("Multi10-1", "Multi10-2", "Multi10-3")

# The groups (all of them, if none is named) and the number of posts from each.
_NEWSGROUPS: dict[str, tuple[Sequence[str], int]] = {
    **dict.fromkeys(BINARY, (_BINARY, 250)),
    **dict.fromkeys(MULTI5, (_MULTI5, 100)),
    **dict.fromkeys(MULTI10, (_MULTI10, 50)),
    "bin10": (("sci.electronics", "sci.space"), 250),
    "20NG-100": ((), 100),
    "Multiple-6000": ((), 300),
}

whole = functools.cache(load)


def subset(folder: Path, name: str) -> Labelled:
    """A subset by the name that the dissertation gives it."""
    if name in _NEWSGROUPS:
        posts = whole(folder, "20ng")
        groups, size = _NEWSGROUPS[name]
        return sample(posts, groups or sorted(set(posts.labels)), size, name)
    stories = whole(folder, "reuters")
    by_size = Counter(stories.labels).most_common()
    topics, size = {
        "Min15-Max100": ([topic for topic, count in by_size if count >= 15], 100),
        "Min20-Max200": (_MIN20_MAX200.split(), 200),
        "Reuters2": ([topic for topic, _ in by_size[:20]], 200),
    }[name]
    return sample(stories, topics, size, name)


def random_groups(folder: Path, count: int, size: int, draw: int) -> Labelled:
    """`size` posts from each of `count` newsgroups chosen at random."""
    posts = whole(folder, "20ng")
    groups = np.random.default_rng([count, draw]).choice(sorted(set(posts.labels)), count, False)
    return sample(posts, groups.tolist(), size, f"{count}-groups-{draw}")


def sample(corpus: Labelled, classes: Sequence[str], size: int, name: str) -> Labelled:
    """Up to `size` documents of each class, drawn with the name as the seed."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    labels = np.array(corpus.labels)
    drawn = [random.permutation(np.flatnonzero(labels == each))[:size] for each in classes]
    return corpus.take(np.sort(np.concatenate(drawn)).tolist(), name)
