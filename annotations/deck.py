"""A corpus's reviews, shuffled once by their `draw`, so that finding a new one never scans them."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from annotations.blind import draw
from annotations.database import Database

_CHUNK = 250


class Deck:
    def __init__(self, review_ids: pl.Series) -> None:
        draws = draw(review_ids)
        self._ids = review_ids
        self._positions = np.argsort(draws).astype(np.uint32)
        self._draws = draws[self._positions]
        self._dealt: dict[int, int] = {}  # from each place in the deck, how far every review has been assigned

    def __len__(self) -> int:
        return len(self._ids)

    def limit_for(self, count: int) -> float:
        """The limit below which this many reviews' draws lie."""
        return float(self._draws[count]) if count < len(self) else 1.0

    def locate(self, review_ids: Sequence[str]) -> list[int | None]:
        """Each review's position in the corpus, if it is there."""
        draws = draw(pl.Series(review_ids, dtype=pl.String))
        firsts, lasts = np.searchsorted(self._draws, draws), np.searchsorted(self._draws, draws, "right")
        return [
            next((position for position in self._positions[first:last].tolist() if self._ids[position] == id), None)
            for id, first, last in zip(review_ids, firsts, lasts, strict=True)
        ]

    def fresh(self, database: Database, low: float, high: float) -> Iterator[str]:
        """The reviews with a draw in [low, high) that nobody was ever given. Call it outside a transaction."""
        first, last = np.searchsorted(self._draws, [low, high]).tolist()
        start = self._dealt.get(first, first)
        while start + _CHUNK <= last and not self._unassigned(database, start, start + _CHUNK):
            self._dealt[first] = start = start + _CHUNK
        places = range(start, last, _CHUNK)
        return (id for place in places for id in self._unassigned(database, place, min(place + _CHUNK, last)))

    def _unassigned(self, database: Database, start: int, end: int) -> list[str]:
        return unassigned(database, [self._ids[position] for position in self._positions[start:end].tolist()])


def unassigned(database: Database, review_ids: Sequence[str]) -> list[str]:
    return database.column(
        "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM assignments WHERE review_id = value)",
        [json.dumps(list(review_ids))],
    )
