"""The command: a thin layer over the library. Each command imports what it needs when it runs."""

import atexit
import gc
import io
import logging
import os
import sys
from itertools import combinations

import click

from gistmap import __version__
from gistmap.cli import app, ask, assign, cluster, edit, evaluate, methods, wikipedia, wordnet
from gistmap.errors import GistmapError
from gistmap.progress import log, printable


class _Announcer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        line = printable(record.getMessage())
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.write(line, file=sys.stderr)  # above any progress bar
        else:
            click.echo(line, err=True)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="gistmap")
def gistmap() -> None:
    """Turn a pile of text into named topics and an offline report.

    Start with: gistmap cluster FILE, or in your browser: gistmap app
    """


for _command in (
    cluster.cluster,
    app.app,
    assign.assign,
    *edit.COMMANDS,
    *ask.COMMANDS,
    evaluate.evaluate,
    methods.methods,
    wikipedia.wikipedia,
    wordnet.wordnet,
):
    gistmap.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack the texts' script
    # A run makes many lasting objects and few cycles; looking for them costs a tenth of its time.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    log.addHandler(_Announcer())
    log.setLevel(logging.INFO)
    try:
        sys.exit(gistmap.main(prog_name="gistmap", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(_usage_message(error.format_message()), 2)
    except click.Abort:
        _fail("Interrupted.", 130)
    except MemoryError:
        _fail("Out of memory. Close other programs, or give fewer documents.", 1)
    except (GistmapError, OSError) as error:
        _fail(f"{error}{_unquoted_path(sys.argv[1:])}", 1)


def _usage_message(message: str) -> str:
    words = sys.argv[1:]
    if message.startswith("No such command") and os.path.lexists(words[0]):
        return f'Say what to do with it, as in: gistmap cluster "{words[0]}"'
    hint = _unquoted_path(words)
    if not hint and message.startswith("Got unexpected extra argument"):
        hint = " A name with spaces needs quotes around it."
    return f"{message}{'.' if message.endswith(')') else ''}{hint} See --help."


def _unquoted_path(words: list[str]) -> str:
    """A hint, if the shell has cut a path at its spaces."""
    for first, last in combinations(range(min(len(words), 20)), 2):
        path = " ".join(words[first : last + 1])
        if os.path.lexists(path) and not os.path.lexists(words[first]):
            return f' A path with spaces needs quotes: "{path}".'
    return ""


def _fail(message: str, code: int) -> None:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(code)
