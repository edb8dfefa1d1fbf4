"""Training a model of ratings or stars, and scoring it on reviews that it had not yet seen."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lager_core import progress
from lager_core.errors import LagerError
from lager_core.evaluation import rating_metrics, rating_models
from lager_core.evaluation.rating_models import Wording
from lager_core.ordinal.baseline import held_out_baseline
from lager_core.ordinal.rated import Fit, Rated
from lager_core.project.project import Project
from lager_core.project.rating.material import MOST_REVIEWS, Columns, RatingMaterial, rated_ids
from lager_core.project.rating.predictors import record_type
from lager_core.project.versions import Task, Version
from lager_core.stars.polarity import Polarity

if TYPE_CHECKING:
    from lager_core.project.segmenting import Segmenter

TASKS: tuple[Task, ...] = ("stars", "ratings")


def train_ratings(
    project: Project,
    task: Task,
    model: str | None = None,
    seed: int = 0,
    features: str | None = None,
    polarity: Path | None = None,
) -> Version:
    """The caller holds the task's lock. `features` and `polarity` are for the star paper's models."""
    name, words = rating_models.resolve(task, model), wording(project, features, polarity)
    if (features or polarity) and (task != "stars" or name in ("baseline", rating_models.DEFAULT)):
        raise LagerError(f"The {task} model {name!r} has no choice of features or polarity list.")
    material = RatingMaterial.of(project, task)
    segmenter = current_segmenter(project) if rating_models.is_segmented(task, name) else None
    progress.report("Reading the rated reviews")
    with ThreadPoolExecutor(1) as thread:
        thread.submit(rating_models.kind, task, name)  # importing the model takes as long as reading does
        columns, batch = material.columns, material.batch(material.sample(MOST_REVIEWS, seed))
    topics = columns.topics(batch.tokens, segmenter.model, segmenter.aspect_ids) if segmenter else None
    reviews = columns.rated(batch, topics)
    fit = rating_models.fit(task, name, reviews, seed, words)
    facts = columns.facts() | {
        "seed": seed,
        "features": features,
        "reviews": len(reviews),
        "rated_reviews": len(material.positions),
        "corpus": material.corpus.fingerprint,
        "segmenter": segmenter and _about(segmenter.version),
        "held_out": _held_out(fit, reviews, columns, seed),
    }
    parts = [fit.model, segmenter.model] if segmenter else [fit.model]
    record = record_type(task, name, segmenter and segmenter.version.model)(*parts)
    return project.versions.publish(task, name, record, columns.aspect_ids, facts)


def train_both(project: Project) -> None:
    """The default model of each task that has enough ratings: the Ratings page's job."""
    from lager_core.project import training

    lacking = []
    for task in TASKS:
        try:
            RatingMaterial.of(project, task)
        except LagerError as error:
            lacking.append(error)
        else:
            training.train(project, task)
    if len(lacking) == len(TASKS):
        raise lacking[0 if rated_ids(project, "stars") else 1]


def wording(project: Project, features: str | None, polarity: Path | None) -> Wording:
    if polarity is None:
        return Wording(project.settings.language, features)
    from lager_core.corpus.tables import read_table

    return Wording(project.settings.language, features, Polarity.general_inquirer(read_table(Path(polarity))))


def current_segmenter(project: Project) -> "Segmenter":
    """The aspect model in use, trained first if there is none for today's aspects."""
    from lager_core.project import segmenting, training

    found = segmenting.segmenter(project)
    if found is None or found.aspect_ids != [aspect.id for aspect in project.aspects.active()]:
        return segmenting.Segmenter(training.retrain(project), project.settings)
    return found


def _about(version: Version) -> dict[str, Any]:
    return {"model": version.model, "number": version.number, "aspect_ids": version.aspect_ids}


def _held_out(fit: Fit, reviews: Rated, columns: Columns, seed: int) -> dict[str, Any]:
    """The errors of the model and of the baseline: over `all` ratings, and by the id of each aspect that was tested."""
    levels, asked = reviews.levels[fit.rows], reviews.asked[fit.rows]
    forecasts = {"model": fit.held_out, "baseline": held_out_baseline(reviews, fit.rows, seed)}

    def errors(where: np.ndarray) -> dict[str, Any]:
        return {who: asdict(rating_metrics.errors(f, levels, where, columns.scales)) for who, f in forecasts.items()}

    scores = {"all": errors(asked)}
    for column in np.flatnonzero(asked.any(axis=0)):
        rows, size = asked[:, column], reviews.sizes[column]
        counts = rating_metrics.confusion(levels[rows, column], fit.held_out.levels[rows, column], size)
        only = asked & (np.arange(len(reviews.sizes)) == column)
        scores[str(columns.aspect_ids[column])] = errors(only) | {"confusion": counts.tolist()}
    return scores
