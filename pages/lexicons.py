"""The words of each aspect and of each of its stars."""

import streamlit as st

from lager_core.corpus.tables import csv_bytes
from lager_core.explore.markup import macros
from lager_core.project import retraining
from lager_core.project.exploring import lexicons
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.lexicons import WordList
from pages._ui import exploring, layout, url, view
from pages._ui.jobs import show_job
from pages._ui.word import show_word

FORMS = ["Clouds", "Bars", "Table"]


def downloads(explorer: Explorer, lists: list[WordList]) -> None:
    titled = {words.title: words for words in lists}
    words = titled[st.selectbox("Which words", list(titled))]
    name, no_cloud = f"{words.name} {words.title.lower()}", not words.cloud.font
    with st.container(horizontal=True):
        st.download_button("PNG", words.png, f"{name}.png", "image/png", on_click="ignore", disabled=no_cloud)
        st.download_button("SVG", words.svg, f"{name}.svg", "image/svg+xml", on_click="ignore", disabled=no_cloud)
        st.download_button("CSV", lambda: csv_bytes(words.table()), f"{name}.csv", "text/csv", on_click="ignore")
    st.download_button(
        "Every aspect and star as CSV",
        lambda: csv_bytes(lexicons.lexicon_table(explorer.project)),
        "lexicon.csv",
        "text/csv",
        on_click="ignore",
        type="tertiary",
    )


explorer = exploring.explorer()
top = st.container(horizontal=True, vertical_alignment="center")
with top:
    layout.header("Lexicons", "Each aspect's words, and those that mark each star.", explorer.project)
if not explorer.segmenter:
    layout.empty("No model yet", "Lexicons come from a model, which needs few labels or none.", "train")
    st.stop()

aspect_id = exploring.aspect_pills(explorer, explorer.modelled, resets=["star"])
if explorer.borrows_rating(aspect_id):
    layout.note(f"Reviewers don't rate {explorer.names[aspect_id]}, so these stars are their overall rating.")
elif explorer.scale(aspect_id) is None:
    layout.note("This aspect has no ratings, so there are no words for its stars.")
show_job(explorer.project, retraining.JOB)
if not exploring.ready(explorer, Explorer.has_lexicon):
    st.stop()

with top:
    form = layout.switch("form", FORMS)
with st.spinner("Finding the words"):
    lists = lexicons.word_lists(explorer, aspect_id)
    view.show(macros("lexicons").cards(lists, form, url.here), "lexicons")
with top.popover("Download", icon=":material/download:"):
    downloads(explorer, lists)

with st.container(horizontal=True, vertical_alignment="center"):
    layout.note("Choose a word to see how it is used.")
    bound = url.bound("word", default="")
    st.text_input("Look up a word", placeholder="Or look one up", width=200, label_visibility="collapsed", **bound)
if word := url.value("word", default="").strip().lower():
    show_word(explorer, word)
