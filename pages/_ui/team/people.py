import time

import polars as pl
import streamlit as st

from annotations import qualification
from annotations.roster import roster
from lager_core import Project
from pages._ui import layout

_COLUMNS = {
    "annotator": st.column_config.TextColumn("Name"),
    "reviews": st.column_config.NumberColumn("Reviews", format="localized"),
    "sentences": st.column_config.NumberColumn("Sentences", format="localized"),
    "pace": st.column_config.NumberColumn("Per minute", help="Sentences a minute, without breaks.", format="%.1f"),
    "accepted": st.column_config.NumberColumn("Accepted", help="Labels that were suggestions.", format="%.0f%%"),
    "gold_kappa": st.column_config.NumberColumn("κ with gold", format="%.2f"),
    "gold": st.column_config.TextColumn("Right on gold", help="Of the gold sentences that they labelled blind."),
    "last": st.column_config.TextColumn("Last label"),
    "status": st.column_config.TextColumn("Status"),
}


def show(project: Project) -> None:
    people = roster(project.annotations)
    if people.is_empty():
        return layout.empty("Nobody has labelled yet", "Each person's volume, pace and accuracy appear here.", "label")
    finished, total = project.annotations.assignments.finished(), len(project.corpus)
    layout.figures(
        [
            layout.Figure("People", f"{len(people):,}", "labelling or invited"),
            layout.Figure("Reviews labelled", f"{finished:,}", f"of {total:,}"),
            layout.Figure("Gold reviews", f"{len(project.annotations.gold.authors()):,}", "to check people against"),
            layout.Figure("Open flags", f"{len(project.annotations.flags.unresolved()):,}", "waiting for a lead"),
        ]
    )
    st.dataframe(_table(project, people), column_config=_COLUMNS, hide_index=True, placeholder="–")
    return _choices(project, people["annotator"].to_list())


def _table(project: Project, people: pl.DataFrame) -> pl.DataFrame:
    excluded = project.annotations.people.excluded()

    def status(name: str) -> str:
        in_test = qualification.current_round(project.annotations, name)
        return "Excluded" if name in excluded else "Not qualified" if in_test else "Labelling"

    return people.with_columns(
        accepted=100 * pl.col("accepted"),
        gold=pl.format("{} of {}", "gold_right", "gold_sentences"),
        last=pl.Series([at and _ago(at) for at in people["last"]], dtype=pl.String),
        status=pl.Series([status(name) for name in people["annotator"]]),
    ).select(_COLUMNS.keys())


def _choices(project: Project, names: list[str]) -> None:
    annotations = project.annotations
    waiting = [name for name in names if qualification.current_round(annotations, name)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Person", names, width=260)
        excluded = name in annotations.people.excluded()
        st.button(
            "Include in training" if excluded else "Exclude from training",
            on_click=annotations.people.exclude,
            args=(name, not excluded),
        )
        if name in waiting:
            st.button("Let in without the test", on_click=annotations.people.qualify, args=(name,))
    layout.note("An excluded person's labels are kept. The next model ignores them, and their reviews go to others.")


def _ago(at: float) -> str:
    seconds = time.time() - at
    for size, unit in ((86_400, "d"), (3_600, "h"), (60, "min")):
        if seconds >= size:
            return f"{seconds // size:,.0f} {unit} ago"
    return "just now"
