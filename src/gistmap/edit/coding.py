"""Adding codes, putting them on documents or taking them off, and learning from that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, members, rank_in_group
from gistmap.edit.operations import check_name_is_free
from gistmap.edit.revise import described, next_leaf
from gistmap.errors import GistmapError
from gistmap.features.similarity import unrelated_cosine
from gistmap.mentions.clauses import Clauses
from gistmap.mentions.codebook import learn_codebook
from gistmap.mentions.space import learn_space
from gistmap.model.coder import Coder, Rule, with_codes, with_rules
from gistmap.model.mentions import CODING, CORRECTED, LEARNED, with_copies_coded
from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.parallel import spans
from gistmap.seeds.seed import Seed, tidy_name

_MOST_PARTS, _AT_ONCE = 25_000, 16_384
_MOST_COMPARED = 200
_LIKE_IT = {True: 0.72, False: 0.6}
"""A correction spreads from this cosine, above that of unrelated texts: by vectors, or by terms."""


def add(result: Result, name: str, description: str, example_rows: Sequence[int]) -> Result:
    """With a new code, on every part that mentions it and on the example documents."""
    leaf, (topic,) = next_leaf(result), result.tree.new_ids(1, topics=True)
    node = Node(id=topic, name=tidy_name(name), named_by_user=True, is_topic=True, leaves=(leaf,))
    check_name_is_free(result.tree, node)
    result, rows = replace(result, tree=result.tree.changed([node])), np.array(example_rows, int)
    check_not_empty(result, rows)
    seed = Seed(node.name, description)
    coder = _coder(result, seed, leaf)
    if len(rows):  # the examples' likeliest parts show what is meant
        parts = quoted_parts(replace(result, coders=(coder,)), rows, np.full(len(rows), leaf))
        texts = result.parts.texts[np.searchsorted(result.parts.rows, rows) + parts]
        coder = _coder(result, replace(seed, examples=tuple(result.cleaned(texts))), leaf)
    predictions = result.predictions.copy()
    is_free = ~_is_pinned(result)
    for span in spans(len(predictions), _AT_ONCE):
        texts = span.start + np.flatnonzero(is_free[span])
        features = result.texts.features.take(texts)
        predictions[texts] = with_codes(
            predictions[texts],
            _odds(result, coder, texts),
            coder,
            features,
            result.classifier,
            result.tree,
            several=result.has_mentions,
        )
    result = replace(result.with_predictions(predictions), coders=(*result.coders, coder))
    return described(code(result, rows, topic), [topic])


def code(
    result: Result, rows: Array, node: int, *, has: bool = True, leads: bool = False
) -> Result:
    """With the user's word that these documents, and their copies, mention a node or do not.

    With `leads` it is their main topic.
    """
    if not len(rows):
        return result
    check_not_empty(result, rows)
    if not result.tree[node].leaves:
        own = replace(result.tree[node], leaves=(next_leaf(result),))
        result = replace(result, tree=result.tree.changed([own]))
    keys, old = result.parts.keys, result.codings
    new = np.zeros(len(rows), CODING)
    new["row"], new["leaf"], new["has"] = rows, result.tree[node].leaves[0], has
    new["leads"], new["origin"] = leads, CORRECTED
    new["part"] = quoted_parts(result, rows, new["leaf"])
    new = with_copies_coded(new, keys, keys)
    same_rows = np.isin(old["row"], new["row"])
    old = old.copy()
    old["leads"] &= ~(same_rows & leads)
    overruled = same_rows & (result.tree.places(old["leaf"], [node]) >= 0)
    return replace(result, codings=np.append(old[~overruled], new))


def learn(result: Result) -> Result:
    """With each correction made to similar texts too, now and later. The user's own codes stay."""
    codings, features = result.codings.copy(), result.texts.features
    fresh = codings[codings["origin"] == CORRECTED]
    texts = result.parts.texts[np.searchsorted(result.parts.rows, fresh["row"]) + fresh["part"]]
    unrelated = unrelated_cosine(features)
    least = unrelated + (1 - unrelated) * _LIKE_IT[bool(features.vectors.size)]
    lessons = dict.fromkeys(
        zip(texts.tolist(), fresh["leaf"].tolist(), fresh["has"].tolist(), strict=True)
    )
    rules = [Rule(features.take(np.array([text])), leaf, has, least) for text, leaf, has in lessons]
    predictions = result.predictions.copy()
    is_free = ~_is_pinned(result)
    for span in spans(len(predictions), _AT_ONCE):
        some = span.start + np.flatnonzero(is_free[span])
        predictions[some] = with_rules(
            predictions[some], features.take(some), rules, result.tree, several=result.has_mentions
        )
    codings["origin"][codings["origin"] == CORRECTED] = LEARNED
    return replace(
        result.with_predictions(predictions), codings=codings, rules=(*result.rules, *rules)
    )


