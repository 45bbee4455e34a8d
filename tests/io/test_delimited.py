import csv
import gzip
import io
import random

import pytest

from gistmap import GistmapError, read
from gistmap.io import decoding, read_chunks

HEADER = ["id", "created", "status", "message"]
ROWS = [
    ["007", "2024-01-02", "NA", "My card has not arrived, and it's been a week."],
    ["12345678901234567890", "02/01/2024", "open", 'The café charged me "twice"; £20 each.'],
    ["009", "2024-01-04", "open", "Où est mon remboursement?\nJe l'ai demandé lundi."],
    ["010", "2024-01-05", "null", ""],
    ["011", "2024-01-06", "closed", "How do I change the address on my account?"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def cells(documents):
    return [list(row.values()) for row in documents.table.to_pylist()]


@pytest.fixture
def load(tmp_path):
    def write_and_read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(tmp_path / name, **options)

    return write_and_read


TABLE = [HEADER, *ROWS]
WAYS = {
    "plain": saved(TABLE),
    "semicolons": saved(TABLE, delimiter=";"),
    "tabs": saved(TABLE, delimiter="\t"),
    "pipes": saved(TABLE, delimiter="|"),
    "all quoted": saved(TABLE, quoting=csv.QUOTE_ALL),
    "single quotes": saved(TABLE, quotechar="'", quoting=csv.QUOTE_ALL),
    "backslashes": saved(TABLE, doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "old Mac": saved(TABLE, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": saved(TABLE).rstrip(),
    "blank lines": saved(TABLE, lineterminator="\n\n") + "\n\n",
    "sep line": "sep=;\r\n" + saved(TABLE, delimiter=";"),
    "title": "Customer feedback, March\n\n" + saved(TABLE),
    "padded title": saved([["Export", "", "", ""], ["By:", "Ann", "", ""], [""] * 4, *TABLE]),
    "spaces after commas": saved(TABLE, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "BOM": saved(TABLE).encode("utf-8-sig"),
    "UTF-16": saved(TABLE, delimiter="\t").encode("utf-16"),
    "UTF-16 without BOM": saved(TABLE).encode("utf-16-le"),
    "Windows": saved(TABLE).encode("cp1252"),
    "gzip": gzip.compress(saved(TABLE).encode()),
}


@pytest.mark.parametrize("name", ["table.csv", "table.txt"])
@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_cells_as_typed(load, way, name):
    documents = load(WAYS[way], name)
    assert documents.table.column_names == HEADER
    assert cells(documents) == ROWS
    assert documents.texts == [row[-1] for row in ROWS]
    assert documents.ids == [row[0] for row in ROWS]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Моя карта не пришла, и я не знаю, где мой перевод", "cp1251"),
        ("Moja karta nie dotarła i nie wiem, gdzie są moje pieniądze", "cp1250"),
        ("我的银行卡还没有到，我不知道我的转账在哪里", "gbk"),
        ("カードがまだ届いていません。送金はどこですか", "cp932"),
    ],
)
def test_code_pages(load, text, encoding):
    assert load(saved([["id", "text"], ["1", text]]).encode(encoding)).texts == [text]


def test_a_guessed_code_page_is_announced(load, caplog):
    content = saved([["id", "text"], ["1", "Моя карта не пришла, и я не знаю, где мой перевод"]])
    load(content.encode())
    assert "UTF-8" not in caplog.text
    load(content.encode("cp1251"))
    assert "read as cp1251" in caplog.text


def test_the_first_accent_may_come_late(load, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1000)
    rows = [["id", "text"], *([n, "plain words only"] for n in range(300)), [300, "it’s a café"]]
    assert load(saved(rows).encode("cp1252")).texts[-1] == "it’s a café"


@pytest.mark.parametrize("control", ["\x1b[0m", "\x01"])
def test_a_control_character_does_not_decide_the_encoding(load, monkeypatch, control):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1000)
    rows = [["id", "text"], [0, f"a{control}"], *([n, "plain words only"] for n in range(300))]
    assert load(saved([*rows, [300, "it’s a café"]])).texts[-1] == "it’s a café"


def test_the_first_accent_may_lie_across_two_blocks(load, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", len("text\nthe caf") + 1)
    assert load("text\nthe café\n").texts == ["the café"]


def test_a_log_with_colours_is_text(load):
    lines = [f"\x1b[32mINFO\x1b[0m disk {number} is full" for number in range(30)]
    assert load("\n".join(lines), "server.log").texts == lines


def test_another_encoding_far_down_is_refused(load, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1000)
    with pytest.raises(GistmapError, match="mixed encodings"):
        load(saved([HEADER, *ROWS * 20]).encode() + saved(ROWS).encode("cp1252"))


def test_a_code_page_that_shows_only_further_down(load):
    texts = ["The café was closed"] * 15 + ["Az előfizetés „hamarosan” lejár, és nem működik"] * 60
    assert load(saved([["id", "text"], *enumerate(texts)]).encode("cp1250")).texts == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("first", [0, 3], ids=["several columns", "one column"])
def test_joined_files_lose_their_later_headers(load, caplog, encoding, quoting, first):
    rows = [row[first:] for row in TABLE]
    assert cells(load(saved(rows, quoting=quoting).encode(encoding) * 3)) == rows[1:] * 3
    assert "2 row(s) repeat the header" in caplog.text


def test_a_cell_like_its_columns_name_is_data(load):
    rows = [*ROWS, ["012", "2024-01-07", "open", "message"]]
    assert cells(load(saved([HEADER, *rows]))) == rows


def test_a_file_without_a_header_keeps_its_first_row(load):
    documents = load(saved(ROWS))
    assert cells(documents) == ROWS
    assert documents.text_columns == ("column4",)


TEXTS = ["Hello, my card is lost", "Where is my refund?", "Thanks, that was quick, really"]


@pytest.mark.parametrize(
    "top", ["", "text\n", "Q7\n", "Survey 2024\n\nComment\n", "# Exported today\ntext\n"]
)
def test_one_column_with_unquoted_commas(load, top):
    assert load(top + "\n".join(TEXTS)).texts == TEXTS


def test_a_blank_answer_in_a_single_column_stays(load):
    assert load("text\nfirst answer here\n\nthird answer here\n").texts[1] == ""


def test_survey_questions_are_a_header(load):
    header = ["Timestamp", "Tell us what we could do better"]
    documents = load(saved([header, *(["1/2/2024 10:00", text] for text in TEXTS)]))
    assert documents.table.column_names == header


def test_blank_and_repeated_names(load):
    documents = load(",text,text\n0,my card is lost,a\n1,where is my refund,b\n")
    assert documents.table.column_names == ["column1", "text", "text (2)"]


def test_a_text_file_alone_is_a_document_a_line(load):
    lines = ['"Odd" quote, here', *TEXTS, "", "last one"]
    assert load("\r\n".join(lines).encode("utf-16"), "notes.txt").texts == lines


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "bad", ['"never closed here', '"this" or "that"', 'a 5" disk drive', 'ends with"']
)
def test_a_stray_quote_swallows_no_row(load, bad, separator):
    texts = ["the first text", bad, "the third text", '"a fourth" text', "the last text"]
    lines = [f"{number}{separator}{text}" for number, text in enumerate(texts)]
    assert load("\n".join([f"id{separator}text", *lines])).texts == texts


def test_quotes_that_were_not_doubled(load):
    documents = load('id,text,kind\n1,"She said "no", twice",a\n2,"plain, fine",b\n')
    assert cells(documents) == [["1", 'She said "no", twice', "a"], ["2", "plain, fine", "b"]]


def test_two_stray_quotes_far_down_a_tsv_merge_nothing(load):
    texts = ["an ordinary text"] * 300 + ['"opens here', "in between", 'closes here"']
    lines = [f"{number}\t{text}\n" for number, text in enumerate(texts)]
    assert load("".join(["id\ttext\n", *lines])).texts == texts


def test_rows_inside_valid_quotes_are_pointed_out(load, caplog):
    load('id,text\n1,"opens here\n2,in between\n3,closes here"\n4,one more text\n')
    assert "further rows" in caplog.text
    assert "row 2" in caplog.text


def test_numbers_in_a_cell_of_several_lines_are_not_taken_for_rows(load, caplog):
    text = "Toy recall\n398,000 toys are to go back"
    assert load(saved([["id", "text"], [1, text]])).texts == [text]
    assert not caplog.text


def test_a_cut_file_keeps_its_last_row_and_says_so(load, caplog):
    assert load('id,text\n1,"whole, this one"\n2,"cut in the mi').ids == ["1", "2"]
    assert "row 3" in caplog.text


def test_a_broken_quote_around_several_lines_is_refused(load):
    with pytest.raises(GistmapError, match=r"row 3 .* opens a quote"):
        load('id,text\n1,fine as it is\n2,"Dear team\nsadly, my "gold" card broke"\n3,also fine\n')


def test_a_line_break_outside_quotes_is_refused_but_a_footer_is_not(load):
    with pytest.raises(GistmapError, match=r"row 3 .* line break"):
        load("id,text,kind\n1,the first line\nand its second,a\n2,a whole row,b\n")
    assert len(load("id,text,kind\n1,a whole row,b\nExported on Monday\nby the system\n")) == 3


def test_a_log_is_not_cut_at_its_commas(load):
    lines = [f"2024-01-01 10:00:00,{number:03} the disk is full" for number in range(30)]
    assert load("\n".join(lines), "server.log").texts == lines


def test_ragged_rows(load, caplog):
    documents = load("id,text,kind\n1,no kind here\n2,one, two, three,b\n3,spare commas,c,,\n")
    assert cells(documents) == [
        ["1", "no kind here", ""],
        ["2", "one, two, three", "b"],
        ["3", "spare commas", "c"],
    ]
    assert "fewer than 3 cells" in caplog.text


def test_a_surplus_cell_that_fits_nowhere_is_refused(load):
    with pytest.raises(GistmapError, match=r"row 3 .* 4 cells"):
        load("id,text,amount\n1,paid the rent,900\n2,paid the car,1,200\n3,paid a bill,30\n")


@pytest.mark.parametrize("name", ["table.csv", "table.txt"])
@pytest.mark.parametrize("header", [[["id", "text"]], []], ids=["header", "none"])
@pytest.mark.parametrize(("rows", "lines"), [(30, 400), (3, 12_000)])
def test_long_cells_of_many_lines(load, caplog, name, header, rows, lines):
    texts = [
        f"It fails {n} times; see the log\n" + '\tat "app"; line\n' * lines for n in range(rows)
    ]
    texts = [text + "It fails again, and so on.\n" * (lines // 2) for text in texts]
    assert load(saved([*header, *enumerate(texts)]), name).texts == texts
    assert "row(s)" not in caplog.text


@pytest.mark.parametrize("roles", ["class\tmeta\tinclude=True", "\t\t", ""])
def test_the_types_and_roles_of_an_orange_table_are_no_rows(load, roles):
    rows = [f"open\t{number}\t{text}" for number, text in enumerate(TEXTS)]
    content = "\n".join(["Status\tAge\tContent", "open closed\tc\tstring", roles, *rows])
    assert load(content, "corpus.tab").texts == TEXTS


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_survive_any_block_size(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", chance.randrange(200, 900))
    pieces = ["word ", "é ", "漢字 ", ", ", "; ", '"', "'", "\n", "\r\n", "\\", " more words "]
    rows = [
        [str(number), "é" + "".join(chance.choices(pieces, k=chance.randrange(12))), "kind"]
        for number in range(150)
    ]
    text = saved([["id", "text", "kind"], *rows], delimiter=chance.choice(",;\t"))
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode(chance.choice(["utf-8-sig", "utf-16"])))
    assert cells(read(path)) == rows
    chunks = list(read_chunks(path, rows=40))
    assert [len(chunk) for chunk in chunks] == [40, 40, 40, 30]
    assert [row for chunk in chunks for row in cells(chunk)] == rows
