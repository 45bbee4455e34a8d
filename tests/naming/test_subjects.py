import random

import numpy as np
import pytest

from gistmap.arrays import unit_rows
from gistmap.naming.namer import Namer
from gistmap.naming.subject_lists import listed
from gistmap.text.corpus import tokenise
from tests.support.naming import (
    POLITICS,
    SPORT,
    broad,
    fill,
    name_of_parts,
    names,
)


def test_two_subjects_in_one_topic_are_both_named():
    assert names(fill("Drupal", "Joomla"), fill("Excel")) == ["Drupal and Joomla", "Excel"]


def test_a_broad_topic_gets_a_broad_name():
    assert names(broad(SPORT, 0), broad(POLITICS, 1)) == ["Sports", "Politics"]


def test_the_users_stop_words_stay_out_of_general_subjects():
    texts = [*broad(SPORT, 0), "sports", *broad(POLITICS, 1)]
    topics = Namer(tokenise(texts, "en", ["sports"])).topics(np.repeat([0, 1], [61, 60]))
    assert topics[0].name != "Sports"
    assert topics[1].name == "Politics"


def test_a_topic_of_two_unrelated_subjects_is_named_for_both():
    subjects = ["sports", "politics"]

    def encode(phrases):
        return np.array(
            [[it.startswith(f"{each}:") for each in subjects] + [0, 0.01] for it in phrases]
        )

    def name(*vectors):
        rows = np.repeat([*vectors, [0, 0, 1, 0]], [60, 60, 120], axis=0).astype(float)
        groups = broad(SPORT, 0) + broad(POLITICS, 1), fill("Excel") * 24
        return names(*groups, vectors=unit_rows(rows), encode=encode)[0].lower()

    assert sorted(name([1, 0, 0, 0], [0, 1, 0, 0]).split(" and ")) == sorted(subjects)
    assert name([1, 0.5, 0, 0], [1, 0.5, 0, 0]) == "sports"


def test_one_word_in_common_does_not_make_a_subject():
    assert names(fill("the stock", "more stock", "stock"), fill("Excel"))[0] == "Stock"


@pytest.mark.parametrize("language", "de es fr it ja nl pt ru zh".split())  # noqa: SIM905
def test_every_translated_subject_is_found_by_its_cues(language):
    subjects = listed(language)
    assert set(subjects) <= set(listed("en"))
    groups = [broad(it.cues, 0) for it in (subjects["sports"], subjects["health"])]
    expected = [subjects[key].name.casefold() for key in ("sports", "health")]
    assert [name.casefold() for name in names(*groups, language=language)] == expected


def test_a_topic_whose_texts_share_nothing_is_miscellaneous():
    chance = random.Random(0)
    odd = ["".join(chance.choices("bdklmr", k=4)) + "o" for _ in range(90)]
    groups = [f"What about {it}?" for it in odd + odd[:9]], fill("Excel")
    vectors = unit_rows(np.random.default_rng(0).normal(size=(104, 64)))

    def encode(phrases):
        return np.ones((len(phrases), 64))

    assert names(*groups, vectors=vectors, encode=encode) == ["Miscellaneous", "Excel"]


def test_words_that_scatter_over_a_field_give_its_name():
    faiths = "Quran mosque Allah Torah rabbi kosher Buddha dharma karma Vedas Krishna Shiva"
    assert names(broad(faiths, 0), fill("Excel"))[0] == "Religion"
    assert names(broad("Quran mosque Allah prophet hadith", 0), fill("Excel"))[0] == "Islam"


def test_every_field_is_a_subject():
    assert {it.field for it in listed("en").values()} <= {None, *listed("en")}


def test_a_subject_that_is_taken_is_told_apart_by_a_proper_name():
    second = broad(POLITICS, 2) + fill("Ottawa") * 2
    found = names(broad(POLITICS, 1), second, fill("Excel") * 60)
    assert found[:2] == ["Politics", "Politics (Ottawa)"]


def test_a_phrase_of_few_texts_gives_way_to_a_subject_nearly_as_good():
    def name(closeness):
        parts = ["an aluminium plant", "copper, zinc", "steel, nickel"]
        return name_of_parts(parts, lambda it: [closeness if "metals:" in it else 0.3] * 3)

    assert [name(0.2), name(0)] == ["Metals", "Aluminium plant"]


def test_a_subject_gives_way_to_a_field_that_its_words_fit_better():
    def name(*parts):
        closeness = {"football": 0.5, "sports": 0.16}
        return name_of_parts(parts, lambda it: [closeness.get(it.partition(":")[0], 0)] * 3)

    assert name("goal, striker, club", "soccer, league, cup", "match, team, player") == "Football"
    assert name("goal, win, game", "season, league, cup", "match, team, player") == "Sports"
