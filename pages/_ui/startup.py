"""What happens once, when the server starts."""

import importlib
import os
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

from lager_core.errors import LagerError
from lager_core.project import labelling
from lager_core.project.site import Site, latest
from pages._ui import gate


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    sys.setswitchinterval(0.001)  # a busy page would otherwise hold up each step of storing a label by 5 ms
    site = Site.served()
    print(f"Lager is at {gate.address()} and keeps its data in {site.folder}", flush=True)
    threading.Thread(target=_warm_up, args=(site,), daemon=True).start()
    try:
        link = gate.announce_owner_link() if gate.is_shared() else gate.address()
        if os.environ.get("LAGER_OPEN"):
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    except (LagerError, OSError) as error:
        print(f"Nobody can sign in: {error}", flush=True)
    yield


def _warm_up(site: Site) -> None:
    """While the browser loads. What is wrong with a project is for its pages to say."""
    with suppress(LagerError, OSError):
        if folder := latest(site.projects()):
            labelling.warm_up(site.open(folder))
    time.sleep(2)  # the first page comes first
    importlib.import_module("pages._ui.plotting")
