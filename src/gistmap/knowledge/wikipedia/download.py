"""Fetching a wiki's newest complete dump from Wikimedia's content file exports, or a mirror."""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path
from time import time
from typing import TypeVar
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    sleep_using_event,
    wait_exponential,
)

from gistmap import __version__
from gistmap.errors import GistmapError
from gistmap.progress import log, stage

WIKIMEDIA = "https://dumps.wikimedia.org"
FIRST_WAIT = 2.0
_EXPORTS = "other/mediawiki_content_current"
_CONNECTIONS = 3  # The most that Wikimedia allows one address.
_ATTEMPTS = 6
_LONGEST_WAIT = 900
_PASSING = {408, 429, 500, 502, 503, 504}
_PART = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(\w[\w.-]*)", re.ASCII)

Answer = TypeVar("Answer")


def download_dump(
    wiki: str,
    folder: str | os.PathLike[str] = ".",
    *,
    contact: str | None = None,
    mirror: str | None = None,
) -> Path:
    """Download into `folder`/WIKI-DATE and return that path. A second call resumes the first.

    `contact`, a mail or web address, goes in the User-Agent. Wikimedia's own server requires it.
    """
    root = (mirror or WIKIMEDIA).rstrip("/")
    _check_request(wiki, root, contact)
    about = "; ".join(filter(None, [contact, "fetches one dump to build a topic index"]))
    client = _Client(f"gistmap/{__version__} ({about})")
    try:
        date, url, checksums = _newest(client, f"{root}/{_EXPORTS}/{wiki}", wiki)
        target = Path(folder) / f"{wiki}-{date}"
        log.info("Downloading %s of %s, in %d part(s)", wiki, date, len(checksums))
        target.mkdir(parents=True, exist_ok=True)
        with FileLock(target / ".lock", timeout=0):
            _fetch_all(client, url, checksums, target)
    except Timeout:
        raise GistmapError(f"Another download is writing to {target}. Let it finish.") from None
    except HTTPError as error:
        raise GistmapError(
            f"{error.url} answered {error.code} {error.reason}. Try later, or use --mirror."
        ) from None
    except OSError as error:
        raise GistmapError(f"Cannot write the dump to {folder}: {error.strerror}.") from None
    return target


def _check_request(wiki: str, root: str, contact: str | None) -> None:
    if not re.fullmatch(r"[a-z0-9_]*wik[a-z]+", wiki):
        raise GistmapError(f"{wiki!r} is not a wiki's name. Give one such as simplewiki or dewiki.")
    if not re.fullmatch(r"https?://[!-~]+", root):
        raise GistmapError(f"The mirror {root!r} is not an http:// or https:// address.")
    if contact and not (contact.isascii() and contact.isprintable()):
        raise GistmapError("The contact goes in an HTTP header, so it must be one line of ASCII.")
    if root == WIKIMEDIA and not contact:
        raise GistmapError(
            "Wikimedia asks every downloader for a way to reach them.\n"
            "Add --contact with your mail or web address; it goes only in the User-Agent header."
        )


