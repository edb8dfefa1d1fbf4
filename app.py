"""Lager's navigation and sign-in. Start it with `lager` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from lager_core.errors import LagerError
from pages._ui import gate, routes, session, sidebar, startup
from pages._ui.text import literal

ICONS = {
    "overview": "home",
    "label": "edit_note",
    "agreement": "handshake",
    "adjudicate": "gavel",
    "train": "model_training",
    "lexicons": "cloud",
    "reviews": "search",
    "items": "storefront",
    "ratings": "star",
    "data": "database",
    "team": "group",
}
FOR_LEADS = {"adjudicate", "data", "team"}


def main() -> None:
    st.set_page_config(layout="wide", page_icon=sidebar.ICON, initial_sidebar_state=216)
    try:
        _navigate()
    except (LagerError, OSError) as error:
        _explain(error)


def _explain(error: Exception) -> bool:
    """In place of a traceback, also for errors in callbacks and fragments."""
    expected = isinstance(error, LagerError | OSError)
    st.error(literal(str(error)) if expected else "Something went wrong. The server's console has the details.")
    return True


def _navigate() -> None:
    is_lead = session.viewer().is_lead
    pages = [_page(name, icon, is_lead) for name, icon in ICONS.items()]
    start = st.Page(lambda: None, title="Lager", url_path="start", default=True, visibility="hidden")
    page = st.navigation([*pages, start], position="sidebar" if session.folder() else "hidden", expanded=True)
    sidebar.choose_project()
    project = session.optional_project()
    if project:
        sidebar.describe(project)
    if not project or not len(project.corpus):
        if not is_lead:
            raise LagerError("This project has no reviews yet. Its lead can import them.")
        if page.url_path != "data":
            st.switch_page("pages/data.py")
    if page is start:
        st.switch_page("pages/overview.py" if is_lead else "pages/label.py")
    if page.url_path in FOR_LEADS:
        session.require_lead()
    page.run()


def _page(name: str, icon: str, is_lead: bool) -> st.Page:
    return st.Page(
        f"pages/{name}.py",
        title=name.title(),
        icon=f":material/{icon}:",
        url_path=name,
        visibility="visible" if is_lead or name not in FOR_LEADS else "hidden",
    )


app = st.App(
    main,
    lifespan=startup.lifespan,
    on_script_error=_explain,
    routes=routes.routes(),
    middleware=[Middleware(gate.Gate)],
)
