"""The SQLite file that holds what people did."""

import json
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from annotations import migrations
from annotations.errors import LagerError

T = TypeVar("T")

_WAIT_SECONDS = 30


class Database:
    """Safe to share between threads, and to open from several processes at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._writer = threading.RLock()  # threads queue here, which is fairer than SQLite's sleep and retry
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        with self._explained():
            found = migrations.version(self._connection)
            if found > len(migrations.STEPS):
                raise LagerError(f"{path.parent} was made by a newer Lager (format {found}). Upgrade Lager to open it.")
            if found < len(migrations.STEPS):
                self._upgrade(found)

    def query(self, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> list[tuple[Any, ...]]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> list[Any]:
        return [row[0] for row in self.query(sql, parameters)]

    def execute(self, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> int:
        """Make one change, and say how many rows it touched."""
        with self.transaction() as connection:
            return connection.execute(sql, parameters).rowcount

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Everything in the block is on disk when it ends, or none of it is. An inner block joins the outer one."""
        with self._writer, self._explained():
            connection = self._connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    def together(self, work: Callable[[], T]) -> T:
        """Do `work` in one transaction with that of other waiting threads, so that they wait for the disk only once.

        If any of it fails, all of it does.
        """
        mine: Future[T] = Future()
        self._waiting.append((work, mine))
        with self._writer:
            if not mine.done():
                batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
                try:
                    with self.transaction():
                        results = [each() for each, _ in batch]
                    for (_, future), result in zip(batch, results, strict=True):
                        future.set_result(result)
                except BaseException as error:
                    for _, future in batch:
                        future.set_exception(error)
        return mine.result()

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.query("SELECT value FROM settings WHERE key = ?", [key])
        return json.loads(rows[0][0]) if rows else default

    def set_setting(self, key: str, value: Any) -> None:
        self.execute("REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])

    def copy_to(self, path: Path) -> None:
        """A consistent snapshot, while others go on writing."""
        with self._explained(), closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def close(self) -> None:
        """Close this thread's connection. The next query opens another."""
        if connection := self._local.__dict__.pop("connection", None):
            connection.close()

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.connection = connection
        return self._local.connection

    def _upgrade(self, found: int) -> None:
        if found:
            backups = self.path.parent / "backups"
            backups.mkdir(exist_ok=True)
            self.copy_to(backups / f"format-{found}-{self.path.name}")
        self._connection.execute("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            migrations.migrate(connection)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _REMEDIES:
                raise
            raise LagerError(f"{self.path}: {error}. {_REMEDIES[code]}") from error


_DAMAGED = "It was left as it is. Restore the project from a backup."
_UNWRITABLE = "Nothing was saved. Check that the disk has room and that the folder can be written to."
_REMEDIES = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_FULL: _UNWRITABLE,
    sqlite3.SQLITE_IOERR: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_BUSY: "Another program has been writing to it for a long time. Try again when it is done.",
}
