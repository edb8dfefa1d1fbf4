"""What the labeller and the outbox call. They bypass Streamlit's reruns, so a label costs one small write."""

import asyncio
import json
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from annotations import qualification
from annotations.people import clean_name
from lager_core import Project
from lager_core.errors import LagerError
from lager_core.project import jobs, labelling, retraining
from lager_core.project.site import Access, Site, Viewer, identity, key
from pages._ui import gate
from pages._ui.keyboard import keyed_aspects

_MAX_BYTES = 4_000_000
_DESKS = asyncio.Semaphore(2)  # more at once, as after a retrain, would crowd out the threads that store labels

Body = dict[str, Any]


class _Rejected(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def routes() -> list[Route]:
    return [Route(f"{gate.base_path()}api/{{action}}", _answer, methods=["POST"])]


def _save(project: Project, viewer: Viewer, body: Body) -> Body:
    refused = labelling.save(project, viewer, _field(body, "entries", list))
    retraining.start_if_due(project)
    return {"refused": refused}


def _desk(project: Project, viewer: Viewer, body: Body) -> Body:
    training = retraining.status(project)  # first, so that no card is older than the version that it names
    reopen = [id for id in _field(body, "reopen", list) if isinstance(id, str)]
    state = labelling.desk(project, viewer.name, _field(body, "known", dict), reopen)
    return state | {"aspects": keyed_aspects(project), "training": training}


def _past(project: Project, viewer: Viewer, body: Body) -> Body:
    return {"reviews": labelling.past(project, viewer.name, min(max(_field(body, "skip", int), 0), 2**31))}


_ACTIONS: dict[str, Callable[[Project, Viewer, Body], Body | None]] = {
    "save": _save,
    "desk": _desk,
    "past": _past,
    "retrain": lambda project, *_: retraining.start(project),
    "cancel": lambda project, *_: jobs.cancel(project, retraining.JOB),
    "move-on": lambda project, viewer, _: qualification.move_on(project.annotations, viewer.name),
}


async def _answer(request: Request) -> JSONResponse:
    try:
        if request.path_params["action"] not in _ACTIONS:
            raise _Rejected(404, "There is no such action.")
        body = await _read(request)
        async with _DESKS if request.path_params["action"] == "desk" else nullcontext():
            return JSONResponse(await run_in_threadpool(_act, request, body) or {})
    except _Rejected as rejection:
        return JSONResponse({"error": str(rejection)}, rejection.status)
    except (LagerError, OSError) as error:
        return JSONResponse({"error": str(error)}, 503)


def _act(request: Request, body: Body) -> Body | None:
    site, claimed, wanted = Site.served(), _field(body, "annotator", str), _field(body, "project", str)
    access = Access(clean_name(claimed), {}) if request.headers[gate.LOCAL] == "yes" else request.state.access
    folder = next((folder for folder in site.projects() if wanted.startswith(key(folder))), None)
    viewer = access.viewer(folder)
    if not folder or not viewer or identity(site.open(folder)) != wanted:
        raise _Rejected(403, "This project is not open to you here.")
    if viewer.name != claimed:  # their labels wait in the browser until they sign in again
        raise _Rejected(403, f"This browser is signed in as {viewer.name}, not as {claimed}.")
    return _ACTIONS[request.path_params["action"]](site.open(folder), viewer, body)


async def _read(request: Request) -> Body:
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > _MAX_BYTES:
                raise _Rejected(413, f"A request can have at most {_MAX_BYTES:,} bytes.")
        return json.loads(content)
    except (ValueError, RecursionError, ClientDisconnect):
        raise _Rejected(400, "The request is not JSON.") from None


def _field(body: Body, name: str, kind: type) -> Any:
    if not isinstance(body, dict) or not isinstance(body.get(name), kind):
        raise _Rejected(400, f"The request lacks its {name}.")
    return body[name]
