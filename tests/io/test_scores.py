import numpy as np
import pytest

from gistmap import GistmapError
from gistmap.io.scores import parse_scores


def read(*cells):
    values = parse_scores(list(map(str, cells)), "score").values
    return [None if np.isnan(it) else it for it in values.tolist()]


@pytest.mark.parametrize(
    "cells",
    [
        "1|2|4",
        " 1.0|2,0|+4",
        "1 star|2 stars|4 Stars",
        "1 Stern|2 Sterne|4 Sterne",
        "1/5|2/5|4 / 5",
        "1.0 out of 5 stars|2.0 out of 5 stars|4.0 out of 5 stars",
        "1,0 von 5 Sternen|2,0 von 5 Sternen|4,0 von 5 Sternen",
        "Rated 1 out of 5|Rated 2 stars out of 5|4 sur 5",
        "★☆☆☆☆|★★☆☆☆|★★★★☆",
        "⭐️|⭐️⭐️|⭐ ⭐ ⭐ ⭐",
        "*|**|****",
        "1 - Useless|2|4 - Splendid",
        "1 = None|2 = Some|4 = A lot",
        "Poor (1)|Fair (2)|Very good (4)",
        "１星|２星|４星",
    ],
)
def test_a_rating_is_read_as_people_write_it(cells):
    assert read(*cells.split("|")) == [1, 2, 4]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("4,5|3|2.5", [4.5, 3, 2.5]),
        ("★★★½|★|3½", [3.5, 1, 3.5]),
        ("$1,250.50|$80|-$3", [1250.5, 80, -3]),
        ("1.250,50 €|80 €|1 300 €", [1250.5, 80, 1300]),
        ("1,250|950|2,000,000", [1250, 950, 2_000_000]),
        ("1.250|950|20", [1250, 950, 20]),
        ("3,667|4|3,333", [3.667, 4, 3.333]),
        ("0.125|250|1.375", [0.125, 250, 1.375]),
        ("80%|7.5 %|1e-3", [80, 7.5, 0.001]),
        ("−2|2|0", [-2, 2, 0]),
    ],
)
def test_numbers_follow_their_columns_marks(cells, values):
    assert read(*cells.split("|")) == values


@pytest.mark.parametrize(
    "scale",
    [
        "Very dissatisfied|Dissatisfied|Neither satisfied nor dissatisfied|"
        "Satisfied|Very satisfied",
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "Not at all likely|Not so likely|Somewhat likely|Very likely|Extremely likely",
        "Not at all useful|Slightly useful|Moderately useful|Very useful|Extremely useful",
        "Not at all happy|Not very happy|Fairly happy|Very happy",
        "Very poor|Poor|Neither good nor poor|Good|Very good",
        "Poor|Fair|Good|Very good|Excellent",
        "Terrible|Poor|Average|Very good|Excellent",
        "Never|Rarely|Sometimes|Often|Always",
        "Detractor|Passive|Promoter",
        "Low|Medium|High|Urgent",
        "Sehr unzufrieden|Eher unzufrieden|Teils/teils|Eher zufrieden|Sehr zufrieden",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|Weder noch|"
        "Stimme zu|Stimme voll und ganz zu",
        "Pas du tout satisfait(e)|Peu satisfait(e)|Plutôt satisfait(e)|Très satisfait(e)",
        "Pas du tout d’accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|"
        "De acuerdo|Muy de acuerdo",
        "Nada satisfecho/a|Poco satisfecho/a|Satisfecho/a|Muy satisfecho/a",
        "Péssimo|Ruim|Regular|Bom|Ótimo",
        "Per niente soddisfatto|Poco soddisfatto|Abbastanza soddisfatto|Molto soddisfatto",
        "Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens",
        "非常不满意|不满意|一般|满意|非常满意",
        "とても不満|やや不満|どちらともいえない|やや満足|とても満足",
    ],
)  # fmt: skip
def test_labels_are_put_in_order(scale):
    labels = scale.split("|")
    assert read(*labels[::-1]) == list(range(len(labels), 0, -1))


def test_a_step_that_nobody_chose_keeps_its_place():
    assert read("Dissatisfied", "Neutral", "Satisfied", "Very satisfied") == [2, 3, 4, 5]


def test_two_labels_give_a_rate_and_case_makes_no_new_label():
    scale = parse_scores(["Yes", "no", "yes ", "Yes"], "score")
    assert scale.values.tolist() == [1, 0, 1, 1]
    assert scale.labels == {"no": 0, "Yes": 1}


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        (range(1, 6), [-1, 9, 99, -99, "n/a", "-", "not yet rated", "6 = Don't know"]),
        (range(1, 6), [8, 9]),
        (range(11), [-1, 98, 99]),
        (range(0, 101, 5), [-1, 999]),
        (range(-2, 3), [-9, 99]),
        ([1.5, 2.5, 4, 4.5], [-1, 99]),
        (["1/5", "2/5", "5/5"], ["7/5"]),
        (
            ["Agree", "Disagree", "Neutral"],
            ["Don't know / Not applicable", "Weiß nicht", "N/A", 99],
        ),
    ],
)
def test_codes_for_no_answer_are_left_out_and_counted(scale, codes):
    cells = list(map(str, [*scale, *codes, *codes, ""]))
    found = parse_scores(cells, "score")
    assert np.isfinite(found.values).tolist() == [it < len(scale) for it in range(len(cells))]
    assert found.left_out == dict.fromkeys(map(str, codes), 2)


@pytest.mark.parametrize(
    "scale",
    [
        *(range(-2, 3), range(-1, 2), [-1, 1], range(-5, 6), range(-10, 11), range(-1, 3)),
        *(range(11), range(1, 10), [7, 8, 9, 10], [2, 9], [1, 2, 5, 8, 9, 10], [0, 1]),
        *(range(101), [12, 45, 66, 77, 99], [-30, -9, -1, 4, 250], [1, 2, 3, 4, 5, 12, 40]),
    ],
)
def test_a_real_scale_stays_whole(scale):
    assert read(*scale) == list(scale)


def test_a_slip_beyond_a_rating_is_left_out():
    assert read(*[1, 2, 3, 4, 5] * 40, 55)[-2:] == [5, None]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["", " "], "empty"),
        (["red", "green"], "'red'(.|\n)*--group"),
        (["2024-03-01", "2024-03-02"], "neither numbers"),
        (["18-24", "25-34"], "neither numbers"),
        (["4", "4", "n/a"], "fewer than two"),
        (["Good", "Poor", "Meh"], "where 'Meh' would stand"),
        (["Very poor", "2", "3", "4", "Very good"], "number in front"),
        (["1", "2", "3", "4", "Very good"], "number in front"),
        (["4/5", "8/10"], "one scale"),
        (["5 min", "10 min", "2 hours", "3 hours"], "one scale"),
        (["1,250", "2,500"], "thousands or decimals"),
    ],
)
def test_a_column_that_cannot_be_read_names_the_cause(cells, cause):
    with pytest.raises(GistmapError, match=cause):
        read(*cells)
