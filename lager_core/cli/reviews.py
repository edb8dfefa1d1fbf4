"""Commands that bring reviews in and out."""

from pathlib import Path
from typing import Annotated

import typer

from lager_core.cli.terminal import ProjectFolder, Scheduler
from lager_core.errors import LagerError

app = typer.Typer()

Column = Annotated[str | None, typer.Option(metavar="COL", help='Its column, or "" for none. Default: a guess.')]


@app.command("import")
def import_(
    folder: ProjectFolder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, Excel, JSON, JSON Lines or Parquet.")],
    aspects: Annotated[str | None, typer.Option(metavar="A,B,C", help="Default: those that the file rates.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="Such as en or es. Default: a guess.")] = None,
    seed_words: Annotated[list[str] | None, typer.Option(metavar="ASPECT=W1,W2", help="Words that mark it.")] = None,
    text: Column = None,
    id: Column = None,
    item: Column = None,
    date: Column = None,
    rating: Annotated[list[str] | None, typer.Option(metavar="ASPECT=COL", help="The column of its ratings.")] = None,
    scale: Annotated[list[str] | None, typer.Option(metavar="ASPECT=1-5", help="Half stars are 1-5/0.5.")] = None,
    day_first: Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/24.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1250. Default: detected.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how the file would be read.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Create a project from a file of reviews, or add to one."""
    from annotations.exchange import holds_labels
    from lager_core.corpus.intake.survey import survey_of
    from lager_core.corpus.intake.topics import suggest_aspects
    from lager_core.corpus.parallel import on_cluster
    from lager_core.corpus.tables import cells
    from lager_core.project.importing import Choices, import_reviews, plan_import
    from lager_core.project.project import Project

    seeds: dict[str, list[str]] = {}
    for aspect, words in _pairs(seed_words, "--seed-words"):
        seeds.setdefault(aspect, []).extend(words.split(","))
    ratings, scales = dict(_pairs(rating, "--rating")), dict(_pairs(scale, "--scale"))
    names = None if aspects is None else aspects.split(",")
    choices = Choices(names, seeds, language, text, id, item, date, day_first, ratings, scales)
    with on_cluster(scheduler):
        survey = survey_of(file, encoding=encoding)
        if text is None and holds_labels(cells(survey.sample)):
            raise LagerError(f"{file.name} holds labels. Use `lager labels import`, or --text for its texts alone.")
        if dry_run:
            plan = plan_import(Project(folder) if Project.exists(folder) else None, survey, choices)
            print(*plan.lines(), *plan.notes, *plan.doubts, sep="\n")
            return
        report = import_reviews(folder, survey, **vars(choices))
    print(*report.plan.lines(), *report.lines(), sep="\n")
    if report.problems_file:
        print(f"Every such row is in {report.problems_file}")
    if len(report.plan.aspects) < 2 and aspects is None:
        ideas = ",".join(suggest_aspects(survey.examples(report.plan.layout.text))) or "A,B,C"
        print(f"Labelling needs more aspects. Add them on the Data page, or run this again with --aspects {ideas}")


@app.command()
def export(
    folder: ProjectFolder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ending in .csv, .tsv, .json, .jsonl or .parquet.")],
) -> None:
    """Write the reviews, with their ratings and other columns."""
    from lager_core.project.project import Project
    from lager_core.project.review_export import export_reviews

    export_reviews(project := Project(folder), file)
    print(f"Reviews written to {file}: {len(project.corpus):,}")


@app.command()
def sample(
    folder: ProjectFolder,
    cebab: Annotated[bool, typer.Option("--cebab", help="Download CEBaB's real restaurant reviews instead.")] = False,
) -> None:
    """Create a project of synthetic beer reviews, with simulated labels and a model."""
    from lager_core.project.cebab import create_cebab
    from lager_core.project.sample import create_sample

    print(f"The project is in {(create_cebab if cebab else create_sample)(folder).folder}")


def _pairs(options: list[str] | None, flag: str) -> list[tuple[str, str]]:
    for option in options or []:
        if "=" not in option[1:]:
            raise LagerError(f"{flag} takes ASPECT=VALUE, not {option!r}.")
    return [(aspect, value) for aspect, _, value in (option.partition("=") for option in options or [])]
