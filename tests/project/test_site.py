import shutil

import pytest

from lager_core import Project
from lager_core.project.site import Site, Viewer

HOST = "lager.test"


@pytest.fixture
def site(tmp_path):
    for name in ("beer", "hotels"):
        Project(tmp_path / name, create=True)
    return Site(tmp_path)


def signed_in(site, invitation):
    return dict([site.sign_in(invitation, HOST)])


def test_an_invitation_opens_its_own_project_alone(site):
    beer, hotels = site.projects()
    access = site.access(signed_in(site, site.accounts(beer).invite("ann")), HOST)
    assert (access.viewer(beer), access.viewer(hotels), access.owner) == (Viewer("ann", False), None, None)


def test_the_owner_leads_every_project_and_stays_signed_in_over_a_restart(site):
    old_link = site.accounts().invite_owner("me")
    cookies = signed_in(site, old_link)
    site.accounts().invite_owner("me")
    assert [site.access(cookies, HOST).viewer(folder) for folder in site.projects()] == [Viewer("me", True)] * 2
    assert site.sign_in(old_link, HOST) is None


def test_tokens_are_stored_hashed(site):
    invitation = site.accounts(site.projects()[0]).invite("ann")
    stored = b"".join(path.read_bytes() for path in site.folder.rglob("*.db*"))
    for token in (invitation, *signed_in(site, invitation).values()):
        assert token.partition(".")[2].encode() not in stored


@pytest.mark.parametrize("end", ["revoked", "reissued", "expired", "another host", "changed"])
def test_a_sign_in_ends(site, end):
    folder = site.projects()[0]
    accounts = site.accounts(folder)
    cookies, host = signed_in(site, accounts.invite("ann")), HOST
    assert site.access(cookies, host)
    match end:
        case "revoked":
            accounts.revoke(accounts.invited()[0].id)
        case "reissued":
            accounts.invite(" ann ")
        case "expired":
            site.open(folder).database.execute("UPDATE sign_ins SET expires = 0")
        case "another host":
            host = "other.test"
        case "changed":
            cookies = {name: value[:-1] for name, value in cookies.items()}
    assert not site.access(cookies, host)


def test_a_copy_of_a_project_is_not_open_to_its_people(site):
    beer = site.projects()[0]
    cookies = signed_in(site, site.accounts(beer).invite("ann"))
    shutil.copytree(beer, site.folder / "copy")
    assert list(site.access(cookies, HOST).invitations) == [beer]


@pytest.mark.parametrize("token", ["", ".", "server", "server.", "é.\ud800", "../beer.x"])
def test_a_mangled_link_signs_nobody_in(site, token):
    assert site.sign_in(token, HOST) is None
