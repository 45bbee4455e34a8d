import csv
from itertools import permutations
from pathlib import Path

import pytest

from gistmap.mentions.detect import has_several_subjects


def pairs(sentences):
    return [" ".join(two) for two in permutations(sentences, 2)]


def test_reviews_have_several_subjects(gym):
    assert has_several_subjects(gym.texts, "en")


def test_requests_have_one():
    path = Path(__file__).parents[2] / "examples" / "customer-messages.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not has_several_subjects([row["message"] for row in csv.DictReader(file)], "en")


def test_verdicts_of_one_clause_have_one(gym):
    assert not has_several_subjects(gym.parts.corpus.texts, "en")


def test_a_stock_sentence_is_not_feedback():
    tickets = [f"Order {number} has not come. Have a great day." for number in range(60)]
    assert not has_several_subjects(tickets, "en")


@pytest.mark.parametrize("texts", [[], [""], ["Great pool, awful food"]])
def test_too_few_to_tell(texts):
    assert not has_several_subjects(texts, "en")


@pytest.mark.parametrize(
    ("language", "reviews", "news"),
    [
        (
            "es",
            "La comida es excelente.|El camarero tardó mucho.|Vistas maravillosas.|Algo caro.",
            "El senado votó la ley.|Subió el paro en mayo.|Llueve en el norte.|Abre otro museo.",
        ),
        (
            "zh",
            "房间非常好。|早餐很糟糕。|离地铁很近。|价格有点贵。",
            "议会通过了法案。|五月失业率上升。|北方今天下雨。|新博物馆开放。",
        ),
    ],
)
def test_other_languages_need_an_encoder(multilingual, language, reviews, news):
    assert has_several_subjects(pairs(reviews.split("|")), language, multilingual)
    assert not has_several_subjects(pairs(news.split("|")), language, multilingual)
    assert not has_several_subjects(pairs(reviews.split("|")), language)
