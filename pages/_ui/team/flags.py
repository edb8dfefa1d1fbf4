import streamlit as st

from lager_core import Project
from lager_core.project import labelling
from pages._ui import layout

_SHOWN = 25


def show(project: Project) -> None:
    flags = project.annotations.flags.unresolved()
    if not flags:
        layout.empty("No open flags", "While labelling, F flags a sentence with a comment for you.")
    reviews = labelling.read(project, [flag.review_id for flag in flags[:_SHOWN]], ["text"])
    for flag in flags[:_SHOWN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.text(reviews.get(flag.review_id, {"text": ""})["text"][flag.start : flag.end])
                layout.note(f"{flag.annotator}: {flag.comment or 'no comment'}")
            st.page_link("pages/reviews.py", label="Open review", query_params={"review": flag.review_id})
            st.button("Resolve", key=f"resolve-{flag.id}", on_click=project.annotations.flags.resolve, args=(flag.id,))
    if len(flags) > _SHOWN:
        layout.note(f"The oldest {_SHOWN} of {len(flags):,}.")
