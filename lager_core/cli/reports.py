"""Commands that write what a model has found."""

from pathlib import Path
from typing import Annotated

import typer

from lager_core.cli.terminal import ProjectFolder

app = typer.Typer()


@app.command()
def lexicon(
    project: ProjectFolder,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    words: Annotated[int, typer.Option(min=1, help="At most this many for each aspect and star.")] = 100,
) -> None:
    """Write each aspect's words and each star's: aspect, rating, word, weight."""
    from lager_core import Project
    from lager_core.corpus.tables import write_table
    from lager_core.project.exploring.lexicons import lexicon_table

    write_table(table := lexicon_table(Project(project), words), out)
    print(f"Words written to {out}: {len(table):,}")


@app.command()
def report(
    project: ProjectFolder,
    out: Annotated[Path, typer.Option(help="The HTML file to write.")],
    items: Annotated[int, typer.Option(min=0, help="Summarise this many of the most reviewed items.")] = 20,
) -> None:
    """Write one self-contained page: agreement, model quality, lexicons and item summaries."""
    from lager_core import Project
    from lager_core.files import replacing
    from lager_core.project.exploring import report

    html = report.report(Project(project), item_count=items)
    with replacing(out.expanduser()) as scratch:
        scratch.write_bytes(html.encode())
    print(f"The report is in {out}")
