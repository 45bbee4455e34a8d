"""A list of corrections, as a file or as data, carried out in order and all or nothing."""

import os
from collections.abc import Mapping, Sequence
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gistmap.errors import GistmapError
from gistmap.io.small import read_json
from gistmap.progress import log
from gistmap.topics.changing import edit
from gistmap.topics.changing.history import recorded
from gistmap.topics.changing.model_names import LanguageModel
from gistmap.topics.lookup import find_topic
from gistmap.topics.result import Result

Change = Mapping[str, Any]
VERSION = 1
_FIELDS = {
    "rename": ("topic", "name"),
    "merge": ("topics",),
    "split": ("topic",),
    "move": ("document", "topic"),
    "drop": ("topic",),
}
_OPTIONAL = {"split": ("k",)}


def apply(result: Result, changes: Any) -> Result:
    """From a file's path, its content, or its list of changes alone. `undo` takes back all.

    The same object if they change nothing.
    """
    if isinstance(changes, str | os.PathLike):
        changes = read_json(changes)
    is_tied = isinstance(changes, Mapping) and changes.get("run")
    if isinstance(changes, Mapping):
        changes = _unwrapped(changes, result.fingerprint)
    if not isinstance(changes, list | tuple) or not changes:
        raise GistmapError('There are no changes. Give a list of them under the key "changes".')
    for number, change in enumerate(changes, 1):
        _check(change, number)
    after, done, made = result, 0, _made_already(result, changes) if is_tied else []
    for run in _runs(changes):
        try:
            with threadpool_limits(1, "blas"):
                after = after if run[0] in made else _carried_out(after, run)
        except GistmapError as error:
            if len(changes) == 1:
                raise
            where = f"Changes {done + 1} to {done + len(run)}" if run[1:] else f"Change {done + 1}"
            raise GistmapError(f"{where}: {error} Nothing was changed.") from error
        done += len(run)
    if made:
        log.info("Skipped %d of the changes: their topics have been merged already", len(made))
    same = after.topics == result.topics and after.verdicts.tobytes() == result.verdicts.tobytes()
    return result if same else recorded(result, after, _in_words(changes))


def named_by(result: Result, namer: LanguageModel, topics: Sequence[int | str]) -> Result:
    """These topics, or all if none is named. If no reply is usable, there is nothing to undo."""
    after = namer.named(result, [find_topic(result, topic).id for topic in topics] or None)
    changed = after.topics != result.topics
    return recorded(result, after, f"the names from {namer.name}") if changed else result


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


def _made_already(result: Result, changes: Sequence[Change]) -> list[Change]:
    """A report that stays open downloads its earlier merges again, with the later changes."""
    merges = [it for it in changes if it["op"] == "merge" and _were_merged(result, it["topics"])]
    gone = {topic for it in merges for topic in it["topics"]} - set(result.model.names)
    return merges + [it for it in changes if it["op"] == "rename" and it["topic"] in gone]


def _were_merged(result: Result, topics: Sequence[int | str]) -> bool:
    """Whether some are gone, and most of each one's texts are now in one and the same topic."""
    models = [*(step.model for step in result.history.steps), result.model]
    last = next((it for it in reversed(models) if set(topics) <= set(it.names)), result.model)
    if last is result.model:
        return False
    then = last.verdicts["topic"]
    now = result.model.verdicts["topic"][: len(then)]
    homes = {np.bincount(now[then == it] + 1, minlength=1).argmax() - 1 for it in topics}
    return len(homes) == 1 and -1 not in homes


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
    if not isinstance(change.get("topics", []), list | tuple):
        raise GistmapError(f'Change {number} needs a list of "topics", such as [3, 7].')
    for value in change.get("topics") or [change[key] for key in needed if key != "topics"]:
        if isinstance(value, bool) or not isinstance(value, str | Integral):
            raise GistmapError(f"Change {number} needs an id or a name, not {value!r:.80}.")


def _runs(changes: Sequence[Change]) -> list[list[Change]]:
    """Each change alone, but for moves in a row, which are learned together."""
    runs: list[list[Change]] = []
    for op, group in groupby(changes, lambda change: change["op"]):
        alike = list(group)
        runs += [alike] if op == "move" else [[change] for change in alike]
    return runs


def _carried_out(result: Result, run: list[Change]) -> Result:
    change = run[0]
    match change["op"]:
        case "rename":
            return edit.rename(result, change["topic"], str(change["name"]))
        case "merge":
            return edit.merge(result, change["topics"])
        case "split":
            return edit.split(result, change["topic"], change.get("k", 2))
        case "drop":
            return edit.drop(result, change["topic"])
    return edit.move(result, [(each["document"], each["topic"]) for each in run])


def _in_words(changes: Sequence[Change]) -> str:
    if len(changes) > 1:
        return f"{len(changes):,} changes"
    change = changes[0]
    if change["op"] == "move":
        return f"the move of document {change['document']}"
    if change["op"] == "merge":
        return f"the merge of topics {', '.join(map(str, change['topics']))}"
    return f"the {change['op']} of topic {change['topic']}"