class _NetworkError(Exception):
    """A failure that may pass."""

    def __init__(self, cause: object, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass
class _Client:
    user_agent: str
    stopped: threading.Event = field(default_factory=threading.Event)

    def get(self, url: str, start: int = 0) -> HTTPResponse:
        headers = {"User-Agent": self.user_agent} | ({"Range": f"bytes={start}-"} if start else {})
        try:
            response: HTTPResponse = urlopen(Request(url, headers=headers), timeout=60)
        except HTTPError as error:
            error.close()
            if error.code in _PASSING:
                raise _NetworkError(error, _seconds(error.headers.get("Retry-After", ""))) from None
            raise
        except (OSError, HTTPException) as error:
            raise _NetworkError(getattr(error, "reason", error)) from None
        return response

    def text(self, url: str) -> str | None:
        """None if there is no such page."""

        def attempt() -> str:
            with self.get(url) as response:
                return b"".join(iter(lambda: _read(response), b"")).decode(errors="replace")

        try:
            return self.persist(url, attempt)
        except HTTPError as error:
            if error.code == HTTPStatus.NOT_FOUND:
                return None
            raise

    def persist(
        self, url: str, attempt: Callable[[], Answer], progress: Callable[[], int] = lambda: 0
    ) -> Answer:
        """Try again after ever longer waits. An attempt that gets further starts the count anew."""

        def pause(state: RetryCallState) -> float:
            asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
            return max(asked, wait_exponential(FIRST_WAIT)(state))

        def should_stop(state: RetryCallState) -> bool:
            is_hopeless = state.attempt_number == _ATTEMPTS or state.upcoming_sleep > _LONGEST_WAIT
            return is_hopeless or self.stopped.is_set() or progress() > furthest

        def announce(state: RetryCallState) -> None:
            error = state.outcome and state.outcome.exception()
            log.info("%s: %s; trying again in %.0f s", url, error, state.upcoming_sleep)

        retrying = Retrying(
            sleep=sleep_using_event(self.stopped),
            stop=should_stop,
            wait=pause,
            retry=retry_if_exception_type(_NetworkError),
            before_sleep=announce,
            reraise=True,
        )
        while True:
            furthest = progress()
            try:
                return retrying(attempt)
            except _NetworkError as error:
                if progress() <= furthest or self.stopped.wait(FIRST_WAIT):
                    raise GistmapError(
                        f"Cannot fetch {url}: {error}.\nRun the command again later; it resumes."
                    ) from None


def _newest(client: _Client, url: str, wiki: str) -> tuple[str, str, dict[str, str]]:
    """The date, the address and the parts' checksums. Only a finished dump has checksums."""
    dates = re.findall(r'href="(?:[^"]*/)?(\d{4}-\d\d-\d\d)/?"', client.text(f"{url}/") or "")
    for date in sorted(set(dates), reverse=True):
        parts = f"{url}/{date}/xml/bzip2"
        listing = (client.text(f"{parts}/SHA256SUMS") or "").splitlines()
        listed = [_PART.fullmatch(line) for line in listing if ".bz2" in line]
        if not all(listed):
            raise GistmapError(f"{parts}/SHA256SUMS cannot be read. Try later, or use --mirror.")
        if listed:
            return date, parts, {part[2]: part[1] for part in listed if part}
    raise GistmapError(f"{url}/ lists no complete dump. Check the name {wiki!r}.")


def _fetch_all(client: _Client, url: str, checksums: dict[str, str], folder: Path) -> None:
    missing = [name for name in checksums if not (folder / name).exists()]
    for name in checksums:
        if name in missing:
            _unfinished(folder / name).touch()  # So that nobody builds from half a dump.
        elif _checksum(folder / name) != checksums[name]:
            raise GistmapError(f"{folder / name} exists but fails its checksum. Move it away.")
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        jobs = [
            pool.submit(_fetch, client, f"{url}/{name}", checksums[name], folder / name)
            for name in missing
        ]
        try:
            for job in as_completed(jobs):
                job.result()
        finally:
            client.stopped.set()
            pool.shutdown(cancel_futures=True)


def _fetch(client: _Client, url: str, checksum: str, path: Path) -> None:
    draft = _unfinished(path)
    for _ in range(2):  # The fault may lie in what an earlier run left.
        client.persist(url, lambda: _resume(client, url, draft), lambda: draft.stat().st_size)
        if _checksum(draft) == checksum:
            draft.replace(path)
            return
        draft.write_bytes(b"")
    raise GistmapError(
        f"{url} failed its checksum twice, and was discarded. Try later, or use --mirror."
    )


def _resume(client: _Client, url: str, draft: Path) -> None:
    try:
        response = client.get(url, draft.stat().st_size)
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # Nothing is left to fetch.
        raise
    # A server may ignore the range and send everything.
    mode = "ab" if response.status == HTTPStatus.PARTIAL_CONTENT else "wb"
    title = url.rpartition("/")[2]
    with response, draft.open(mode) as file, stage(title, response.length or 0, "bytes") as advance:
        while data := _read(response):
            advance(file.write(data))
            if client.stopped.is_set():
                raise _NetworkError("stopped")


def _read(response: HTTPResponse) -> bytes:
    try:
        data = response.read1(1 << 18)
        if not data and response.length:
            raise IncompleteRead(data, response.length)
    except (OSError, HTTPException):
        raise _NetworkError("the connection dropped") from None
    return data


def _seconds(retry_after: str) -> float:
    """The header holds seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time() if date else 0


def _unfinished(path: Path) -> Path:
    return path.with_name(f"{path.name}.part")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
