"""Training a model and publishing it as a new version."""

from typing import Any

from lager_core.aspects.examples import Mode
from lager_core.project.material import Material
from lager_core.project.project import Project
from lager_core.project.versions import Task, Version


def train(
    project: Project, task: Task = "aspects", model: str | None = None, mode: Mode | None = None, seed: int = 0, **options: Any
) -> Version:
    with project.lock(task):
        if task != "aspects":
            from lager_core.project.rating_training import train_ratings

            return train_ratings(project, task, model, seed, **options)
        from lager_core.aspects import paper_learning

        material = Material.of(project)
        fitted = paper_learning.fit([], material.sample(1500), material.labelled, material.guidance, mode or "semi", paper_learning.PaperSettings(1))
        facts = {"mode": mode or "semi", "seed": seed, "last_label": material.last_label, "labels": len(material.labels)}
        return project.versions.publish(task, "paper", fitted, material.aspect_ids, facts)


def new_labels(project: Project) -> int:
    """How many labels were given or changed since the aspect model in use was trained."""
    version = project.versions.current("aspects")
    since = version.facts["last_label"] if version else 0
    sql = "SELECT count(*) FROM (SELECT DISTINCT annotator, review_id, start FROM labels WHERE id > ?)"
    return project.database.query(sql, [since])[0][0]
