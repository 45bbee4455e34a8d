"""Made-up groups of texts, and their names."""

import numpy as np

from gistmap.naming.namer import Namer
from gistmap.text.corpus import tokenise

TICKETS = (
    "Why was {}?|Hello, {} again.|I think {}, please help|{}!|Today {} at the shop|So {}, why?"
)


FRAMES = "What about {}?|I asked about {} before.|Tell me about {}, please|More on {}.|Why {} now?"


def fill(*fillers, frames=FRAMES):
    return [frame.format(filler) for filler in fillers for frame in frames.split("|")]


def namer_of(groups, language="en", **options):
    texts = [text for group in groups for text in group]
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return Namer(tokenise(texts, language), **options), labels


def describe(*groups, language="en", taken=(), **options):
    namer, labels = namer_of(groups, language, **options)
    return namer.topics(labels, taken)


def names(*groups, **options):
    return [description.name for description in describe(*groups, **options)]


SPORT = "team season player coach champion match win game referee stadium fans trophy score"


GERMAN = "Was ist mit {} los?|Es geht um {} hier|Nun auch {} dabei|Und {} ist nicht da|Wo ist {}?"


def name_of_parts(parts, near, others=("Excel",) * 6):
    """Each part of the topic lies on its own axis, and `near` places a name on those axes."""
    axes = np.repeat(range(len(parts) + 1), [5] * len(parts) + [5 * len(others)])

    def encode(phrases):
        return np.array([[*near(it), 0, 0.5] for it in phrases], float)

    vectors = np.eye(len(parts) + 2)[axes]
    return names(fill(*parts), fill(*others), vectors=vectors, encode=encode)[0]
