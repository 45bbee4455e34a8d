import csv
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

QUICK = ("--encoder", "none")


@pytest.fixture
def refusing_hub():
    """A Hub on this machine that has no models, and the requests that it got."""
    requests = []

    class Refuser(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            self.send_error(404)

        do_GET = do_HEAD

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_one_command_does_the_main_job(gistmap, example, rows_of, fitted, tmp_path, refusing_hub):
    hub, requests = refusing_hub
    done = gistmap("cluster", example, HF_ENDPOINT=hub)
    out = tmp_path / "customer-messages-topics"
    documents, topics = rows_of(out / "documents.csv"), rows_of(out / "topics.csv")
    assert not requests
    assert "'message'" in done.stderr
    assert "English" in done.stderr
    assert [row["id"] for row in documents] == [row["id"] for row in rows_of(example)]
    assert [int(row["topic"]) for row in documents] == list(fitted.labels_)
    sizes = [int(topic["size"]) for topic in topics]
    assert sizes == sorted(sizes, reverse=True)
    for topic in topics:
        assert topic["name"] in done.stdout
        assert sum(row["topic_name"] == topic["name"] for row in documents) == int(topic["size"])
    assert (out / "report.html").stat().st_size > 10_000

    gistmap("assign", out, example, "-o", "again.csv")
    assert rows_of(tmp_path / "again.csv") == documents
    assert "exists" in gistmap("assign", out, example, "-o", "again.csv", fails=True).stderr


def test_without_the_model_the_error_names_the_cures(gistmap, example, tmp_path, refusing_hub):
    hub, requests = refusing_hub
    fresh = {"HF_ENDPOINT": hub, "HF_HOME": "hub", "GISTMAP_CACHE": "cache"}
    gistmap("cluster", example, "-o", "words", *QUICK, **fresh)
    assert not requests
    error = gistmap("cluster", example, "-o", "out", fails=True, **fresh).stderr
    assert "--encoder FOLDER" in error
    assert "--encoder none" in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["few.csv", "--text", "body"], "body"),
        (["blank.csv", "--text", "text"], "words"),
        (["few.csv", "-k", "3"], "2 different texts"),
        (["few.csv", "-k", "0"], "number of topics"),
        (["few.csv", "-o", "blank.csv/out"], "Cannot write"),
        (["few.csv", "-o", "."], "Choose another folder"),
        (["few.csv", "--method", "wmnf"], "wnmf"),
        (["few.csv", "--param", "depth=3"], "no parameter"),
    ],
)
def test_bad_input_gets_one_clear_line_before_the_work(gistmap, tmp_path, words, cause):
    (tmp_path / "few.csv").write_text("text\nmy parcel is late\nmy parcel is late\nrefund me now\n")
    (tmp_path / "blank.csv").write_text("id,text\n1,\n2, \n")
    error = gistmap("cluster", *words, fails=True).stderr
    assert error.splitlines()[-1].startswith("Error: ")
    assert cause in error.splitlines()[-1]
    assert "Finding topics" not in error
    assert sorted(path.name for path in tmp_path.iterdir()) == ["blank.csv", "few.csv"]


def test_a_rerun_replaces_only_its_own_unchanged_files(gistmap, example, rows_of, tmp_path):
    run = ("cluster", example, "-o", "out", *QUICK)
    gistmap(*run, "-k", 3)
    (tmp_path / "out" / "notes.txt").write_text("mine")
    gistmap(*run, "-k", 4)
    topics = tmp_path / "out" / "topics.csv"
    assert len(rows_of(topics)) == 5  # with "Nothing to add"
    topics.write_text("my corrections")
    assert "--overwrite" in gistmap(*run, fails=True).stderr
    assert topics.read_text() == "my corrections"
    gistmap(*run, "-k", 5, "--overwrite")
    assert len(rows_of(topics)) == 6
    assert (tmp_path / "out" / "notes.txt").read_text() == "mine"


def test_every_format_gives_the_same_topics(gistmap, messages, rows_of, tmp_path):
    texts = messages[:80]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    with (tmp_path / "b.tsv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t").writerows([("n", "text"), *enumerate(texts)])
    (tmp_path / "c").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / "c" / f"{number:03}.txt").write_text(text, "utf-8")
    found = []
    for name in ("a.jsonl", "b.tsv", "c"):
        gistmap("cluster", name, *QUICK)
        rows = rows_of(tmp_path / f"{name[0]}-topics" / "documents.csv")
        found.append([(row["topic"], row["topic_name"]) for row in rows])
    assert found[0] == found[1] == found[2]


def test_users_text_stays_text(gistmap, rows_of, tmp_path):
    texts = [
        "=SUM(A1:A9) refund",
        "</script><script>alert(1)</script> refund",
        "\x1b[2J refund" + " now" * 99,
    ]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "change"), *((text, "-5") for text in texts)])
    done = gistmap("cluster", "t.csv", "-k", 3, *QUICK)
    out = tmp_path / "t-topics"
    first = rows_of(out / "documents.csv")[0]
    assert (first["text"], first["change"]) == ("'" + texts[0], "-5")
    assert not any(c.startswith("=") for row in rows_of(out / "topics.csv") for c in row.values())
    assert "<script>alert" not in (out / "report.html").read_text("utf-8")
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "pyarrow"}),
        (["cluster", "EXAMPLE"], {"torch", "sklearn", "pandas", "matplotlib", "huggingface_hub"}),
    ],
)
@pytest.mark.usefixtures("fitted")
def test_heavy_libraries_stay_unloaded(words, unwanted, example, tmp_path):
    words = [str(example) if word == "EXAMPLE" else word for word in words]
    command = [sys.executable, "-X", "importtime", "-m", "gistmap", *words]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & unwanted


def test_an_output_named_like_a_table_is_explained(gistmap, example, tmp_path):
    done = gistmap("cluster", example, "-o", "labels.xlsx", fails=True)
    assert "-o labels --format xlsx" in done.stderr
    assert not list(tmp_path.iterdir())


def test_english_as_the_second_language_is_named_too(gistmap, rows_of, tmp_path):
    texts = [f"{thing} sold out" for thing in ("Jacke", "Hose", "Mantel", "Schuhe")]
    texts += [f"Konto {state}, top up failed" for state in ("leer", "gesperrt", "neu", "alt")]
    (tmp_path / "t.txt").write_text("\n".join(texts))
    gistmap("cluster", "t.txt", "-k", 2, "--language", "de+en", *QUICK)
    assert all(row["name"] for row in rows_of(tmp_path / "t-topics" / "topics.csv"))
