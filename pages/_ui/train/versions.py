"""Versions of the model, and what changed between them."""

from datetime import datetime

import polars as pl
import streamlit as st

from lager_core import Project
from lager_core.project import scoring
from lager_core.project.changes import changes
from lager_core.project.versions import KEPT, Version
from pages._ui import layout, session
from pages._ui.train.controls import describe
from pages._ui.train.sentences import show_sentences


def show_changes(project: Project, version: Version) -> None:
    if (before := scoring.previous(project, version)) is None:
        return layout.empty("Nothing to compare yet", "After the next retrain, what it changed shows here.")
    found, names = changes(project, before, version), project.aspects.names()
    left, right = st.columns(2, gap="large")
    with left:
        share = len(found.switched) / max(found.sentences, 1)
        layout.section(f"{share:.1%} of sentences switched aspect", f"In a sample of {found.sentences:,}.")
        moves = found.switched.group_by("before", "after").len().sort("len", "before", "after", descending=True).rows()
        if moves:
            old, new, _ = st.selectbox(
                "Switch",
                moves,
                format_func=lambda move: f"{names[move[0]]} → {names[move[1]]} ({move[2]:,})",
                label_visibility="collapsed",
            )
            rows = found.switched.filter(before=old, after=new).with_columns(aspect_id="after")
            show_sentences(project, rows, {new: f"{names[new]}, was {names[old]}"}, "switched")
    with right:
        layout.section("Words that moved", f"Since version {before.number}.")
        for aspect_id, gained, lost in found.words.filter(pl.concat_list("gained", "lost").list.len() > 0).rows():
            with st.container(gap="xsmall"):
                layout.chips({aspect_id: names[aspect_id]})
                for way, words in (("Gained", gained), ("Lost", lost)):
                    if words:
                        layout.note(f"{way}: {', '.join(words)}")
    return None


def show_all(project: Project, in_use: Version) -> None:
    for version in reversed(project.versions.all()):
        with st.container(border=True):
            about, action = st.columns([5, 1], vertical_alignment="center")
            action = action.container(horizontal=True, horizontal_alignment="right")
        with about:
            seeds = (f"{name}: {', '.join(words)}" for name, *words in version.facts["guidance"]["seed_words"] if words)
            when = f"{datetime.fromtimestamp(version.created):%d %b %Y, %H:%M}"
            layout.section(f"Version {version.number}", f"{when}. {describe(version)}")
            layout.note(
                f"Seed words: {'; '.join(seeds) or 'the names alone'}. Random seed {version.facts['recipe']['seed']}."
            )
        if version.number == in_use.number:
            action.badge("In use", color="green", icon=":material/check:")
        elif session.viewer().is_lead:
            label = "Roll back" if version.number < in_use.number else "Use"
            action.button(
                label, key=f"use-{version.number}", on_click=project.versions.use, args=("aspects", version.number)
            )
    layout.note(f"The newest {KEPT} versions are kept. Rolling back changes no label.")
