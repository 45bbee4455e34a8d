"""The commands on a saved run, and saving from the library."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gistmap import GistMap, GistmapError
from gistmap.features import featurizer
from gistmap.fit import encoders
from tests.support.subjects import EXAMPLES, WordEncoder, about, corpus, gistmap, rows_of, shown

MESSAGES, NEXT_WEEK = EXAMPLES / "customer-messages.csv", EXAMPLES / "next-week.csv"


def test_every_output_follows_every_change_and_undo_restores_them(run, command, tmp_path):
    changes = tmp_path / "changes.json"
    changes.write_text(json.dumps({"changes": [{"op": "drop", "topic": 5}]}))
    steps = [
        ("rename", 0, "Our own name"),
        ("merge", 1, 2, 3),
        ("split", 1, "-k", 2),
        ("move", 1001, 1003, "Our own name"),
        ("move", 1004, -1),
        ("drop", 4),
        ("apply", changes),
        ("update", NEXT_WEEK),
    ]
    states = []
    for name, *words in steps:
        states.append(shown(run))
        command(name, run, *words)
        documents, topics = rows_of(run / "documents.csv"), rows_of(run / "topics.csv")
        for topic in topics:
            own = [row["topic_name"] for row in documents if row["topic"] == topic["topic"]]
            assert own == [topic["name"]] * int(topic["size"])
        assert "Our own name" in (run / "report.html").read_text("utf-8")
        predicted = GistMap.load(run / "model").predict([row["message"] for row in documents])
        assert predicted.tolist() == [int(row["topic"]) for row in documents]
    for state in reversed(states):
        assert "Took back" in command("undo", run)
        assert shown(run) == state
    command("cluster", MESSAGES, "-o", run, "--encoder", "none")  # no edits are left to lose


def test_update_says_what_grew_and_what_it_skipped(run, command):
    assert "Added 45 documents" in (said := command("update", run, NEXT_WEEK))
    assert "grew" in said
    before = shown(run)
    assert "Skipped 367 documents" in command("update", run, MESSAGES, NEXT_WEEK)
    assert shown(run) == before
    assert "Removed its 45 documents" in command("undo", run)


def test_the_id_given_to_cluster_serves_later_updates(command, tmp_path):
    command("cluster", MESSAGES, "-o", tmp_path / "run", "--encoder", "none", "--id", "id")
    (tmp_path / "more.csv").write_text("id,message\n1001,reworded since\n2000,reworded since\n")
    assert "Skipped 1 document" in command("update", tmp_path / "run", tmp_path / "more.csv")


def test_an_update_cuts_documents_as_the_run_did(command, tmp_path):
    source, run = tmp_path / "book.md", tmp_path / "run"
    source.write_text("\n\n".join(about("sport", 20, length=40)))
    command("cluster", source, "-o", run, "--encoder", "none", "--split", "paragraph")
    source.write_text("\n\n".join(about("sport", 22, length=40)))
    assert "Added 2 documents.\nSkipped 20" in command("update", run, source)


def test_explain_and_search_change_nothing(run, command):
    before = shown(run)
    assert all(it in command("explain", run, 1001) for it in ("Topic", "cancel +", "Runner-up"))
    assert "as it is empty" in command("explain", run, 1002)
    assert "password" in command("search", run, "forgot", "password", "-n", 1)
    assert shown(run) == before


def test_an_error_is_one_line_and_a_failing_exit(run):
    done = gistmap("merge", run, 0, 99)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "no topic '99'" in done.stderr


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("undo my run", 'needs quotes: "my run"'),
        ("search my run refund", 'needs quotes: "my run"'),
        ("undo .", 'such as "my run"'),
        ("undo tickets.csv", 'such as "my run"'),
        ("undo my_run/report.html", 'such as "my run"'),
        ("rename my_run 0 Money back", "(back). A name with spaces needs quotes"),
        ("tickets.csv", 'gistmap cluster "tickets.csv"'),
    ],
)
def test_a_slip_in_typing_is_answered_with_its_cure(run, words, cure):
    run.rename(run.with_name("my run"))
    run.with_name("tickets.csv").touch()
    done = gistmap(*(word.replace("_", " ") for word in words.split()), cwd=run.parent)
    assert done.returncode
    assert cure in done.stderr


def test_a_corrected_report_can_be_shared_without_its_texts(run, command, tmp_path):
    command("rename", run, 0, "Our own name")
    before, copy = shown(run), tmp_path / "shared.html"
    command("report", run, "-o", copy, "--no-text")
    assert b"Our own name" in copy.read_bytes()
    assert b'class="texts"' not in copy.read_bytes()
    with pytest.raises(GistmapError, match="already exists"):
        command("report", run, "-o", copy)
    command("report", run, "-o", copy, "--overwrite")
    assert copy.read_bytes().startswith(before["report.html"])
    assert shown(run) == before


def test_a_table_changed_by_hand_and_an_edited_run_are_not_replaced(run, command):
    (run / "notes.txt").write_text("mine")
    with (run / "topics.csv").open("a") as file:
        file.write("my remark\n")
    with pytest.raises(GistmapError, match="topics.csv is not as gistmap wrote it"):  # noqa: RUF043
        command("rename", run, 0, "New")
    with pytest.raises(GistmapError, match="not as gistmap wrote it"):
        GistMap.load(run).rename(0, "New").save(run)
    command("rename", run, 0, "New", "--overwrite")
    assert (run / "notes.txt").read_text() == "mine"
    with pytest.raises(GistmapError, match="your edits"):
        command("cluster", MESSAGES, "-o", run, "--encoder", "none")


def test_a_loaded_model_saves_back_unless_someone_else_came_between(run, command, tmp_path):
    model = GistMap.load(run)
    for name in ("First", "Second"):
        model.rename(0, name).save(run)
    command("rename", run, 1, "Theirs")
    with pytest.raises(GistmapError, match="changed after"):
        model.save(run)
    model.save(tmp_path / "copy")
    with pytest.raises(GistmapError, match="your edits"):
        model.set_params(date=None, groups=()).fit(corpus()).save(tmp_path / "copy")


def test_only_the_last_changes_are_kept(run, monkeypatch):
    monkeypatch.setattr("gistmap.run.run.DEPTH", 3)
    model = GistMap.load(run)
    for number in range(4):
        model.rename(0, f"Name {number}")
    model.save(run)
    model = GistMap.load(run)
    for _ in range(3):
        model.undo()
    assert model.topics_[0].name == "Name 0"
    with pytest.raises(GistmapError, match="only the last"):
        model.undo()


def test_a_report_replaces_only_an_untouched_report(model, tmp_path):
    path = tmp_path / "report.html"
    texts = b'class="texts"'
    assert texts in model.report(path).read_bytes()
    assert texts not in model.report(path, text=False).read_bytes()
    path.write_bytes(mine := path.read_bytes().replace(b"<body>", b"<body>My remark"))
    with pytest.raises(GistmapError, match="already exists"):
        model.report(path)
    assert path.read_bytes() == mine
    assert model.report(path, overwrite=True).read_bytes() != mine


@pytest.fixture
def encoder(monkeypatch):
    """In place of the default one."""
    stand_in = WordEncoder()
    stand_in.name, stand_in.revision, stand_in.width = "words", None, 48
    for module in (encoders, featurizer):
        monkeypatch.setattr(module, "load_encoder", lambda *_, **__: stand_in)
    return stand_in


@pytest.mark.parametrize("is_own", [False, True])
def test_another_level_encodes_no_document_again(encoder, is_own):
    texts, options = corpus(60), {"encoder": encoder} if is_own else {}
    model = GistMap(**options).fit(texts)
    encoder.seen.clear()
    fine = model.at_detail("fine")
    assert not set(encoder.seen) & set(texts)
    assert len(fine.topics_) > len(model.topics_)
    assert (fine.labels_ == GistMap(detail="fine", **options).fit(texts).labels_).all()


def test_a_second_run_into_a_folder_encodes_only_what_is_new(encoder, command, tmp_path):
    texts, source = corpus(), tmp_path / "texts.txt"
    source.write_text("\n".join(texts[1:]))
    command("cluster", source, "-o", tmp_path / "run")
    encoder.seen.clear()
    source.write_text("\n".join(texts))
    command("cluster", source, "-o", tmp_path / "run", "-k", 7)
    assert set(encoder.seen) & set(texts) == {texts[0]}
    command("cluster", source, "-o", tmp_path / "fresh", "-k", 7)
    assert shown(tmp_path / "run") == shown(tmp_path / "fresh")


class Namer(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.asked += 1
        answer = {"name": f"Suggestion {self.server.asked}", "summary": "In a sentence."}
        self.send_response(200)
        self.end_headers()
        reply = {"choices": [{"message": {"content": json.dumps(answer)}}]}
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Namer) as running:
        running.asked, running.url = 0, f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


def test_a_language_model_is_asked_only_when_named(server, command, tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMAP_API_KEY", "a-key-for-this-test")
    run, asking = tmp_path / "run", ("--name-with", server.url, "--name-model", "any")
    (tmp_path / "seeds.txt").write_text("Passwords\n")
    seeds = ("--seed-topics", tmp_path / "seeds.txt")
    command("cluster", MESSAGES, "-o", run, "--encoder", "none", "-k", 4, *seeds, *asking)
    topics = {row["topic"]: row for row in rows_of(run / "topics.csv")}
    assert [topics[it]["name"][:9] for it in "0123"] == ["Passwords", *["Suggestio"] * 3]
    assert {topics[it]["summary"] for it in "0123"} == {"In a sentence."}
    assert topics["4"]["name"] == "Nothing to add"
    asked = server.asked
    command("split", run, 1)
    assert server.asked == asked > 4  # the subtopics were named too
    command("split", run, 2, *asking)
    command("name", run, 1, *asking)
    assert server.asked > asked
    next_name = f"Suggestion {server.asked + 1}"
    assert GistMap.load(run).name_with(server.url, "any", [1]).model_.tree.names[1] == next_name
    stored = b"".join(path.read_bytes() for path in run.rglob("*") if path.is_file())
    assert b"a-key-for-this-test" not in stored
    assert server.url.encode() not in stored
    with pytest.raises(GistmapError, match="go together"):
        command("cluster", MESSAGES, "-o", tmp_path / "other", *asking[:2])