def similar_rows(result: Result) -> Array:
    """The documents whose topics `learn` would change."""
    if CORRECTED not in result.codings["origin"]:
        return np.zeros(0, int)
    topics = list(result.tree.names)
    change = learn(result).labelling.membership(topics) - result.labelling.membership(topics)
    return np.flatnonzero(abs(change).sum(axis=1))


def quoted_parts(result: Result, rows: Array, leaves: Array) -> Array:
    """For each document, which of its parts speaks most of the node that holds a leaf."""
    parts, features, tree = result.parts.take(rows), result.texts.features, result.tree
    scores, own = np.zeros(len(parts.table)), result.predictions[parts.texts]
    distinct, groups = np.unique(leaves, return_inverse=True)
    for leaf, some in zip(
        distinct.tolist(), members(groups[parts.rows], len(distinct)), strict=True
    ):
        node, texts = tree.owner(leaf), parts.texts[some]
        coded = [
            (it, at) for it in result.coders for at, fed in enumerate(it.leaves) if leaf in fed
        ]
        inside = features.take(result.texts_in([node])[:_MOST_COMPARED]).unit_vectors
        if coded:
            scores[some] = np.tanh(_odds(result, coded[0][0], texts)[:, coded[0][1]] / 10)
        elif inside is not None and len(inside):
            scores[some] = features.take(texts).unit_vectors @ inside.mean(axis=0)
        scores[some] += 2 * (tree.places(own["leaf"][some], [node]) >= 0)
        scores[some] += (
            2 * (tree.places(own["second"][some], [node]) >= 0) * (own["also"][some] > 0)
        )
    best = np.flatnonzero(rank_in_group(parts.rows, scores) == 0)
    return np.asarray(best - np.searchsorted(parts.rows, parts.rows[best]))


def check_not_empty(result: Result, rows: Array) -> None:
    if len(empty := rows[result.parts.per_document[rows] == 0]):
        name = result.documents.ids[empty[0]]
        raise GistmapError(f"The document {name!r} is empty, so it can have no topic.")


def _is_pinned(result: Result) -> Array:
    """Which texts the user has moved, or say nothing."""
    predictions = result.predictions
    return np.asarray((predictions["leaf"] < -1) | (predictions["confidence"] == 1))


def _coder(result: Result, seed: Seed, leaf: int) -> Coder:
    """For one code, learned from a sample of the run's parts."""
    featurizer, parts = result.featurizer, result.parts
    rows = np.unique(parts.keys, return_index=True)[1]
    parts = parts.take(
        rows[: np.searchsorted(np.cumsum(parts.per_document[rows]), _MOST_PARTS) + 1]
    )
    corpus = featurizer.tokenise(result.cleaned(parts.texts))
    vectors, encode = (
        result.texts.features.take(parts.texts).unit_vectors,
        featurizer.encode_phrases,
    )
    if featurizer.space and vectors is not None:
        book = learn_codebook(
            [seed], Clauses(corpus, parts.rows), featurizer.space, vectors, encode
        )
        return Coder(book, [[leaf]])
    clauses = Clauses(corpus, parts.rows, vectors)
    space = learn_space(clauses, encode)
    book = learn_codebook([seed], clauses, space, space.points(corpus, vectors), encode)
    return Coder(book, [[leaf]], space=space)


def _odds(result: Result, coder: Coder, texts: Array) -> Array:
    corpus = result.featurizer.tokenise(result.cleaned(texts))
    return coder.log_odds(corpus, result.texts.features.take(texts), result.featurizer.space)
