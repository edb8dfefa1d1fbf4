"""Sentences that an annotator wants the lead to look at."""

from typing import NamedTuple

from annotations.database import Database

MAX_COMMENT = 2_000


class Flag(NamedTuple):
    id: int
    at: float
    annotator: str
    review_id: str
    start: int
    end: int
    comment: str


class Flags:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, annotator: str, review_id: str, start: int, end: int, comment: str, at: float) -> None:
        self._database.execute(
            "INSERT INTO flags (at, annotator, review_id, start, end, comment) VALUES (?, ?, ?, ?, ?, ?)",
            [at, annotator, review_id, start, end, comment.strip()],
        )

    def unresolved(self) -> list[Flag]:
        rows = self._database.query(f"SELECT {', '.join(Flag._fields)} FROM flags WHERE NOT resolved ORDER BY id")
        return [Flag(*row) for row in rows]

    def resolve(self, flag_id: int) -> None:
        self._database.execute("UPDATE flags SET resolved = 1 WHERE id = ?", [flag_id])
