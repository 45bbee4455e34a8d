"""Rebuild the tables of `word_classes` from WordNet 3.0's database files.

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
    FIELDS,
    GERUND,
    NOUN,
    PARTICIPLE,
    QUALITIES,
    TABLE,
    VERB,
    guess,
)

_PARTS = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}
_NOUNS_KEPT = 3
_DATA = ("data.noun", "data.adj")
_QUALITY_FILES = ("07", "12", "26")
"""WordNet's files of nouns for attributes, feelings and states."""


def write_tables(folder: Path) -> None:
    """Each starts with WordNet's licence. Of classes, only those that an ending hides are kept."""
    lines = (folder / "index.noun").read_text("utf-8").splitlines()
    notice = [f"# {it.strip().partition(' ')[2]}".strip() for it in lines if it.startswith("  ")]
    listed = defaultdict(list)
    for word, found in sorted(_classes(folder).items()):
        if word.isalpha() and (found != guess(word) or (found == NOUN and word[-1] == "s")):
            listed[found, word[0]].append(word)
    rows = [f"{found} {' '.join(words)}" for (found, _), words in sorted(listed.items())]
    TABLE.write_text("\n".join([*notice, *rows, ""]), "utf-8")
    FIELDS.write_text("\n".join([*notice, *_fields(folder), ""]), "utf-8")
    rows = [" ".join(pair) for pair in sorted(_qualities(folder).items())]
    QUALITIES.write_text("\n".join([*notice, *rows, ""]), "utf-8")


def _records(path: Path) -> list[list[str]]:
    """The fields of each line that is not part of the licence, without its gloss."""
    lines = path.read_text("utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _words(synset: list[str]) -> list[str]:
    """Without the marks of an adjective's position, such as "(p)"."""
    return [word.partition("(")[0] for word in synset[4 : 4 + 2 * int(synset[3], 16) : 2]]


def _qualities(folder: Path) -> dict[str, str]:
    """For the first sense of each adjective, the commonest nouns for its attribute or itself."""
    nouns, adjectives = ({it[0]: it for it in _records(folder / name)} for name in _DATA)
    uses: Counter[str] = Counter()
    for key, _, count in _records(folder / "cntlist.rev"):
        uses[key.partition(":")[0]] += int(count)
    lemmas, found = {it[0] for it in _records(folder / "index.noun")}, {}
    for word, _, senses, *rest in _records(folder / "index.adj"):
        synset = adjectives[rest[-int(senses)]]
        start = 5 + 2 * len(_words(synset))
        pointers = [synset[it : it + 4] for it in range(start, len(synset), 4)]
        own = f"{[it.lower() for it in _words(synset)].index(word) + 1:02x}"
        attributes = [noun for it in pointers if it[0] == "=" for noun in _words(nouns[it[1]])]
        derived = [
            _words(nouns[target])[int(ends[2:], 16) - 1]
            for symbol, target, part, ends in pointers
            if (symbol, part, ends[:2]) == ("+", "n", own) and nouns[target][1] in _QUALITY_FILES
        ]
        # WordNet links "clean" only to "cleanness", and "safe" to "safeness".
        rivals = [word + it for it in ("liness", "ty") if derived and word + it in lemmas]
        offers = sorted({*attributes, *derived, *rivals}, key=lambda it: (-uses[f"{it}%1"], it))
        offers = [it for it in offers if it.isalpha() and it.islower() and it != word]
        if offers and word.isalpha():
            found[word] = " ".join(offers[:_NOUNS_KEPT])
    return found


def _fields(folder: Path) -> list[str]:
    """The nouns whose first sense WordNet gives as other synsets' topic domain."""
    domains = {it[0] for it in _records(folder / "data.noun") if "-c" in it}
    lemmas = _records(folder / "index.noun")
    return sorted(it[0].replace("_", " ") for it in lemmas if it[-int(it[2])] in domains)


def _classes(folder: Path) -> dict[str, str]:
    def records(name: str) -> list[list[str]]:
        return _records(folder / name)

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
    written = {word for synset in records("data.noun") for word in _words(synset)}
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
    write_tables(Path(sys.argv[1]))
