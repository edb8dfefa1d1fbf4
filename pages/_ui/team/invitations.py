import os
from urllib.parse import urlsplit

import streamlit as st

from annotations.accounts import Role
from lager_core import Project
from lager_core.project.site import Site
from pages._ui import gate, layout, session
from pages._ui.text import literal

_ROLES: list[Role] = ["annotator", "lead"]


def show(project: Project) -> None:
    if session.is_local():
        layout.section("Only this computer can open Lager now", "There is no sign-in, and everybody is a lead.")
        layout.note("To invite people, start it with one of these, and open the link that it prints.")
        st.code("lager --host 0.0.0.0                   # on a network that you trust\n"
                "lager --url https://lager.example.org  # behind a TLS proxy", "bash")  # fmt: skip
        return
    accounts = Site.served().accounts(project.folder)
    with (
        st.form("invite", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(
            "Name", help="It goes on their labels. A name that was invited before gets a new link.", width=260
        )
        role = st.selectbox("Role", _ROLES, width=160)
        invited = st.form_submit_button("Make a link", type="primary")
    if invited:
        token = accounts.invite(name, role)
        st.success(f"Send this to {literal(name)} alone. It signs them in until you revoke it, and is shown only now.")
        st.code(f"{_address()}?invite={token}", None, wrap_lines=True)
        if gate.is_loopback(urlsplit(_address()).hostname or ""):
            layout.note("This link works on this computer only. For others, start Lager with --host or --url.")
    for account in accounts.invited():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(account.name, width="stretch")
            st.badge(account.role, color="gray")
            st.button("Revoke", key=f"revoke-{account.id}", on_click=accounts.revoke, args=(account.id,))


def _address() -> str:
    """The address that the lead came by, unless that works on the server's own machine alone."""
    here = urlsplit(st.context.url or "")
    if os.environ.get("LAGER_URL") or gate.is_loopback(here.hostname or "localhost"):
        return gate.address()
    return f"{here.scheme}://{here.netloc}{gate.base_path()}"
