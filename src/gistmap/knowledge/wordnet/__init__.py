"""WordNet's nouns: lemmas, senses, hypernyms and Wu-Palmer similarity."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.knowledge.wordnet.build import build_lexicon
    from gistmap.knowledge.wordnet.lexicon import Lexicon
    from gistmap.knowledge.wordnet.storage import load_lexicon

__all__ = ["Lexicon", "build_lexicon", "load_lexicon"]
__getattr__ = exports(__name__, Lexicon="lexicon", build_lexicon="build", load_lexicon="storage")
