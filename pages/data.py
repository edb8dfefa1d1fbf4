"""The first screen, and a project's reviews, aspects and labels, in and out."""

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
    views = {"Reviews": stored.show, "Aspects": edit_aspects, "Labels": labels_in_and_out}
    views[layout.switch("view", views)](project)
