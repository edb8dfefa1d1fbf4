"""Reviews that the lead wants labelled next."""

from collections.abc import Iterable

from annotations.database import Database

ANYBODY = ""


class Requests:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, review_ids: Iterable[str]) -> int:
        """Put reviews ahead of the rest, for whoever asks first. Returns how many were not yet labelled or queued."""
        with self._database.transaction() as connection:
            return connection.executemany(
                "INSERT OR IGNORE INTO requests (review_id, annotator) SELECT ?1, ?2"
                " WHERE NOT EXISTS (SELECT 1 FROM assignments WHERE review_id = ?1 AND state = 'done')",
                ([review_id, ANYBODY] for review_id in review_ids),
            ).rowcount

    def redo(self, pairs: Iterable[tuple[str, str]]) -> int:
        """Ask each (review id, annotator) to go over their own labels again. Returns how many were not yet asked."""
        with self._database.transaction() as connection:
            sql = "INSERT OR IGNORE INTO requests (review_id, annotator) VALUES (?, ?)"
            return connection.executemany(sql, pairs).rowcount

    def waiting(self) -> int:
        return self._database.column("SELECT count(*) FROM requests")[0]

    def clear(self) -> None:
        self._database.execute("DELETE FROM requests")
