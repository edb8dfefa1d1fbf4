"""Who gave a sentence which label, and when."""

import polars as pl
import streamlit as st

from lager_core import Project
from pages._ui import layout, session

_HOW = {"blind": "blind", "suggested": "with a suggestion", "correction": "correction", "ruling": "ruling"}


def label_history(project: Project, review_id: str, start: int) -> None:
    """Newest first. While the viewer has the review to label blind, only their own labels show."""
    viewer = session.viewer().name
    log = project.labels.history_of(review_id, start).reverse()
    if project.annotations.hidden_from(viewer, pl.Series([review_id]))[0]:
        log = log.filter(pl.col("annotator") == viewer)
        layout.note("Other people's labels are hidden until you have labelled this review.")
    elif log.is_empty():
        layout.note("Nobody has labelled this sentence.")
    if log.is_empty():
        return
    names = project.aspects.names()
    shown = names | {id: f"{names[id]} (now {names[into]})" for id, into in project.labels.merges().items()}
    table = log.select(
        When=pl.from_epoch(pl.col("at").cast(pl.Int64)).dt.replace_time_zone("UTC"),
        Who="annotator",
        Label=pl.col("aspect_id").replace_strict(shown, default="(taken back)"),
        How=pl.col("mode").replace(_HOW),
    )
    when = st.column_config.DatetimeColumn(format="D MMM YYYY, HH:mm:ss", timezone=st.context.timezone)
    st.dataframe(table, hide_index=True, column_config={"When": when})
