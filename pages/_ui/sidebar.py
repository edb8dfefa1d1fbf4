"""Under the navigation: the open project, where its data is from, and who is labelling."""

import json
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from annotations.people import MAX_NAME, clean_name
from lager_core import Project
from lager_core.project.site import Site
from pages._ui import gate, session
from pages._ui.text import literal

ICON = str(Path(__file__).with_name("icon.svg"))
_NEW = "New project…"
_YEAR = 365 * 24 * 3600


def choose_project() -> None:
    folders, current = session.folders(), session.folder()
    if folders:
        st.html(Path(__file__).with_name("sidebar.css"))
        st.logo(ICON)
    options: list[Path | str] = [*folders, *([_NEW] if session.home() and folders else [])]
    if len(options) == 1:
        st.sidebar.text(folders[0].name)
    elif options:
        st.session_state["sidebar-project"] = current or _NEW
        st.sidebar.selectbox(
            "Project",
            options,
            key="sidebar-project",
            format_func=lambda option: getattr(option, "name", option),
            on_change=_switch,
        )
    if current:
        _remember(session.PROJECT, current.name)


def describe(project: Project) -> None:
    name, settings = session.viewer().name, project.settings
    if session.folder() in session.access().invitations:
        st.sidebar.caption(f"Signed in as {literal(name)}")
    else:
        st.session_state["sidebar-name"] = name
        st.sidebar.text_input("Your name", key="sidebar-name", max_chars=MAX_NAME, on_change=_rename, args=(project,))
    if not session.is_local():
        st.sidebar.html(f'<a href="{gate.base_path()}?sign-out" target="_self">Sign out</a>')
    elif session.NAME in st.session_state:
        _remember(session.NAME, name)
    if settings.synthetic:
        st.sidebar.badge("Synthetic sample", color="orange", help="Its reviews and its annotators are generated.")
    if settings.credit:
        st.sidebar.caption(literal(settings.credit))


def _switch() -> None:
    chosen = st.session_state["sidebar-project"]
    session.open_project(chosen if isinstance(chosen, Path) else None)


def _rename(project: Project) -> None:
    if not (typed := st.session_state["sidebar-name"].strip()):
        return
    project.annotations.assignments.release(session.viewer().name)
    if session.is_local():
        st.session_state[session.NAME] = clean_name(typed)
    elif session.access().owner:
        Site.served().accounts().rename_owner(typed)


def _remember(name: str, value: str) -> None:
    cookie = f"{name}={quote(value, safe='')}; path=/; max-age={_YEAR}; samesite=lax"
    script = f"<script>document.cookie = {json.dumps(cookie)}</script>"
    with st.sidebar.container(key=f"unseen-{name}"):
        st.html(script, unsafe_allow_javascript=True)
