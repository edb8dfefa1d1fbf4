from pathlib import Path

import streamlit as st

from pages._ui import layout, session, stored, upload, welcome
from pages._ui.aspects import edit_aspects
from pages._ui.exchange import labels_in_and_out

session.require_lead()
project = session.optional_project()
st.html(Path(__file__).with_name("_ui") / "data.css")

if upload.pending():
    upload.confirm(project)
elif project is None or not len(project.corpus):
    welcome.show(project)
else:
    layout.header("Data", "Reviews, aspects and labels, in and out.", project)
    upload.outcome()
    reviews, aspects, labels = st.tabs(
        ["Reviews", "Aspects", "Labels"], key="tab", on_change="rerun", bind="query-params"
    )
    if reviews.open:
        with reviews:
            stored.show(project)
    if aspects.open:
        with aspects:
            edit_aspects(project)
    if labels.open:
        with labels:
            labels_in_and_out(project)
