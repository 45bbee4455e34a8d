"""Joining a page's modules and style sheets into one HTML document, with no build step.

Each ES module becomes a function that returns its exports. That holds for the plain subset in
which the page is written: named imports, exported constants and functions, and no loops.
"""

import base64
import hashlib
import html
import os
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from string import Template

PAGE = Path(__file__).parent / "page"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|async function) (\[[^]]*\]|\w+))", re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)
_COMMENT = re.compile(r"^ *(?:/\*\*(?:[^*]|\*(?!/))*\*/|//.*)\n", re.MULTILINE)


def page(entry: Path, title: str, body: str = "", *, connects: bool = False) -> str:
    """The page of a module and its style sheet of the same name. Only the app's `connects`."""
    script = _script(entry)
    return Template((PAGE / "page.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        connect="connect-src 'self'; " * connects,
        styles=_styles(entry.with_suffix(".css")),
        body=body,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


@cache
def _styles(path: Path) -> str:
    return _STYLE_IMPORT.sub(lambda it: _styles(path.parent / it[1]), path.read_text("utf-8"))


@cache
def _script(entry: Path) -> str:
    sources: dict[Path, str] = {}
    imports: dict[Path, list[Path]] = {}
    waiting = [entry]
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = _COMMENT.sub("", path.read_text("utf-8"))
            imports[path] = [_beside(path, it[2]) for it in _IMPORT.finditer(sources[path])]
            waiting += imports[path]
    order = list(TopologicalSorter(imports).static_order())

    def linked(path: Path) -> str:
        exports = re.findall(r"\w+", " ".join(it[2] for it in _EXPORT.finditer(sources[path])))
        body = _IMPORT.sub(
            lambda it: f"const {it[1]} = ${order.index(_beside(path, it[2]))};",
            _EXPORT.sub(r"\1", sources[path]),
        )
        if path == entry:  # It alone may await.
            return body
        returned = ", ".join(exports)
        return f"const ${order.index(path)} = (() => {{\n{body}return {{ {returned} }};\n}})();"

    return "\n".join(map(linked, order))


def _beside(module: Path, name: str) -> Path:
    return Path(os.path.normpath(module.parent / name))
