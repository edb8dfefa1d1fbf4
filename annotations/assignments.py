"""Who has which review. Labels that came from a file count as a finished assignment."""

import json
import time
from dataclasses import dataclass
from typing import Any, Literal

from annotations.database import Database

State = Literal["open", "done", "skipped", "returned"]
Span = tuple[int, int]

_FIELDS = "annotator, review_id, state, reason, blind, since, spans, suggestions"
_STARTED = (
    "EXISTS (SELECT 1 FROM labels WHERE labels.review_id = assignments.review_id"
    " AND labels.annotator = assignments.annotator AND labels.id > since)"
)
SHARED_WORK = "reason != 'redo' AND reason NOT LIKE 'test%'"  # what somebody else could do instead


@dataclass(frozen=True)
class Assignment:
    annotator: str
    review_id: str
    state: State
    reason: str
    blind: bool
    since: int  # labels up to this id are to be done again
    spans: list[Span]  # empty until the review is first shown
    suggestions: dict[str, list[int]]  # all that were sent, by model version

    @property
    def is_test(self) -> bool:
        return self.reason.startswith("test")


class Assignments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, annotator: str, review_id: str) -> Assignment | None:
        return next(iter(self._where("annotator = ? AND review_id = ?", annotator, review_id)), None)

    def held(self, annotator: str) -> list[Assignment]:
        """What is left to do, in order: work begun, the lead's requests, the rest."""
        order = f"{_STARTED} DESC, reason IN ('request', 'redo') DESC, id"
        return self._where(f"annotator = ? AND state = 'open' ORDER BY {order}", annotator)

    def past(self, annotator: str, count: int, skip: int = 0) -> list[Assignment]:
        """Finished or skipped, latest first."""
        condition = "annotator = ? AND state IN ('done', 'skipped') ORDER BY at DESC, id DESC LIMIT ? OFFSET ?"
        return self._where(condition, annotator, count, skip)

    def with_reason(self, annotator: str, reason: str) -> list[Assignment]:
        return self._where("annotator = ? AND reason = ? ORDER BY id", annotator, reason)

    def finished(self, annotator: str | None = None) -> int:
        """How many reviews this person, or anybody, has labelled."""
        if annotator is None:
            return self._database.column("SELECT count(DISTINCT review_id) FROM assignments WHERE state = 'done'")[0]
        sql = "SELECT count(*) FROM assignments WHERE annotator = ? AND state = 'done'"
        return self._database.column(sql, [annotator])[0]

    def answers(self, assignment: Assignment, *, earlier: bool = False) -> dict[Span, int]:
        """The annotator's standing labels, or the `earlier` ones that they are doing again."""
        rows = self._database.query(
            "SELECT start, end, aspect_id FROM labels WHERE review_id = ? AND annotator = ? AND mode != 'ruling'"
            f" AND id {'<=' if earlier else '>'} ? ORDER BY id",
            [assignment.review_id, assignment.annotator, assignment.since],
        )
        latest = {(start, end): aspect_id for start, end, aspect_id in rows}
        return {span: aspect_id for span, aspect_id in latest.items() if aspect_id is not None}

    def give(self, annotator: str, review_id: str, reason: str, *, blind: bool, since: int = 0) -> None:
        """A review that was not blind for this person never becomes so."""
        self._database.execute(
            "INSERT INTO assignments (annotator, review_id, state, reason, at, blind, since)"
            " VALUES (?, ?, 'open', ?, ?, ?, ?) ON CONFLICT (review_id, annotator) DO UPDATE SET state = 'open',"
            " reason = excluded.reason, at = excluded.at, blind = blind AND excluded.blind, since = excluded.since",
            [annotator, review_id, reason, time.time(), blind, since],
        )

    def update(self, assignment: Assignment, **changes: Any) -> None:
        if not changes:
            return
        values = [json.dumps(value) if isinstance(value, list | dict) else value for value in changes.values()]
        self._database.execute(
            f"UPDATE assignments SET {', '.join(f'{name} = ?' for name in changes)}"
            " WHERE review_id = ? AND annotator = ?",
            [*values, assignment.review_id, assignment.annotator],
        )

    def renew(self, annotator: str) -> None:
        """They are at work, so what they hold stays theirs."""
        sql = "UPDATE assignments SET at = ? WHERE annotator = ? AND state = 'open'"
        self._database.execute(sql, [time.time(), annotator])

    def release(self, annotator: str) -> None:
        """Hand back what they have not begun."""
        self._database.execute(
            f"UPDATE assignments SET state = 'returned'"
            f" WHERE annotator = ? AND state = 'open' AND {SHARED_WORK} AND NOT {_STARTED}",
            [annotator],
        )

    def _where(self, condition: str, *parameters: object) -> list[Assignment]:
        rows = self._database.query(f"SELECT {_FIELDS} FROM assignments WHERE {condition}", parameters)
        return [
            Assignment(who, review, state, reason, bool(blind), since, _spans(spans), json.loads(suggestions))
            for who, review, state, reason, blind, since, spans, suggestions in rows
        ]


def _spans(stored: str | None) -> list[Span]:
    return [(start, end) for start, end in json.loads(stored or "[]")]
