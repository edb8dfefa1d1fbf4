"""What the ratings and their models say of the corpus as a whole."""

from itertools import combinations
from typing import TypeVar

import numpy as np
import streamlit as st

from lager_core import Project
from lager_core.explore.markup import macros
from lager_core.project import jobs
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.rating import export, survey
from lager_core.project.rating.predictors import Rater
from lager_core.project.rating.survey import Cached
from pages._ui import layout, url, view
from pages._ui.jobs import show_job
from pages._ui.ratings import plots
from pages._ui.ratings.models import no_model

T = TypeVar("T")

_SURVEYING, _FILLING = "survey-ratings", "fill-ratings"
_CORRELATED = 200_000  # reviews, evenly spread
_FORMATS = {"CSV": ".csv", "Parquet": ".parquet", "JSON Lines": ".jsonl"}
_LARGEST_DOWNLOAD = 300_000_000  # bytes; the server holds a download in memory


def disagreements(explorer: Explorer) -> None:
    if not _has_overall(explorer):
        return
    if (cached := survey.disagreements(explorer.project)) is None:
        no_model()
    elif found := _surveyed(explorer.project, cached):
        rows = explorer.corpus.read(["id", "item", "text"], explorer.corpus.locate(found.ids))
        rows = rows.with_columns(given=found.given, expected=found.expected)
        layout.note(
            "Where the words and the overall rating are farthest apart: slips of the hand, irony, or a hard case."
        )
        view.show(macros("ratings").disagreements(rows.to_dicts(), url.here), "disagreements")


def polarity(explorer: Explorer) -> None:
    cached = survey.polarity_boxes(explorer.project)
    if _has_overall(explorer) and cached and (found := _surveyed(explorer.project, cached)):
        plots.boxes(found)
        layout.note(
            f"Positive less negative words in {found.reviews.sum():,} reviews, by VADER's English word list"
            f"{'' if explorer.settings.language == 'en' else ', which knows few of this language’s words'}. "
            "A box holds the middle half of the reviews, and its line the middle 90%."
        )


def together(explorer: Explorer, rater: Rater | None) -> None:
    catalogue, names = explorer.catalogue, explorer.project.aspects.names()
    if len(catalogue.rated) < 2:
        return layout.empty("Only one rating", "This view needs reviews that rate two aspects or more.")
    left, right = st.columns(2, gap="large")
    with left:
        mean = "" if catalogue.correlation is None else f"{catalogue.correlation:z.2f} on average"
        layout.section("Correlation of given ratings", mean)
        table = survey.correlations(catalogue.ratings[:, :: -(-len(explorer.corpus) // _CORRELATED)])
        np.fill_diagonal(table, np.nan)
        labels = [names[id] for id in catalogue.rated]
        plots.signed_table(table, labels, labels, limit=1)
    with right:
        layout.section("Which ratings go together", "As the pairwise model learned it")
        _pairwise(explorer.project, rater)
    return None


def download(project: Project, rater: Rater | None) -> None:
    if rater is None:
        return no_model()
    layout.section("Every review, with its gaps filled")
    layout.note(
        "Each aspect's own column keeps its gaps. Beside it, a “filled” column has the given or the predicted rating, "
        "and a “source” column says which. Importing the file again brings in only the given ratings."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        suffix = _FORMATS[
            st.pills("Format", _FORMATS, default="CSV", required=True, label_visibility="collapsed") or "CSV"
        ]
        path = export.filled_path(project, suffix)
        if not path.exists():
            if st.button("Fill the gaps", type="primary", disabled=jobs.is_running(project, _FILLING)):
                jobs.start(project, _FILLING, export.export_filled, suffix=suffix)
        elif path.stat().st_size > _LARGEST_DOWNLOAD:
            layout.note(
                f"It is too large for a browser. Copy it from the project's folder: {path.relative_to(project.folder)}"
            )
        else:
            name = f"{project.name} filled{suffix}"
            st.download_button("Download", path.read_bytes, name, type="primary", on_click="ignore")
    return show_job(project, _FILLING)


def _pairwise(project: Project, rater: Rater | None) -> None:
    cached = survey.pairwise_table(project)
    if cached is None or rater is None or rater.ratings is None:
        return no_model()
    if found := _surveyed(project, cached):
        columns, names = rater.ratings.columns, project.aspects.names()
        labels = [names[id] for id in columns.aspect_ids]
        pairs = {f"{labels[a]} and {labels[b]}": (a, b) for a, b in combinations(range(len(labels)), 2)}
        bound = url.bound("pair", pairs, next(iter(pairs)))
        a, b = pairs[st.selectbox("Aspects", list(pairs), label_visibility="collapsed", **bound)]
        down, across = ([f"{level:g}" for level in columns.scales[k].levels] for k in (a, b))
        table = found.alpha[a, b, : columns.sizes[a], : columns.sizes[b]]
        plots.signed_table(table, down, across, limit=max(np.abs(table).max(), 1e-9), titles=(labels[a], labels[b]))
        layout.note("Above 0, the model favours a pair of ratings; below 0, it avoids it.")
    return None


def _has_overall(explorer: Explorer) -> bool:
    found = explorer.settings.overall in explorer.settings.scales
    if not found:
        layout.empty("No overall rating", "This view compares each review's text with its overall stars.")
    return found


def _surveyed(project: Project, cached: Cached[T]) -> T | None:
    """What is cached, or else nothing yet, and the progress of the job that works it out."""
    if (found := cached.find()) is None:
        jobs.start_once(project, _SURVEYING, survey.survey, cached.path)
        show_job(project, _SURVEYING)
        if not jobs.is_running(project, _SURVEYING):
            st.button("Try again", on_click=jobs.start, args=(project, _SURVEYING, survey.survey))
    return found
