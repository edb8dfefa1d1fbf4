"""The outbox of outbox.js, for any component that takes labels from the keyboard."""

from pathlib import Path

from lager_core.project.site import identity
from pages._ui import gate, session

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def connection() -> dict[str, str]:
    """What the component passes to `outboxFor`."""
    return {"url": f"{gate.base_path()}api", "project": identity(session.project()), "annotator": session.viewer().name}
