"""Results as lines for a terminal."""

import shlex
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

import click

from gistmap.progress import printable

if TYPE_CHECKING:
    from gistmap.edit.update import Update
    from gistmap.model.result import Result
    from gistmap.model.topic import Topic

_MOST_LINES = 100
_MOST_NAMED = 4
_STATUS_WORDS = {"no_fit": "fit no topic", "empty": "empty", "unreadable": "unreadable"}


def say(line: str = "") -> None:
    click.echo(printable(line).rstrip())


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def show_topics(topics: Sequence["Topic"]) -> None:
    shown = topics[:_MOST_LINES]
    column = min(max((_width(topic.name) for topic in shown), default=0), 40)
    say(f"{'topic':>5} {'size':>7} {'share':>6}  {'name':<{column}}  keywords")
    for topic in shown:
        name = topic.name + " " * (column - _width(topic.name))
        keywords = ", ".join(topic.keywords[:4])
        say(f"{topic.id:>5} {topic.size:>7,} {topic.share:>6.1%}  {name}  {keywords}")
    if len(topics) > len(shown):
        say(f"      and {counted(len(topics) - len(shown), 'smaller topic')}")


def show_findings(result: "Result") -> None:
    from gistmap.analysis.findings import find_findings

    # In a file or a pipe, each finding stays on one line.
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    findings = find_findings(result)
    for finding in findings:
        say(textwrap.fill(finding.text, width, initial_indent="- ", subsequent_indent="  "))
    if findings:
        say()


def show_summary(result: "Result") -> None:
    say(f"\n{counted(len(result.topics), 'topic')}; {tally(result.counts.statuses)}")
    for what, count in result.set_aside[:8]:
        say(f"Set aside in {counted(count, 'document')}: {' '.join(what.split())[:90]}")
    for row, why in list(result.documents.problems.items())[:5]:
        say(f"Unreadable: {result.documents.ids[row]}: {why}")
    _show_unstable(result)
    if not result.settings.columns.scores:
        _offer_scores(result)


def _show_unstable(result: "Result") -> None:
    from gistmap.analysis.stability import UNSTABLE, stability

    # A topic that the user asked for is there whether or not the texts would form it.
    judged = zip(result.topics, stability(result), strict=True)
    if names := [it.name for it, own in judged if own < UNSTABLE and not it.named_by_user]:
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        listed = "; ".join(names[:_MOST_NAMED])
        say(f"Unstable, so another sample may not give them: {listed}{more}.")


def _offer_scores(result: "Result") -> None:
    from gistmap.analysis.suggestions import suggest_columns

    if ratings := suggest_columns(result.documents).scores:
        options = " ".join(f"--score {shlex.quote(name)}" for name in ratings[:_MOST_NAMED])
        say(f"To see which topics go with low ratings, add {options}")


def show_changes(before: "Result", after: "Result") -> None:
    old = {topic.id: (topic.name, topic.size) for topic in before.topics}
    if changed := [it for it in after.topics if old.get(it.id) != (it.name, it.size)]:
        show_topics(changed)
    for topic in before.topics:
        if topic.id not in after.tree.names:
            say(f"Topic {topic.id}, {topic.name}, is gone.")
    for node in after.tree.nodes.values():
        old_name = before.tree[node.id].name if node.id in before.tree.nodes else node.name
        if not node.is_topic and old_name != node.name:
            say(f"{old_name} is now called {node.name}.")


def show_update(update: "Update", before: "Result", after: "Result") -> None:
    if update.new_topics:
        say(f"{counted(len(update.new_topics), 'new topic')}:")
        show_topics([topic for topic in after.topics if topic.id in update.new_topics])
        say()
    if update.grown:
        sizes = {topic.id: topic.size for topic in after.topics}
        say(f"{counted(len(update.grown), 'topic')} grew:")
        say(f"{'topic':>5} {'size':>7} {'added':>6}  name")
        for topic, gain in list(update.grown.items())[:_MOST_LINES]:
            say(f"{topic:>5} {sizes[topic]:>7,} {gain:>+6,}  {after.tree.names[topic]}")
        say()
    say(f"Added {tally(Counter(after.labelling.status[len(before.documents) :]))}")
    if update.skipped:
        say(f"Skipped {counted(update.skipped, 'document')} that the run already holds.")


def tally(statuses: Counter[str]) -> str:
    """Such as "1,200 documents: 14 fit no topic (1.2%), 3 empty (0.3%)."."""
    kinds: Counter[str] = Counter()
    for status, count in statuses.items():
        kinds[status.partition(":")[0]] += count
    total = kinds.total()
    rest = [
        f"{kinds[kind]:,} {words} ({_share(kinds[kind] / total)})"
        for kind, words in _STATUS_WORDS.items()
        if kinds[kind]
    ]
    return f"{counted(total, 'document')}{': ' if rest else ''}{', '.join(rest)}."


def _share(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _width(text: Iterable[str]) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
