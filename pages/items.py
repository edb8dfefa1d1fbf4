"""Products or hotels: ranked on an aspect, one at a time, or two side by side."""

import polars as pl
import streamlit as st

from lager_core.explore.colours import colour
from lager_core.explore.markup import macros
from lager_core.project.exploring import items
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.items import Item
from pages._ui import charts, exploring, layout, session, url, view

PAGE = 50
ORDERS = ["Best", "Worst"]


def ranked(explorer: Explorer, aspect_id: int | None) -> pl.DataFrame:
    with st.container(horizontal=True, wrap=False):
        bound = url.bound("find", default="", resets=["page"])
        wanted = st.text_input(
            "Find an item", type="search", placeholder="Find an item", label_visibility="collapsed", **bound
        )
        unrated = explorer.scale(aspect_id) is None
        order = layout.switch("order", ORDERS, resets=["page", "item", "versus"], disabled=unrated)
    return items.ranking(explorer, aspect_id, worst_first=order == ORDERS[1], containing=wanted or "")


def show_trend(shown: list[Item], aspect_id: int) -> None:
    trend = items.trend(shown, aspect_id)
    if len(trend):
        layout.section("Over time", f"Mean {shown[0].explorer.names[aspect_id]} rating")
        charts.trend(trend, [item.name for item in shown], colour(aspect_id))


explorer = exploring.explorer()
layout.header("Items", "How each is rated, and in whose words.", explorer.project)
if not explorer.catalogue.names:
    text = "These reviews don't say which product or place they are about. Import them with a column that does."
    layout.empty("No items", text, "data" if session.viewer().is_lead else None)
    st.stop()

overall = explorer.settings.overall
aspects = sorted(explorer.names, key=lambda id: id != overall)
aspect_id = exploring.aspect_pills(explorer, aspects, resets=["page"]) if aspects else None
left, right = st.columns([1, 2.1], gap="medium")
with left, st.container(key="aside"):
    table = ranked(explorer, aspect_id)
    known = explorer.catalogue.places
    first = url.value("item", known, table["item"].first() or explorer.catalogue.names[0])
    names = list(dict.fromkeys([first, url.value("versus", known, first)]))
    page = url.page(len(table), PAGE)
    skip = (page - 1) * PAGE
    view.show(macros("items").ranking(table.slice(skip, PAGE), skip, len(table), page, names, url.here), "ranking")
    if aspect_id and explorer.borrows_rating(aspect_id):
        layout.note(f"Reviewers don't rate {explorer.names[aspect_id]}, so this is their overall rating.")
    elif explorer.scale(aspect_id):
        layout.note("Items with few ratings are moved toward the mean.")

with right, st.spinner("Reading the reviews"):
    shown = [Item(explorer, name) for name in names]
    with_model = explorer.segmenter is not None and exploring.ready(explorer, Explorer.has_digests)
    quoted = aspect_id if aspect_id != overall and aspect_id in explorer.modelled else None
    view.show(macros("items").profile(shown, quoted, with_model, url.here), "profile")
    if not explorer.segmenter:
        layout.empty("No quotes yet", "A model finds each item's praise and complaints.", "train")
    if aspect_id:
        show_trend(shown, overall if overall and explorer.borrows_rating(aspect_id) else aspect_id)
