"""Every request passes here first: foreign sites are turned away, and so is anyone who must sign in and has not."""

import html
import ipaddress
import os
import socket
from functools import cache
from urllib.parse import quote, urlsplit

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotations.accounts import SIGN_IN_SECONDS
from lager_core.errors import LagerError
from lager_core.project.site import Access, Site, system_user

LOCAL = "x-lager-local"  # the header in which the gate tells pages and routes that no sign-in is needed
SIGNED_OUT = "You are not signed in. Open your invitation link, or ask the project's lead for a new one."


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        local = not is_shared() and all(not end or is_loopback(end[0]) for end in (scope["server"], scope["client"]))
        if _is_foreign(request, local=local):
            answer: Response | None = _notice("Lager does not answer other sites. Behind a proxy, use --team.", 403)
        else:
            answer = None if local else await run_in_threadpool(_check_sign_in, request)
        if answer and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        if answer:
            return await answer(scope, receive, send)
        MutableHeaders(scope=scope)[LOCAL] = "yes" if local else "no"
        if scope["type"] == "websocket" and not local:
            receive = _while_signed_in(request, receive, send)
        return await self._app(scope, receive, send)


def is_shared() -> bool:
    """Whether the server was started for other machines."""
    return bool(os.environ.get("LAGER_TEAM")) or not is_loopback(st.get_option("server.address") or "")


def base_path() -> str:
    return "/" + "".join(f"{part}/" for part in st.get_option("server.baseUrlPath").split("/") if part)


def address() -> str:
    """Where a browser finds this server."""
    host = st.get_option("server.address") or ""
    host = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    origin = os.environ.get("LAGER_URL") or f"{scheme}://{host}:{st.get_option('server.port')}"
    return urlsplit(origin)._replace(path=base_path()).geturl()


@cache
def announce_owner_link() -> str:
    link = f"{address()}?invite={Site.served().accounts().invite_owner(system_user())}"
    print(f"Sign in as the lead, and keep this link to yourself: {link}", flush=True)
    return link


def _access(request: HTTPConnection) -> Access:
    return Site.served().access(request.cookies, request.headers.get("host", ""))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_foreign(request: HTTPConnection, *, local: bool) -> bool:
    """With sign-in any Host will do, since a sign-in holds only on the host where it was made."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    try:
        rebound = local and not is_loopback(urlsplit(f"//{host}").hostname or "")
        return rebound or (origin is not None and urlsplit(origin).netloc.lower() != host.lower())
    except ValueError:
        return True


def _check_sign_in(request: HTTPConnection) -> Response | None:
    try:
        announce_owner_link()  # a server that Lager did not start learns only now that it is shared
        if invitation := request.query_params.get("invite"):
            return _exchange(request, invitation)
        if "sign-out" in request.query_params and request.headers.get("sec-fetch-site") != "cross-site":
            return _sign_out(request, RedirectResponse(base_path(), 303))
        request.state.access = _access(request)
        if request.state.access or request.scope["path"] == f"{base_path()}_stcore/health":
            return None
    except (LagerError, OSError) as error:
        print(error, flush=True)
        return _notice("Lager cannot check your sign-in. The server's console says why.", 503)
    return _notice(SIGNED_OUT, 401)


def _exchange(request: HTTPConnection, invitation: str) -> Response:
    site = Site.served()
    cookie = site.sign_in(invitation, request.headers.get("host", ""))
    if cookie is None:
        return _notice("This link was revoked or is incomplete. Ask the project's lead for a new one.", 401)
    folder = site.project_of(invitation)
    landing = base_path() + (f"?project={quote(folder.name)}" if folder else "")
    response = RedirectResponse(landing, 303, {"Cache-Control": "no-store"})
    if folder is None:  # the owner, who may have tried an invitation in this browser
        _sign_out(request, response)
    secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"), urlsplit(address()).scheme)
    response.set_cookie(*cookie, max_age=SIGN_IN_SECONDS, httponly=True, secure=secure, samesite="lax")
    return response


def _sign_out(request: HTTPConnection, response: Response) -> Response:
    for name in Site.served().sign_out(request.cookies, request.headers.get("host", "")):
        response.delete_cookie(name)
    return response


def _while_signed_in(request: HTTPConnection, receive: Receive, send: Send) -> Receive:
    """A page that is already open loses its connection when its sign-in ends."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] == "websocket.receive" and not await run_in_threadpool(_access, request):
            await send({"type": "websocket.close", "code": 1008})
            return {"type": "websocket.disconnect", "code": 1008}
        return message

    return checked


def _notice(message: str, status: int) -> Response:
    style = "color-scheme:light dark;font:17px/1.5 system-ui;max-width:30em;margin:25vh auto"
    page = f'<!doctype html><html lang="en" style="{style}"><title>Lager</title><h1>Lager</h1><p>{html.escape(message)}'
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})
