"""`lager train`, `lager evaluate`, `lager predict` and `lager backup`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from lager_core.cli.terminal import AsJson, ProjectFolder, Scheduler
from lager_core.errors import LagerError

app = typer.Typer()

Task = Annotated[Literal["aspects", "ratings", "stars"], typer.Option(help="What to learn.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same data and seed give the same result.")]
Polarity = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Stars: a General Inquirer CSV, in place of VADER.")
]


def _count(help: str, least: int = 0) -> Any:
    return typer.Option(min=least, metavar="N", help=help)


@app.command()
def train(
    project: ProjectFolder,
    task: Task = "aspects",
    model: Annotated[str | None, typer.Option(metavar="NAME", help="For aspects: context (default) or paper.")] = None,
    mode: Annotated[
        Literal["unsupervised", "semi", "supervised"] | None,
        typer.Option(help="Aspects: learn from the corpus, from it and the labels (default), or from the labels."),
    ] = None,
    seed: Seed = 0,
    encoder: Annotated[str | None, typer.Option(metavar="FOLDER", help="Context: the encoder's files, or off.")] = None,
    restarts: Annotated[int | None, _count("Paper: starting points to try (default: 3).", 1)] = None,
    training_slack: Annotated[int | None, _count("Paper: aspects a review may skip in training (default: 0).")] = None,
    slack: Annotated[int | None, _count("Paper: aspects a review may skip in prediction.")] = None,
    features: Annotated[Literal["words", "polarity", "both"] | None, typer.Option(help="Stars: what to read.")] = None,
    polarity: Polarity = None,
    scheduler: Scheduler = None,
) -> None:
    """Train a model and put it in use."""
    from lager_core import Project
    from lager_core.corpus.parallel import on_cluster
    from lager_core.project import training

    if encoder not in (None, "off"):
        encoder = str(Path(encoder).expanduser().resolve())
    options = {"encoder": encoder, "restarts": restarts, "training_slack": training_slack, "slack": slack}
    with on_cluster(scheduler):
        version = training.train(
            Project(project), task, model, mode, seed, features=features, polarity=polarity, **options
        )
    print(f"Version {version.number} of the {task} model ({version.model}) is in use.")
    if task == "aspects" and version.model == "context" and not version.facts["encoded"]:
        print("It was trained without the pretrained encoder.")


@app.command()
def evaluate(
    project: ProjectFolder,
    task: Task = "aspects",
    as_json: AsJson = False,
    seed: Seed = 0,
    folds: Annotated[int | None, _count("Folds of cross-validation.", 2)] = None,
    reviews: Annotated[int | None, _count("Ratings and stars: the most reviews to use.", 1)] = None,
    min_chars: Annotated[int, _count("Stars: leave out shorter reviews.")] = 0,
    balance: Annotated[bool, typer.Option("--balance", help="Stars: use equally many of each.")] = False,
    polarity: Polarity = None,
) -> None:
    """Compare the models and their baselines on held-out reviews."""
    from lager_core import Project

    opened = Project(project)
    if task == "aspects":
        from lager_core.project import comparison

        if reviews or min_chars or balance or polarity:
            raise LagerError("--reviews, --min-chars, --balance and --polarity are for ratings and stars.")
        result = comparison.compare(opened, seed, folds or comparison.FOLDS)
        print(json.dumps(result) if as_json else "\n".join(comparison.as_lines(result)))
        return
    from lager_core.cli import rating_tables
    from lager_core.project.rating import comparison as rating_comparison

    found = rating_comparison.compare(
        opened, task, seed=seed, folds=folds, reviews=reviews, min_chars=min_chars, balance=balance, polarity=polarity
    )
    if as_json:
        print(json.dumps(rating_comparison.as_json(found)))
    else:
        rating_tables.show(found)


@app.command()
def predict(
    project: ProjectFolder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ending in .jsonl, .csv or .parquet.")],
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Reviews; by default the project's.")] = None,
    scheduler: Scheduler = None,
) -> None:
    """Write each sentence's aspect, each review's summary, and missing ratings."""
    from lager_core import Project
    from lager_core.corpus.parallel import on_cluster
    from lager_core.project.prediction import write_predictions

    with on_cluster(scheduler):
        print(f"Rows written to {out}: {write_predictions(Project(project), out, file):,}")


@app.command()
def backup(
    project: ProjectFolder, out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder for the copy.")]
) -> None:
    """Copy a project, also while people work in it. The copy is a project itself."""
    from lager_core import Project
    from lager_core.project import backup

    print(f"Backed up to {backup.backup(Project(project), out)}")
