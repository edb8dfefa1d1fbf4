"""Predict missing aspect ratings and stars, and see what the predictions rest on."""

import streamlit as st

from lager_core.project.rating import predictors
from pages._ui import exploring, layout, session
from pages._ui.ratings import corpus, models, review

explorer = exploring.explorer()
project, rater = explorer.project, predictors.rater(explorer.project)
with st.container(horizontal=True, vertical_alignment="center"):
    layout.header("Ratings", "Fill in the ratings that reviewers left out, from what they wrote.", project)
    if explorer.settings.scales and session.viewer().is_lead:
        models.train_button(project, rater)
if not explorer.settings.scales:
    text = "Ratings are learned from reviews that have some. Import reviews with a column of stars."
    layout.empty("No ratings", text, "data" if session.viewer().is_lead else None)
    st.stop()

models.headline(explorer, rater)
views = {
    "One review": lambda: review.show(explorer, rater),
    "Errors": lambda: models.errors(explorer, rater),
    "Text against stars": lambda: corpus.disagreements(explorer),
    "Aspects together": lambda: corpus.together(explorer, rater),
    "Polarity": lambda: corpus.polarity(explorer),
    "Other models": lambda: models.comparison(project),
}
if session.viewer().is_lead:
    views["Download"] = lambda: corpus.download(project, rater)
views[layout.switch("view", views, resets=["page"])]()
