"""Names from a language model, against a server on this machine."""

import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from gistmap.errors import GistmapError
from gistmap.model.topic import Node
from gistmap.naming import chat
from gistmap.naming.llm import name_with

KEY = "test-key-0123456789abcdef"
TOPICS = tuple(
    Node(id=i, name=name, keywords=(name.lower(),), examples=tuple(f"{name} {n}" for n in range(9)))
    for i, name in enumerate(["Cards", "Fees", "PIN"])
)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        reply = self.server.replies.pop(0)
        if reply is None:
            self.server.finished.wait()
            return
        if isinstance(reply, str | list):
            message = {"role": "assistant", "content": reply}
            reply = (200, {}, json.dumps({"choices": [{"message": message}]}))
        status, headers, content = reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content.encode())

    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"], None))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("GISTMAP_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.seen, running.finished = [], threading.Event()
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.finished.set()
        running.shutdown()


def answer(name):
    return json.dumps({"name": name, "summary": f"About {name}."})


def ask(server, *replies, topics=TOPICS, path="/v1", language="en", **options):
    server.replies = list(replies)
    return name_with(topics, server.url + path, "small", language, **options)


def names(topics):
    return [topic.name for topic in topics]


def test_names_and_summaries_arrive(server):
    fenced = f"<think>{{hm}}</think>Sure!\n```json\n{answer('Charges')}\n```"
    named = ask(server, answer("Lost cards"), fenced, answer("PIN changes"))
    assert names(named) == ["Lost cards", "Charges", "PIN changes"]
    assert named[0] == replace(TOPICS[0], name="Lost cards", summary="About Lost cards.")


DRAFT = answer("A draft")


@pytest.mark.parametrize(
    "content",
    [
        f"[THINK]{DRAFT}[/THINK]{answer('Final')}",
        f"<thought>{DRAFT}</thought>\n{answer('Final')}",
        f"{DRAFT}</think>{answer('Final')}",
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]},
            {"type": "text", "text": answer("Final")},
        ],
    ],
)
def test_the_final_answer_is_taken_and_not_the_reasoning(server, content):
    assert names(ask(server, content, topics=TOPICS[:1])) == ["Final"]


