"""A lead rules where people disagree, or where the model doubts a label."""

import polars as pl
import streamlit as st

from lager_core.project import adjudicating, doubts, jobs, scoring
from lager_core.wording import count
from pages._ui import layout, session
from pages._ui.adjudicator import adjudicator
from pages._ui.jobs import show_job
from pages._ui.reveal import hidden_among, offer_reveal

DISAGREEMENTS, DOUBTS, RULINGS = "Disagreements", "The model's doubts", "Past rulings"
EMPTY = {
    DISAGREEMENTS: ("No disagreements to rule on", "Sentences that people label differently wait here.", "label"),
    DOUBTS: ("The model doubts no label", "It agrees with every label that has no ruling, or is unsure.", None),
    RULINGS: ("No rulings yet", "Rulings can be looked over and changed here.", None),
}


def doubted() -> pl.DataFrame:
    if not project.versions.current("aspects"):
        layout.empty("No model yet", "A model that has not seen a label can tell when it looks wrong.", "train")
        st.stop()
    if (found := doubts.doubts(project)) is None:
        scoring.start_scoring(project)
        show_job(project, scoring.JOB)
        if not jobs.is_running(project, scoring.JOB):
            st.button("Check the labels", on_click=jobs.start, args=(project, scoring.JOB, scoring.score))
        st.stop()
    return found


session.require_lead()
project = session.project()
layout.header("Adjudicate", "Models learn from your ruling, else the majority. Rulings never change κ.", project)
choice, notice = st.columns([3, 2], vertical_alignment="center")
with choice:
    chosen = layout.switch("view", EMPTY)
if chosen == DOUBTS:
    queue = doubted()
else:
    queue = adjudicating.past_rulings(project) if chosen == RULINGS else adjudicating.disagreements(project)

hidden = hidden_among(project, queue["review_id"].unique())
visible = queue.filter(~pl.col("review_id").is_in(hidden.implode()))
if len(hidden):
    with notice:
        note = f"{count(len(queue) - len(visible), 'sentence')} hidden: yours to label blind first."
        offer_reveal(project, hidden, note, "queue")
if len(visible):
    adjudicator(project, visible, f"{chosen}-{len(hidden)}", shrinks=chosen != RULINGS)
elif len(hidden):
    text = "You have not labelled these reviews yourself. Label them first, or reveal them."
    layout.empty("These are in the blind pool", text, "label")
else:
    layout.empty(*EMPTY[chosen])
