"""MediaWiki XML exports, cut into blocks of whole pages that workers parse on their own."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from gistmap.errors import GistmapError

ARTICLE, FILE, TEMPLATE, CATEGORY = 0, 6, 10, 14
BLOCK_BYTES = 4 << 20
_LARGEST_PAGE = 64 << 20  # MediaWiki's own limit is 2 MB for each revision.

# These English names work on every wiki, beside the local ones that a dump lists.
_CANONICAL = {
    "media": -2,
    "special": -1,
    "talk": 1,
    "user": 2,
    "user talk": 3,
    "project": 4,
    "wikipedia": 4,
    "wp": 4,
    "file": FILE,
    "image": FILE,
    "template": TEMPLATE,
    "help": 12,
    "category": CATEGORY,
}
# Wikis' language codes that we spell otherwise.
_OUR_CODES = {"nb": "no", "simple": "en"}
_BASE = re.compile(r"(https?://\S+?(?:/wiki/|[?&]title=|/index\.php/)|https?://\S+/)(\S*)")
_REDIRECT = re.compile(r"\s*#[^\W\d]+\s*:?\s*\[\[([^\[\]|]+)")


@dataclass(frozen=True)
class Site:
    """What a dump says about its wiki."""

    name: str
    language: str
    url: str
    """The start of every page's address, or empty if the dump gives none."""
    main_page: str
    namespaces: dict[str, int]
    """By name in lower case."""
    capitalises: bool

    def split(self, title: str) -> tuple[int, str]:
        """A title as anyone may write it, as its namespace and its one true name."""
        name = " ".join(title.partition("#")[0].replace("_", " ").split()).lstrip(": ")
        prefix, colon, rest = name.partition(":")
        namespace = self.namespaces.get(prefix.rstrip().lower(), ARTICLE) if colon else ARTICLE
        if namespace != ARTICLE:
            name = rest.lstrip()
        return namespace, name[:1].upper() + name[1:] if self.capitalises else name


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    redirect: str | None


def read_site(path: Path) -> Site:
    with _opened(path) as (stream, _):
        start = stream.read(1 << 17)
    header = start.partition(b"<page>")[0].partition(b"</mediawiki>")[0]
    if b"<mediawiki" not in header[:1000]:
        raise GistmapError(
            f"{path} is not a MediaWiki XML export (plain, bz2 or gz).\n"
            "Get one with `gistmap wikipedia download WIKI`."
        )
    root = _parse(header + b"</mediawiki>", path)
    base = _BASE.fullmatch(root.findtext("{*}siteinfo/{*}base", "").strip())
    local = {
        each.text.lower(): int(each.attrib["key"])
        for each in root.iterfind(".//{*}namespace")
        if each.text and each.get("key", "").removeprefix("-").isdecimal()
    }
    tag = root.get("{http://www.w3.org/XML/1998/namespace}lang", "")
    language, *_ = [*re.findall("[a-z]+", tag.lower()), "en"]
    return Site(
        name=root.findtext(".//{*}dbname") or root.findtext(".//{*}sitename") or "wiki",
        language=_OUR_CODES.get(language, language),
        url=base[1] if base else "",
        main_page=unquote(base[2]).replace("_", " ") if base else "",
        namespaces=_CANONICAL | local,
        capitalises=root.findtext(".//{*}case") != "case-sensitive",
    )


def read_blocks(path: Path, advance: Callable[[int], object]) -> Generator[bytes, None, None]:
    """Runs of whole `<page>` elements. `advance` is told the bytes of the file that are done."""
    with _opened(path) as (stream, position):
        rest, done = b"", 0
        while fresh := stream.read(BLOCK_BYTES):
            # Inside a page's text every "<" is escaped, so this tag can only be the real one.
            pages, end, rest = (rest + fresh).rpartition(b"</page>")
            if end:
                yield pages[pages.find(b"<page>") :] + end
            if len(rest) > _LARGEST_PAGE:
                raise GistmapError(
                    f"{path} has a page of over {_LARGEST_PAGE >> 20} MB, as a dump of whole "
                    "histories does. Use a dump of current revisions."
                )
            reached = position()
            advance(reached - done)
            done = reached
    if not rest.rstrip().endswith(b"</mediawiki>") or b"<page>" in rest:
        raise _damaged(path, "it ends early")


def parse_pages(block: bytes, path: Path) -> Iterator[Page]:
    """The last revision of each page that holds wikitext."""
    for page in _parse(b"<pages>" + block + b"</pages>", path):
        revisions = page.findall("revision")
        if not revisions or revisions[-1].findtext("model", "wikitext") != "wikitext":
            continue
        text = revisions[-1].findtext("text", "")
        # Early schemas do not mark a redirect, or do not give its target.
        marked, written = page.find("redirect"), _REDIRECT.match(text)
        redirect = marked.get("title") if marked is not None else None
        yield Page(page.findtext("title", ""), text, redirect or (written[1] if written else None))


def _parse(xml: bytes, path: Path) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(xml)
    except ElementTree.ParseError as error:
        raise _damaged(path, f"bad XML: {str(error).partition(':')[0]}") from None


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BufferedIOBase, Callable[[], int]]]:
    """The XML, and a function that says how much of the file has been read."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise GistmapError(f"Cannot read the dump {path}: {error.strerror}.") from None
    with file:
        try:
            if file.peek().startswith(b"BZh"):
                yield bz2.BZ2File(file), file.tell
            elif file.peek().startswith(b"\x1f\x8b"):
                yield gzip.GzipFile(fileobj=file), file.tell
            else:
                yield file, file.tell
        except (OSError, EOFError, zlib.error):
            raise _damaged(path, "it does not decompress") from None


def _damaged(path: Path, why: str) -> GistmapError:
    return GistmapError(f"The dump {path} is truncated or damaged ({why}). Download it again.")
