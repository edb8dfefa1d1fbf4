"""Saying that reviews are hidden, and a lead's way to see them without labelling them blind first."""

import polars as pl
import streamlit as st

from lager_core import Project
from pages._ui import layout, session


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
