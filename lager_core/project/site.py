"""What one server offers: a project or a folder of projects, and who may open which."""

import getpass
import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import platformdirs

from annotations.accounts import Accounts
from annotations.database import Database
from lager_core.errors import LagerError
from lager_core.project.project import DATABASE, Project

_COOKIE = "lager-sign-in-"
_SERVER = "server"  # the prefix of the owner's tokens


@dataclass(frozen=True)
class Viewer:
    name: str
    is_lead: bool


@dataclass(frozen=True)
class Access:
    """What one browser may do."""

    owner: str | None  # their name, if they lead every project and may start more
    invitations: dict[Path, Viewer]

    def __bool__(self) -> bool:
        return bool(self.owner or self.invitations)

    def viewer(self, folder: Path | None) -> Viewer | None:
        """An invitation comes first: whoever has opened one is that person."""
        invited = self.invitations.get(folder) if folder else None
        return invited or (Viewer(self.owner, is_lead=True) if self.owner else None)


@dataclass(frozen=True)
class Site:
    folder: Path

    @staticmethod
    def served() -> "Site":
        """The folder in LAGER_FOLDER, else Lager's own in the user's data folder."""
        folder = os.environ.get("LAGER_FOLDER") or platformdirs.user_data_path("lager", appauthor=False) / "projects"
        return Site(Path(folder).expanduser().resolve())

    @property
    def home(self) -> Path | None:
        """The folder of projects, or None when one project is served."""
        return None if Project.exists(self.folder) else self.folder

    def projects(self) -> list[Path]:
        if self.home is None:
            return [self.folder]
        return sorted(path.parent for path in self.folder.glob(f"*/{DATABASE}") if path.parent.name[0] != ".")

    def open(self, folder: Path) -> Project:
        """One object for all visitors, for as long as the same database is there."""
        return _open(folder, (folder / DATABASE).stat().st_ino if Project.exists(folder) else None)

    def accounts(self, folder: Path | None = None) -> Accounts:
        """A project's accounts. With no project: the owner's."""
        if folder:
            return Accounts(self.open(folder).database, key(folder))
        return Accounts(_server_database(self.folder), _SERVER)

    def sign_in(self, invitation: str, host: str) -> tuple[str, str] | None:
        """The name and value of a cookie in exchange for an invitation's token, if it is good."""
        prefix = invitation.partition(".")[0]
        places = self._places()
        token = self.accounts(places[prefix]).sign_in(invitation, host) if prefix in places else None
        return (f"{_COOKIE}{key(self.folder)}-{prefix}", token) if token else None

    def sign_out(self, cookies: Mapping[str, str], host: str) -> list[str]:
        """End a browser's sign-ins here. Returns the names of their cookies."""
        for accounts, token, _ in self._tokens(cookies):
            accounts.sign_out(token, host)
        return [name for name in cookies if self._is_ours(name)]

    def access(self, cookies: Mapping[str, str], host: str) -> Access:
        owner, invitations = None, {}
        for accounts, token, folder in self._tokens(cookies):
            if (account := accounts.signed_in(token, host)) and folder:
                invitations[folder] = Viewer(account.name, is_lead=account.role == "lead")
            elif account:
                owner = account.name
        return Access(owner, invitations)

    def project_of(self, token: str) -> Path | None:
        return self._places().get(token.partition(".")[0])

    def _tokens(self, cookies: Mapping[str, str]) -> list[tuple[Accounts, str, Path | None]]:
        tokens = {value.partition(".")[0]: value for name, value in cookies.items() if self._is_ours(name)}
        places = self._places().items()
        return [(self.accounts(folder), tokens[prefix], folder) for prefix, folder in places if prefix in tokens]

    def _is_ours(self, cookie: str) -> bool:
        """Servers on one host get each other's cookies."""
        return cookie.startswith(f"{_COOKIE}{key(self.folder)}-")

    def _places(self) -> dict[str, Path | None]:
        return {_SERVER: None} | {key(folder): folder for folder in self.projects()}


def key(folder: Path) -> str:
    """Stands for a folder's name in tokens and cookies."""
    return hashlib.sha256(os.fsencode(folder.name)).hexdigest()[:12]


def identity(project: Project) -> str:
    """What a browser knows a project by. Another project that comes to have its name has another."""
    return f"{key(project.folder)}-{project.database.setting('id')}"


def latest(folders: list[Path]) -> Path | None:
    return max(folders, key=lambda folder: (folder / DATABASE).stat().st_mtime, default=None)


def system_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "me"


@lru_cache(maxsize=16)
def _open(folder: Path, inode: int | None) -> Project:
    return Project(folder)


@lru_cache(maxsize=4)
def _server_database(folder: Path) -> Database:
    if folder.is_file():
        raise LagerError(f"{folder} is a file, not a project or a folder of projects.")
    folder.mkdir(parents=True, exist_ok=True)
    return Database(folder / ".server.db")
