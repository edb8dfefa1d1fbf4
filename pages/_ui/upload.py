"""Uploading a file: choose it, confirm how it was understood, and see what came of it."""

import re
from dataclasses import dataclass
from itertools import count as count_from
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from lager_core import Project
from lager_core.corpus.intake.survey import Survey, survey_of
from lager_core.errors import LagerError
from lager_core.files import safe_name
from lager_core.project.importing import Choices, import_reviews
from lager_core.project.label_import import import_labels, is_label_export
from lager_core.wording import count
from pages._ui import layout, session, upload_form, working
from pages._ui.text import literal

_PENDING, _OUTCOME, _PICKER = "upload-pending", "upload-outcome", "upload-picker"


@dataclass
class _Upload:
    path: Path
    scratch: TemporaryDirectory[str]  # goes with the session
    survey: Survey | None  # None for an export of labels


@dataclass
class _Outcome:
    lines: list[str]
    problems_file: Path | None = None


def pending() -> bool:
    return _PENDING in st.session_state


def card(title: str) -> None:
    with st.container(key="card-upload", height="stretch"):
        layout.section(title, "CSV, Excel, JSON, JSON Lines or Parquet, or an export from Label Studio or doccano.")
        file = st.file_uploader(title, key=_PICKER, label_visibility="collapsed")
        if file is None:
            return
        try:
            with working.shown():
                st.session_state[_PENDING] = _received(file.name, file.getbuffer())
        except LagerError as error:
            st.error(literal(str(error)))
        else:
            st.rerun()


def confirm(project: Project | None) -> None:
    """Nothing is written until the button is pressed."""
    upload: _Upload = st.session_state[_PENDING]
    size = f"{count(upload.survey.size, 'row')}. " if upload.survey else ""
    layout.header(upload.path.name, f"{size}Check how it was understood. Nothing is saved yet.")
    choices = upload_form.show(project, upload.survey) if upload.survey else _about_labels()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = "" if project else st.text_input("Project name", _free_name(upload.path), max_chars=60, width=300)
        go = st.button("Add to the project" if project else "Create the project", type="primary", disabled=not choices)
        st.button("Choose another file", on_click=st.session_state.pop, args=(_PENDING, None), type="tertiary")
    if go and choices:
        _import(project, project.folder if project else new_folder(name), upload, choices)


def outcome() -> None:
    """What the last import did, until it is dismissed."""
    if not (last := st.session_state.get(_OUTCOME)):
        return
    with st.container(key="card-outcome"):
        layout.section(last.lines[0])
        for line in last.lines[1:]:
            layout.note(line)
        with st.container(horizontal=True):
            if st.button("Start labelling", type="primary"):
                forget_outcome()
                st.switch_page("pages/label.py")
            if path := last.problems_file:
                st.download_button(
                    "Download these rows", path.read_bytes, "problems.csv", "text/csv", on_click="ignore"
                )
            st.button("Dismiss", on_click=forget_outcome, type="tertiary")


def forget_outcome() -> None:
    st.session_state.pop(_OUTCOME, None)


def new_folder(name: str, *, may_exist: bool = False) -> Path:
    if (home := session.home()) is None:
        raise LagerError("This server has one project, and no other can be started here.")
    if not name.strip() or _plain(name) != name.strip():
        raise LagerError("Name the project with letters, digits, spaces and hyphens.")
    if (home / name.strip()).exists() and not may_exist:
        raise LagerError(f"There is a project called {name.strip()!r} already. Choose another name.")
    return home / name.strip()


def _received(name: str, content: memoryview) -> _Upload:
    scratch = TemporaryDirectory(prefix="lager-", ignore_cleanup_errors=True)
    path = Path(scratch.name, safe_name(name))
    path.write_bytes(content)
    return _Upload(path, scratch, None if is_label_export(path) else survey_of(path))


def _about_labels() -> Choices:
    layout.empty("This file holds labels", "Its labels and annotators will be added, and any texts that are new.")
    return Choices()


def _import(project: Project | None, folder: Path, upload: _Upload, choices: Choices) -> None:
    with working.shown():
        if upload.survey:
            report = import_reviews(project or folder, upload.survey, **vars(choices))
            result = _Outcome(report.lines(), report.problems_file)
        else:
            result = _Outcome(import_labels(project or folder, upload.path).lines())
    session.open_project(folder)
    if project is None and len(result.lines) == 1:
        st.switch_page("pages/label.py")
    st.session_state[_OUTCOME] = result
    st.rerun()


def _free_name(path: Path) -> str:
    stem, home = _plain(path.name.partition(".")[0])[:50].strip() or "Reviews", session.home()
    names = (stem if number == 1 else f"{stem} {number}" for number in count_from(1))
    return next(name for name in names if not (home and (home / name).exists()))


def _plain(name: str) -> str:
    """What every file system takes as a folder's name. Windows keeps a few for devices."""
    name = " ".join(re.sub(r"[^\w ()&,'-]", " ", name).split())
    return "" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name) else name
