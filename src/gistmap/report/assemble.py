"""Putting the report together: the page and a result's data in one file."""

import html
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gistmap.errors import GistmapError
from gistmap.io.atomic import atomic_file, write_export
from gistmap.model.result import Result
from gistmap.report import bundle, packing, summary
from gistmap.report.columns import held_rows, pack_tables
from gistmap.report.privacy import anonymised
from gistmap.report.workbook import write_workbook

_PAGE_BYTES = 300_000


def render(result: Result, limits: packing.Limits = packing.FILE) -> str:
    """The report as one HTML document that needs no network."""
    result = result if result.settings.output.report_text else anonymised(result)
    rows, about, texts = held_rows(result, limits), summary.describe_run(result), None
    tables = pack_tables(result, rows)
    if result.settings.output.report_text:
        spent = _PAGE_BYTES + len(json.dumps([about, tables])) + len(rows)
        texts = packing.pack_texts(result, rows, max(limits.file_bytes - spent, _PAGE_BYTES))
    # Without "<", nothing in a string can end the element.
    data = json.dumps(contents(about, tables, texts), separators=(",", ":")).replace("<", "\\u003c")
    pieces = texts.pieces if texts else []
    body = [
        _without_script(result, about),
        f'<script type="application/json" id="contents">{data}</script>',
        *(f'<script type="text/plain" class="texts">{piece}</script>' for piece in pieces),
    ]
    return bundle.page(bundle.PAGE / "main.js", f"Topics in {about['title']}", "\n".join(body))


def contents(
    about: dict[str, Any], tables: dict[str, Any], texts: packing.Texts | None
) -> dict[str, Any]:
    """`Contents` of `page/types.d.ts`: all that the page needs but the texts themselves."""
    text = texts and {
        "cells": texts.cell_names,
        "kept": texts.kept_characters,
        "shortened": int(texts.shortened.sum()),
        "hasIds": texts.has_ids,
    }
    shortened = packing.pack_columns({"shortened": texts.shortened if texts else np.zeros(0)})
    held = tables["docs"]["length"]
    return tables | {"summary": about | {"held": held, "text": text}, "shortened": shortened}


def write_report(result: Result, path: str | os.PathLike[str]) -> None:
    page = render(result).encode(errors="replace")
    with atomic_file(path) as draft:
        draft.write_bytes(page)


def export_report(
    result: Result, path: Path, *, text: bool = True, overwrite: bool = False
) -> None:
    """Write a report by itself: a workbook, or a page that a later one may replace."""
    if not text:
        result = replace(result, settings=result.settings.changed(report_text=False))
    if path.suffix.lower() != ".xlsx":
        write_export(path, render(result).encode(errors="replace"), overwrite=overwrite)
    elif path.exists() and not overwrite:
        raise GistmapError(f"{path} already exists. Choose another name, or give overwrite=True.")
    else:
        write_workbook(result, path)


def notebook_html(result: Result) -> str:
    """A smaller report, in a frame from which it cannot reach the notebook."""
    page = html.escape(render(result, packing.NOTEBOOK))
    return (
        '<iframe title="Topic report" style="width:100%;height:720px;border:1px solid #8884" '
        'sandbox="allow-scripts allow-forms allow-downloads allow-popups" '
        f'srcdoc="{page}"></iframe>'
    )


def _without_script(result: Result, about: dict[str, Any]) -> str:
    """For viewers that run no script, such as the preview of a mail attachment."""
    rows = (
        (topic.name, f"{topic.size:,}", f"{topic.share:.1%}", ", ".join(topic.keywords[:8]))
        for topic in result.topics
    )
    cells = ("".join(f'<td dir="auto">{html.escape(it)}</td>' for it in row) for row in rows)
    findings = (html.escape(it["text"]) for it in about["analysis"]["findings"])
    return f"""<noscript>
<h1>Topics in <bdi>{html.escape(about["title"])}</bdi></h1>
<p>Open this file in a web browser for the map, the documents and search.</p>
<ul>{"".join(f"<li>{it}</li>" for it in findings)}</ul>
<table>
<thead><tr><th>Topic</th><th>Documents</th><th>Share</th><th>Keywords</th></tr></thead>
<tbody>{"".join(f"<tr>{it}</tr>" for it in cells)}</tbody>
</table>
</noscript>"""
