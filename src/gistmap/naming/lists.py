"""Two or three phrases as one name, where none is true of most of a group."""

from gistmap.naming.candidates import NARROW, Candidate
from gistmap.naming.grammar import Grammar, Kind

_JOINABLE = (Kind.NOUN, Kind.QUALIFIED)
_LOOKED_AT = 8
_NEARLY_AS_GOOD = 0.9
_WELL_SUPPORTED = 0.8
_MOST_OVERLAP = 0.3
_MOST_PARTS, _MOST_WORDS = 3, 5


def with_list(grammar: Grammar, options: list[Candidate]) -> list[Candidate]:
    """If the best option is narrow, a list of it and noun phrases of other texts comes first."""
    if not options or options[0].kind not in _JOINABLE or options[0].support >= _WELL_SUPPORTED:
        return options
    parts = options[:1]
    for it in options[1:_LOOKED_AT]:
        if sum(part.reach for part in parts) >= NARROW or len(parts) == _MOST_PARTS:
            break
        said = [stem for part in parts for stem in part.stems]
        if (
            it.kind in _JOINABLE
            and it.score > parts[0].score - _NEARLY_AS_GOOD
            and it.stems.isdisjoint(said)
            and len(said) + len(it.stems) <= _MOST_WORDS
            and all(grammar.phrases.overlap(it.phrase, x.phrase) < _MOST_OVERLAP for x in parts)
        ):
            parts.append(it)
    whole = [Candidate("", parts[0].score, parts=tuple(parts))] if parts[1:] else []
    return whole + options
