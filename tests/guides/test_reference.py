"""The reference leaves nothing out, and the pages link to what is there."""

import dataclasses
import inspect
import re
from pathlib import Path

import click
import pytest

import gistmap
from gistmap.cli import gistmap as command
from gistmap.editing import Editable

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "reference.md").read_text("utf-8")
PAGES = ["../README.md", *(page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md"))]


def commands(group, prefix=""):
    for name, each in group.commands.items():
        if isinstance(each, click.Group):
            yield from commands(each, f"{prefix}{name} ")
        else:
            yield prefix + name, each


def section(title):
    return REFERENCE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def flags(text):
    return set(re.findall(r"`(--?[a-z][a-z-]*)", text))


def test_every_command_is_listed_with_exactly_its_options():
    rows = re.findall(r"^\| `gistmap ([a-z ]*[a-z]).*\|(.*)\|$", section("Commands"), re.M)
    listed = {name: flags(options) for name, options in rows}
    assert listed == {
        name: {
            flag
            for it in each.params
            if isinstance(it, click.Option)
            for flag in (min(it.opts, key=len), *it.secondary_opts)
        }
        for name, each in commands(command)
    }


def test_every_option_is_explained():
    options = [it for _, each in commands(command) for it in each.params]
    real = {flag for it in options if isinstance(it, click.Option) for flag in it.opts}
    assert real <= flags(section("Options"))


def test_every_public_name_is_listed():
    own = vars(gistmap.GistMap) | vars(Editable)
    names = {
        *gistmap.__all__,
        *inspect.signature(gistmap.GistMap).parameters,
        *(
            name
            for name in own
            if not re.match(r"_|set_\w+_request|get_params|model_|result_", name)
        ),
        *(field.name for field in dataclasses.fields(gistmap.Seed)),
    }
    code = " ".join(re.findall(r"`(.+?)`", section("Library")))
    assert names - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", (DOCS / page).read_text("utf-8"))
    for path, anchor in links:
        target = ((DOCS / page).parent / path if path else DOCS / page).read_text(
            "utf-8", "replace"
        )
        headings = re.findall(r"^#+ (.+)", target.lower(), re.M)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings)]
