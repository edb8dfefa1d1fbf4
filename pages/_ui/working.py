"""Progress of work that a page waits for."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from lager_core import progress
from lager_core.errors import LagerError
from pages._ui.text import literal


@contextmanager
def shown() -> Iterator[None]:
    bar = st.progress(0.0, "Starting")
    try:
        with progress.watched_by(lambda stage, done: bar.progress(min(done or 0.0, 1.0), literal(stage))):  # type: ignore[arg-type]
            yield
    except OSError as error:
        raise LagerError(f"{error.strerror or error}. Check that the disk has room and can be written to.") from None
    finally:
        bar.empty()
