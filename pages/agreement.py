"""How well people agree, on the labels that they gave blind."""

import streamlit as st

from annotations.agreement import Mask, summarise
from pages._ui import layout, session
from pages._ui.agreement import Sections
from pages._ui.reveal import hidden_among

project, viewer = session.project(), session.viewer()
layout.header("Agreement", "How alike people label when they see no one else's answer.", project)
whole = summarise(project.annotations)
if len(whole.annotators) < 2:
    text = "κ compares two people's blind labels. It appears soon after a second person starts labelling."
    layout.empty("No agreement to measure yet", text, "label")
    st.stop()

mask = Mask(viewer.name, viewer.is_lead, hidden_among(project, whole.review_ids))
agreement = mask.for_figures(whole)
if agreement is not whole:
    layout.note("Your labels on a review count here once you have finished it.")
sections = Sections(project, agreement, mask)
if len(agreement.annotators) == 2:
    sections.for_two()
else:
    sections.for_many()
if viewer.is_lead and agreement.observed not in (None, 1):
    st.page_link("pages/adjudicate.py", label="Rule on the disagreements", icon=":material/gavel:")
