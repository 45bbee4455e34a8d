"""A list of corrections, as a file or as data, carried out in order and all or nothing."""

import json
import os
from collections.abc import Mapping, Sequence
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np

from gistmap.edit import coding, operations
from gistmap.edit.detail import change_detail
from gistmap.edit.move import move, target
from gistmap.edit.parents import tidied
from gistmap.edit.split import split
from gistmap.errors import GistmapError
from gistmap.io.small import read_json
from gistmap.model.lookup import find_node, find_rows
from gistmap.model.result import Result
from gistmap.model.tree import Tree

Change = Mapping[str, Any]
VERSION = 1
_FIELDS = {
    "rename": ("topic", "name"),
    "merge": ("topics",),
    "split": ("topic",),
    "move": ("document", "topic"),
    "drop": ("topic",),
    "regroup": ("topic", "parent"),
    "add": ("name",),
    "code": ("document", "topic"),
    "learn": (),
    "detail": ("to",),
}
_OPTIONAL = {"split": ("k",), "add": ("description", "examples"), "code": ("remove",)}


def read_changes(changes: Any, fingerprint: str, made: Sequence[Change] = ()) -> list[Change]:
    """Checked changes from a file's path, its content, or its list of changes alone.

    A file that is tied to this run may repeat merges that were `made` from an earlier copy.
    """
    if isinstance(changes, str | os.PathLike):
        changes = read_json(changes)
    is_tied = isinstance(changes, Mapping) and changes.get("run")
    if isinstance(changes, Mapping):
        changes = _unwrapped(changes, fingerprint)
    if not isinstance(changes, list | tuple) or not changes:
        raise GistmapError('There are no changes. Give a list of them under the key "changes".')
    for number, change in enumerate(changes, 1):
        _check(change, number)
    plain: list[Change] = json.loads(json.dumps(changes, default=_plain))
    merges = [at for at, it in enumerate(plain) if it["op"] == "merge" and it in made]
    done = [it for it in plain[: max(merges, default=-1) + 1] if it in made] if is_tied else []
    return [change for change in plain if change not in done]


def apply(result: Result, changes: Sequence[Change]) -> Result:
    """Carry out checked changes in order. An error says which of them failed."""
    done = 0
    for batch in _batches(changes):
        try:
            result = tidied(result, _carried_out(result, batch))
        except GistmapError as error:
            if len(changes) == 1:
                raise
            last = done + len(batch)
            where = f"Changes {done + 1} to {last}" if batch[1:] else f"Change {last}"
            raise GistmapError(f"{where}: {error} Nothing was changed.") from error
        done += len(batch)
    return result


def in_words(changes: Sequence[Change], tree: Tree) -> str:
    """What some changes did to a tree, for the history: "the merge of Cards and Fees"."""
    ops = {it["op"] for it in changes}
    if len(ops) != 1 or (changes[1:] and not ops < {"move", "code"}):
        return f"{len(changes):,} changes"
    change = changes[0]
    if ops == {"learn"}:
        return "the learning from corrections"
    if ops == {"detail"}:
        return f"the change to {change['to']} topics"
    if ops == {"add"}:
        return f"the addition of {change['name']}"
    if ops < {"move", "code"}:
        count = len({it["document"] for it in changes})
        many = f"{count:,} documents" if count > 1 else f"document {change['document']}"
        kind = "move" if ops == {"move"} else "coding"
        return f"the {kind} of {many}{_destination(changes, tree)}"
    names = [find_node(tree, it).name for it in change.get("topics") or [change["topic"]]]
    new_name = f" to {change['name']}" if ops == {"rename"} else ""
    return f"the {change['op']} of {' and '.join(names)}{new_name}"


def _destination(changes: Sequence[Change], tree: Tree) -> str:
    """Such as " to Fees" or " as Fees and not Cards", if the changes name so few topics."""
    topics = sorted({(bool(it.get("remove")), str(it["topic"])) for it in changes})
    is_move = changes[0]["op"] == "move"
    if len(topics) > (1 if is_move else 2):
        return ""
    names = (
        "not " * is_removed + ("no topic" if topic == "-1" else find_node(tree, topic).name)
        for is_removed, topic in topics
    )
    return f" {'to' if is_move else 'as'} {' and '.join(names)}"


def _plain(value: object) -> int | str:
    return int(value) if isinstance(value, Integral) else str(value)


def _unwrapped(file: Change, fingerprint: str) -> Any:
    if (version := file.get("gistmap_changes", VERSION)) != VERSION:
        raise GistmapError(
            f"These changes are of version {version!r}, and this gistmap reads {VERSION}. "
            "Upgrade gistmap."
        )
    if file.get("run") not in (None, fingerprint):
        raise GistmapError(
            "These changes were made for another run, whose topics have other ids. "
            'Name that run, or take "run" out of the file to apply them here.'
        )
    return file.get("changes")


def _check(change: Any, number: int) -> None:
    op = change.get("op") if isinstance(change, Mapping) else None
    if not isinstance(op, str) or op not in _FIELDS:
        raise GistmapError(f'Change {number} needs an "op", one of: {", ".join(_FIELDS)}.')
    needed, given = _FIELDS[op], set(change) - {"op", *_OPTIONAL.get(op, ())}
    if given != set(needed):
        raise GistmapError(
            f"Change {number}, a {op}, takes the keys {', '.join(needed + _OPTIONAL.get(op, ()))}; "
            f"it has {', '.join(sorted(map(str, given)))[:200] or 'none'}."
        )
    for key in ("topics", "examples"):
        if not isinstance(change.get(key, []), list | tuple):
            raise GistmapError(f'Change {number} needs a list of "{key}", such as [3, 7].')
    for value in change.get("topics") or [change[key] for key in needed if key != "topics"]:
        if isinstance(value, bool) or not isinstance(value, str | Integral):
            raise GistmapError(f"Change {number} needs an id or a name, not {value!r:.80}.")


def _batches(changes: Sequence[Change]) -> list[list[Change]]:
    """Each change alone, but for moves in a row, and for like codings, which go together."""
    batches: list[list[Change]] = []
    for (op, _), group in groupby(
        changes, lambda it: (it["op"], it["op"] == "code" and (it["topic"], it.get("remove")))
    ):
        alike = list(group)
        batches += [alike] if op in ("move", "code") else [[change] for change in alike]
    return batches


def _carried_out(result: Result, batch: list[Change]) -> Result:
    change = batch[0]
    if change["op"] == "move":
        return move(result, [(each["document"], each["topic"]) for each in batch])
    if change["op"] == "merge":
        return operations.merge(result, [find_node(result.tree, it) for it in change["topics"]])
    if change["op"] == "learn":
        return coding.learn(result)
    if change["op"] == "detail":
        return change_detail(result, change["to"])
    if change["op"] == "add":
        rows = find_rows(result, change.get("examples", ()))
        return coding.add(result, str(change["name"]), str(change.get("description") or ""), rows)
    node = find_node(result.tree, change["topic"])
    match change["op"]:
        case "rename":
            return operations.rename(result, node, str(change["name"]))
        case "split":
            return split(result, node, change.get("k", 2))
        case "code":
            rows = sorted(set(find_rows(result, [each["document"] for each in batch])))
            has = not change.get("remove")
            return coding.code(result, np.array(rows), target(result.tree, node.id), has=has)
        case "regroup":
            return operations.regroup(result, node, change["parent"])
    return operations.drop(result, node)
