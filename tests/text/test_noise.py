import base64
import binascii
import json
import random
import textwrap
from functools import partial
from itertools import pairwise

import pytest

from gistmap.errors import GistmapError
from gistmap.text.noise import Cleaner, plain

FOOTERS = [
    "This message is confidential and meant only for the named recipient. If it reached you by "
    "mistake, tell the sender and delete every copy.",
    "Visit our garden centre this spring for roses, fruit trees and free advice from our growers, "
    "open every day from nine until six.",
    "Think of the forests before you print. Our offices run on wind power and we plant a tree for "
    "each new customer.",
]
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel Oak", "Larch", "Maple", "Pine", "Yew"]


def cleaned(texts: list[str]) -> list[str]:
    return Cleaner.learn(texts).clean(texts)


@pytest.mark.parametrize("glue", ["\n\n", " ", "\n--\n"])
@pytest.mark.parametrize("count", [40, 316])
def test_one_of_three_footers_on_every_text(messages, glue, count):
    rng = random.Random(0)
    texts = [text + glue + rng.choice(FOOTERS) for text in messages[:count]]
    cleaner = Cleaner.learn(texts)
    assert [text.removesuffix("\n--") for text in cleaner.clean(texts)] == messages[:count]
    listed = {it.what + ".": it.count for it in cleaner.set_aside if it.is_passage}
    assert listed == {footer: sum(footer in text for text in texts) for footer in FOOTERS}


def test_footers_of_uneven_reach_wrapped_anywhere(messages):
    rng = random.Random(1)
    footers = rng.choices([*FOOTERS, ""], [60, 20, 5, 15], k=len(messages))
    wrapped = [textwrap.fill(footer, rng.randint(30, 80)) for footer in footers]
    assert cleaned([f"{a}\n{b}" for a, b in zip(messages, wrapped, strict=True)]) == messages


def test_an_opening_with_a_varying_name_and_number(messages):
    rng = random.Random(2)
    opening = "Thank you for contacting us, {}, your ticket {} is now with our service desk. "
    texts = [opening.format(rng.choice(NAMES), rng.randrange(9999)) + text for text in messages]
    assert cleaned(texts) == messages


def test_a_short_message_between_an_opening_and_a_footer_stays(messages):
    form = "Submitted through the contact form of our shop: {} " + FOOTERS[0]
    cleaner = Cleaner.learn([form.format(text) for text in messages])
    short = ["Refund.", "lost card", "Lost Card"]
    assert cleaner.clean([form.format(text) for text in short]) == short


def test_a_disclaimer_that_comes_with_one_subject(shop, messages):
    texts = [f"{row['message']} {FOOTERS[0] * (row['subject'] == 'sizing')}" for row in shop]
    assert cleaned(texts) == messages


def test_a_chinese_footer():
    rng = random.Random(3)
    texts = ["".join(chr(0x4E00 + rng.randrange(900)) for _ in range(15)) for _ in range(100)]
    assert (
        cleaned([text + "欢迎关注我们的公众号，每天为您推送最新消息。" for text in texts]) == texts
    )


def test_a_long_preamble(messages):
    preamble = " ".join(random.Random(4).choices(" ".join(FOOTERS).split(), k=1000))
    assert cleaned([f"{preamble}\n\n{text}" for text in messages]) == messages


def test_ordinary_messages_stay_whole(messages):
    cleaner = Cleaner.learn(messages)
    assert (cleaner.clean(messages), cleaner.set_aside) == (messages, ())


def test_a_complaint_that_many_people_copy_is_a_subject(messages):
    complaint = "Stop selling fur products in your stores or we will take our custom elsewhere."
    copies = [f"{complaint} {name}, customer {n}" for name in NAMES for n in range(20)]
    texts = messages + copies + [complaint] * 1000
    assert cleaned(texts) == texts


def test_a_sentence_that_introduces_one_subject_stays(shop):
    opening = "I have a problem with the delivery of my order. "
    texts = [opening * (row["subject"] == "late delivery") + row["message"] for row in shop]
    assert cleaned(texts) == texts


def test_texts_made_from_stock_sentences_lose_only_their_footers(shop):
    rng = random.Random(5)
    subjects = ("sizing", "damaged item", "account login", "payment problem")
    pools = [[row["message"] for row in shop if row["subject"] == it][:8] for it in subjects]
    for sentences in (1, 2, 3):
        texts = [" ".join(rng.sample(rng.choice(pools), sentences)) for _ in range(400)]
        assert cleaned(texts) == texts
        assert cleaned([f"{text}\n{rng.choice(FOOTERS)}" for text in texts]) == texts


