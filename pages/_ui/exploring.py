"""What Overview, Lexicons, Reviews and Items share."""

from collections.abc import Callable, Sequence

import streamlit as st

from lager_core.explore.colours import colour
from lager_core.project import jobs
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.refreshing import JOB, refresh
from pages._ui import session, url
from pages._ui.text import literal

_SMALL = 3_000  # reviews; up to here a page reads them itself, sooner than a job could start


def explorer() -> Explorer:
    return Explorer.of(session.project(), session.viewer().name)


def chosen_aspect(explorer: Explorer, ids: Sequence[int]) -> int:
    """The one that the address names, else the first."""
    return next((id for id in ids if explorer.names[id] == url.value("aspect")), ids[0])


def aspect_pills(explorer: Explorer, ids: Sequence[int], resets: Sequence[str] = ()) -> int:
    choices = {explorer.names[id]: id for id in ids}
    st.pills(
        "Aspect",
        list(choices),
        format_func=lambda name: f':color[●]{{foreground="{colour(choices[name])}"}} {literal(name)}',
        required=True,
        label_visibility="collapsed",
        **url.bound("aspect", choices, explorer.names[ids[0]], resets),
    )
    return chosen_aspect(explorer, ids)


def prepare(explorer: Explorer, has: Callable[[Explorer], bool] = Explorer.has_digests) -> None:
    """Start filling a large project's caches in the background."""
    if explorer.segmenter and len(explorer.corpus) > _SMALL and not has(explorer):
        jobs.start_once(explorer.project, JOB, refresh, explorer.cache)


def ready(explorer: Explorer, has: Callable[[Explorer], bool]) -> bool:
    """Whether the cache that `has` asks about can be used now. If not, it is filled in the background, in view."""
    project = explorer.project
    if has(explorer) or len(explorer.corpus) <= _SMALL:
        return True
    prepare(explorer, has)
    if (status := jobs.status(project, JOB)) and status.state in ("failed", "cancelled"):
        st.error(literal(status.stage))
        st.button("Try again", on_click=jobs.start, args=(project, JOB, refresh))
    else:
        _progress(explorer, has)
    return False


@st.fragment(run_every=0.3)
def _progress(explorer: Explorer, has: Callable[[Explorer], bool]) -> None:
    status = jobs.status(explorer.project, JOB)
    if has(explorer) or status is None or status.state != "running":
        st.rerun()
    st.progress(status.done or 0.0, literal(status.stage))
