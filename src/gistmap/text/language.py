"""What differs between languages: detection, stop words and stemming."""

from collections.abc import Sequence

import Stemmer

_ENGLISH = """a about above after again against all also am an and any are aren't as at be because
been before being below between both but by can can't cannot could couldn't did didn't do does
doesn't doing don't down during each even ever few for from further get got had hadn't has hasn't
have haven't having he her here hers herself him himself his how however i i'd i'll i'm i've if in
into is isn't it it's its itself just may me might more most much must my myself no nor not now of
off on once one only or other our ours out over own said same say says shall she should so some such
than that that's the their theirs them then there these they this those through to too under until
up us very was wasn't we were what when where whether which while who whom why will with won't would
yet you you're your yours"""


def stop_words(language: str) -> frozenset[str]:
    return frozenset(_ENGLISH.split() if language == "en" else ())


def stem(words: Sequence[str], language: str) -> list[str]:
    stems: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
    return stems