def test_a_text_that_is_only_a_passage_is_not_emptied(messages):
    cleaner = Cleaner.learn([f"{text} {FOOTERS[1]}" for text in messages])
    texts = [FOOTERS[1], f"{FOOTERS[1]} 12", "Is it open every day from ten?", ""]
    assert cleaner.clean(texts) == texts


def test_order_batches_and_saving_change_nothing(messages):
    texts = [f"{text} ({n}) {FOOTERS[n % 3]}" for n, text in enumerate(messages * 8)]
    cleaner = Cleaner.learn(texts)
    assert len(cleaner.passages) == 3
    assert Cleaner.learn(texts[::-1]) == cleaner
    assert Cleaner.from_json(json.loads(json.dumps(cleaner.to_json()))) == cleaner
    assert [cleaner.clean([text])[0] for text in texts[:50]] == cleaner.clean(texts)[:50]


def test_a_damaged_cleaner_is_refused():
    with pytest.raises(GistmapError, match="damaged"):
        Cleaner.from_json({})


@pytest.mark.parametrize("version", [1, 2])
def test_cleaners_of_earlier_releases_keep_their_passages(version):
    listed = [{"what": "links", "count": 3, "is_passage": False}]
    stored = {"version": version, "passages": [FOOTERS[1:2]], "keeps_quotes": True}
    cleaner = Cleaner.from_json(stored | {"set_aside": listed})
    assert cleaner.clean([f"Cracked lid\n> Sorry\n{FOOTERS[1]}"]) == ["Cracked lid\nSorry"]
    assert cleaner.set_aside[0].count == 3


@pytest.mark.parametrize(
    "text",
    [
        "<div><p>The lid is <b>cracked</b></p><style>p {color: red}</style><!-- x --></div>",
        "&lt;p&gt;The&nbsp;lid is cracked&lt;/p&gt;",
        "[b]The lid[/b] is cracked",
        "The \x1b[1;31mlid\x1b[0m is cracked",
        "The lid https://example.com/a?b=1 is www.example.com cracked example.org/photo",
        "The lid is cracked first.last+shop@mail.example.com",
        "From: a@example.com\r\nX-Mailer: Post\r\nSubject: Re: The lid\r\nTo: b\r\n\r\nis cracked",
        "Dear Ms Birch,\n\nThe lid is cracked\n\nKind regards,\nAsh Elm\nHead of Sales\n555 0100",
        "The lid is cracked\n-- \nAsh\nall opinions are my own",
        "Hi Ash, The lid is cracked Sent from my iPhone",
        "The lid is cracked\nThanks, Hazel Oak",
        "@shop_help The lid is cracked @Ash",
        "The lid [inaudible] is cracked\n[No abstract available]",
        "The lid is cracked\n--\nAsh Elm\nash@example.com",
    ],
)
def test_what_surrounds_a_message_goes(text):
    assert Cleaner().clean([text])[0].split() == ["The", "lid", "is", "cracked"]


@pytest.mark.parametrize(
    "text",
    [
        "How do I centre a <div> in a List<String>?",
        "<ACME CORP> raises R&D budget; a < b and c > d",
        "From: Paris\nTo: Rome\nThe train was late",
        "Waiting times are long\n>50 minutes on average",
        "Lovely shop\nThank you\nfast delivery too",
        "Good screen\n--\nbut the battery is weak",
        "The money never arrived. Sent from my bank account",
        "Hello Kitty backpack has a broken zip",
        "Steps\n--\nOpen Settings\nClick Export",
        "Steps\n-- \nOpen Settings\nClick Export",
        "The card\nThanks\nPlease Block My Card Now",
        "react@18.2.0 breaks @types/node and/or @Test(timeout) @ 5",
        "The doctor wrote:\ntake two pills a day",
        "[printer broken]",
    ],
)
def test_look_alikes_stay(text):
    assert Cleaner().clean([text]) == [text]