def test_reasoning_that_was_cut_off_is_no_answer(server):
    assert names(ask(server, f"<think>{DRAFT}", topics=TOPICS[:1])) == ["Cards"]


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_only_keywords_and_a_few_excerpts_are_sent_and_the_user_is_told(server, caplog, path):
    ask(server, answer("Karten"), topics=TOPICS[:1], path=path, language="de")
    [(asked, authorization, body)] = server.seen
    assert (asked, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert body["model"] == "small"
    system, user = body["messages"]
    assert "German" in system["content"]
    excerpts = list(TOPICS[0].examples[:4])
    expected = {"keywords": ["cards"], "excerpts": excerpts}
    assert json.loads(user["content"]) == expected
    assert f"excerpts to 127.0.0.1:{server.server_port}" in caplog.text


def test_no_key_is_needed(server, monkeypatch):
    monkeypatch.delenv("GISTMAP_API_KEY")
    assert names(ask(server, answer("Cash"), topics=TOPICS[:1])) == ["Cash"]
    assert server.seen[0][1] is None


def test_the_users_names_stay_and_names_stay_unique(server, caplog):
    topics = (replace(TOPICS[0], name="Card fees", named_by_user=True), *TOPICS[1:])
    named = ask(server, answer("Other"), answer("FEES for cards"), answer("Codes"), topics=topics)
    assert names(named) == ["Card fees", "Fees", "Codes"]
    assert named[0].summary == "About Other."
    assert "1 of 3 topics keep their names: the model gave the name of another" in caplog.text


@pytest.mark.parametrize(
    "nonsense",
    [
        "I cannot help with that.",
        '{"name": 7}',
        '{"name": "..."}',
        answer("long " * 40),
        answer(KEY),
        (200, {}, "<html>"),
        (200, {}, '{"choices": []}'),
        (200, {}, '{"choices": [{"message": {"content": null}}]}'),
        (413, {}, "too long"),
        answer("Card 4111 1111 1111"),
        answer("These are all about one or two cards"),
        None,
    ],
)
def test_nonsense_or_a_time_out_leaves_that_name_and_is_reported(
    server, caplog, monkeypatch, nonsense
):
    monkeypatch.setattr(chat, "TIMEOUT", 1 if nonsense is None else 60)
    named = ask(server, answer("Cash"), nonsense, topics=TOPICS[:2])
    assert named[1] == TOPICS[1]
    assert named[0].name == "Cash"
    assert "1 of 2 topics keep their names" in caplog.text


def test_a_name_is_one_printable_line(server):
    [named] = ask(server, answer("Lost\ncards\x1b[2J\ud800"), topics=TOPICS[:1])
    assert named.name.startswith("Lost cards")
    assert named.name.isprintable()


def test_a_rate_limit_is_waited_out_and_a_lasting_one_ends_the_requests(server, caplog):
    busy = (429, {"Retry-After": "0"}, "")
    many = tuple(replace(TOPICS[0], id=i, name=f"Topic {i}") for i in range(8))
    named = ask(server, busy, answer("Cash"), *[busy] * 30, topics=many)
    assert names(named) == ["Cash", *names(many[1:])]
    assert len(server.seen) == 2 + 3 * 3
    assert "7 of 8 topics keep their names: the rate limit was hit" in caplog.text


def test_a_refused_key_is_reported_once_and_never_shown(server, caplog):
    assert ask(server, (401, {}, f"Wrong key {KEY}")) == TOPICS
    assert len(server.seen) == 1
    assert "GISTMAP_API_KEY" in caplog.text
    assert KEY not in caplog.text


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_redirects_are_not_followed(server, caplog, status):
    assert ask(server, (status, {"Location": f"{server.url}/elsewhere"}, "")) == TOPICS
    assert len(server.seen) == 1
    assert "redirects" in caplog.text


def test_a_stopped_server_is_reported(server, caplog):
    server.shutdown()
    server.server_close()
    assert ask(server) == TOPICS
    assert "3 of 3 topics keep their names: the server cannot be reached" in caplog.text


def test_a_local_server_is_not_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    ask(server, answer("Cash"), topics=TOPICS[:1])
    assert server.seen[0][0] == "/v1/chat/completions"  # a proxy is sent the whole address


def test_a_bad_address_or_key_is_refused_without_showing_secrets(server, monkeypatch):
    with pytest.raises(GistmapError, match="must start with http"):
        name_with(TOPICS, server.url.removeprefix("http://"), "small", "en")
    with pytest.raises(GistmapError, match="login") as refusal:
        name_with(TOPICS, server.url.replace("//", f"//me:{KEY}@"), "small", "en")
    assert KEY not in str(refusal.value)
    monkeypatch.setenv("GISTMAP_API_KEY", f"{KEY}\nmore")
    with pytest.raises(GistmapError, match="GISTMAP_API_KEY") as refusal:
        ask(server)
    assert KEY not in str(refusal.value)
    assert not server.seen


def test_a_schema_is_asked_for_until_the_server_refuses_it(server):
    named = ask(server, answer("Cash"), (400, {}, "unknown field"), answer("Costs"), answer("Code"))
    assert names(named) == ["Cash", "Costs", "Code"]
    assert ["response_format" in body for *_, body in server.seen] == [True, True, False, False]


def test_subtopics_and_parents_are_named_with_their_siblings_in_view(server):
    nodes = (
        replace(TOPICS[0], is_topic=True, above=12),
        replace(TOPICS[1], is_topic=True, above=12),
        Node(id=10, name="Lost", keywords=("lost",), above=0),
        Node(id=11, name="New", keywords=("new",), above=0),
        Node(id=12, name="Cards and fees"),
    )
    replies = map(answer, ["Bank cards", "Charges", "Lost cards", "Charges", "Banking"])
    named = ask(server, *replies, topics=nodes)
    assert names(named) == ["Bank cards", "Charges", "Lost cards", "New", "Banking"]
    questions = [json.loads(body["messages"][1]["content"]) for *_, body in server.seen]
    assert questions[0]["not_about"] == ["Fees"]
    assert questions[2] == {"keywords": ["lost"], "part_of": "Bank cards", "not_about": ["New"]}
    assert questions[4] == {"covers": ["Bank cards", "Charges"]}


def test_a_name_far_from_the_texts_in_both_words_and_meaning_is_refused(server, caplog):
    def encode(texts):
        return np.eye(2)[[int(it == "Elevator pitch") for it in texts]]

    replies = map(answer, ["Elevator pitch", "Charges", "PIN codes"])
    assert names(ask(server, *replies, encode=encode)) == ["Cards", "Charges", "PIN codes"]
    assert "the texts do not bear out" in caplog.text
