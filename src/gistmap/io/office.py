"""The text of Word, PowerPoint, OpenDocument and RTF files.

Each function returns one string, with a blank line between paragraphs and a form feed between
pages or slides. Worker processes import this module, so it loads nothing heavy.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from gistmap.io.limits import FILE_BYTES, Unreadable, check_zip
from gistmap.io.markup import tidy_paragraphs

_OFFICE_MARKS = {"p": "\n\n", "tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFFICE_SKIPPED = {"Fallback", "moveFrom", "del", "rt", "pPr"}
"""A text box's second copy, removed text, the reading aid above ruby text, and tab stops."""
_SLIDE_MARGINS = {"sldNum", "dt", "ftr", "hdr"}
_OPEN_MARKS = {"p": "\n\n", "h": "\n\n", "s": " ", "tab": " ", "line-break": "\n"}
_OPEN_PAGES = {"soft-page-break", "page"}
_OPEN_SKIPPED = {"tracked-changes", "annotation", "note", "ruby-text", "binary-data", "desc"}
_OPEN_SKIPPED |= {"page-number", "footer", "header", "date-time"}


def docx_text(content: bytes) -> str:
    """The visible body with its tables and text boxes, and tracked changes as if accepted."""
    archive = _archive(content)
    main = _linked(archive, "", "officeDocument")[0]
    body = fromstring(archive.read(main)).find("{*}body")
    if body is None:
        raise Unreadable("not a Word file, whatever its name says")
    styles = (fromstring(archive.read(name)) for name in _linked(archive, main, "styles"))
    hidden = {_attribute(it, "styleId") for each in styles for it in each if _is_hidden(it, set())}
    for run in body.findall(".//{*}r"):
        if _is_hidden(run, hidden):
            run.clear()
    # Word notes where it last broke the pages; other writers leave only the forced breaks.
    forced = {node for node in body.findall(".//{*}br") if "page" in node.attrib.values()}
    page_breaks = set(body.findall(".//{*}lastRenderedPageBreak")) or forced
    return "".join(_office_pieces(body, page_breaks)).strip("\n ")


def pptx_text(content: bytes) -> str:
    """Each slide and then its speaker notes, without slide numbers, dates and footers."""
    archive = _archive(content)
    main = _linked(archive, "", "officeDocument")[0]
    links = _links(archive, main, "slide")
    pages = []
    for entry in fromstring(archive.read(main)).findall("{*}sldIdLst/{*}sldId"):
        slide = next(links[value] for value in entry.attrib.values() if value in links)
        names = [slide, *_linked(archive, slide, "notesSlide")]
        pages.append("".join(_slide_text(fromstring(archive.read(name))) for name in names))
    return "\f".join(map(tidy_paragraphs, pages))


def open_document_text(content: bytes) -> str:
    """The body of an odt or odp file, without comments, footnotes and deleted text."""
    archive = _archive(content)
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise Unreadable("encrypted; save it without a password")
    bodies = fromstring(archive.read("content.xml")).findall("{*}body")
    text = "".join(piece for body in bodies for piece in _open_pieces(body))
    return "\f".join(map(tidy_paragraphs, text.lstrip().split("\f")))


def rtf_text(content: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    # The space keeps striprtf from adding each link's address to the text.
    source = content.decode("cp1252", "replace").replace("\\fldinst{", "\\fldinst {")
    text = rtf_to_text(re.sub(r"\\par\b", r"\\par\\par", source), errors="replace")
    # RTF writes an emoji as two UTF-16 units.
    return tidy_paragraphs(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_zip(archive, FILE_BYTES)
    return archive


def _links(archive: zipfile.ZipFile, origin: str, kind: str) -> dict[str, str]:
    """The archive's files that `origin` has a relationship of this kind to, by its id."""
    folder, name = posixpath.split(origin)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.namelist():
        return {}
    return {
        link.get("Id", ""): posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        for link in fromstring(archive.read(listing))
        if link.get("Type", "").endswith(f"/{kind}") and (target := link.get("Target"))
    }


def _linked(archive: zipfile.ZipFile, origin: str, kind: str) -> list[str]:
    return list(_links(archive, origin, kind).values())


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attribute(node: Element, name: str) -> str | None:
    return next((value for key, value in node.attrib.items() if _local(key) == name), None)


def _is_hidden(node: Element, hidden_styles: set[str | None]) -> bool:
    """Whether a run or a style is formatted as hidden text."""
    if (vanish := node.find("{*}rPr/{*}vanish")) is not None:
        return _attribute(vanish, "val") not in ("0", "false", "off")
    return any(_attribute(it, "val") in hidden_styles for it in node.findall("{*}rPr/{*}rStyle"))


def _slide_text(slide: Element) -> str:
    for shape in slide.findall(".//{*}sp"):
        if any(it.get("type") in _SLIDE_MARGINS for it in shape.findall(".//{*}ph")):
            shape.clear()
    return "".join(_office_pieces(slide, set()))


def _office_pieces(parent: Element, page_breaks: set[Element]) -> Iterator[str]:
    for node in parent:
        tag = _local(node.tag)
        if tag not in _OFFICE_SKIPPED:
            text = node.text if tag == "t" else _OFFICE_MARKS.get(tag)
            yield "\f" if node in page_breaks else text or ""
            yield from _office_pieces(node, page_breaks)


def _open_pieces(parent: Element) -> Iterator[str]:
    yield re.sub(r"\s+", " ", parent.text or "")
    for node in parent:
        tag = _local(node.tag)
        if tag not in _OPEN_SKIPPED:
            yield "\f" if tag in _OPEN_PAGES else _OPEN_MARKS.get(tag, "")
            yield from _open_pieces(node)
        yield re.sub(r"\s+", " ", node.tail or "")
