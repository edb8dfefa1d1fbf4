"""The labeller: its cursor lives in the browser, so that no key waits for the server."""

from pathlib import Path

import streamlit as st

from pages._ui import keyboard, outbox

_HTML, _CSS, *_SCRIPTS = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("labeller.html", "labeller.css", "work.js", "screen.js", "labeller.js")
)


def labeller(*, synthetic: bool) -> None:
    script = "\n".join([outbox.SCRIPT, keyboard.SCRIPT, *_SCRIPTS])
    component = st.components.v2.component("labeller", css=_CSS, js=script, isolate_styles=False)
    component(data={"connection": outbox.connection(), "html": _HTML, "synthetic": synthetic}, key="labeller")
