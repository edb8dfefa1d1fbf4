"""Retrain the aspect model, and see whether it helped."""

from lager_core.project import jobs, scoring
from pages._ui import layout, session
from pages._ui.train import comparison, controls, quality, versions

project = session.project()
version = project.versions.current()
layout.header("Train", "Teach the model from your labels, and see whether it helped.", project)
controls.show(project, version)
if version is None:
    text = "It can start from the aspects' names alone, and gets better with every labelled review."
    layout.empty("No model yet", text)
else:
    scoring.start_scoring(project)
    judged = quality.headline(project, version)
    views = {
        "Aspects": lambda: quality.by_aspect(project, version, judged),
        "Label more?": lambda: quality.curve(project, version, judged),
        "What changed": lambda: versions.show_changes(project, version),
        "Versions": lambda: versions.show_all(project, version),
        "Other models": lambda: comparison.show(project),
    }
    views[layout.switch("view", views)]()
jobs.warm_up()