def test_a_form_under_headers_and_a_postscript_stay():
    form = "From: a@example.com\nSubject: Lid\nMessage: cracked"
    postscript = "Cracked lid\nRegards\nAsh\nPS the box was wet too"
    assert Cleaner().clean([form, postscript]) == [
        "Lid\nMessage: cracked",
        "Cracked lid\nPS the box was wet too",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "{}\n\nOn Mon, 3 Mar 2025 at 10:02, Ash <ash@example.com> wrote:\n> {}\n>",
        "{}\n\nOn 3 March 2025, Ash Elm <ash@example.com>\nwrote:\n\n>> {}",
        "{}\n\nAm 03.03.2025 um 10:02 schrieb Ash Elm:\n{}",
        "{}\n-----Original Message-----\nFrom: ash@example.com\nSent: Monday\n\n{}",
        "{} On Mon, 3 Mar 2025, Ash wrote: > {}",
    ],
)
def test_quotes_count_only_where_they_share_the_subject(shop, reply):
    own = [row["message"] for row in sorted(shop, key=lambda row: row["subject"])]
    own = [text for text in own if len(text) > 50]
    unrelated = random.Random(6).sample(own, len(own))
    assert cleaned([reply.format(*pair) for pair in zip(own, unrelated, strict=True)]) == own
    pairs = list(pairwise(own))
    assert cleaned([reply.format(*pair) for pair in pairs]) == ["\n".join(it) for it in pairs]


@pytest.mark.parametrize("note", ["", "FYI", "Passing this customer message to the helpdesk."])
def test_forwarded_messages_are_read(messages, note):
    forward = "{}\n---------- Forwarded message ---------\nFrom: a@example.com\nTo: b\n\n{}"
    texts = cleaned([forward.format(note, text) for text in messages])
    assert [text.removeprefix("FYI\n") for text in texts] == messages


def test_any_text_can_be_cleaned():
    rng = random.Random(7)
    pieces = [*"<>&;:@\n\0 \ud800银1", "-- \n", "wrote:", "From: ", "://", "Hi A", "</p>", "Best,"]
    pieces += ["&amp;", "\n> ", "[removed]", "\r\n", "Ash: ", "On 1 ", "<b>x", "[x]"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(25))) for _ in range(300)]
    texts += [piece * 20_000 for piece in pieces]
    cleaner = Cleaner.learn([f"{text} {FOOTERS[0]}" for text in texts])
    assert cleaner.clean(texts) == [cleaner.clean([text])[0] for text in texts]
    for text, spans, clean in zip(texts, cleaner.spans(texts), cleaner.clean(texts), strict=True):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
        joined = "\n".join(plain(text[start:end]) for start, end in spans)
        assert clean == joined or not joined.strip()
    assert Cleaner.learn([]) == Cleaner.learn(["", " "]) == Cleaner()


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Good morning,\r\n\r\nThe lid is cracked", "The lid is cracked"),
        ("Hi, the lid is cracked", "the lid is cracked"),
        ("Guten Morgen\nDer Deckel ist kaputt", "Der Deckel ist kaputt"),
        ("Cracked lid\n\nGood evening!\nIt came like this", "Cracked lid\nIt came like this"),
        ("Good morning routines are hard to keep", "Good morning routines are hard to keep"),
        ("Hello Kitty mug is cracked", "Hello Kitty mug is cracked"),
        ("Good morning!", "Good morning!"),
    ],
)
def test_a_greeting_needs_no_name(text, cleaned):
    assert Cleaner().clean([text]) == [cleaned]


@pytest.mark.parametrize("encode", [base64.b64encode, partial(binascii.b2a_uu, backtick=True)])
def test_a_pasted_file_is_set_aside(encode):
    lines = [encode(bytes(range(start, start + 45))).decode().strip() for start in range(5)]
    text = "\n".join(["The lid is cracked", *lines, "See the photo"])
    assert Cleaner().clean([text]) == ["The lid is cracked\nSee the photo"]


def test_spans_are_offsets_into_the_raw_text():
    first = "The <b>lid</b> &amp; caf&eacute; mug at https://example.com/a are cracked"
    text = f"<p>Hi Ash,</p>\r\n<p>{first}</p><p>Send more</p><p>Regards</p><p>Hazel Oak</p>"
    (spans,) = Cleaner().spans([text])
    assert [text[start:end] for start, end in spans] == [first, "Send more"]
    assert plain(first).split() == ["The", "lid", "&", "café", "mug", "at", "are", "cracked"]


