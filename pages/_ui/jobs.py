"""A background job's progress, on any page."""

import streamlit as st

from lager_core import Project
from lager_core.project import jobs
from pages._ui.text import literal


def show_job(project: Project, name: str) -> None:
    """Progress and a Cancel button while the job runs, then a fresh page; its message if it failed."""
    status = jobs.status(project, name)
    if status and status.state == "failed":
        st.error(literal(status.stage))
    if jobs.is_running(project, name):
        _progress(project, name)


@st.fragment(run_every=0.25)
def _progress(project: Project, name: str) -> None:
    status = jobs.status(project, name)
    if status is None or status.state != "running":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.done or 0.0, literal(status.stage))
        st.button("Cancel", key=f"cancel-{name}", on_click=jobs.cancel, args=(project, name))
