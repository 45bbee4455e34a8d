"""The topic of answers that say there is nothing to say: "Nothing", "No", "n/a", a lone emoji.

They have the leaf `NO_ANSWER`, which no method sees and the classifier does not learn.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from gistmap.edit.placing import moved_to_free_space
from gistmap.features.featurizer import says_nothing
from gistmap.features.unique import UniqueTexts
from gistmap.io.tables import name_key
from gistmap.model.result import Result
from gistmap.model.topic import EXAMPLES, Node
from gistmap.model.tree import NO_ANSWER

_LONGEST = 200
_NAMES = {
    "en": "Nothing to add", "de": "Keine Anmerkungen", "fr": "Rien à ajouter",
    "es": "Nada que añadir", "it": "Niente da aggiungere", "pt": "Nada a acrescentar",
    "nl": "Niets toe te voegen", "sv": "Inget att tillägga", "da": "Intet at tilføje",
    "no": "Ingenting å tilføye", "fi": "Ei lisättävää", "pl": "Brak uwag", "cs": "Bez připomínek",
    "ru": "Нечего добавить", "uk": "Нічого додати", "tr": "Eklenecek bir şey yok",
    "zh": "没有意见", "ja": "特になし", "ko": "의견 없음",
}  # fmt: skip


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
    name = _NAMES.get(result.featurizer.language.partition("+")[0], _NAMES["en"])
    while name_key(name) in map(name_key, result.tree.names.values()):
        name += " (n/a)"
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
