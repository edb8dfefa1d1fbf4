"""The Data page's Reviews view: adding, exporting and removing."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import streamlit as st

from lager_core import Project
from lager_core.project import removing
from lager_core.project.review_export import export_reviews
from lager_core.wording import count
from pages._ui import layout, upload, working
from pages._ui.text import literal

_FORMATS = {"CSV": "csv", "JSON Lines": "jsonl", "Parquet": "parquet"}
_MOST_DOWNLOADED = 250_000  # reviews; a download is held in the server's memory


def show(project: Project) -> None:
    add, export = st.columns([3, 2])
    with add:
        upload.card("Add reviews")
    with export, st.container(key="card-export", height="stretch"):
        _export(project)
    history, delete = st.columns([3, 2])
    with history, st.container(key="card-imports", height="stretch"):
        _imports(project)
    with delete, st.container(key="card-delete", height="stretch"):
        _delete(project)


def _export(project: Project) -> None:
    layout.section(f"Export {count(len(project.corpus), 'review')}", "With their ratings and every other column.")
    if len(project.corpus) > _MOST_DOWNLOADED:
        layout.note("That is too many for a browser. Run this where Lager is installed:")
        st.code("lager export PROJECT reviews.parquet", language=None)
        return
    with st.container(horizontal=True):
        for label, suffix in _FORMATS.items():
            name = f"{project.name} reviews.{suffix}"
            st.download_button(label, _exporter(project, suffix), name, icon=":material/download:", on_click="ignore")


def _exporter(project: Project, suffix: str) -> Callable[[], bytes]:
    def content() -> bytes:
        with TemporaryDirectory() as scratch:
            export_reviews(project, path := Path(scratch, f"reviews.{suffix}"))
            return path.read_bytes()

    return content


def _imports(project: Project) -> None:
    layout.section("Imports", "Undoing one removes the reviews that it added.")
    for found in removing.imports(project):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(found.source, width="stretch")
            day = time.strftime("%d %b %Y, %H:%M", time.localtime(found.at))
            st.caption(f"{count(found.size, 'review')} · {day}", width="content")
            if st.button("Undo", key=f"undo-{found.id}"):
                ids = removing.reviews_of(project, found.id)
                _confirm(project, found.source, ids, lambda id=found.id: removing.undo_import(project, id))  # type: ignore[misc]


def _delete(project: Project) -> None:
    layout.section("Delete a review", "Its id is shown on the Reviews page.")
    linked = st.query_params.get("review", "")
    with st.form("delete", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        id = st.text_input("Review id", linked, placeholder="Review id", label_visibility="collapsed").strip()
        asked = st.form_submit_button("Delete")
    if not (asked and id):
        return
    corpus = project.corpus
    if (position := corpus.locate([id]))[0] < 0:
        st.error(literal(f"There is no review with the id {id!r}."))
    else:
        text = corpus.read(["text"], position).item()
        _confirm(project, text[:300], pl.Series([id]), lambda: removing.delete_reviews(project, [id]))


@st.dialog("Remove from the project?")
def _confirm(project: Project, what: str, ids: pl.Series, remove: Callable[[], None]) -> None:
    loss = f"{count(len(ids), 'review')} and {count(removing.labels_on(project, ids), 'label')}"
    st.text(what)
    st.markdown(f"This removes **{loss}**. A copy of the project as it is now goes into its backups folder first.")
    with st.container(horizontal=True):
        confirmed = st.button(f"Remove {loss}", type="primary")
        cancelled = st.button("Cancel")
    if confirmed:
        with working.shown():
            remove()
        upload.forget_outcome()
    if confirmed or cancelled:
        st.rerun()
