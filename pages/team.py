import streamlit as st

from pages._ui import layout, session
from pages._ui.team import assignment, flags, gold, invitations, people

session.require_lead()
project = session.project()
layout.header("Team", "Who labels what, and how well.", project)

sections = {
    "People": people.show,
    "Assignment": assignment.show,
    "Gold": gold.show,
    "Flags": flags.show,
    "Invitations": invitations.show,
}
tabs = st.tabs(list(sections), key="tab", on_change="rerun", bind="query-params")
for tab, show in zip(tabs, sections.values(), strict=True):
    if tab.open:
        with tab:
            show(project)
