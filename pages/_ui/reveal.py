"""Saying that reviews are hidden, and a lead's way to see them without labelling them blind first."""

import polars as pl
import streamlit as st

from lager_core import Project
from pages._ui import layout, session


def hidden_among(project: Project, review_ids: pl.Series) -> pl.Series:
    """Those that the viewer has still to label blind. With none to show, they are not noted as having seen answers."""
    if review_ids.is_empty():
        return review_ids
    return review_ids.filter(project.annotations.hidden_from(session.viewer().name, review_ids))


def offer_reveal(project: Project, review_ids: pl.Series, note: str, key: str) -> None:
    viewer = session.viewer()
    with st.container(horizontal=True, vertical_alignment="center"):
        layout.note(note)
        cost = "Your own later labels on them will not count as blind."
        revealing = viewer.is_lead and st.button("Reveal", key=f"reveal-{key}", help=cost)
    if revealing:
        with project.database.transaction():
            for review_id in review_ids:
                project.annotations.reveal(viewer.name, review_id)
        st.rerun()
