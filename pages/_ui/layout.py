"""The look that every page shares. Text given to these functions is shown exactly as typed."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import streamlit as st

from lager_core import Project
from lager_core.explore import markup
from lager_core.explore.markup import Figure
from pages._ui import url
from pages._ui.text import literal

__all__ = ["Figure", "chips", "empty", "figures", "header", "note", "section", "style", "switch"]

_parts = markup.macros("parts")


def style() -> None:
    for sheet in [*markup.STYLESHEETS, Path(__file__).with_name("app.css")]:
        st.html(sheet)


def header(title: str, lead: str = "", project: Project | None = None) -> None:
    """A page's first call: the stylesheets, its title, what it is for, and a badge if the project is the sample."""
    style()
    st.html(_parts.header(title, lead, "Synthetic sample" if project and project.settings.synthetic else ""))


def switch(name: str, options: Collection[str], resets: Collection[str] = (), disabled: bool = False) -> str:
    """A choice among a page's views, kept in the address under `name`. The first is the default."""
    first = next(iter(options))
    bound = url.bound(name, options, first, resets)
    chosen = st.segmented_control(
        name.title(), list(options), required=True, disabled=disabled, label_visibility="collapsed", **bound
    )
    return chosen or first


def section(title: str, note: str = "") -> None:
    st.html(_parts.section(title, note))


def note(text: str) -> None:
    st.html(_parts.note(text))


def empty(title: str, text: str, page: str | None = None, label: str | None = None) -> None:
    """Why there is nothing to show, and a link to the page (such as "train") where that is put right."""
    with st.container(key=f"empty-{title}", horizontal_alignment="center"):
        st.html(_parts.empty(title, text))
        if page:
            label = literal(label or f"Open {page.title()}")
            st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:", icon_position="right")


def figures(row: Iterable[Figure]) -> None:
    st.html(_parts.figures(row))


def chips(names: Mapping[int, str]) -> None:
    """A legend: each aspect's colour and name, by id."""
    st.html(_parts.chips(names))
