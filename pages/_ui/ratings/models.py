"""Training the models, and how good they are."""

from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from lager_core import Project
from lager_core.project import jobs
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.rating import survey
from lager_core.project.rating.material import rated_ids
from lager_core.project.rating.predictors import Predictor, Rater
from lager_core.project.rating.training import train_both
from pages._ui import charts, layout, session, url
from pages._ui.jobs import show_job
from pages._ui.ratings import plots

_TRAINING, _COMPARING = "train-ratings", "compare-ratings"
_TASKS = {"Overall stars": "stars", "Aspect ratings": "ratings"}


def train_button(project: Project, rater: Rater | None) -> None:
    st.button(
        "Retrain" if rater else "Train",
        type="secondary" if rater else "primary",
        disabled=jobs.is_running(project, _TRAINING),
        on_click=jobs.start,
        args=(project, _TRAINING, train_both),
    )


def no_model() -> None:
    who = "Press Train" if session.viewer().is_lead else "A lead can train one"
    layout.empty(
        "No model of ratings yet", f"{who}. It learns from the reviews that have ratings, and needs no labels."
    )


def headline(explorer: Explorer, rater: Rater | None) -> None:
    show_job(explorer.project, _TRAINING)
    if rater is None:
        return
    figures = []
    for label, predictor in zip(_TASKS, (rater.stars, rater.ratings), strict=True):
        if predictor:
            model, baseline = (predictor.version.facts["held_out"]["all"][who]["mae"] for who in ("model", "baseline"))
            meaning = f"against {baseline:.2f} {_baseline(predictor)}"
            figures.append(layout.Figure(f"{label}: mean error on unseen reviews", f"{model:.2f} stars", meaning))
    gaps = sum(int(np.isnan(explorer.ratings(id)).sum()) for id in rater.aspect_ids)
    total = len(explorer.corpus) * len(rater.aspect_ids)
    layout.figures([*figures, layout.Figure("Missing ratings that it can fill", f"{gaps:,}", f"of {total:,}")])
    if any(each.version.facts["corpus"] != explorer.corpus.fingerprint for each in rater.predictors.values()):
        layout.note("Reviews were added or removed after this was trained.")


def errors(explorer: Explorer, rater: Rater | None) -> None:
    if rater is None:
        return no_model()
    names = explorer.project.aspects.names()
    scores = {id: each.version.facts["held_out"].get(str(id)) for id, each in rater.predictors.items()}
    tested = {names[id]: (rater.predictors[id], id, found) for id, found in scores.items() if found}
    left, right = st.columns(2, gap="large")
    with left:
        layout.section("Mean error", "On held-out reviews, in stars")
        plots.against_baseline({name: found for name, (*_, found) in tested.items()})
        for predictor in filter(None, (rater.stars, rater.ratings)):
            layout.note(_origin(predictor))
    with right:
        name = st.selectbox("Given against predicted", list(tested), **url.bound("aspect", tested, next(iter(tested))))
        predictor, id, found = tested[name]
        levels = predictor.columns.scales[predictor.version.aspect_ids.index(id)].levels
        charts.confusion(np.array(found["confusion"]), [f"{level:g}" for level in levels], "Given", "Predicted")
    return None


def comparison(project: Project) -> None:
    overall = project.settings.overall
    aspects = set(rated_ids(project, "ratings")) - {overall}
    tasks = [label for label, has in zip(_TASKS, (rated_ids(project, "stars"), aspects), strict=True) if has]
    if not tasks:
        return layout.empty("Nothing to compare", "None of the aspects in use has ratings.")
    with st.container(horizontal=True, vertical_alignment="center"):
        bound = url.bound("task", tasks, tasks[0])
        task = _TASKS[st.pills("Task", tasks, required=True, label_visibility="collapsed", **bound) or tasks[0]]
        found = survey.last_comparison(project, task)
        if session.viewer().is_lead:
            _compare_button(project, task, again=found is not None)
    show_job(project, _COMPARING)
    if found is None:
        text = "See how the published models and simple baselines do on these reviews. It takes a few minutes."
        return layout.empty("Comparing" if jobs.is_running(project, _COMPARING) else "Not compared yet", text)
    plots.comparison(
        pl.DataFrame(found["results"], infer_schema_length=None), "Features" if task == "stars" else "Segmenter"
    )
    split = f"{found['folds']}-fold cross-validation" if task == "stars" else "half of them held out"
    options = found["options"]
    filters = f", of {options.get('min_chars')} characters or more" * bool(options.get("min_chars"))
    filters += ", as many of each star" * bool(options.get("balance"))
    return layout.note(f"{found['reviews']:,} reviews{filters}; {split}, by item. Lines are 95% intervals.")


def _compare_button(project: Project, task: str, again: bool) -> None:
    options: dict[str, Any] = {}
    if task == "stars":
        with st.popover("Options", type="tertiary"):
            options["min_chars"] = st.number_input("Shortest review, in characters", 0, step=20)
            options["balance"] = st.checkbox("As many reviews of each star")
    if st.button("Compare again" if again else "Compare", disabled=jobs.is_running(project, _COMPARING)):
        from lager_core.project.rating.comparison import compare_and_keep

        jobs.start(project, _COMPARING, compare_and_keep, task=task, **options)
        st.rerun()


def _baseline(predictor: Predictor) -> str:
    has_overall = predictor.version.task == "ratings" and predictor.columns.overall_id in predictor.version.aspect_ids
    return "from the overall rating alone" if has_overall else "from always guessing the usual rating"


def _origin(predictor: Predictor) -> str:
    version, facts = predictor.version, predictor.version.facts
    sample = f" drawn from {facts['rated_reviews']:,}" * (facts["reviews"] < facts["rated_reviews"])
    label = next(label for label, task in _TASKS.items() if task == version.task)
    return (
        f"{label}: the {version.model} model, from {facts['reviews']:,} reviews{sample}. Tested on "
        f"{facts['held_out']['all']['model']['ratings']:,} held-out ratings. The baseline comes {_baseline(predictor)}."
    )
