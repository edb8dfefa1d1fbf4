"""The append-only log of labels."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from annotations.database import Database

Mode = Literal["blind", "suggested", "correction", "ruling"]
SENTENCE = ["review_id", "start", "end"]


class Label(NamedTuple):
    annotator: str
    review_id: str
    start: int
    end: int
    aspect_id: int | None  # None takes the annotator's label back
    mode: Mode = "blind"
    rating: float | None = None  # of this sentence alone
    at: float | None = None  # default: now


_SCHEMA = pl.Schema(
    {
        "id": pl.Int64,
        "annotator": pl.String,
        "review_id": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "aspect_id": pl.Int64,
        "mode": pl.String,
        "rating": pl.Float64,
        "at": pl.Float64,
    }
)
_COLUMNS = ", ".join(_SCHEMA)
_ABOUT_REVIEWS = ("labels", "assignments", "requests", "reveals", "gold", "flags")


@dataclass
class _Snapshot:
    """The log as it was last read, and what has been worked out from it."""

    log: pl.DataFrame
    derived: dict[object, pl.DataFrame] = field(default_factory=dict)


@lru_cache(maxsize=4)
def _last_read(path: Path, project_id: str) -> list[_Snapshot]:
    return [_Snapshot(_SCHEMA.to_frame())]


class Labels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, labels: Iterable[Label]) -> None:
        now = time.time()
        with self._database.transaction() as connection:
            connection.executemany(
                f"INSERT INTO labels ({', '.join(Label._fields)}) VALUES ({', '.join('?' * len(Label._fields))})",
                (label._replace(at=label.at or now) for label in labels),
            )

    def changed_since(self, last_id: int) -> int:
        """How many of people's labels were given, changed or taken back after this entry."""
        log = self._snapshot().log
        return log[log["id"].search_sorted(last_id, "right") :].n_unique(["annotator", "review_id", "start"])

    def last_id(self) -> int:
        return self._database.query("SELECT coalesce(max(id), 0) FROM labels")[0][0]

    def history(self) -> pl.DataFrame:
        """Every entry as it was given, oldest first."""
        return self._snapshot().log.clone()

    def history_of(self, review_id: str, start: int | None = None) -> pl.DataFrame:
        """The `history` of one review, or of its sentence that begins at `start`."""
        return self._read("review_id = ?1 AND start = coalesce(?2, start)", review_id, start)

    def current(self) -> pl.DataFrame:
        """Each person's standing label for each sentence, and their rulings. A merged aspect counts as its target."""
        return self._standing(blind=False)

    def blind(self) -> pl.DataFrame:
        """Each person's last blind label for each sentence: all that κ and a model's score may use."""
        return self._standing(blind=True)

    def merges(self) -> dict[int, int]:
        """Where each merged aspect ended up, through any later merges."""
        targets = dict(self._database.query("SELECT id, merged_into FROM aspects WHERE merged_into IS NOT NULL"))
        for _ in targets:
            targets = {merged: targets.get(target, target) for merged, target in targets.items()}
        return targets

    def erase(self, review_ids: Iterable[str]) -> None:
        """Remove every trace of these reviews, when they are deleted from the project."""
        ids = json.dumps(list(review_ids))
        with self._database.transaction() as connection:
            for table in _ABOUT_REVIEWS:
                connection.execute(f"DELETE FROM {table} WHERE review_id IN (SELECT value FROM json_each(?))", [ids])

    def _standing(self, *, blind: bool) -> pl.DataFrame:
        snapshot, merges = self._snapshot(), self.merges()
        key = (blind, *merges.items())
        if key not in snapshot.derived:
            log = snapshot.log.filter(pl.col("mode") == "blind") if blind else snapshot.log
            snapshot.derived[key] = _latest(log).with_columns(pl.col("aspect_id").replace(merges))
        return snapshot.derived[key].clone()

    def _snapshot(self) -> _Snapshot:
        """The log only grows, so read just what is new, unless what was read is no longer all there."""
        shared = _last_read(self._database.path, self._database.setting("id"))
        snapshot = shared[0]
        if not self._still_holds(snapshot.log):
            snapshot = _Snapshot(_SCHEMA.to_frame())
        if len(new := self._read("id > ?", snapshot.log["id"].last() or 0)):
            log = pl.concat([snapshot.log, new], rechunk=snapshot.log.n_chunks() > 16)
            snapshot = _Snapshot(log)
        if not self._database.in_transaction:  # which may yet be rolled back
            shared[0] = snapshot
        return snapshot

    def _still_holds(self, log: pl.DataFrame) -> bool:
        """False once labels were erased, or another database took this one's place."""
        if log.is_empty():
            return True
        last = log.row(-1)
        count = "(SELECT count(*) FROM labels) - (SELECT count(*) FROM labels WHERE id > ?1)"
        return self._database.query(f"SELECT {_COLUMNS}, {count} FROM labels WHERE id = ?1", last[:1]) == [
            (*last, len(log))
        ]

    def _read(self, condition: str, *parameters: object) -> pl.DataFrame:
        rows = self._database.query(f"SELECT {_COLUMNS} FROM labels WHERE {condition} ORDER BY id", parameters)
        return pl.DataFrame(rows, _SCHEMA, orient="row")


def _latest(log: pl.DataFrame) -> pl.DataFrame:
    slot = pl.struct("annotator", *SENTENCE, ruling=pl.col("mode") == "ruling")
    return log.filter(slot.is_last_distinct()).drop_nulls("aspect_id")
