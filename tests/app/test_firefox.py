"""The app and the report in Firefox, driven by its own Marionette protocol."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import pytest

from gistmap.run.storage import load_run
from tests.support.app import SECONDS

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}


class Redrawn(AssertionError):
    """The page replaced an element between finding it and using it."""


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.ask("NewSession", capabilities={})
        self.ask("SetTimeouts", implicit=30_000)

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, answer = self._receive()
        if error and error["error"] == "stale element reference":
            raise Redrawn(error)
        assert not error, error
        return answer.get("value")

    def find(self, selector):
        """Waits for the element, and fails without it."""
        [id] = self.ask("FindElement", using="css selector", value=selector).values()
        return id

    def on(self, selector, command, **parameters):
        """The panel is drawn again when the texts arrive, so a stale element is found anew."""
        for _ in range(3):
            with suppress(Redrawn):
                return self.ask(command, id=self.find(selector), **parameters)
        raise Redrawn(selector)

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self._stream.read(int(length)))


@pytest.fixture
def firefox(tmp_path):
    if not FIREFOX:
        pytest.skip("Firefox is not installed")
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    words = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    process = subprocess.Popen(
        words,
        env=os.environ | {"HOME": str(tmp_path)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        port, deadline = tmp_path / "MarionetteActivePort", time.monotonic() + SECONDS
        while not (port.exists() and port.read_text()):
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
        with ExitStack() as stack:
            address = ("127.0.0.1", int(port.read_text()))
            connection = stack.enter_context(socket.create_connection(address, SECONDS))
            yield Firefox(stack.enter_context(connection.makefile("rwb")))
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait(SECONDS)


def test_a_topic_is_renamed_and_the_report_then_read(firefox, app, folder):
    topic = load_run(folder).result.topics[0]
    firefox.ask("Navigate", url=app.link)
    for selector in (".runs a", ".topic-row", "[data-key=edit-Rename]"):
        firefox.on(selector, "ElementClick")
    firefox.on("dialog input", "ElementClear")
    firefox.on("dialog input", "ElementSendKeys", text="Mine\ue007")
    firefox.find("#toast .link")
    assert load_run(folder).result.tree[topic.id].name == "Mine"

    app.ask("POST", f"runs/{folder.name}/export", {})
    firefox.ask("Navigate", url=f"{(folder / 'report.html').as_uri()}#topic={topic.id}")
    firefox.find("body[data-ready=all]")
    firefox.find(f"#names [data-id='{topic.id}']")
    assert firefox.on("#panel h2", "GetElementText") == "Mine"
    firefox.on(".doc-card", "ElementClick")
    assert firefox.on(".full-text", "GetElementText") in load_run(folder).result.documents.texts
