"""The report as one Excel workbook: the findings and the method, then every table."""

import os
import re
from typing import Any

from gistmap.analysis.findings import find_findings
from gistmap.analysis.scores import score_table
from gistmap.analysis.table import document_tables, summary_tables
from gistmap.io import workbook
from gistmap.io.atomic import atomic_file
from gistmap.model.result import Result
from gistmap.report.methods import methods_paragraph
from gistmap.report.privacy import anonymised, shown_scores
from gistmap.report.summary import title

_SHEETS = {
    "topics": "How many documents each topic has. share_low and share_high are the interval of "
    "its share; stability, from 0 to 1, is how much of it recurs on other samples.",
    "scores": "The mean score of each topic's documents. effect is the difference that goes with "
    "the topic, between low and high; impact is the effect times the topic's share.",
    "trends": "Each topic's share in the first and the last third of the documents.",
    "topics_over_time": "Each topic's share in each period.",
    "groups": "Each topic's share in each group, and in the other documents.",
    "agreement": "How far the model agrees with the rows that were coded beforehand.",
    "to_check": "The rows most worth checking next.",
    "documents": "Every row of the input, with its topic.",
    "mentions": "Every mention of a topic, with its tone and the document's own words.",
    "codes": "For each document, 1 under every topic that it mentions.",
}
_TOPICS_START = "topic name size share share_low share_high positive negative stability"
_FORMATS = {
    "0.0%": r".*share.*|(early|late)_(low|high)",
    "#,##0": r".*documents|size|total|positive|negative",
    "#,##0.00": r"(complaint_|praise_)?(mean|effect|low|high)|stability|precision|recall|kappa",
    "#,##0.000": r".*impact",
    '[<0.001]"<0.001";0.000': r".*p_value",
}
"""Excel's number formats, each with the names of the columns that take it."""


def write_workbook(result: Result, path: str | os.PathLike[str]) -> None:
    """For any run. One that leaves the texts out of its report leaves them out of this too."""
    with_text = result.settings.output.report_text
    result = result if with_text else anonymised(result)
    tables = summary_tables(result)
    topics = tables["topics"].column_names
    order = [it for it in dict.fromkeys([*_TOPICS_START.split(), *topics]) if it in topics]
    tables["topics"] = tables["topics"].select(
        [it for it in order if with_text or "example" not in it]
    )
    if scores := shown_scores(result):
        tables["scores"] = score_table(result, scores)
    if not with_text:
        tables.pop("to_check", None)
    formats = {name: _formats(table) for name, table in tables.items()}
    if with_text and result.corpus_counts is None:  # else the documents here are only a sample
        tables |= document_tables(result)
    sheets, contents = [], []
    for name in sorted(tables, key=list(_SHEETS).index):
        table = tables[name]
        if workbook.fits(len(table), table.num_columns):
            sheets.append(workbook.Sheet.of(table, name, formats.get(name, {})))
            contents.append(f"{name}: {_SHEETS[name]}")
        else:
            contents.append(f"The table {name} is left out, as it is too large for a sheet.")
    cover = {
        "Findings": [it.text for it in find_findings(result)],
        "Notes": list(result.notes),
        "Method": [methods_paragraph(result)],
        "Sheets": contents,
    }
    with atomic_file(path) as draft:
        workbook.write_sheets(
            sheets, draft, workbook.Cover("findings", f"Topics in {title(result)}", cover)
        )


def _formats(table: Any) -> dict[str, str]:
    return {
        name: format
        for format, names in _FORMATS.items()
        for name in table.column_names
        if re.fullmatch(names, name)
    }
