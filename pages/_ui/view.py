"""HTML from Lager's templates, with links that work without reloading the app."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from lager_core.explore import markup
from lager_core.explore.markup import Sentence

__all__ = ["Sentence", "review", "show"]

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_PAGES = {path.stem for path in Path(__file__).parents[1].glob("*.py")}


def show(html: str, key: str) -> None:
    """Draw what a template made. Following a `markup.link` opens that page with that query."""
    view = st.components.v2.component("view", html='<div class="lg-view"></div>', js=_SCRIPT, isolate_styles=False)
    followed = view(data={"html": str(html)}, key=f"view-{key}", on_followed_change=lambda: None).get("followed")
    if isinstance(followed, str) and (address := urlsplit(followed)).path in _PAGES:
        st.switch_page(f"pages/{address.path}.py", query_params=dict(parse_qsl(address.query)))


def review(text: str, sentences: Iterable[Sentence], names: Mapping[int, str], chosen: int | None = None) -> None:
    """A review with its sentences coloured and tagged by aspect, and the one at index `chosen` outlined."""
    st.html(markup.review(text, sentences, names, chosen))
