"""The append-only log of labels."""

import time
from collections.abc import Iterable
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

    def last_id(self) -> int:
        return self._database.query("SELECT coalesce(max(id), 0) FROM labels")[0][0]

    def history(self) -> pl.DataFrame:
        """Every entry, oldest first."""
        rows = self._database.query(f"SELECT {', '.join(_SCHEMA)} FROM labels ORDER BY id")
        return pl.DataFrame(rows, _SCHEMA, orient="row")

    def current(self) -> pl.DataFrame:
        """Each person's standing label for each sentence, and their rulings."""
        return _latest(self.history())

    def blind(self) -> pl.DataFrame:
        """Each person's last blind label for each sentence: all that κ and a model's score may use."""
        return _latest(self.history().filter(pl.col("mode") == "blind"))

    def erase(self, review_ids: Iterable[str]) -> None:
        """Remove every trace of these reviews, when they are deleted from the project."""
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM labels WHERE review_id = ?", ([id] for id in review_ids))


def _latest(log: pl.DataFrame) -> pl.DataFrame:
    slot = pl.struct("annotator", *SENTENCE, ruling=pl.col("mode") == "ruling")
    return log.filter(slot.is_last_distinct()).drop_nulls("aspect_id")
