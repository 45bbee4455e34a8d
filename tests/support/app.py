"""The real `gistmap app` in a process of its own, and plain requests to it."""

import json
import select
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

SECONDS = 120


class App:
    def __init__(self, process, home):
        self.process, self.home = process, home
        self.link = link = self.next_line()
        assert link.startswith("http://127.0.0.1:")
        self.port, secret = urlsplit(link).port, urlsplit(link).path.split("/")[1]
        self.root = f"http://127.0.0.1:{self.port}/{secret}/"

    def next_line(self):
        assert select.select([self.process.stdout], [], [], SECONDS)[0]
        return self.process.stdout.readline().decode().strip()

    def send(self, method, path, body=None, **headers):
        """The status and content. A path that starts with a slash is outside the secret one."""
        path = path if path.startswith("/") else urlsplit(self.root).path + path
        body = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=SECONDS)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            content = response.read()
        is_json = response.getheader("content-type") == "application/json"
        return response.status, json.loads(content) if is_json else content

    def ask(self, method, path, body=None):
        status, content = self.send(method, path, body)
        assert status == 200, content
        return content

    def upload(self, files):
        announced = [{"name": name, "size": len(content)} for name, content in files.items()]
        id = self.ask("POST", "uploads", {"files": announced})
        for number, content in enumerate(files.values()):
            self.ask("PUT", f"uploads/{id}/{number}", content)
        return id

    def finished(self, job):
        deadline = time.monotonic() + SECONDS
        while job["status"] == "running":
            assert time.monotonic() < deadline
            job = self.ask("GET", f"jobs/{job['id']}")
        return job

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(SECONDS)


@contextmanager
def running(home, *words, browse=False):
    words = [*map(str, words), *["--no-browser"] * (not browse)]
    command = [sys.executable, "-m", "gistmap", "app", *words]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield App(process, home)
        finally:
            process.terminate()  # It then removes its uploads, and stops its jobs.
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS)
            process.kill()
