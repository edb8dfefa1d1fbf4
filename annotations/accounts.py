"""Who may sign in. An invitation's token is exchanged for a sign-in's token; only their hashes are stored."""

import hashlib
import secrets
import time
from typing import Literal, NamedTuple

from annotations.database import Database
from annotations.people import clean_name

Role = Literal["owner", "lead", "annotator"]  # the owner started the server, and leads all its projects

SIGN_IN_SECONDS = 30 * 24 * 3600


class Account(NamedTuple):
    id: int
    name: str
    role: Role
    at: float


class Accounts:
    """Every token starts with `prefix`, which says where it belongs, and is worth nothing without it."""

    def __init__(self, database: Database, prefix: str) -> None:
        self._database = database
        self._prefix = prefix

    def invited(self) -> list[Account]:
        rows = self._database.query("SELECT id, name, role, at FROM accounts WHERE role != 'owner' ORDER BY name")
        return [Account(*row) for row in rows]

    def invite(self, name: str, role: Role = "annotator") -> str:
        """A token that signs this person in until it is revoked. Their earlier one is revoked now."""
        name = clean_name(name)
        with self._database.transaction():
            self._database.execute("DELETE FROM accounts WHERE name = ? AND role != 'owner'", [name])
            return self._add(name, role)

    def invite_owner(self, name: str) -> str:
        """A token in place of the owner's last one. Their browsers stay signed in."""
        token = self._new_token()
        with self._database.transaction():
            renewed = self._database.execute("UPDATE accounts SET token_hash = ? WHERE role = 'owner'", [_hash(token)])
            return token if renewed else self._add(name, "owner")

    def rename_owner(self, name: str) -> None:
        self._database.execute("UPDATE accounts SET name = ? WHERE role = 'owner'", [clean_name(name)])

    def revoke(self, account_id: int) -> None:
        """End the invitation and every sign-in made with it."""
        self._database.execute("DELETE FROM accounts WHERE id = ?", [account_id])

    def sign_in(self, invitation: str, host: str) -> str | None:
        """A token for one browser, good on this host alone. None if the invitation is unknown."""
        found = self._database.column("SELECT id FROM accounts WHERE token_hash = ?", [_hash(invitation)])
        if not found:
            return None
        token = self._new_token()
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM sign_ins WHERE expires < ?", [time.time()])
            connection.execute(
                "INSERT INTO sign_ins SELECT ?, id, ? FROM accounts WHERE id = ?",
                [_hash(f"{host} {token}"), time.time() + SIGN_IN_SECONDS, found[0]],
            )
        return token

    def sign_out(self, token: str, host: str) -> None:
        self._database.execute("DELETE FROM sign_ins WHERE token_hash = ?", [_hash(f"{host} {token}")])

    def signed_in(self, token: str, host: str) -> Account | None:
        rows = self._database.query(
            "SELECT id, name, role, at FROM sign_ins JOIN accounts ON id = account_id"
            " WHERE sign_ins.token_hash = ? AND expires > ?",
            [_hash(f"{host} {token}"), time.time()],
        )
        return Account(*rows[0]) if rows else None

    def _add(self, name: str, role: Role) -> str:
        token = self._new_token()
        self._database.execute(
            "INSERT INTO accounts (name, role, at, token_hash) VALUES (?, ?, ?, ?)",
            [name, role, time.time(), _hash(token)],
        )
        return token

    def _new_token(self) -> str:
        return f"{self._prefix}.{secrets.token_urlsafe(32)}"


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
