import polars as pl
import streamlit as st

from lager_core import Project
from pages._ui import layout
from pages._ui.text import literal

_ORDERS = {"instructive": "Those that teach the model most", "random": "At random"}


def show(project: Project) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _plan(project)
    with right:
        _requests(project)


def _plan(project: Project) -> None:
    annotations, plan = project.annotations, project.annotations.plan
    with st.form("plan", border=False):
        layout.section("Overlap", "Drawn at random and labelled blind, to measure agreement and the model.")
        with st.container(horizontal=True):
            share = st.number_input("Share of reviews (%)", 1, 100, max(round(100 * plan.share), 1), step=5)
            copies = st.number_input("People on each", 1, max(plan.copies, 100), plan.copies)
        layout.section("The other reviews", "One person labels each.")
        with st.container(horizontal=True):
            order = st.selectbox(
                "Order", list(_ORDERS), list(_ORDERS).index(plan.order), format_func=_ORDERS.__getitem__
            )
            every = st.number_input("Retrain every … reviews (0: never)", 0, None, plan.retrain_every, step=10)
        suggestions = st.toggle("Show the model's suggestions", plan.suggestions)
        if st.form_submit_button("Save", type="primary"):
            annotations.change_plan(
                share=share / 100, copies=copies, order=order, retrain_every=every, suggestions=suggestions
            )
            st.toast("Saved. It applies to the reviews handed out from now on.")
    if names := annotations.pool.browsed_beyond():
        st.info(
            f"{literal(', '.join(names))} could see answers while the share was smaller. "
            "Their labels on the added reviews train the model, but may not count towards κ."
        )


def _requests(project: Project) -> None:
    requests = project.annotations.requests
    layout.section("Ahead of the queue", "To queue the results of a search, use the Reviews page.")
    names, labels = project.aspects.names(), project.labels.current().filter(pl.col("mode") != "ruling")
    chosen = st.multiselect(
        "Ask for a second look at sentences labelled",
        labels["aspect_id"].unique().sort().to_list(),
        format_func=names.__getitem__,
        placeholder="Choose aspects",
        help="After adding an aspect, say. Each person sees their own reviews again, and Enter keeps their labels.",
    )
    asked = labels.filter(
        pl.col("aspect_id").is_in(chosen), ~pl.col("annotator").is_in(project.annotations.people.excluded())
    )
    pairs = asked.select("review_id", "annotator").unique(maintain_order=True)
    if st.button(
        f"Queue {len(pairs):,} for a second look" if chosen else "Queue for a second look", disabled=not len(pairs)
    ):
        requests.redo(pairs.rows())
    if waiting := requests.waiting():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Reviews waiting ahead of the queue: {waiting:,}")
            st.button("Clear", on_click=requests.clear)
