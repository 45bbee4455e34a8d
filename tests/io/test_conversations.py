"""Captions, transcripts, chats and posts; and the ordinary texts that only resemble them."""

import json
import random
import zipfile

import docx
import pytest

from gistmap import read
from gistmap.io.dates import parse_dates

TURNS = [
    ("Ann Lee", "Shall we start with the budget?"),
    ("Jan van Dijk", "Yes. The problem is: we spent it all."),
    ("Ann Lee", "On what & when?"),
    ("Jan van Dijk", "Mostly on the new roof, at 10:30 today."),
    ("Ann Lee", "Then the garden must wait."),
    ("Speaker 3", "That is a pity."),
]
SPEAKERS, SPEECH = map(list, zip(*TURNS, strict=True))
TIMES = [f"00:01:0{n}" for n in range(len(TURNS))]


def written(layout, top=""):
    return top + "".join(
        layout.format(n=n, who=who, said=said, start=said[:3].strip(), end=said[3:])
        for n, (who, said) in enumerate(TURNS)
    )


TIMED = {
    "Zoom": written("{n}\n00:01:0{n}.000 --> 00:01:09.000\n{who}: {said}\n\n", "WEBVTT\n\n"),
    "Teams": written(
        "a3f-9/1{n}-0\n00:01:0{n}.100 --> 00:01:09.000\n<v {who}>{said}</v>\n\nNOTE seen\n\n",
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n",
    ).replace("&", "&amp;"),
    "SRT": written("{n}\r\n00:01:0{n},000 --> 00:01:09,000\r\n{who}: <i>{said}</i>\r\n\r\n"),
    "SBV": written("0:01:0{n}.000,0:01:09.000\n>> {who}: {said}\n\n"),
    "older Teams": written("0:1:{n}.0 --> 0:1:9.50\n{who}\n{said}\n"),
    "Otter": written("{who}  1:0{n}  \n{said}\n\n") + "Transcribed by https://otter.ai\n",
    "Zoom captions": written("[{who}] 00:01:0{n}\n{said}\n\n"),
    "Zoom chat": written("00:01:0{n} From {who} to Everyone:\n\t{said}\n"),
    "older Zoom chat": written("00:01:0{n}\t{who}:\t{said}\n"),
    "Rev": written("{who} (01:0{n}):\n{said}\n\n"),
    "time first": written("[00:01:0{n}] {who}: {said}\n"),
    "time after": written("{who}: [00:01:0{n}] {said}\n"),
    "time above": written("00:01:0{n}\n\n{who}: {said}\n"),
    "f4": written("{who}: {said} #00:01:0{n}-4#\n\n"),
}
UNTIMED = {
    "lines": written("{who}: {said}\n"),
    "title": written("{who}: {said}\n\n", "Transcript\nDate: 3 March 2024\n\n"),
    "tabs": written("{who}:\t{said}\n"),
    "headings": written("{who}:\n{said}\n\n"),
    "bold": written("**{who}:** {said}\n\n"),
    "wrapped": written("{who}: {said}\n").replace(" the ", "\nthe "),
}


@pytest.mark.parametrize("layout", TIMED | UNTIMED)
def test_each_layout_gives_the_turns(load_text, layout):
    documents = load_text((TIMED | UNTIMED)[layout])
    assert (documents.texts, documents.column("speaker")) == (SPEECH, SPEAKERS)
    if layout in TIMED:
        assert documents.column("time") == TIMES


def cues(*texts):
    timed = (f"00:00:{n:02}.000 --> 00:00:59.000 align:start\n{it}" for n, it in enumerate(texts))
    return "\n\n".join(["WEBVTT\nKind: captions", *timed]) + "\n"


@pytest.mark.parametrize(
    "texts",
    [
        ["Ann: We meet.", "Ann: At\nnoon.", "bo's phone: Fine."],
        ["Ann: We meet.", "At", "noon.", "Bo: Fine.", "[Music]"],
        ["<v Ann>We meet.", "<v.loud Ann>At noon.</v>\n<v Bo>Fine."],
    ],
    ids=["a label on each cue", "on the first only", "two voices in a cue"],
)
def test_a_speakers_cues_are_one_turn(load_text, texts):
    assert load_text(cues(*texts), "a.vtt").texts == ["We meet. At noon.", "Fine."]


