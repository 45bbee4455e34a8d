"""Rebuild the table that corrects the guesses of `word_classes`.

python -m gistmap.naming.word_table WNDB_FOLDER
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from gistmap.naming.word_classes import (
    ACRONYM,
    ADJECTIVE,
    ADVERB,
    EITHER,
    GERUND,
    NOUN,
    PARTICIPLE,
    TABLE,
    VERB,
    guess,
)

_PARTS = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}


def write_table(folder: Path) -> None:
    """Keep the words whose ending misleads, with WordNet's licence."""
    lines = (folder / "index.noun").read_text("utf-8").splitlines()
    notice = [f"# {it.strip().partition(' ')[2]}".strip() for it in lines if it.startswith("  ")]
    listed = defaultdict(list)
    for word, found in sorted(_classes(folder).items()):
        if word.isalpha() and (found != guess(word) or (found == NOUN and word[-1] == "s")):
            listed[found, word[0]].append(word)
    rows = [f"{found} {' '.join(words)}" for (found, _), words in sorted(listed.items())]
    TABLE.write_text("\n".join([*notice, *rows, ""]), "utf-8")


def _classes(folder: Path) -> dict[str, str]:
    def records(name: str) -> list[list[str]]:
        lines = (folder / name).read_text("utf-8").splitlines()
        return [line.split() for line in lines if not line.startswith(" ")]

    # A word's senses and its uses in WordNet's tagged texts both count as evidence.
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for part in _PARTS:
        for word, _, senses, *_ in records(f"index.{part}"):
            uses[word][part] += int(senses)
    for key, _, count in records("cntlist.rev"):
        word, _, sense = key.partition("%")
        uses[word][next(part for part in _PARTS if sense[0] in _PARTS[part])] += int(count)
    classes = {word: _likeliest(word, counts, uses) for word, counts in uses.items()}
    for form, base, *_ in records("verb.exc"):
        rare_as_noun = form != base and uses[form]["noun"] * 5 < uses[base]["verb"]
        if rare_as_noun and not form.endswith(("s", "ing")):
            classes[form] = PARTICIPLE
    for word in [word for word in classes if classes[word] == ADJECTIVE]:
        if uses[word]["adj"] > 15:
            for ending in ("er", "est"):
                classes.setdefault(re.sub("y$", "i", word).removesuffix("e") + ending, ADJECTIVE)
    written = {
        word
        for _, _, _, count, *rest in records("data.noun")
        for word in rest[: 2 * int(count, 16) : 2]
    }
    for word in written:
        small = word.lower()
        if word.isupper() and 2 < len(word) < 6 and written.isdisjoint([small, word.title()]):
            is_plural = small.removesuffix("s") in classes and small.endswith("s")
            if uses[small]["noun"] == uses[small].total() and not is_plural:
                classes[small] = ACRONYM if classes[small] == NOUN else classes[small]
    return classes


def _likeliest(word: str, counts: Counter[str], uses: dict[str, Counter[str]]) -> str:
    noun_share = counts["noun"] / counts.total()
    if guess(word) == GERUND:
        # "Cooking" and "banking" are subjects; "using" and "working" are mostly not.
        bases = (word[:-3], word[:-3] + "e", word[:-4])
        as_verb = max(uses[base]["verb"] if base in uses else 0 for base in bases)
        return NOUN if (counts["noun"] - 1) * 15 > as_verb - 2 or not as_verb else GERUND
    if noun_share >= 0.6:
        return NOUN
    rival = max(("verb", "adj", "adv"), key=counts.__getitem__)
    if rival == "verb":
        return EITHER if noun_share >= 0.1 else VERB
    if rival == "adj":
        return NOUN if noun_share >= 0.5 else PARTICIPLE if word.endswith("ed") else ADJECTIVE
    return ADVERB


if __name__ == "__main__":
    write_table(Path(sys.argv[1]))
