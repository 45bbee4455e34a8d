"""The topic of answers that say there is nothing to say: "Nothing", "No", "n/a", a lone emoji.

They have the leaf `NO_ANSWER`, which no method sees and the classifier does not learn.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from gistmap.edit.placing import moved_to_free_space
from gistmap.features.featurizer import says_nothing
from gistmap.features.unique import UniqueTexts
from gistmap.model.result import Result
from gistmap.model.topic import EXAMPLES, Node
from gistmap.model.tree import NO_ANSWER
from gistmap.naming.general import general_name

_LONGEST = 200


def with_topic_for_non_answers(result: Result, raw: UniqueTexts) -> Result:
    """With that topic, if some of these raw texts will need it and the run has never had it."""
    if NO_ANSWER in result.predictions["leaf"] or result.tree.has_leaf(NO_ANSWER):
        return result
    short = raw.take(np.flatnonzero([len(text) <= _LONGEST for text in raw.texts]))
    said: Counter[str] = Counter()
    for text, copies in zip(result.featurizer.clean(short.texts), short.copies, strict=True):
        if text and says_nothing(text):
            said[text] += copies
    if not said:
        return result
    name = general_name("nothing", result.featurizer.language, result.tree.names.values())
    examples = tuple(text for text, _ in said.most_common(EXAMPLES))
    (topic,) = result.tree.new_ids(1, topics=True)
    node = Node(
        id=topic, name=name, is_topic=True, is_general=True, leaves=(NO_ANSWER,), examples=examples
    )
    return replace(result, tree=result.tree.changed([node]))


def with_non_answers_apart(result: Result) -> Result:
    """With their topic in a free spot of the map."""
    topic = result.tree.topic_of(np.array([NO_ANSWER]))
    is_own = topic[0] >= 0 and result.tree.leaves(topic[0]) == [NO_ANSWER]
    return (
        moved_to_free_space(result, topic) if is_own and topic in result.topic_of_text else result
    )
