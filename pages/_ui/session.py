"""Who is looking, and at which project."""

import os
from pathlib import Path
from urllib.parse import unquote

import streamlit as st

from lager_core import Project
from lager_core.errors import LagerError
from lager_core.project.site import Access, Site, Viewer, latest, system_user
from pages._ui import gate

__all__ = ["Viewer", "home", "open_project", "optional_project", "project", "require_lead", "viewer"]

NAME, PROJECT = "lager-name", "lager-project"  # in the session's state, and in cookies for the next session
NO_PROJECT = "/"


def project() -> Project:
    if found := optional_project():
        return found
    raise LagerError("No project is open. Start one on the Data page.")


def optional_project() -> Project | None:
    return Site.served().open(chosen) if (chosen := folder()) else None


def viewer() -> Viewer:
    if found := access().viewer(folder()):
        return found
    raise LagerError(gate.SIGNED_OUT)


def require_lead() -> None:
    if not viewer().is_lead:
        st.info("Only the project's lead can open this page.", icon=":material/lock:")
        st.stop()


def home() -> Path | None:
    """The folder in which this visitor may start projects, if there is one."""
    return Site.served().home if access().owner else None


def open_project(folder: Path | None) -> None:
    """Turn to another project, or with None to the first screen. What the pages kept about the last one goes."""
    for key in st.session_state.keys() - {NAME}:
        del st.session_state[key]
    st.query_params.clear()
    st.session_state[PROJECT] = Path(folder).name if folder else NO_PROJECT


def folders() -> list[Path]:
    """The projects that this visitor may open."""
    granted = access()
    return Site.served().projects() if granted.owner else list(granted.invitations)


def folder() -> Path | None:
    """The project last chosen in this browser, else the one that changed last."""
    allowed = folders()
    name = st.session_state.get(PROJECT) or st.query_params.get("project") or _cookie(PROJECT)
    if name == NO_PROJECT and home():
        return None
    chosen = next((path for path in allowed if path.name == name), None)
    chosen = chosen or latest(allowed)
    st.session_state[PROJECT] = chosen.name if chosen else NO_PROJECT
    return chosen


def is_local() -> bool:
    return st.context.headers.get(gate.LOCAL) != "no" and not os.environ.get("LAGER_TEAM")


def access() -> Access:
    if is_local():
        return Access(st.session_state.get(NAME) or _cookie(NAME) or system_user(), {})
    return Site.served().access(st.context.cookies, st.context.headers.get("host", ""))


def _cookie(name: str) -> str:
    return unquote(dict(st.context.cookies).get(name, ""))
