"""Names that the texts need not hold, which must pass the encoder's test."""

import numpy as np
import pytest

from tests.support.naming import fill, namer_of

GAMES = ["a referee", "a wicket", "a racket", "a goalkeeper", "a puck", "a javelin"]


def name(group, near, titles=(), **options):
    """`near` gives the share of the group's texts that a name lies near to."""
    others = fill("Excel") * 4
    axes = np.eye(len(group) + 2)
    vectors = axes[[*range(len(group)), *[len(group)] * len(others)]]

    def encode(phrases):
        shares = np.array([near.get(it, 0.1) for it in phrases])[:, None]
        inside = np.arange(len(group)) < shares * len(group)
        return np.column_stack([inside, ~inside.all(axis=1) * 0.01, np.ones(len(phrases))]) - 0.1

    namer, labels = namer_of([group, others], vectors=vectors, encode=encode, **options)
    return namer.topics(labels, titles=[titles, []])[0].name


@pytest.mark.parametrize(("share", "is_taken"), [(0.9, True), (0.4, False)])
def test_a_field_names_a_broad_topic_only_if_most_texts_are_about_it(share, is_taken):
    group = [*fill(*GAMES), "It is sport", "What a sport"]
    assert (name(group, {"sport": share}) == "Sport") == is_taken


def test_a_field_that_no_text_uses_is_no_name():
    assert name(fill(*GAMES), {"sport": 1, "sports": 1}).startswith("Goalkeeper")


def test_a_phrase_of_most_texts_beats_any_broader_name():
    group = [*fill("a referee") * 4, "It is sport", "What a sport"]
    assert name(group, {"sport": 1, "referee": 0.9}) == "Referee"


def test_a_hypernym_or_a_wikipedia_title_can_name_a_broad_topic():
    metals = fill("zinc", "copper", "tin", "nickel", "cobalt")
    assert name(metals, {"metallic element": 1}) == "Metallic element"
    assert name(fill(*GAMES), {"Team games": 1}, ["Chess", "Team games"]) == "Team games"


def test_a_subject_is_named_for_the_quality_that_its_adjective_describes():
    group = ["It was small", "So small", "Far too small", "They are small"]
    assert name(group, {"size": 1}, mentions=True) == "Size"
    assert name(group, {"small": 1}, mentions=True) == "Small"
