"""Word, PowerPoint, OpenDocument, RTF and Outlook files."""

import io
import struct
import zipfile

import pytest

from gistmap import read


def package(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def links(*targets):
    each = (
        f'<Relationship Id="r{number}" Type="links/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets)
    )
    return f"<Relationships>{''.join(each)}</Relationships>"


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        (
            "<r><ruby><rt><r><t>かんじ</t></r></rt><rubyBase><r><t>漢字</t></r></rubyBase></ruby></r>",
            "漢字",
        ),
        ("<r><t>Seen</t></r><r><rPr><vanish/></rPr><t> not</t></r>", "Seen"),
        ('<r><t>Seen</t></r><r><rPr><rStyle val="Secret"/></rPr><t> not</t></r>', "Seen"),
        ('<r><rPr><rStyle val="Secret"/><vanish val="0"/></rPr><t>Seen</t></r>', "Seen"),
        ("<pPr><rPr><vanish/></rPr></pPr><r><t>Left</t><ptab/><t>Right</t></r>", "Left Right"),
    ],
    ids=["ruby", "hidden", "hidden by a style", "shown again", "ptab"],
)
def test_word_gives_what_a_reader_sees(load_text, paragraph, text):
    files = {
        "_rels/.rels": links(("officeDocument", "word/document.xml")),
        "word/_rels/document.xml.rels": links(("styles", "styles.xml")),
        "word/styles.xml": '<styles><style styleId="Secret"><rPr><vanish/></rPr></style></styles>',
        "word/document.xml": f"<document><body><p>{paragraph}</p></body></document>",
    }
    assert load_text(package(files), "a.docx").texts == [text]


def slide(*shapes):
    each = (f'<sp><ph type="{kind}"/><p><r><t>{text}</t></r></p></sp>' for kind, text in shapes)
    return f"<sld>{''.join(each)}</sld>"


def test_slides_come_in_the_order_shown_with_their_notes(load_text):
    files = {
        "_rels/.rels": links(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": '<p><sldIdLst><sldId id="r1"/><sldId id="r0"/></sldIdLst></p>',
        "ppt/_rels/presentation.xml.rels": links(("slide", "s/1.xml"), ("slide", "s/2.xml")),
        "ppt/s/1.xml": slide(("title", "Costs"), ("sldNum", "2"), ("ftr", "Shop Ltd")),
        "ppt/s/2.xml": slide(("title", "Plan"), ("body", "A new roof")),
        "ppt/s/_rels/2.xml.rels": links(("notesSlide", "../notes.xml")),
        "ppt/notes.xml": slide(("body", "Say why")),
    }
    texts = load_text(package(files), "a.pptx", split="page").texts
    assert texts == ["Plan\n\nA new roof\n\nSay why", "Costs"]


def test_open_document(load_text):
    body = (
        "<tracked-changes><p>Deleted</p></tracked-changes><h>Plan</h>"
        "<p>A<s/><span>new</span> roof<note><p>A footnote</p></note>.<line-break/>Soon"
        "<annotation><p>Really?</p></annotation>.</p>"
    )
    files = {"META-INF/manifest.xml": "", "content.xml": f"<d><body>{body}</body></d>"}
    assert load_text(package(files), "a.odt").texts == ["Plan\n\nA new roof.\nSoon."]


def test_rich_text(load_text):
    content = (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}\'c4\'e0 \u-10179?\u-8704?\par "
        r'{\field{\*\fldinst{HYPERLINK "https://example.com"}}{\fldrslt{\ul A link}}} here}'
    )
    assert load_text(content, "a.rtf").texts == ["Да 😀\n\nA link here"]


def compound_file(streams):
    """An OLE file of four sectors: allocation table, directory, small streams and their table."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, sibling, child, start, size):
        label = f"{name}\0".encode("utf-16-le")
        fields = (label, len(label), kind, 1, free, sibling, child, start, size)
        return struct.pack("<64sHBB3I36xIQ", *fields)

    def table(*chain):
        return struct.pack("<128I", *chain, *[free] * (128 - len(chain)))

    entries = [entry("Root Entry", 5, free, 1, 2, 512)]
    for at, (name, data) in enumerate(streams.items()):
        entries.append(entry(name, 2, at + 2 if at < 2 else free, free, 2 * at, len(data)))
    small = b"".join(data.ljust(128, b"\0") for data in streams.values())
    fields = (62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, 3, 1, end, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10I", *fields)
    sectors = [table(0xFFFFFFFD, end, end, end), b"".join(entries), small.ljust(512, b"\0")]
    return header.ljust(512, b"\xff") + b"".join(sectors) + table(1, end, 3, end, 5, end)


def test_an_outlook_message(load_text):
    properties = [(0x0037001F, 0), (0x1000001F, 0), (0x00390040, 133540164000000000)]
    streams = {
        "__properties_version1.0": bytes(32)
        + b"".join(struct.pack("<IIQ", tag, 0, value) for tag, value in properties),
        "__substg1.0_0037001F": "Grüße".encode("utf-16-le"),
        "__substg1.0_1000001F": "My card is lost.\r\nPlease help, and block the card.".encode(
            "utf-16-le"
        ),
    }
    documents = load_text(compound_file(streams), "a.msg")
    assert documents.texts == ["Grüße\n\nMy card is lost.\nPlease help, and block the card."]
    assert documents.column("date") == ["2024-03-04T09:00:00+00:00"]


@pytest.mark.parametrize("suffix", ["docx", "pptx", "odt", "msg"])
@pytest.mark.parametrize("content", [b"PK\x03\x04cut", b"\xd0\xcf\x11\xe0cut"])
def test_a_damaged_file_is_listed(tmp_path, suffix, content):
    (tmp_path / f"a.{suffix}").write_bytes(content)
    documents = read(tmp_path)
    assert (documents.texts, list(documents.problems)) == ([""], [0])