def test_rolling_captions_say_everything_once(load_text):
    content = cues(
        " \nso<00:00:00.500><c> today</c>",
        "so today\n ",
        "so today\nwe<00:00:02.500><c> bake</c>",
        "we bake\n ",
        "we bake\nbread",
    )
    assert load_text(content, "a.vtt").texts == ["so today we bake bread"]


@pytest.mark.parametrize("layout", ["0:0{}\n{}\n", "[00:0{}.000 --> 00:09.000]  {}\n"])
def test_speech_without_speakers_is_cut_at_sentences(load_text, layout):
    pieces = ["We bake", "bread today.", "It needs...", "time.", "Enjoy!"]
    documents = load_text("".join(layout.format(*each) for each in enumerate(pieces)))
    assert documents.texts == ["We bake bread today.", "It needs... time.", "Enjoy!"]
    assert documents.column("time") == ["00:00:00", "00:00:02", "00:00:04"]


@pytest.mark.parametrize("label", ["", "Ann: "])
def test_a_lecture_is_cut_into_passages_and_loses_no_word(load_text, label):
    lines = [f"step {n} of the recipe " * 4 + "comes next" for n in range(50)]
    texts = load_text(cues(*(label + line for line in lines))).texts
    assert " ".join(texts) == " ".join(lines)
    assert 3 <= len(texts) <= 12


def test_a_long_answer_keeps_its_paragraphs(load_text):
    exchange = "I: What happened then?\n\nP1: We moved house.\n\nIt took us a year.\n\n"
    texts = load_text(exchange * 3).texts
    assert texts == ["What happened then?", "We moved house.\n\nIt took us a year."] * 3


def test_a_transcript_in_word(tmp_path):
    word = docx.Document()
    word.add_paragraph("Budget meeting-Recording")
    for n, (who, said) in enumerate(TURNS):
        word.add_paragraph(f"\n{who}   1:0{n}\n{said}")
    word.save(tmp_path / "a.docx")
    documents = read(tmp_path / "a.docx")
    assert (documents.texts, documents.column("time")) == (SPEECH, TIMES)


