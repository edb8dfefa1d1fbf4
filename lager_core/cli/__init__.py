"""The `lager` command. Commands import what they need when they run, so that each starts quickly."""

import gc
import io
import sys

import typer

from lager_core.cli import labels, models, reports, reviews, serve
from lager_core.cli.terminal import showing_progress
from lager_core.errors import LagerError

app = typer.Typer(
    help="Label review sentences by aspect, train on them, and see why the stars came out as they did.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (serve, reviews, labels, models, reports):
    app.add_typer(module.app)


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # so that little time goes to looking for cycles while libraries load
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack κ, or an aspect's letters
    commands = typer.main.get_group(app)
    if not arguments or arguments[0] not in (*commands.commands, "--help"):
        arguments = ["serve", *arguments]
    try:
        with showing_progress():
            commands(arguments, prog_name="lager")
    except (LagerError, OSError) as error:
        sys.exit(f"Error: {error}")
