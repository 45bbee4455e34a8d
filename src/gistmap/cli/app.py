"""`gistmap app`"""

from contextlib import suppress
from pathlib import Path

import click

from gistmap.cli import options
from gistmap.progress import log


@click.command()
@click.argument("target", metavar="[OUT | INPUT]", type=options.PATH, required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on this machine.  [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def app(target: Path | None, port: int, no_browser: bool) -> None:
    """Find, read and correct topics in your browser."""
    from gistmap.app.server import serve

    def announce(link: str) -> None:
        click.echo(link)
        log.info("The app is at this link, for you alone. Press Ctrl+C to stop it.")

    with suppress(KeyboardInterrupt):
        serve(target, port, announce, browse=not no_browser)
