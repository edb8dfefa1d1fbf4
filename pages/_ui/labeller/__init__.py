"""The labeller: its cursor lives in the browser, so that no key waits for the server."""

import string
from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from annotations.aspects import AMBIGUOUS, AMBIGUOUS_NAME, Aspect
from lager_core import Project
from lager_core.explore.colours import colour
from pages._ui import outbox

_KEYS = "123456789" + string.ascii_lowercase
_AMBIGUOUS = Aspect(AMBIGUOUS, AMBIGUOUS_NAME, description="About no aspect, or about several equally.")
_HTML, _CSS, *_SCRIPTS = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("labeller.html", "labeller.css", "work.js", "screen.js", "labeller.js")
)


def labeller(*, synthetic: bool) -> None:
    component = st.components.v2.component(
        "labeller", css=_CSS, js="\n".join([outbox.SCRIPT, *_SCRIPTS]), isolate_styles=False
    )
    component(data={"connection": outbox.connection(), "html": _HTML, "synthetic": synthetic}, key="labeller")


def keyed_aspects(project: Project) -> list[dict[str, Any]]:
    """Everything that a label can hold, with its colour and its key. A retired aspect has no key."""
    keys = {aspect.id: key for aspect, key in zip(project.aspects.active(), _KEYS, strict=False)} | {AMBIGUOUS: "0"}
    aspects = [*project.aspects.all(), _AMBIGUOUS]
    return [asdict(aspect) | {"key": keys.get(aspect.id), "colour": colour(aspect.id)} for aspect in aspects]
