"""Putting the page together: markup, styles, script and data in one file."""

import base64
import hashlib
import html
import json
import os
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from gistmap.analysis.crossing import places
from gistmap.analysis.groups import compare_groups
from gistmap.analysis.trends import find_trends
from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.atomic import atomic_file, write_export
from gistmap.model.result import Result
from gistmap.report import packing, summary
from gistmap.report.geography import DARK, LIGHT, Geography, survey
from gistmap.report.privacy import anonymised
from gistmap.report.workbook import write_workbook

# Joined in this order into one scope, so a file may use at once only what those before it define.
_SCRIPTS = """dom format data topics search state download points labels map gestures charts
corrections documents panel overview time groups about main"""
_STYLES = "base layout overview map panel views print"
_STATUSES = {"ok": 0, "no_fit": 1, "empty": 2}
_UNREADABLE = 3
_PAGE_BYTES = 300_000


def render(result: Result, limits: packing.Limits = packing.FILE) -> str:
    """The report as one HTML document that needs no network."""
    result = result if result.settings.output.report_text else anonymised(result)
    about, columns, pieces = _contents(result, limits)
    script = "\n".join(_source(f"{name}.js") for name in _SCRIPTS.split())
    data = [("columns", columns), *(("texts", piece) for piece in pieces)]
    return Template(_source("page.html")).substitute(
        title=html.escape(summary.title(result)),
        styles="\n".join(_source(f"{name}.css") for name in _STYLES.split()),
        plain_findings="".join(f"<li>{html.escape(it['text'])}</li>" for it in about["findings"]),
        plain_topics=_plain_topics(result),
        # Without "<", nothing in a string can end the element.
        summary=json.dumps(about, separators=(",", ":")).replace("<", "\\u003c"),
        data="\n".join(f'<script type="text/plain" class="{k}">{v}</script>' for k, v in data),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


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


def _contents(result: Result, limits: packing.Limits) -> tuple[dict[str, Any], str, list[str]]:
    """The summary, the documents' numbers, and the pieces of their texts."""
    geography, trends, groupings = survey(result), find_trends(result), compare_groups(result)
    rows = packing.choose_rows(geography.topic_of_row, limits.documents)
    if not result.settings.output.report_text:
        # In input order, a point could be traced to its row.
        rows = rows[np.lexsort((geography.topic_of_row[rows], *geography.positions[rows].T))]
    columns = _document_columns(result, geography, rows)
    columns |= {"period": trends.periods.of_row[rows] + 1} if trends else {}
    columns |= {f"group{at}": grouping.of_row[rows] for at, grouping in enumerate(groupings)}
    about = summary.describe_run(result) | {
        "topics": summary.describe_topics(result, geography),
        "time": trends and summary.describe_trends(trends),
        "groups": [summary.describe_grouping(grouping) for grouping in groupings],
        "held": len(rows),
        "palette": {"light": LIGHT.split(), "dark": DARK.split()},
    }
    pieces = []
    if result.settings.output.report_text:
        spent = _PAGE_BYTES + len(json.dumps(about)) + 2 * len(rows) * len(columns)
        texts = packing.pack_texts(result, rows, max(limits.file_bytes - spent, _PAGE_BYTES))
        columns |= {"row": rows + 1, "shortened": texts.shortened}
        about["text"], pieces = summary.describe_texts(result, texts), texts.pieces
    return about | {"columns": list(columns)}, packing.pack_columns(columns), pieces


def _document_columns(result: Result, geography: Geography, rows: Array) -> dict[str, Array]:
    """Where a value can be missing, it is stored plus one."""
    x, y = np.nan_to_num(geography.positions[rows] * 65534 + 1).T
    return {
        "x": x,
        "y": y,
        "topic": geography.topic_of_row[rows],
        "second": places([topic.id for topic in result.topics], result.labelling.second[rows]),
        "subtopic": result.labelling.subtopics[rows] + 1,
        "confidence": np.rint(np.nan_to_num(result.labelling.main["confidence"][rows]) * 1000),
        "status": np.array(
            [_STATUSES.get(result.labelling.status[r], _UNREADABLE) for r in rows.tolist()]
        ),
    }


def _plain_topics(result: Result) -> str:
    """For viewers that run no script, such as the preview of a mail attachment."""
    rows = (
        (topic.name, f"{topic.size:,}", f"{topic.share:.1%}", ", ".join(topic.keywords[:8]))
        for topic in result.topics
    )
    return "".join(
        "<tr>" + "".join(f'<td dir="auto">{html.escape(cell)}</td>' for cell in row) + "</tr>"
        for row in rows
    )


def _source(name: str) -> str:
    return (files("gistmap.report") / "page" / name).read_text(encoding="utf-8")
