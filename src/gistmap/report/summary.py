"""What the page says of the run as a whole. Every count here is of all documents."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from gistmap import __version__
from gistmap.analysis.agreement import agreement_tables
from gistmap.analysis.chance import ratio, share_interval
from gistmap.analysis.crossing import Rows
from gistmap.analysis.findings import find_findings
from gistmap.analysis.groups import Grouping, compare_groups
from gistmap.analysis.periods import Periods
from gistmap.analysis.scores import Scores, explain_scores
from gistmap.analysis.stability import UNSTABLE, stability
from gistmap.analysis.trends import Trends, find_trends
from gistmap.arrays import Array
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.model.topic import Node
from gistmap.report.geography import DARK, LIGHT, survey
from gistmap.report.methods import methods_paragraph
from gistmap.report.privacy import shown_scores

_MOST_LISTED = 20
_LONGEST_PASSAGE = 400


def title(result: Result) -> str:
    """A file's name may be a person's."""
    return result.documents.source if result.settings.output.report_text else "documents"


def describe_run(result: Result) -> dict[str, Any]:
    """A `Summary` of `page/types.d.ts`, but for what the page holds of the documents."""
    with_text = result.settings.output.report_text
    statuses, trends = result.counts.statuses, find_trends(result)
    groupings = compare_groups(result)
    # A reason may name a file, and a passage is part of a document.
    reasons = [pair for pair in statuses.most_common() if pair[0].startswith("unreadable")]
    passages = [(passage[:_LONGEST_PASSAGE], count) for passage, count in result.set_aside]
    return {
        "title": title(result),
        "total": statuses.total(),
        "answers": result.counts.answers,
        "tabled": len(result.documents),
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
        "methods": methods_paragraph(result),
        "hasMentions": result.has_mentions,
        "unstableBelow": UNSTABLE,
        "nodes": _describe_nodes(result),
        "analysis": _analysis(result, None, trends, groupings),
        "time": trends and _describe_periods(trends.periods),
        "groups": [{"column": it.column, "values": it.values} for it in groupings],
        "agreement": _describe_agreement(result),
        "palette": {"light": LIGHT.split(), "dark": DARK.split()},
    }


def describe_selection(result: Result, rows: Array) -> dict[str, Any]:
    """The findings, trends, group differences and effects of some documents."""
    return _analysis(result, rows, find_trends(result, rows), compare_groups(result, rows))


def node_order(result: Result) -> list[int]:
    """The ids by which the page's lists go: the topics, largest first, then the other nodes."""
    others = [node.id for node in result.tree.nodes.values() if not node.is_topic]
    return [topic.id for topic in result.topics] + others


def _analysis(
    result: Result, rows: Rows, trends: Trends | None, groupings: list[Grouping]
) -> dict[str, Any]:
    scores = shown_scores(result) if rows is None else explain_scores(result, rows)
    return {
        "findings": [asdict(finding) for finding in find_findings(result, rows)],
        "trends": trends and _describe_trends(trends),
        "groups": [
            {name: getattr(it, name).tolist() for name in ("counts", "totals", "differences")}
            for it in groupings
        ],
        "scores": [_describe_scores(it) for it in scores],
    }


def _describe_nodes(result: Result) -> list[dict[str, Any]]:
    """In `node_order`, and last a stand-in for no topic."""
    tree, counts, geography = result.tree, result.counts, survey(result)

    def describe(node: Node, level: str) -> dict[str, Any]:
        return {
            "id": node.id,
            "level": level,
            "above": node.above,
            "name": node.name,
            "description": node.summary or node.description,
            "keywords": node.keywords,
            "senses": node.senses,
            "articles": [asdict(link) for link in node.articles],
            "categories": [asdict(link) for link in node.categories],
            "isGeneral": node.is_general,
            "size": counts.sizes[node.id],
            "positive": counts.positive[node.id],
            "negative": counts.negative[node.id],
        }

    nodes = [describe(tree[it], tree.level(it)) for it in node_order(result)]
    of_topics = _numbers(stability(result)), geography.colours, _spots(geography.anchors)
    for node, stable, colour, spot in zip(nodes, *of_topics, strict=False):
        node |= {"stability": stable, "colour": colour, "at": spot}
    none = describe(Node(id=-1, name="No topic", is_general=True), "topic")
    return [*nodes, none | {"size": counts.statuses["no_fit"]}]


def _describe_periods(periods: Periods) -> dict[str, Any]:
    return {
        "unit": periods.unit,
        "starts": periods.starts.astype(np.int64).tolist(),
        "names": periods.names,
        "partial": periods.partial.tolist(),
    }


def _describe_trends(trends: Trends) -> dict[str, Any]:
    return {
        "counts": trends.counts.tolist(),
        "totals": trends.totals.tolist(),
        "verdicts": trends.verdicts,
        "crowdedOut": trends.crowded_out.tolist(),
        "early": _numbers(ratio(*trends.early)),
        "late": _numbers(ratio(*trends.late)),
        "earlyInterval": _numbers(np.column_stack(share_interval(*trends.early))),
        "lateInterval": _numbers(np.column_stack(share_interval(*trends.late))),
        "peaks": trends.peaks.tolist(),
    }


def _describe_agreement(result: Result) -> dict[str, Any] | None:
    """Without texts there are no rows to check, as a row's number could point to a person."""
    if not (tables := agreement_tables(result)):
        return None
    codes = tables["agreement"].select(["topic", "coded", "precision", "recall", "kappa"])
    to_check = tables["to_check"].select(["row", "topic", "chance", "reason"])
    with_text = result.settings.output.report_text
    return {"codes": codes.to_pylist(), "toCheck": to_check.to_pylist() if with_text else []}


def _describe_scores(scores: Scores) -> dict[str, Any]:
    """Under `effects`, for `mention` and perhaps `complaint` and `praise`: lists by topic."""
    fields = ("documents", "mean", "effect", "low", "high", "impact", "difference")
    return {
        "column": scores.column,
        "documents": scores.documents,
        "unscored": scores.unscored,
        "mean": _numbers(np.array(scores.mean)),
        "legend": scores.scale.legend if scores.scale.labels else "",
        "adjusted": scores.is_adjusted,
        "effects": {
            kind: {name: _numbers(getattr(effects, name)) for name in fields}
            for kind, effects in scores.effects.items()
        },
    }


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
                 "wikipedia", "date", "date_order", "coded", "sample", "effort"):  # fmt: skip
        if (value := settings[name]) != usual[name]:
            flag = "-k" if name == "n_topics" else "--" + name.replace("_", "-")
            options.append((flag, str(value)))
    options += [("--group", column) for column in settings["groups"]]
    options += [("--score", column) for column in settings["scores"]]
    options += [("--param", f"{name}={value}") for name, value in settings["params"].items()]
    words = [word for option in options for word in option]
    words += ["--seed-topics", "FILE"] * bool(result.seeds)
    words += ["--only-seeds"] * settings["only_seeds"] + ["--mentions"] * result.has_mentions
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
