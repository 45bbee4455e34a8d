"""`gistmap methods`"""

import click

from gistmap.cli.show import say


@click.command()
def methods() -> None:
    """List the methods, with their sources and parameters."""
    from gistmap.methods.table import all_methods

    for method in all_methods():
        parameters = " ".join(f"{name}={value}" for name, value in method.parameters.items())
        needs = " Needs --wikipedia." if method.needs_wikipedia else ""
        say(f"{method.name:<17} {method.summary.rstrip('.')} ({method.source}).{needs}")
        if parameters:
            say(f"{'':<17} --param {parameters}")