@pytest.mark.parametrize("text", ["[removed]", " [No abstract available] ", "<Media omitted>", ""])
def test_a_placeholder_has_no_message(text):
    assert Cleaner().spans([text]) == [[]]


@pytest.mark.parametrize("text", ["https://example.com/refunds", "ash@example.com", "@shop_help"])
def test_a_lone_link_is_something_to_go_by(text):
    assert Cleaner().clean([text, f"Hi Ash,\n{text}"]) == [text, text]
    assert plain(text) == ""


def test_short_lines_under_thanks_are_no_signature():
    lines = "refund\nmy card\nwas stolen\nplease block"
    assert Cleaner().clean([f"hi\nthanks\n{lines}"])[0].endswith(lines)


def test_blank_html_above_a_quote_is_no_message():
    text = (
        "<div>&nbsp;   </div>" * 100 + "<p>On 3 May 2025, Ash wrote:</p><p>The lid is cracked</p>"
    )
    assert Cleaner().clean([text]) == ["The lid is cracked"]


def test_a_stock_answer_loses_its_signature():
    assert Cleaner().clean(["No\nRegards\nHazel Oak"]) == ["No"]


REASONS = {
    "en": [
        "The goods were broken when the box was opened.",
        "The size is not the one that I chose.",
        "The courier never came to my address.",
    ],
    "de": [
        "Die Ware war beim Auspacken schon zerbrochen.",
        "Die Größe ist nicht die von mir gewählte.",
        "Der Bote ist nie zu meiner Adresse gekommen.",
    ],
    "zh": [
        "打开包装的时候发现东西已经碎了。",
        "尺码和我下单时选的完全不同。",
        "快递员一直没有来过我的地址。",
    ],
}
THINGS = ["garden hose reel", "oak book shelf", "pan with lid", "desk lamp", "rubber door mat"]
NOTES = ["Checked by the depot and approved for a refund.", "Still waiting for a photo of it."]


@pytest.mark.parametrize("language", REASONS)
@pytest.mark.parametrize(
    "layout",
    [
        "{reason} Article: {thing}",
        "{thing} {code}\n{reason}",
        "{reason} Sent by {name} in {town} on {number} May",
        "{reason}\n{note} {name}",
        "[{town}] {reason} host={code} pod={thing}",
        "Name: {name}\nArticle: {thing}\nReason: {reason}",
    ],
)
def test_a_canned_reason_beside_names_and_values_is_the_message(language, layout):
    rng = random.Random(8)
    reasons = rng.choices(REASONS[language], k=200)
    texts = [
        layout.format(
            reason=reason,
            thing=rng.choice(THINGS),
            code="".join(rng.choices("bcdfghk", k=6)),
            name=rng.choice(NAMES),
            town=rng.choice(NAMES),
            number=rng.randrange(28),
            note=rng.choice(NOTES),
        )
        for reason in reasons
    ]
    assert all(reason in text for reason, text in zip(reasons, cleaned(texts), strict=True))


@pytest.mark.parametrize(
    "below",
    [
        "From: a@example.com\nSent: Monday\nTo: Help\n\n{}",
        "-----Original Message-----\nFrom: a@example.com\nSent: Monday\n\n{}",
        "Begin forwarded message:\n\n> From: a@example.com\n> Date: 3 May\n>\n> {}",
        "On 3 May 2025, Ash wrote:\n> {}",
    ],
)
def test_the_customers_text_outlasts_a_staff_note(messages, below):
    rng = random.Random(9)
    notes = ["Please take this one over", "Second line should look here", "Customer still waiting"]
    texts = [f"{rng.choice(notes)}, {rng.choice(NAMES)}.\n\n{below.format(it)}" for it in messages]
    assert all(text.endswith(it) for text, it in zip(cleaned(texts), messages, strict=True))


def test_counts_are_of_rows(messages):
    texts = [f"{n} {text} {FOOTERS[0]}" for n, text in enumerate(messages * 10)]
    texts += ["Hi Ash, see https://example.com or www.example.org", "[removed]"]
    cleaner = Cleaner.learn(texts, [2] * (len(texts) - 2) + [500, 70])
    assert {it.what: it.count for it in cleaner.set_aside} == {
        FOOTERS[0][:-1]: 20 * len(messages),
        "greetings and signatures": 500,
        "links, addresses and handles": 500,
        "placeholders": 70,
    }
