"""The likeliest class of an English word: a guess from its ending, corrected from WordNet.

`python -m gistmap.topics.naming.word_classes WNDB_FOLDER` rebuilds the table of corrections.
"""

import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

NOUN, EITHER, VERB, ADJECTIVE, ADVERB, PARTICIPLE, GERUND = "NEVARDG"
"""`EITHER` is as often a verb as a noun."""

_ACRONYM = "C"
_TABLE = Path(__file__).with_suffix(".txt")
_ENDINGS = re.compile(
    r".{2,}?(?:(?P<D>[^e]ed)|(?P<G>ing)|(?P<R>.ly)|(?P<V>ize|ify)"
    r"|(?P<A>.(?:al|ic|ous|ive|ble|less|ful|ish|lar)))"
)
_PARTS = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}


def word_class(word: str) -> str:
    table = _table()
    if word in table:
        return NOUN if table[word] == _ACRONYM else table[word]
    if word.endswith("s"):
        bases = (word[:-1], re.sub("ies$", "y", word), re.sub("(?<=[hsxo])es$", "", word))
        if VERB in (table.get(base) or _guess(base) for base in bases):
            return VERB
    return _guess(word)


def is_acronym(word: str) -> bool:
    """Whether WordNet writes this word only in capitals: "dna"."""
    return _table().get(word) == _ACRONYM


def _guess(word: str) -> str:
    ending = _ENDINGS.fullmatch(word)
    return str(ending.lastgroup) if ending else NOUN


@cache
def _table() -> dict[str, str]:
    table: dict[str, str] = {}
    for line in _TABLE.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            table.update(dict.fromkeys(line[2:].split(), line[0]))
    return table


def write_table(folder: Path) -> None:
    """Keep the words whose ending misleads, with WordNet's licence."""
    lines = (folder / "index.noun").read_text("utf-8").splitlines()
    notice = [f"# {it.strip().partition(' ')[2]}".strip() for it in lines if it.startswith("  ")]
    listed = defaultdict(list)
    for word, found in sorted(_classes(folder).items()):
        if word.isalpha() and (found != _guess(word) or (found == NOUN and word[-1] == "s")):
            listed[found, word[0]].append(word)
    rows = [f"{found} {' '.join(words)}" for (found, _), words in sorted(listed.items())]
    _TABLE.write_text("\n".join([*notice, *rows, ""]), "utf-8")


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
                classes[small] = _ACRONYM if classes[small] == NOUN else classes[small]
    return classes


def _likeliest(word: str, counts: Counter[str], uses: dict[str, Counter[str]]) -> str:
    noun_share = counts["noun"] / counts.total()
    if _guess(word) == GERUND:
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
