import http.client
import json
import re
import shutil
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lager_core import Project
from lager_core.project import labelling
from lager_core.project.site import Site, identity

FOR_LEADS = ["adjudicate", "data", "team"]
PAGES = ["overview", "label", "agreement", "train", "lexicons", "reviews", "items", "ratings", *FOR_LEADS]
SOCKET = "/_stcore/stream"
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
UPGRADE["Sec-WebSocket-Key"] = "MDEyMzQ1Njc4OWFiY2RlZg=="


def ask(server, path, body=None, **headers):
    """Always to the test's own server, whatever the headers say."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()} | (UPGRADE if path == SOCKET else {})
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        content = body if isinstance(body, bytes | None) else json.dumps(body)
        connection.request("POST" if body else "GET", path, content, headers)
        return connection.getresponse()


def cookie(server, token, **headers):
    return ask(server, f"/?invite={token}", **headers).headers["Set-Cookie"].partition(";")[0]


@pytest.fixture(scope="module")
def site(tmp_path_factory, sample_folder):
    home = tmp_path_factory.mktemp("home")
    for name in ("ours", "theirs"):
        shutil.copytree(sample_folder, home / name)
    return Site(home)


@pytest.fixture(scope="module")
def server(serve_for_module, site):
    return serve_for_module(site.folder, "--team")


def invite(site, name, role="annotator"):
    return site.accounts(site.folder / "ours").invite(name, role)


@pytest.mark.parametrize("name", PAGES)
def test_no_page_is_open_as_the_first_request_after_a_cold_start(serve, sample_project, name, request):
    server = serve(sample_project.folder, "--team")
    assert (ask(server, f"/{name}").status, ask(server, SOCKET).status) == (401, 403)
    if name in FOR_LEADS:
        page, token = (
            request.getfixturevalue("page"),
            Site(folder := sample_project.folder).accounts(folder).invite("ann"),
        )
        page.request.get(f"{server.url}/?invite={token}", max_redirects=0)
        page.goto(f"{server.url}/{name}")
        expect(page.get_by_test_id("stMain")).to_have_text(
            re.compile(r"^\s*(lock)?Only the project's lead can open this page.$")
        )


@pytest.mark.parametrize(
    "launch",
    [
        ["streamlit", "run", "app.py", "--server.address", "0.0.0.0", "--server.port"],
        ["lager_core", "--host", "0.0.0.0", "--port"],
    ],
    ids=["streamlit", "lager"],
)
def test_any_other_address_needs_sign_in(serve, tmp_path, launch):
    server = serve(tmp_path, launcher=launch)
    assert ask(server, "/", x_lager_local="yes").status == 401
    token = urlsplit(server.lead_link).query.removeprefix("invite=")
    assert ask(server, "/", Cookie=cookie(server, token)).status == 200


def test_loopback_needs_none_but_answers_no_other_site(serve, tmp_path):
    server = serve(tmp_path, launcher=["streamlit", "run", "app.py", "--server.port"])
    assert server.console == f"Lager is at {server.url}/ and keeps its data in {tmp_path}\n"
    assert (ask(server, "/label").status, ask(server, SOCKET, Origin=server.url).status) == (200, 101)
    for headers in (
        {"Host": "other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert {ask(server, path, **headers).status for path in ("/label", SOCKET)} == {403}
        assert ask(server, "/api/save", {"entries": []}, **headers).status == 403
    assert ask(server, "/label", X_Forwarded_For="192.0.2.1").status == 401, "a proxy that was set up without --team"


def test_a_sign_in_holds_only_for_its_own_host_and_origin(server, site):
    signed = cookie(server, token := invite(site, "cy"))
    assert ask(server, SOCKET, Cookie=signed, Origin=server.url).status == 101
    assert ask(server, SOCKET, Cookie=signed, Origin="http://other.test").status == 403
    assert ask(server, "/label", Cookie=signed, Host="other.test").status == 401
    proxied = {"Host": "lager.test", "X_Forwarded_Proto": "https"}
    assert {"HttpOnly", "Secure"} <= set(ask(server, f"/?invite={token}", **proxied).headers["Set-Cookie"].split("; "))
    assert (
        ask(server, SOCKET, Cookie=cookie(server, token, **proxied), Origin="https://lager.test", **proxied).status
        == 101
    )


def test_signing_out_and_the_owners_link_end_an_annotators_sign_in(server, site):
    for path in ("/?sign-out", f"/?{urlsplit(server.lead_link).query}"):
        signed = cookie(server, invite(site, "ed"))
        assert (ask(server, path, Cookie=signed).status, ask(server, "/", Cookie=signed).status) == (303, 401)


def test_the_annotator_comes_from_the_sign_in(server, site):
    ours, theirs = (Project(folder) for folder in site.projects())
    signed, card = cookie(server, invite(site, "di")), labelling.desk(ours, "di", {})["cards"][0]
    entry = {"client": "c", "seq": 1, "kind": "label", "review": card["id"], "aspect": 1, "annotator": "boss"}
    body = {"project": identity(ours), "annotator": "di", "entries": [entry | card["sentences"][0]]}
    before = ours.labels.last_id()
    assert ask(server, "/api/save", body).status == 401
    assert ask(server, "/api/save", body | {"annotator": "boss"}, Cookie=signed).status == 403
    assert ask(server, "/api/save", body | {"project": identity(theirs)}, Cookie=signed).status == 403
    for bad in (b"{", b"[" * 100_000, b"[1]", body | {"entries": 1}):
        assert ask(server, "/api/save", bad, Cookie=signed).status == 400
    assert ask(server, "/api/save", body, Cookie=signed).status == 200
    assert ours.labels.history()[before:]["annotator"].to_list() == ["di"]


def test_the_lead_invites_and_revokes(server, new_page):
    lead, ann = new_page(), new_page()
    lead.request.get(server.lead_link, max_redirects=0)
    lead.goto(f"{server.url}/team?project=ours&view=Invitations")
    lead.get_by_role("textbox", name="Name", exact=True).fill("Ann")
    lead.get_by_role("button", name="Make a link").click()
    link = lead.get_by_test_id("stCode").inner_text()

    ann.goto(link)
    ann.wait_for_selector(".labeller li")
    ann.goto(f"{server.url}/label?project=theirs")
    sidebar = ann.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text(re.compile(r"ours\s*Signed in as Ann"))
    expect(sidebar).not_to_contain_text(re.compile("theirs|Adjudicate|Data|Team"))
    assert "sign-in" not in ann.evaluate("document.cookie")

    lead.get_by_role("button", name="Revoke").first.click()
    expect(ann.get_by_role("alert")).to_contain_text("Your sign-in has ended")
    with ann.expect_response(lambda response: response.status == 401 and "_stcore" in response.url):
        sidebar.get_by_role("link", name="Reviews").click()
    assert (ann.reload().status, ann.goto(link).status) == (401, 401)
