"""Training a model and publishing it as a new version."""

from dataclasses import asdict, fields
from typing import Any

from lager_core import progress
from lager_core.aspects.examples import Mode
from lager_core.errors import LagerError
from lager_core.project.project import Project
from lager_core.project.recipe import Recipe
from lager_core.project.versions import TASKS, Task, Version


def train(
    project: Project,
    task: Task = "aspects",
    model: str | None = None,
    mode: Mode | None = None,
    seed: int = 0,
    **options: Any,
) -> Version:
    """Train and put in use. Until that succeeds, the old model stays.

    `options` are the rest of a `Recipe` for aspects, and those of `train_ratings` for the other tasks.
    """
    if task not in TASKS:
        raise LagerError(f"There is no task {task!r}. Choose from {', '.join(TASKS)}.")
    options = {name: value for name, value in (options | {"model": model, "mode": mode}).items() if value is not None}
    known = {field.name for field in fields(Recipe)} if task == "aspects" else {"model", "features", "polarity"}
    if foreign := options.keys() - known:
        raise LagerError(f"The {task} task has no option {min(foreign)!r}.")
    with project.lock(task):
        if task == "aspects":
            return _train_aspects(project, Recipe(seed=seed, **options))
        from lager_core.project.rating.training import train_ratings

        return train_ratings(project, task, seed=seed, **options)


def retrain(project: Project) -> Version:
    """Train the aspect model in use again, on today's labels and seed words."""
    return train(project, **asdict(recipe_in_use(project)))


def recipe_in_use(project: Project) -> Recipe:
    version = project.versions.current()
    return Recipe(**version.facts["recipe"]) if version else Recipe()


def new_labels(project: Project) -> int:
    """How many labels were given or changed since the aspect model in use was trained."""
    version = project.versions.current()
    return project.labels.changed_since(version.facts["last_label"] if version else 0)


def _train_aspects(project: Project, recipe: Recipe) -> Version:
    from lager_core.project.learner import Learner
    from lager_core.project.material import Material

    material = Material.of(project)
    learner = Learner(material, recipe, project.cache)
    progress.report("Learning from the labels" if len(material.labels) else "Learning without labels")
    model = learner.fit(material.labelled)
    facts = {
        "recipe": asdict(recipe),
        "guidance": asdict(material.guidance),
        "encoded": recipe.model == "context" and learner.meaning.encoded,
        "last_label": material.last_label,
        "labels": len(material.labels),
        "labelled_reviews": material.labelled.tokens.n_reviews,
        "reviews": len(material.corpus),
    }
    return project.versions.publish("aspects", recipe.model, model, material.aspect_ids, facts, material.labels)