def test_a_folder_of_transcripts_gives_turns_and_one_among_articles_stays_whole(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(UNTIMED["lines"])
    documents = read(tmp_path)
    assert documents.texts == SPEECH * 2
    assert documents.column("file")[-1].endswith("b.txt")
    assert read(tmp_path, split="page").texts == [UNTIMED["lines"].strip()] * 2
    for name in "cde":
        (tmp_path / f"{name}.txt").write_text("An article.")
    assert read(tmp_path).texts == [UNTIMED["lines"]] * 2 + ["An article."] * 3


@pytest.mark.parametrize(
    "stamp",
    [
        "23/03/2024, 14:05 - ",
        "3/23/24, 2:05\u202fPM - ",
        "23.03.24, 2:05 nachm. - ",
        "23/3/2024 2:05\xa0p.\xa0m. - ",
        "23.3.2024 klo 14.05 - ",
        "23/03/2024 à 14:05 - ",
        "2024. 3. 23. 오후 2:05 - ",
        "٢٣\u200f/٣\u200f/٢٠٢٤، ٢:٠٥ م - ",
        "[23.03.24, 14:05:00] ",
        "\u200e[3/23/24, 2:05:00\u202fPM] ",
        "[2024/3/23 下午2:05:00] ",
    ],
)
def test_whatsapp_in_any_locale(load_text, stamp):
    messages = ["Ann created the group", "Ann: Who has the key?\nNote: I lost mine", "+44 20 1: Me"]
    documents = load_text("".join(f"{stamp}{message}\n" for message in messages))
    assert documents.texts == ["Who has the key?\nNote: I lost mine", "Me"]
    assert documents.column("speaker") == ["Ann", "+44 20 1"]
    assert documents.column("date") == ["2024-03-23 14:05:00"] * 2


def test_a_chats_doubtful_dates_are_left_to_the_date_order(load_text):
    dates = load_text("03/04/2024, 12:05 am - Ann: Hello\n" * 2).column("date")
    assert str(parse_dates(dates, "date", "mdy")[0]) == "2024-03-04T00"


@pytest.mark.parametrize(
    ("stamp", "message", "text"),
    [
        ("23/03/2024, 14:05 - ", "<Medien ausgeschlossen>", ""),
        ("23/03/2024, 14:05 - ", "This message was deleted", ""),
        ("23/03/2024, 14:05 - ", "IMG-20240323-WA0001.jpg (file attached)\nOur roof", "Our roof"),
        ("23/03/2024, 14:05 - ", "At noon <This message was edited>", "At noon"),
        ("[23/03/2024, 14:05:00] ", "\u200eimagen omitida", ""),
        ("[23/03/2024, 14:05:00] ", "Our roof \u200e<attached: 00000001-PHOTO.jpg>", "Our roof"),
    ],
)
def test_whatsapps_own_words_are_no_text(load_text, stamp, message, text):
    documents = load_text(f"{stamp}Ann: {message}\n{stamp}Bo: See roof.com (it is new)\n")
    assert documents.texts == [text, "See roof.com (it is new)"]
    assert documents.column("notice")[0] in message


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_whatsapp_export_is_read_without_its_pictures(tmp_path):
    files = {"_chat.txt": "[23.03.24, 14:05:00] Ann: Hello", "00000001-PHOTO-2024.jpg": bytes(99)}
    assert read(zipped(tmp_path / "chat.zip", files)).texts == ["Hello"]


def test_a_twitter_archive_gives_its_posts(tmp_path, load_text):
    tweet = {
        "id_str": "7",
        "created_at": "Mon Mar 02 10:00:00 +0000 2020",
        "full_text": "A &amp; B",
    }
    files = {
        "Your archive.html": "<html>Open me",
        "assets/a.json": "{}",
        "data/like.js": 'window.YTD.like.part0 = [{"like": {"fullText": "Not mine"}}]',
        "data/tweets-part1.js": f"window.YTD.tweet.part1 = {json.dumps([tweet | {'id_str': '8'}])}",
        "data/tweets.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}], indent=2)}",
    }
    documents = read(zipped(tmp_path / "twitter.zip", files))
    assert (documents.texts, documents.ids) == (["A & B"] * 2, ["8", "7"])
    assert str(parse_dates(documents.column("date"), "date")[0]) == "2020-03-02T10"
    assert load_text(files["data/tweets.js"], "tweets.js").text_columns == ("tweet.full_text",)


@pytest.mark.parametrize(
    "starts",
    [
        ["Re: ", "Fwd: ", "RE: "],
        ["INFO: ", "ERROR: ", "WARNING: "],
        ["10:00:01 INFO: ", "10:00:02 ERROR: "],
        ["[2024-03-23 14:05:00] local.ERROR: ", "[2024-03-23 14:05:01] local.INFO: "],
        ["2024-03-23 14:05 - "],
        ["Review: "],
        ["Complaint: ", "Feedback: ", "Comment: "],
        ["Breaking: ", "Opinion: ", "", ""],
        ["fix: ", "docs: "],
        ["UK ", "US ", "TV - ", "@ann "],
    ],
    ids=lambda starts: starts[0],
)
def test_ordinary_lines_are_not_taken_for_records(load_text, starts):
    chance = random.Random(0)
    lines = [f"{chance.choice(starts)}The roof of house {n} leaks" for n in range(60)]
    documents = load_text("\n".join(lines))
    assert (documents.texts, documents.table.column_names) == (lines, ["text"])


def test_a_table_whose_cells_hold_chats_stays_a_table(load_text):
    rows = "".join(f'{n}\t"{UNTIMED["lines"]}"\n' for n in range(5))
    assert load_text(f"id\tconversation\n{rows}").texts == [UNTIMED["lines"]] * 5


def test_documents_that_quote_a_format_stay_whole(tmp_path):
    texts = [
        "Our tool\n\nPlease cite:\n\n@article{lee,\n  title = {Bees}}\n",
        "Re: Bees\n\nTry these:\n@book{a, title = {Bees}}\n@book{b, title = {Hives}}\n",
        "Problem: The roof leaks.\nCause: A tile is loose.\nFix: We replaced it.\n",
        "Agenda\n\n10:00\nWelcome by the chair, who then reads the minutes.\n",
    ]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.txt").write_text(text)
    assert read(tmp_path).texts == texts
