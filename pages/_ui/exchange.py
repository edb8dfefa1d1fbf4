"""The Data page's section for importing and exporting labels."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lager_core import LagerError, Project
from lager_core.corpus.tables import csv_bytes
from lager_core.files import safe_name
from lager_core.project.label_export import SUFFIXES, Content, Format, export_labels, label_studio_form
from lager_core.project.label_import import LabelImport, import_labels
from pages._ui import layout
from pages._ui.text import literal

_FORMATS: dict[Format, str] = {
    "csv": "CSV",
    "jsonl": "JSON Lines",
    "label-studio": "Label Studio",
    "doccano": "doccano",
}
_CONTENTS: dict[Content, str] = {
    "raw": "Each person's labels",
    "consensus": "The consensus: one label for each sentence",
    "history": "The full history",
}


def labels_in_and_out(project: Project) -> None:
    incoming, outgoing = st.columns([3, 2])
    with incoming, st.container(key="card-upload", height="stretch"):
        layout.section("Import labels", "Files from Lager, Label Studio or doccano.")
        _import(project)
    with outgoing, st.container(key="card-export", height="stretch"):
        layout.section("Export labels", "For a spreadsheet, a script or another tool.")
        _export(project)


def _import(project: Project) -> None:
    with st.form("import-labels", border=False):
        uploads = st.file_uploader("Files of labels", accept_multiple_files=True, label_visibility="collapsed")
        with st.expander("Options"):
            add_aspects = st.checkbox("Add aspects that the project lacks")
            field = st.text_input("Label Studio field that holds the aspects", placeholder="Found by itself")
        submitted = st.form_submit_button("Import labels")
    if submitted and uploads:
        try:
            with st.spinner("Importing"):
                st.session_state["label-import"] = _import_uploads(project, uploads, field or None, add_aspects)
            st.rerun()  # the rest of the page counts labels too
        except (LagerError, OSError) as error:
            st.error(literal(f"{error} Nothing was imported."))
    if result := st.session_state.pop("label-import", None):
        (st.warning if len(result.left_out) else st.success)("  \n".join(map(literal, result.lines())))
        if len(result.left_out):
            st.download_button("Rows left out", csv_bytes(result.left_out), "left-out.csv", on_click="ignore")


def _import_uploads(project: Project, uploads: Sequence[UploadedFile], field: str | None, add: bool) -> LabelImport:
    """Each keeps its name, which for doccano is the annotator's."""
    with TemporaryDirectory() as scratch:
        paths = [
            Path(scratch, str(n), safe_name(PureWindowsPath(upload.name).name)) for n, upload in enumerate(uploads)
        ]
        for path, upload in zip(paths, uploads, strict=True):
            path.parent.mkdir()
            path.write_bytes(upload.getvalue())
        return import_labels(project, *paths, field=field, add_aspects=add)


def _export(project: Project) -> None:
    if not project.labels.last_id():
        layout.note("There are no labels yet.")
        return
    content = st.selectbox("What", list(_CONTENTS), format_func=_CONTENTS.__getitem__)
    format = st.selectbox("Format", list(_FORMATS), format_func=_FORMATS.__getitem__)
    name = f"labels-{content}{SUFFIXES[format]}"

    def exported() -> bytes:
        with TemporaryDirectory() as scratch:
            export_labels(project, Path(scratch, name), format, content)
            return Path(scratch, name).read_bytes()

    st.download_button("Download labels", exported, name, icon=":material/download:", on_click="ignore")
    if format == "label-studio":
        layout.note("In Label Studio, paste this under Labeling Interface, Code, and then import the file.")
        st.code(label_studio_form(project), "xml")
