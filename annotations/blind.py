"""The blind pool: reviews that people label without having had a chance to see any answer."""

import time
import zlib
from contextlib import suppress

import numpy as np
import polars as pl

from annotations import plan
from annotations.database import Database
from annotations.errors import LagerError

_MANY = 50_000
_drawn = [(pl.Series(dtype=pl.String), np.empty(0))]  # for a whole corpus's ids, which come again and again


def draw(review_ids: pl.Series) -> np.ndarray:
    """A number in [0, 1) for each review that looks random and depends on its id alone. The lowest are the pool."""
    if len(review_ids) < _MANY:
        return _hash(review_ids)
    known, draws = _drawn[0]
    if known is not review_ids:
        draws = _hash(review_ids)
        _drawn[0] = (review_ids, draws)
    return draws


def shuffled(review_ids: list[str]) -> list[str]:
    return [review_ids[index] for index in np.argsort(draw(pl.Series(review_ids, dtype=pl.String)))]


def _hash(review_ids: pl.Series) -> np.ndarray:
    bits = np.fromiter(map(zlib.crc32, review_ids.cast(pl.Binary)), np.uint32, len(review_ids))
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):  # MurmurHash3's mixer: a CRC keeps the ids' patterns
        bits = (bits ^ (bits >> shift)) * np.uint32(factor)
    return (bits ^ (bits >> 16)) / 2**32


class BlindPool:
    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def limit(self) -> float:
        """Reviews whose `draw` is below it are in the pool."""
        return max(plan.read(self._database).share, self._database.setting("least_pool", 0))

    def holds(self, review_id: str) -> bool:
        """Gold reviews are labelled blind too."""
        is_gold = self._database.query("SELECT 1 FROM gold WHERE review_id = ?", [review_id])
        return bool(is_gold or draw(pl.Series([review_id]))[0] < self.limit)

    def keep_at_least(self, limit: float, *, has_model: bool) -> None:
        """Whatever the share, a small project needs some reviews in its pool too."""
        if max(plan.read(self._database).share, limit) == self.limit:
            return
        with self._database.transaction():
            self._database.set_setting("least_pool", limit)
            if not has_model and not self._database.query("SELECT 1 FROM labels LIMIT 1"):
                self._database.execute("DELETE FROM browsing")  # there was nothing to see

    def hidden_from(self, annotator: str, review_ids: pl.Series) -> pl.Series:
        limit = self.limit
        with suppress(LagerError):  # where nothing can be written, no label can be either
            self._note_browsing(annotator, limit)
        guarded = self._among(
            review_ids,
            "SELECT review_id FROM gold UNION ALL SELECT review_id FROM assignments WHERE annotator = ? AND blind",
            annotator,
        )
        cleared = self._among(
            review_ids,
            "SELECT review_id FROM reveals WHERE annotator = ?1 UNION ALL"
            " SELECT review_id FROM assignments WHERE annotator = ?1 AND state = 'done' AND NOT blind",
            annotator,
        )
        return ((guarded | pl.Series(draw(review_ids) < limit)) & ~cleared).alias("hidden")

    def reveal(self, annotator: str, review_id: str) -> None:
        with self._database.transaction() as connection:
            key = [review_id, annotator]
            connection.execute("INSERT OR IGNORE INTO reveals VALUES (?, ?)", key)
            connection.execute("UPDATE assignments SET blind = 0 WHERE review_id = ? AND annotator = ?", key)

    def unseen(self, annotator: str, review_id: str, *, has_model: bool) -> bool:
        """Whether no page can have shown this person the model's or a colleague's answer for the review."""
        query = self._database.query
        key = [review_id, annotator]
        if query("SELECT 1 FROM reveals WHERE review_id = ? AND annotator = ?", key):
            return False
        if not has_model and not query("SELECT 1 FROM labels WHERE review_id = ? AND annotator != ? LIMIT 1", key):
            return True
        return not query(
            "SELECT 1 FROM browsing WHERE annotator = ?2 AND pool <= ?3"
            " AND NOT EXISTS (SELECT 1 FROM gold WHERE review_id = ?1 AND at < since)",
            [*key, draw(pl.Series([review_id]))[0]],
        )

    def browsed_beyond(self) -> list[str]:
        """Those who could see answers when the pool was smaller. What it gained is not blind for them."""
        return self._database.column("SELECT annotator FROM browsing WHERE pool < ? ORDER BY 1", [self.limit])

    def _note_browsing(self, annotator: str, limit: float) -> None:
        """From now on this person may know the answers outside the pool, and for the reviews they have finished."""
        database = self._database
        if not database.query("SELECT 1 FROM browsing WHERE annotator = ? AND pool <= ?", [annotator, limit]):
            database.execute(
                "INSERT INTO browsing VALUES (?, ?, ?) ON CONFLICT (annotator) DO UPDATE SET pool = excluded.pool",
                [annotator, time.time(), limit],
            )
        finished = "annotator = ? AND state = 'done' AND blind"
        if database.query(f"SELECT 1 FROM assignments WHERE {finished} LIMIT 1", [annotator]):
            database.execute(f"UPDATE assignments SET blind = 0 WHERE {finished}", [annotator])

    def _among(self, review_ids: pl.Series, sql: str, annotator: str) -> pl.Series:
        found = pl.Series(self._database.column(sql, [annotator]), dtype=pl.String)
        return review_ids.cast(pl.String).is_in(found.implode())
