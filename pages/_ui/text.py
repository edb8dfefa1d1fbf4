"""Users' text in widgets that read Markdown."""

import re


def literal(text: str) -> str:
    """Markdown that shows `text` exactly as typed: no emphasis, link, image, formula, colour or emoji code."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: "\\" + mark[0], " ".join(text.split()))
