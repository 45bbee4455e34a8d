"""How a corpus's features relate to each other in WordNet."""

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, members, one_hot
from gistmap.knowledge.wordnet.lexicon import Lexicon
from gistmap.parallel import spans
from gistmap.text.corpus import Corpus
from gistmap.views.nouns import word_lemmas
from gistmap.views.weighting import binary

_BLOCK = 1000
_GROUP_SIMILARITY = 0.7


def synonyms(corpus: Corpus, lexicon: Lexicon, candidates: int) -> Sparse:
    """Stems by stems: 1 where their words share one of their commonest `candidates` senses."""
    first, *others = (
        one_hot(synsets, len(lexicon.heads))
        for synsets in lexicon.first_senses(word_lemmas(corpus.words, lexicon), candidates).T
    )
    senses = group_sums(sum(others, first), corpus.stem_of_word, len(corpus.stems))
    shared = (senses @ senses.T).tocoo()
    shared.data[shared.row == shared.col] = 0
    shared.eliminate_zeros()
    return binary(shared.tocsr())


def cohesive(synsets: Array, lexicon: Lexicon) -> Array:
    """Which synsets lie in a group whose mean Wu-Palmer similarity is above the groups' median.

    WordNet numbers related synsets consecutively, so groups are sought within blocks of the
    ascending `synsets`, and the cost stays linear.
    """
    groups, means = np.zeros(len(synsets), np.intp), list[float]()
    for span in spans(len(synsets), _BLOCK):
        similarities = lexicon.wu_palmer(synsets[span, None], synsets[span])
        labels = _agglomerate(similarities)
        groups[span] = labels + len(means)
        for rows in members(labels):
            others = similarities[np.ix_(rows, rows)].sum() - len(rows)
            means.append(others / max(len(rows) * (len(rows) - 1), 1))
    return np.asarray(np.array(means)[groups] > np.median(means or [0]))


def _agglomerate(similarities: Array) -> Array:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(similarities) < 2:
        return np.zeros(len(similarities), np.intp)
    tree = linkage(1 - similarities[np.triu_indices(len(similarities), 1)], "average")
    return np.asarray(fcluster(tree, 1 - _GROUP_SIMILARITY, "distance") - 1)
