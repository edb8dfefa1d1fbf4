"""Where the project stands, and what to do next."""

import streamlit as st

from lager_core.explore.markup import macros
from lager_core.project import scoring
from lager_core.project.exploring.overview import Overview
from lager_core.project.exploring.report import report
from pages._ui import exploring, layout, session, view
from pages._ui.jobs import show_job

explorer, viewer = exploring.explorer(), session.viewer()
project, overview, parts = explorer.project, Overview(explorer), macros("overview")

with st.container(horizontal=True, vertical_alignment="center"):
    layout.header("Overview", project.name, project)
    st.download_button(
        "Download report",
        lambda: report(project, None if viewer.is_lead else viewer.name),
        f"{project.name}-report.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        help="One page that opens anywhere: agreement, model quality, lexicons and items.",
    )

with st.spinner("Counting"):
    view.show(parts.step(overview.next_step(viewer.is_lead)), "step")
    layout.figures(overview.progress())
    scoring.start_scoring(project)
    exploring.prepare(explorer)
    show_job(project, scoring.JOB)
    layout.section("The reviews", explorer.settings.credit)
    layout.figures(overview.corpus())
    view.show(parts.distributions(explorer), "distributions")
