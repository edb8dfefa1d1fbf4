"""HTML from Lager's templates, with links that work without reloading the app."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import parse_qsl

import streamlit as st

from lager_core.explore import markup
from lager_core.explore.markup import Sentence

__all__ = ["Sentence", "review", "show"]

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_PAGES = {path.stem for path in Path(__file__).parents[1].glob("*.py")}


def show(html: str, key: str) -> None:
    """Draw what a template made. Following a `markup.link` opens that page with that query."""
    view = st.components.v2.component("view", html='<div class="lg-view"></div>', js=_SCRIPT, isolate_styles=False)
    key = f"view-{key}"

    def stay() -> None:  # before the page runs again, so that it runs once
        page, query = _address(st.session_state[key].get("followed"))
        if page == "":
            st.query_params.from_dict(query)

    page, query = _address(view(data={"html": str(html)}, key=key, on_followed_change=stay).get("followed"))
    if page in _PAGES:
        st.switch_page(f"pages/{page}.py", query_params=query)


def review(text: str, sentences: Iterable[Sentence], names: Mapping[int, str], chosen: int | None = None) -> None:
    """A review with its sentences coloured and tagged by aspect, and the one at index `chosen` outlined."""
    st.html(markup.review(text, sentences, names, chosen))


def _address(followed: object) -> tuple[str | None, dict[str, str]]:
    if not isinstance(followed, str):
        return None, {}
    page, _, query = followed.partition("?")
    return page, dict(parse_qsl(query))
