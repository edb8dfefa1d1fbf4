"""A keyboard queue of sentences to rule on. It borrows the labeller's outbox and screen."""

from pathlib import Path

import polars as pl
import streamlit as st

from lager_core import Project
from lager_core.project import adjudicating
from pages._ui import keyboard, outbox

BATCH = 200  # the browser asks for more when half are left

_HTML, _CSS, _OWN_CSS, *_SCRIPTS = (
    (Path(__file__).parent / name).read_text("utf-8")
    for name in (
        "adjudicator.html",
        "../labeller/labeller.css",
        "adjudicator.css",
        "../labeller/screen.js",
        "docket.js",
        "adjudicator.js",
    )
)


def adjudicator(project: Project, queue: pl.DataFrame, key: str, *, shrinks: bool = True) -> None:
    """A queue that `shrinks` loses each sentence once it is ruled on. Another `key` starts afresh."""
    key = f"adjudicator-{key}"
    asked = st.session_state.get(key, {}).get("wanted") or {}
    behind = max(int(asked.get("passed" if shrinks else "cursor", 0)), 0)
    batch = queue.slice(behind, BATCH)
    data = {
        "connection": outbox.connection(),
        "queue": key,
        "html": _HTML,
        "aspects": keyboard.keyed_aspects(project),
        "cases": adjudicating.cases(project, batch),
        "reviews": adjudicating.contexts(project, batch["review_id"]),
        "beyond": max(len(queue) - behind - BATCH, 0),
    }
    component = st.components.v2.component(
        "adjudicator",
        css=_CSS + _OWN_CSS,
        js="\n".join([outbox.SCRIPT, keyboard.SCRIPT, *_SCRIPTS]),
        isolate_styles=False,
    )
    component(data=data, key=key, on_wanted_change=lambda: None)
