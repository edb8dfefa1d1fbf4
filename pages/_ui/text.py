"""Users' text in widgets that read Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji codes, arrows and bare addresses once the escapes are gone, but only within one run of text.
_RUN_ENDS = re.compile(r"(?<=:)(?=\S)|(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)
_NOTHING = ":red[]"


def literal(text: str) -> str:
    """Markdown that shows `text` exactly as typed: no emphasis, link, image, formula, colour or emoji code."""
    runs = _RUN_ENDS.split(" ".join(text.split()))
    return _NOTHING.join(_PUNCTUATION.sub(r"\\\g<0>", run) for run in runs)
