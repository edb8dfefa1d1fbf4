"""One review's predicted ratings, and the sentences and words behind them."""

import random
from dataclasses import replace

import numpy as np
import polars as pl
import streamlit as st

from lager_core.corpus.batch import rating_column
from lager_core.explore.markup import macros
from lager_core.project.exploring import reading as readings
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.reading import Reading
from lager_core.project.rating import explaining
from lager_core.project.rating.predictors import Rater
from pages._ui import layout, url, view
from pages._ui.ratings.models import no_model
from pages._ui.reveal import offer_reveal

_FAINT = 0.005  # of the scale: smaller effects are left plain


def show(explorer: Explorer, rater: Rater | None) -> None:
    if rater is None:
        return no_model()
    left, right = st.columns([1, 1.3], gap="large")
    with left:
        reading = _pasted(explorer, rater) if _controls(explorer) else _stored(explorer, rater)
        if reading is None:
            return None
        names = explorer.project.aspects.names()
        with st.spinner("Reading the review"):
            rows = explaining.predictions(rater, reading.batch)
        default = next((row for row in rows if row.given is None), rows[0])
        chosen = next((row for row in rows if names[row.aspect_id] == url.value("aspect")), default)
        view.show(macros("ratings").predictions(rows, names, chosen.aspect_id, url.here), "predictions")
        layout.note(
            "Choose an aspect to see why. Each prediction is made without that aspect's own rating. "
            f"“Likely” holds at least {explaining.COVERAGE:.0%} of the chance."
        )
    with right:
        if reading.hidden:  # which sentence moves which rating would show the model's aspects
            ids = pl.Series([reading.review["id"]], dtype=pl.String).drop_nulls()
            note = "This review is in the blind pool: the reasons are hidden until you have labelled it."
            offer_reveal(explorer.project, ids, note, "ratings") if len(ids) else layout.note(note)
            return view.review(reading.review["text"], [], names)
        found = explaining.reasons(rater, reading.batch, chosen.aspect_id, explorer.settings.language)
        least = _FAINT * (chosen.scale.high - chosen.scale.low)
        return view.show(
            macros("ratings").reasons(reading.review["text"], found, names[chosen.aspect_id], least), "why"
        )


def _controls(explorer: Explorer) -> bool:
    """Whether the viewer wants to paste a text."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        pasting = st.session_state.get("ratings-paste", False)
        bound = url.bound("review", default="")
        st.text_input(
            "Review id", placeholder="Open a review by its id", label_visibility="collapsed", disabled=pasting, **bound
        )
        st.button("Random", disabled=pasting, on_click=_choose_at_random, args=(explorer,))
        return st.toggle("Paste", key="ratings-paste")


def _choose_at_random(explorer: Explorer) -> None:
    url.change(review=_id_at(explorer, random.randrange(len(explorer.corpus))))


def _id_at(explorer: Explorer, position: int) -> str:
    return explorer.corpus.read(["id"], np.array([position]))["id"][0]


def _stored(explorer: Explorer, rater: Rater) -> Reading | None:
    """The one in the address, else the first with a gap that is not hidden."""
    if not (wanted := url.value("review")):
        first = np.arange(min(len(explorer.corpus), 200))
        complete = np.isfinite([explorer.ratings(id)[first] for id in rater.aspect_ids]).all(axis=0)
        wanted = _id_at(explorer, int(np.lexsort([complete, explorer.hidden(first)])[0]))
    if (found := readings.read(explorer, wanted) or readings.read(explorer, wanted.strip())) is None:
        layout.note(f"No review has the id {wanted}.")
    return found


def _pasted(explorer: Explorer, rater: Rater) -> Reading | None:
    text = st.text_area("Review", placeholder="Paste a review, then press Ctrl+Enter", label_visibility="collapsed")
    overall, given = explorer.settings.overall, None
    if rater.ratings and overall and overall in rater.ratings.version.aspect_ids:
        levels, hint = explorer.settings.scales[overall].levels.tolist(), "Its overall rating, if you know it"
        given = st.selectbox(hint, levels, None, "{:g}".format, placeholder=hint, label_visibility="collapsed")
    if not text.strip():
        return None
    found = readings.paste(explorer, text)
    if overall and given is not None:
        reviews = found.batch.reviews.with_columns(pl.lit(given).alias(rating_column(overall)))
        return replace(found, batch=replace(found.batch, reviews=reviews))
    return found
