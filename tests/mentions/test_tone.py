import numpy as np
import pytest

from gistmap.mentions.clauses import Clauses
from gistmap.mentions.cues import cue_tones, tone_cues
from gistmap.mentions.tone import NEGATIVE, NEUTRAL, POSITIVE, learn_tone

NEGATED = {
    "I have no complaints about the lockers": POSITIVE,
    "The sauna could not be better": POSITIVE,
    "The rowing machines aren't bad": POSITIVE,
    "Never any problems with booking": POSITIVE,
    "I can’t recommend the classes enough": POSITIVE,
    "The lockers are not good": NEGATIVE,
    "The towels were never clean": NEGATIVE,
    "I wouldn't recommend the classes": NEGATIVE,
    "The mats could not be worse": NEGATIVE,
}


@pytest.fixture(scope="module")
def model(gym, encode):
    return learn_tone(gym.parts, encode)


def test_praise_and_complaint(gym, model):
    assert np.mean(model.tones(gym.parts) == gym.tones) > 0.95


def test_negation(gym, model, encode, parts_of):
    expected = list(NEGATED.values())
    assert cue_tones(tone_cues(list(NEGATED))).tolist() == expected
    assert model.tones(parts_of(list(NEGATED), encode)).tolist() == expected
    assert learn_tone(parts_of(gym.texts)).tones(parts_of(list(NEGATED))).tolist() == expected


def test_a_bare_fact_is_neutral(model, encode, parts_of):
    parts = parts_of(["I joined in October", "I go on Tuesdays with my brother"], encode)
    assert model.tones(parts).tolist() == [NEUTRAL, NEUTRAL]


def test_plain_words_outweigh_the_rest_of_the_document(model, encode, parts_of):
    text = "Awful music. Rude trainers. The sauna is wonderful. Filthy showers. Terrible price."
    assert model.tones(parts_of([text], encode)).tolist() == [-1, -1, 1, -1, -1]


def test_the_lone_complaint_of_happy_reviews_is_not_learned_as_praise(gym, encode, parts_of):
    happy = "Lovely music. The trainers are great. Spotless showers. Loved it."
    texts = [f"{happy} The locker fee is {it} high." for it in ("too", "far too", "rather")] * 5
    parts = parts_of([*gym.texts, *texts], encode)
    assert learn_tone(parts, encode).tones(parts_of(["The locker fee is high"], encode)) == NEGATIVE


def test_a_tone_does_not_depend_on_other_documents(gym, model, encode, parts_of):
    alone = [model.tones(parts_of([text], encode)) for text in gym.texts[:20]]
    assert np.array_equal(np.concatenate(alone), model.tones(gym.parts)[:60])


@pytest.mark.parametrize("tone", [POSITIVE, NEGATIVE])
def test_a_corpus_of_one_tone_is_not_split(gym, tone, encode, parts_of):
    rows = np.flatnonzero((gym.tones.reshape(-1, 3) == tone).all(axis=1))
    parts = parts_of([gym.texts[row] for row in rows], encode)
    assert set(learn_tone(parts, encode).tones(parts)) == {tone}


def test_other_languages(multilingual, parts_of):
    expected = {
        "Das Personal war sehr freundlich": POSITIVE,
        "Das Zimmer war nicht sauber": NEGATIVE,
        "Keine Beschwerden": POSITIVE,
        "No podría ser mejor": POSITIVE,
        "La comida llegó fría": NEGATIVE,
        "Pas mal du tout": POSITIVE,
        "Доставка опоздала на неделю": NEGATIVE,
        "电池很耐用": POSITIVE,
        "服务态度不好": NEGATIVE,
        "店員の対応が最悪でした": NEGATIVE,
    }
    parts = parts_of(list(expected), multilingual, "de+es+zh")
    assert learn_tone(parts, multilingual).tones(parts).tolist() == list(expected.values())


def test_no_tone_without_a_way_to_read_the_examples(gym, parts_of):
    assert learn_tone(parts_of(["Sehr gut"], None, "de")) is None
    assert learn_tone(Clauses(gym.parts.corpus, gym.parts.documents, gym.parts.vectors)) is None
