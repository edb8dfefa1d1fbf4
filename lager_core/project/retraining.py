"""Retraining while people label: on request, or by itself every so many reviews."""

from pathlib import Path
from typing import Any

from lager_core.project import jobs
from lager_core.project.project import Project

JOB = "train"

_last_try: dict[Path, int] = {}  # the newest label when a run was last started, so that a failing one is not repeated


def start(project: Project) -> None:
    from lager_core.project import training

    _last_try[project.folder] = project.labels.last_id()
    jobs.start(project, JOB, training.retrain)


def start_if_due(project: Project) -> None:
    every = project.annotations.plan.retrain_every
    if not every or jobs.is_running(project, JOB):
        return
    version = project.versions.current()
    since = max(version.facts["last_label"] if version else 0, _last_try.get(project.folder, 0))
    finished = project.database.query(
        "SELECT DISTINCT review_id, annotator FROM labels CROSS JOIN assignments USING (review_id, annotator)"
        " WHERE labels.id > ? AND state = 'done' LIMIT ?",
        [since, every],
    )
    if len(finished) == every:
        start(project)


def status(project: Project) -> dict[str, Any]:
    from lager_core.project import training

    version, job = project.versions.current(), jobs.status(project, JOB)
    return {"version": version and version.number, "new_labels": training.new_labels(project)} | (
        {"state": job.state, "stage": job.stage, "done": job.done} if job else {}
    )
