"""The search box and filters of the Reviews page."""

import numpy as np
import polars as pl
import streamlit as st

from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.search import CONFIDENCE, Search, column_values
from pages._ui import url

_RESETS = ["page", "review", "sentence", "mark"]
_LABELLED = {"labelled": True, "not labelled": False}
_OFFERED = 500  # of a column's commonest values; any other can be typed


def filters(explorer: Explorer) -> Search:
    """Draw them, in a horizontal container, and say what they ask for."""
    text = st.text_input(
        "Search",
        type="search",
        placeholder='Search: words, "a phrase", prefix*',
        max_chars=300,
        label_visibility="collapsed",
        **url.bound("q", default="", resets=_RESETS),
    )
    catalogue = explorer.catalogue
    commonest = [catalogue.names[place] for place in np.argsort(-catalogue.item_sizes, kind="stable")[:_OFFERED]]
    item = _choose("item", "Any item", commonest, width=160, open_ended=True) if commonest else None
    aspects = {name: id for id, name in explorer.names.items()}
    aspect_id = aspects.get(_choose("aspect", "Any aspect", list(aspects), width=145) or "")
    scale = explorer.scale(aspect_id)
    levels = {f"{level:g}": level for level in scale.levels.tolist()} if scale else {}
    rating = levels.get(_choose("stars", "Any stars", list(levels), width=125) or "")
    in_use = sum(url.value(name) is not None for name in ("confidence", "labelled", "value"))
    with st.popover(f"More ({in_use})" if in_use else "More", key="more"):
        confidence = _choose("confidence", "Any confidence", list(CONFIDENCE)) if explorer.segmenter else None
        labelled = _LABELLED.get(_choose("labelled", "Labelled or not", list(_LABELLED)) or "")
        column = _other_column(explorer)
    return Search(text or "", item, aspect_id, rating, confidence, labelled, column)


def _other_column(explorer: Explorer) -> tuple[str, str] | None:
    columns = explorer.catalogue.other_columns
    if not columns or not (name := _choose("column", "Another column", columns, also_resets="value")):
        return None
    counts = column_values(explorer.corpus, name).drop_nulls().rename("value").value_counts()
    commonest = counts.top_k(_OFFERED, by=[pl.col("count"), "value"])["value"].to_list()
    value = _choose("value", "Any value", commonest, open_ended=True)
    return (name, value) if value else None


def _choose(
    name: str,
    anything: str,
    options: list[str],
    width: int | None = None,
    open_ended: bool = False,
    also_resets: str = "",
) -> str | None:
    if open_ended and (typed := url.value(name)) and typed not in options:
        options = [typed, *options]
    return st.selectbox(
        name.title(),
        options,
        index=None,
        format_func=lambda option: f"{option} ★" if name == "stars" else option,
        placeholder=anything,
        disabled=not options,
        accept_new_options=open_ended,
        label_visibility="collapsed",
        width=width or "stretch",
        **url.bound(name, options, resets=[*_RESETS, also_resets]),
    )
