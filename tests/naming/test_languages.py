import pytest

from tests.support.naming import GERMAN, fill, names


def test_german_nouns_keep_their_capitals():
    frames = "Wir reden über {}.|Was ist mit {} los?|Es geht um {} hier|Nun auch {} dabei"
    groups = [fill(it, frames=frames) for it in ("die künstliche Intelligenz", "Flüchtlinge")]
    assert names(*groups, language="de") == ["Künstliche Intelligenz", "Flüchtlinge"]


@pytest.mark.parametrize(
    ("language", "frames", "subjects"),
    [
        ("zh", "关于{}的|{}，是吗|我们的{}|{}和你", ["数码相机", "股票基金"]),
        ("ja", "{}について|{}は、これ|この{}が|{}です", ["電気自動車", "株式市場"]),
        ("fr", "Et le {} ?|Voici le {}.|Pour le {}, oui|Le {} est là", ["taux de change", "vélo"]),
    ],
)
def test_other_languages_keep_their_own_spacing_and_links(language, frames, subjects):
    groups = [fill(subject, frames=frames) for subject in subjects]
    assert names(*groups, language=language) == [it.capitalize() for it in subjects]


def test_a_group_of_another_language_is_named_for_it():
    spanish = ["por qué no es para los que", "es una de las que por", "para una de los es qué las"]
    assert names(spanish, fill("Excel"))[0] == "Spanish texts"


@pytest.mark.parametrize(("language", "name"), [("de+en", "Aufzug"), ("en+de", "Lift")])
def test_a_topic_in_two_languages_is_named_in_the_main_one(language, name):
    mixed = fill("der Aufzug", frames=GERMAN) + fill("the lift")
    other = fill("Excel", frames=GERMAN) + fill("Excel")
    assert names(mixed, other, language=language)[0] == name


def test_only_the_group_that_holds_a_language_is_named_for_it():
    german = [fill(it, frames=GERMAN) for it in ("Wien", "Graz")]
    assert names(german[0] + german[1], fill("Excel"), language="en+de")[0] == "German texts"
    assert names(*german, fill("Excel"), language="en+de") == ["Wien", "Graz", "Excel"]
