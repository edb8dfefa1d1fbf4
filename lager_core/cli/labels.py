"""`lager labels import`, `lager labels export` and `lager agreement`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from lager_core.cli.terminal import AsJson, ProjectFolder

app = typer.Typer()
labels = typer.Typer(help="Import and export labels.", no_args_is_help=True)
app.add_typer(labels, name="labels")


@labels.command("import")
def import_(
    project: ProjectFolder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="From Lager, Label Studio or doccano.")],
    field: Annotated[str | None, typer.Option(metavar="NAME", help="The Label Studio field with the aspects.")] = None,
    add_aspects: Annotated[bool, typer.Option("--add-aspects", help="Add aspects that the project lacks.")] = False,
) -> None:
    """Add labels. A file that holds its texts can start a new project."""
    from lager_core.project.label_import import import_labels

    print("\n".join(import_labels(project, *files, field=field, add_aspects=add_aspects).lines()))


@labels.command()
def export(
    project: ProjectFolder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    format: Annotated[
        Literal["csv", "jsonl", "label-studio", "doccano"] | None,
        typer.Option(help="By default .csv, .jsonl, .json and .zip stand for these in turn."),
    ] = None,
    content: Annotated[
        Literal["raw", "consensus", "history"],
        typer.Option(help="Each person's labels, one label for each sentence, or every change."),
    ] = "raw",
) -> None:
    """Write labels to a file."""
    from lager_core import Project
    from lager_core.project.label_export import export_labels, format_of, label_studio_form

    opened = Project(project)
    print(f"Labels written to {file}: {export_labels(opened, file, format, content):,}")
    if (format or format_of(file)) == "label-studio":
        print(f"In Label Studio, paste this under Labeling Interface, Code:\n{label_studio_form(opened)}", end="")


@app.command()
def agreement(project: ProjectFolder, as_json: AsJson = False) -> None:
    """Show how well annotators agree on their blind labels."""
    from annotations.agreement import report, summarise
    from lager_core import Project

    opened = Project(project)
    summary = summarise(opened.annotations)
    if as_json:
        print(json.dumps(report.as_json(summary, opened.aspects.names()), allow_nan=False))
    else:
        print("\n".join(report.as_lines(summary)))
