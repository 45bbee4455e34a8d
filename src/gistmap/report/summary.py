"""What the page says of the run as a whole. Every count here is of all documents."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from gistmap import __version__
from gistmap.analysis.chance import ratio, share_interval
from gistmap.analysis.crossing import places
from gistmap.analysis.findings import find_findings
from gistmap.analysis.groups import Grouping
from gistmap.analysis.scores import Scores
from gistmap.analysis.stability import stability
from gistmap.analysis.trends import Trends
from gistmap.arrays import Array
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.report.geography import Geography, densest_spots
from gistmap.report.methods import methods_paragraph
from gistmap.report.packing import Texts
from gistmap.report.privacy import shown_scores

_MOST_LISTED = 20
_LONGEST_PASSAGE = 400


def title(result: Result) -> str:
    """A file's name may be a person's."""
    return result.documents.source if result.settings.output.report_text else "documents"


def describe_run(result: Result) -> dict[str, Any]:
    with_text = result.settings.output.report_text
    statuses = result.counts.statuses
    # A reason may name a file, and a passage is part of a document.
    reasons = [pair for pair in statuses.most_common() if pair[0].startswith("unreadable")]
    passages = [(passage[:_LONGEST_PASSAGE], count) for passage, count in result.set_aside]
    return {
        "title": title(result),
        "run": result.fingerprint,
        "total": statuses.total(),
        "answers": result.counts.answers,
        "tabled": len(result.labelling.topics),
        "changes": result.changes,
        "empty": statuses["empty"],
        "unreadable": sum(count for _, count in reasons),
        "reasons": reasons[:_MOST_LISTED] if with_text else [],
        "setAside": bool(passages),
        "passages": passages[:_MOST_LISTED] if with_text else [],
        "notes": result.notes,
        "language": result.featurizer.language,
        "command": _command(result),
        "settings": _settings(result),
        "findings": [asdict(finding) for finding in find_findings(result)],
        "methods": methods_paragraph(result),
        "scores": [describe_scores(scores) for scores in shown_scores(result)],
    }


def describe_topics(result: Result, geography: Geography) -> list[dict[str, Any]]:
    ids = [part.id for topic in result.topics for part in topic.subtopics]
    spots = densest_spots(geography.positions, places(ids, result.labelling.subtopics), len(ids))
    spot_of = dict(zip(ids, _spots(spots), strict=True))
    sizes = np.array([topic.size for topic in result.topics], int)
    intervals = _numbers(np.column_stack(share_interval(sizes, result.counts.answers)))
    return [
        {
            "id": topic.id,
            "name": topic.name,
            "size": topic.size,
            "interval": interval,
            "stability": stable,
            "keywords": topic.keywords,
            "examples": topic.examples if result.settings.output.report_text else [],
            "parent": topic.parent,
            "parentName": topic.parent_name,
            "subtopics": [
                {
                    "id": it.id,
                    "name": it.name,
                    "size": it.size,
                    "keywords": it.keywords,
                    "at": spot_of[it.id],
                }
                for it in topic.subtopics
            ],
            "senses": topic.senses,
            "articles": [asdict(link) for link in topic.articles],
            "categories": [asdict(link) for link in topic.categories],
            "summary": topic.summary,
            "namedByUser": topic.named_by_user,
            "colour": colour,
            "at": spot,
        }
        for topic, colour, spot, interval, stable in zip(
            result.topics,
            geography.colours,
            _spots(geography.anchors),
            intervals,
            _numbers(stability(result)),
            strict=True,
        )
    ]


def describe_trends(trends: Trends) -> dict[str, Any]:
    return {
        "unit": trends.periods.unit,
        "starts": trends.periods.starts.astype(np.int64).tolist(),
        **_shares(trends.counts, trends.totals),
        "partial": trends.periods.partial.tolist(),
        "thirds": trends.thirds.tolist(),
        "verdicts": trends.verdicts,
        "crowdedOut": trends.crowded_out.tolist(),
        "early": _numbers(ratio(*trends.early)),
        "late": _numbers(ratio(*trends.late)),
        "earlyInterval": _numbers(np.column_stack(share_interval(*trends.early))),
        "lateInterval": _numbers(np.column_stack(share_interval(*trends.late))),
        "peaks": trends.peaks.tolist(),
    }


def describe_grouping(grouping: Grouping) -> dict[str, Any]:
    return {
        "column": grouping.column,
        "values": grouping.values,
        **_shares(grouping.counts, grouping.totals),
        "differences": grouping.differences.tolist(),
    }


def describe_scores(scores: Scores) -> dict[str, Any]:
    """Under `effects`, for `mention` and perhaps `complaint` and `praise`: lists by topic."""
    fields = ("documents", "mean", "effect", "low", "high", "impact", "difference")
    return {
        "column": scores.column,
        "documents": scores.documents,
        "unscored": scores.unscored,
        "mean": _numbers(np.array(scores.mean)),
        "labels": scores.scale.labels,
        "adjusted": scores.is_adjusted,
        "effects": {
            kind: {name: _numbers(getattr(effects, name)) for name in fields}
            for kind, effects in scores.effects.items()
        },
    }


def describe_texts(result: Result, texts: Texts) -> dict[str, Any]:
    return {
        "cells": texts.cell_names,
        "kept": texts.kept_characters,
        "shortened": int(texts.shortened.sum()),
        "hasIds": bool(result.documents.id_column),
    }


def _shares(counts: Array, totals: Array) -> dict[str, Any]:
    """Counts by topic and column, the columns' documents, and the intervals of the shares."""
    low, high = (_numbers(it, 4) for it in share_interval(counts, totals))
    return {"counts": counts.tolist(), "totals": totals.tolist(), "low": low, "high": high}


