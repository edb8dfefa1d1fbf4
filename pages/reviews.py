"""Search the reviews, read one as the model does, and correct it."""

import polars as pl
import streamlit as st

from lager_core.explore import query
from lager_core.explore.markup import macros
from lager_core.project.exploring import excerpts, reading, search
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.search import Search
from pages._ui import exploring, layout, session, url, view
from pages._ui.reading import chosen_sentence, show_review, show_sentence
from pages._ui.reveal import hidden_among
from pages._ui.search import filters

PAGE = 16
MOST_QUEUED = 1_000
MODES = ["Browse", "Paste a review"]


def browse(explorer: Explorer) -> None:
    with st.container(horizontal=True):
        wanted = filters(explorer)
    ranked = wanted.asks_the_model(explorer)
    if ranked and not exploring.ready(explorer, Explorer.has_digests):
        return
    hits = search.find(explorer, wanted)
    page = url.page(len(hits), PAGE)
    shown = excerpts.excerpts(explorer, search.best(hits, PAGE, (page - 1) * PAGE), wanted.aspect_id)
    review_id = url.value("review") or first_to_open(explorer, [each.review_id for each in shown])
    if review_id is None:
        advice = "Try fewer words or filters. End a word with * to find its other forms."
        layout.empty("No review matches", advice + " These filters leave out your blind pool." * ranked)
        return
    opened = reading.read(explorer, review_id)

    left, right = st.columns([1, 1.8], gap="medium")
    with left, st.container(key="aside"):
        if opened and (sentence := chosen_sentence(opened)) is not None:
            show_sentence(opened, sentence)
        else:
            labelled = excerpts.labelled(explorer, shown)
            terms, first = query.parse(wanted.text), (page - 1) * PAGE
            results = macros("reviews").results
            view.show(results(shown, first, len(hits), page, terms, ranked, labelled, review_id, url.here), "results")
            about_results(explorer, wanted, hits)
    with right:
        if opened:
            found = (each.sentence for each in shown if each.review_id == review_id and (ranked or wanted.text))
            show_review(opened, next(found, url.number("mark")))
        else:
            layout.empty("No such review", "It may have been deleted.")


def first_to_open(explorer: Explorer, review_ids: list[str]) -> str | None:
    """The first whose answers may be shown, so that the page doesn't open on a blank one."""
    hidden = hidden_among(explorer.project, pl.Series(review_ids if explorer.segmenter else [], dtype=pl.String))
    return min(review_ids, key=lambda id: id in hidden, default=None)


def about_results(explorer: Explorer, wanted: Search, hits: pl.DataFrame) -> None:
    if wanted.asks_the_model(explorer):
        borrowed = wanted.aspect_id and wanted.rating is not None and explorer.borrows_rating(wanted.aspect_id)
        stars = " This aspect is not rated: the stars are the overall rating." if borrowed else ""
        layout.note(f"Most telling first. Your blind pool is left out.{stars}")
    count = min(len(hits), MOST_QUEUED)
    label = f"Queue {'these' if count == len(hits) else 'the first'} {count:,} for labelling"
    if (
        wanted != Search()
        and count
        and session.viewer().is_lead
        and st.button(label, type="tertiary", icon=":material/playlist_add:")
    ):
        added = explorer.project.annotations.requests.add(explorer.corpus.ids[search.best(hits, count)["position"]])
        st.toast(f"Queued {added:,}." + (" The others are labelled or queued already." if added < count else ""))


def paste(explorer: Explorer) -> None:
    if not explorer.segmenter:
        layout.empty("No model yet", "A model can sort any review's sentences by aspect.", "train")
        return
    with st.form("paste", border=False):
        text = st.text_area("Review", placeholder="Paste a review. It is not stored.", label_visibility="collapsed")
        st.form_submit_button("Read it", type="primary", on_click=lambda: url.change(sentence=None))
    if text.strip():
        pasted = reading.paste(explorer, text)
        left, right = st.columns([1.8, 1], gap="medium")
        with left:
            show_review(pasted)
        if (sentence := chosen_sentence(pasted)) is not None:
            with right:
                show_sentence(pasted, sentence)


explorer = exploring.explorer()
with st.container(horizontal=True, vertical_alignment="center"):
    layout.header("Reviews", "What each sentence is about, and why.", explorer.project)
    mode = layout.switch("mode", MODES, resets=["review", "sentence", "mark"])
with st.spinner("Searching"):
    (paste if mode == MODES[1] else browse)(explorer)
