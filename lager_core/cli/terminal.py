"""What the commands share: arguments, and progress on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from lager_core import progress

ProjectFolder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, which must share the project's folder.")
]


@contextmanager
def showing_progress() -> Iterator[None]:
    """One line for each stage. On a terminal, the line also counts up."""
    shown = None

    def show(stage: str, done: float | None) -> None:
        nonlocal shown
        if stage != shown:
            print(stage, file=sys.stderr, flush=True)
        elif done is not None and sys.stderr.isatty():
            print(f"\x1b[F{stage} {done:.0%}", file=sys.stderr, flush=True)
        shown = stage

    with progress.watched_by(show):
        yield