def _numbers(values: Array, decimals: int = 5) -> Any:
    """As lists for JSON, which has null and no NaN."""
    rounded = np.array(values.round(decimals), object)
    rounded[np.isnan(values)] = None
    return rounded.tolist()


def _spots(anchors: Array) -> list[list[float] | None]:
    return [None if np.isnan(spot[0]) else spot for spot in anchors.round(4).tolist()]


def _command(result: Result) -> str:
    settings, documents, usual = result.settings.flat(), result.documents, Settings().flat()
    # The text of a part is a column of ours.
    options = [("--text", column) for column in documents.text_columns if not settings["split"]]
    # Not a detected id: naming it would change what an update skips.
    options += [("--id", settings["id_column"])] if settings["id_column"] else []
    for name in ("split", "n_topics", "method", "encoder", "language", "detail", "seed", "wordnet",
                 "wikipedia", "date", "date_order", "sample"):  # fmt: skip
        if (value := settings[name]) != usual[name]:
            flag = "-k" if name == "n_topics" else "--" + name.replace("_", "-")
            options.append((flag, str(value)))
    options += [("--group", column) for column in settings["groups"]]
    options += [("--score", column) for column in settings["scores"]]
    options += [("--param", f"{name}={value}") for name, value in settings["params"].items()]
    words = [word for option in options for word in option]
    words += ["--seed-topics", "FILE"] * bool(result.seeds)
    words += ["--stop-words", "FILE"] * bool(settings["stop_words"])
    words += ["--assign-all"] * settings["assign_all"] + ["--no-text"] * (
        not settings["report_text"]
    )
    return shlex.join(["gistmap", "cluster", title(result), *words])


def _settings(result: Result) -> list[tuple[str, str]]:
    settings, encoder = result.settings.flat(), result.featurizer.encoder
    rows = {
        "Method": settings["method"],
        "Number of topics": str(settings["n_topics"] or "chosen from the documents"),
        "Encoder": Path(encoder.name).name if encoder else "none",
        "Language": result.featurizer.language,
        "Stop words": ", ".join(settings["stop_words"]),
        "Seed topics": ", ".join(seed.name for seed in result.seeds),
        "Random seed": str(settings["seed"]),
        "Version": f"gistmap {__version__}",
    }
    return [(name, value) for name, value in rows.items() if value]
