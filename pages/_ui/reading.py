"""An open review on the Reviews page, and the panel for one of its sentences."""

from dataclasses import replace

import polars as pl
import streamlit as st

from annotations.aspects import AMBIGUOUS
from lager_core.explore.markup import macros
from lager_core.project.exploring.reading import Reading
from pages._ui import layout, session, url, view
from pages._ui.history import label_history
from pages._ui.reveal import offer_reveal
from pages._ui.text import literal


def chosen_sentence(reading: Reading | None) -> int | None:
    sentence = url.number("sentence")
    can_be_shown = reading and not reading.hidden and sentence is not None and sentence < len(reading.sentences)
    return sentence if can_be_shown else None


def show_review(reading: Reading, mark: int | None = None) -> None:
    """With the chosen sentence outlined, or else the one to `mark`."""
    project, review_id = reading.explorer.project, reading.review["id"]
    sentences = reading.sentences
    if not reading.hidden:
        links = (url.here(review=review_id, sentence=index, mark=None) for index in range(len(sentences)))
        sentences = [replace(sentence, href=link) for sentence, link in zip(sentences, links, strict=True)]
    outlined = mark if chosen_sentence(reading) is None else chosen_sentence(reading)
    if reading.hidden and review_id is None:
        layout.note("This text comes from a review that you have still to label blind, so its answers are hidden.")
    elif reading.hidden:
        note = "This review is in the blind pool: its answers are hidden until you have labelled it."
        offer_reveal(project, pl.Series([review_id]), note, "review")
    view.show(macros("reviews").opened(reading, sentences, project.aspects.names(), outlined), "review")


def show_sentence(reading: Reading, sentence: int) -> None:
    project = reading.explorer.project
    why, close = reading.explain(sentence), url.here(sentence=None)
    view.show(macros("reviews").explanation(reading, why, project.aspects.names(), close), "sentence")
    if reading.review["id"] is None:
        return
    names, shown = project.aspects.names(), reading.sentences[sentence]
    choices = [*(aspect.id for aspect in project.aspects.active()), AMBIGUOUS]
    key = f"correct-{reading.review['id']}-{sentence}"
    own = reading.label_by(session.viewer().name, sentence)
    st.session_state[key] = own if own in choices else None
    st.pills(
        "**Your label**",
        choices,
        format_func=lambda id: literal(names[id]),
        key=key,
        on_change=lambda: reading.correct(session.viewer().name, sentence, st.session_state[key]),
    )
    if (history := st.expander("Label history", key="history", on_change="rerun")).open:
        with history:
            label_history(project, reading.review["id"], shown.start)
