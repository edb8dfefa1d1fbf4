import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from lager_core import progress
from lager_core.errors import LagerError

app = typer.Typer()


@app.command()
def serve(
    folder: Annotated[
        Path | None, typer.Argument(help="A project, or a folder of projects. Default: in your data folder.")
    ] = None,
    host: Annotated[str, typer.Option(help="Any address but loopback needs sign-in.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: the first free one from 8501.")] = None,
    team: Annotated[bool, typer.Option("--team", help="Require sign-in on loopback too, as behind a proxy.")] = False,
    url: Annotated[str | None, typer.Option(help="The proxy's public address. Implies --team.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the app, when started from a terminal on a desktop.")] = True,
) -> None:
    """Run the app. This is what `lager` does with no command."""
    if folder:
        _check(folder.expanduser())
    if url and not url.startswith(("http://", "https://")):
        raise LagerError(f"--url {url} is no web address. Begin it with https://.")
    opens = browser and sys.stdout.isatty() and _has_desktop()
    chosen = {"FOLDER": folder and folder.expanduser().resolve(), "TEAM": team or url, "URL": url, "OPEN": opens}
    os.environ.update({f"LAGER_{name}": str(value) for name, value in chosen.items() if value})
    sys.argv = ["streamlit", "run", str(_script()), f"--server.address={host}", "--browser.gatherUsageStats=false"]
    sys.argv += [] if port is None else [f"--server.port={port}"]
    with progress.watched_by(None):
        runpy.run_module("streamlit", run_name="__main__")  # in this process, so that stopping it stops the server


def _check(folder: Path) -> None:
    if folder.is_file():
        raise LagerError(f"{folder} is a file. Make a project of it with `lager import PROJECT {folder}`.")
    if not folder.is_dir() and len(folder.parts) == 1:
        raise LagerError(f"{str(folder)!r} is neither a command nor a folder. See `lager --help`, or make the folder.")
    if not folder.parent.is_dir():
        raise LagerError(f"There is no folder {folder.parent}.")


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _script() -> Path:
    package = Path(__file__).parents[1]
    in_wheel = package / "_app" / "app.py"
    return in_wheel if in_wheel.exists() else package.parent / "app.py"
