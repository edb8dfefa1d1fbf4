"""A lead's way to see reviews that they would otherwise have to label blind first."""

import polars as pl
import streamlit as st

from lager_core import Project
from pages._ui import session


def reveal_button(project: Project, review_ids: pl.Series, key: str) -> None:
    if st.button("Reveal them", key=key, help="Your own later labels on them will not count as blind."):
        session.require_lead()
        name = session.viewer().name
        with project.database.transaction():
            for review_id in review_ids:
                project.annotations.reveal(name, review_id)
        st.rerun()
