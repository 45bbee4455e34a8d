import json
import random

import pytest

from gistmap.text.noise import Cleaner

FIRST = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Larch", "Maple", "Yew"]
LAST = ["Alder", "Rowan", "Spruce", "Willow", "Poplar", "Juniper"]


def laid_out(layout: str, messages: list[str]) -> list[str]:
    rng = random.Random(0)
    return [
        layout.format(text, first=rng.choice(FIRST), last=rng.choice(LAST), n=rng.randint(10, 59))
        for text in messages
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "{first} {last}: {0}",
        "{first}: {0}",
        "Speaker {n} (00:{n}:10): {0}",
        "[14/08/2023, 09:{n}:32] {first} {last}: {0}",
        "14/08/23, 9:{n} PM - {first}: {0}",
        "[10:{n}] <{first}_x> {0}",
        "主持人：{0}",
        "{0} [laughs]",
        "Name: {first} {last}\nEmail: a{n}@example.com\nPhone: 555 01{n}\nYour message: {0}",
        "<p><b>Name:</b> {first} {last}</p><p><b>Message:</b><br>{0}</p>",
        "Case {n} for {first} {last} in {last}\nFrom: a@example.com\nDate: 2024-03-01\n\n{0}",
        "{0} Town: {last}",
        "Anfrage Nr. {n} von {first} {last}\r\nNachricht: {0}",
        "What is your name?\n{first} {last}\nHow can we help?\n{0}\nAnything else?\nNo",
        "### Describe the bug\n\n{0}\n\n### Logs\n\n_No response_",
    ],
)
def test_labels_go_and_the_message_stays(messages, layout):
    texts = laid_out(layout, messages)
    cleaner = Cleaner.learn(texts)
    assert cleaner.clean(texts) == messages
    assert Cleaner.learn(texts[::-1]) == cleaner
    assert Cleaner.from_json(json.loads(json.dumps(cleaner.to_json()))) == cleaner


@pytest.mark.parametrize(
    "layout",
    ["Name: {first} {last}\nMessage: {0}", "{0}\nNo abstract available.", "{0}\n[Brak opisu]"],
)
def test_labels_in_some_of_the_texts(messages, layout):
    texts = laid_out(layout, messages)
    texts = [texts[row] if row % 5 == 0 else text for row, text in enumerate(messages)]
    assert Cleaner.learn(texts).clean(texts) == messages


def test_a_speaker_who_keeps_to_one_subject_goes(shop, messages):
    speakers = dict(zip(sorted({row["subject"] for row in shop}), FIRST * 2, strict=False))
    texts = [f"{speakers[row['subject']]} Alder: {row['message']}" for row in shop]
    assert Cleaner.learn(texts).clean(texts) == messages


@pytest.mark.parametrize("layout", ["{subject}: {message}", "[{subject}] {message}"])
def test_a_tag_that_tells_the_subject_stays(shop, layout):
    texts = [layout.format(**row) for row in shop if row["subject"] != "praise"]
    assert Cleaner.learn(texts).clean(texts) == texts


def test_a_field_keeps_values_that_tell_the_subject(shop, messages):
    texts = [f"Desk: {row['subject']}\nText: {row['message']}" for row in shop]
    kept = [f"{row['subject']}\n{row['message']}" for row in shop]
    assert Cleaner.learn(texts).clean(texts) == kept
    texts = laid_out("Reason: {last}\nText: {0}", messages)
    assert all(it.split("\n")[0] in LAST for it in Cleaner.learn(texts).clean(texts))


def test_a_label_stays_where_the_rest_says_little():
    faults = ["broken", "not working", "does not start", "is very slow", "needs replacing"]
    texts = [f"{thing}: {fault}" for thing in ("Printer", "Laptop", "Phone") for fault in faults]
    assert Cleaner.learn(texts).clean(texts) == texts


def test_an_alert_between_a_time_and_a_colon_is_no_speaker():
    alerts = ["Connection refused", "Disk full", "Login Failed"]
    texts = [f"2024-03-01 10:{n} {alerts[n % 3]}: host {FIRST[n % 8]}{n}" for n in range(10, 60)]
    assert Cleaner.learn(texts).clean(texts) == texts


def test_a_bracketed_cell_in_many_rows_is_a_placeholder(messages):
    texts = [*messages, "[post usunięty]", "[lid cracked]"]
    cleaner = Cleaner.learn(texts, [1] * len(messages) + [30, 1])
    assert cleaner.spans(texts[-2:]) == [[], [(0, 13)]]


def test_a_routine_field_is_read_if_the_text_has_nothing_else(messages):
    cleaner = Cleaner.learn(laid_out("{first} {last}\nTown: {last}\nText: {0}", messages))
    texts = ["Lost Card", "Town: Alder", "Ash Alder\nTown: Alder\nText: lost card"]
    assert cleaner.clean(texts) == ["Lost Card", "Town: Alder", "lost card"]


def test_a_learned_blank_field_is_still_an_answer_alone(messages):
    cleaner = Cleaner.learn([f"{text}\nNothing" for text in messages])
    assert cleaner.clean(["Cracked lid\nNothing", "Nothing"]) == ["Cracked lid", "Nothing"]
