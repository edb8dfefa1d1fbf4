"""A project's reviews, over all their shards.

A review's *position* is its place in this corpus. Deleting reviews moves positions, so only ids are stored.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lager_core.corpus.batch import SCHEMA, Batch, with_columns
from lager_core.corpus.shard import Shard
from lager_core.corpus.tokens import Tokens, lookup, offsets


@dataclass(frozen=True)
class Corpus:
    shards: tuple[Shard, ...]

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def offsets(self) -> np.ndarray:
        """The position of each shard's first review, then the number of reviews."""
        return offsets(np.array([shard.size for shard in self.shards], np.int64))

    @cached_property
    def fingerprint(self) -> str:
        """Changes when reviews come or go: a key for caches."""
        return hashlib.sha256(" ".join(shard.name for shard in self.shards).encode()).hexdigest()[:16]

    @cached_property
    def ids(self) -> pl.Series:
        return self.read(["id"]).to_series()

    def locate(self, ids: Iterable[str]) -> np.ndarray:
        """Each review's position, or -1."""
        wanted = ids if isinstance(ids, pl.Series) else pl.Series(list(ids), dtype=pl.String)
        positions = self.ids.is_in(wanted.implode()).arg_true()
        return np.append(positions.to_numpy().astype(np.int64), -1)[lookup(wanted, self.ids[positions])]

    def sample(self, size: int, seed: int = 0) -> np.ndarray:
        """The positions of a random choice of reviews, or of all if there are no more than `size`."""
        return np.sort(np.random.default_rng(seed).choice(len(self), min(size, len(self)), replace=False))

    def read(self, columns: Sequence[str] | None = None, positions: np.ndarray | None = None) -> pl.DataFrame:
        """These columns (default: all) of the reviews at these positions (default: all), in that order."""
        if positions is None:
            return _stack([shard.read(columns) for shard in self.shards], columns)
        parts, order = self._by_shard(positions)
        return _stack([shard.read(columns, rows) for shard, rows in parts], columns)[order]

    def gather(self, positions: np.ndarray, columns: Sequence[str] | None = None) -> Batch:
        """`read`, with the reviews' token arrays over one vocabulary."""
        parts, order = self._by_shard(positions)
        if not parts:
            return Batch(_stack([], columns), Batch.of(_stack([], None)).tokens)
        tokens = Tokens.concat([shard.tokens_of(rows) for shard, rows in parts])
        return Batch(self.read(columns, positions), tokens if np.all(np.diff(order) > 0) else tokens.take(order))

    def _by_shard(self, positions: np.ndarray) -> tuple[list[tuple[Shard, np.ndarray]], np.ndarray]:
        """Each shard's rows, and the order that puts them back as they were asked for."""
        ascending, order = np.unique(np.asarray(positions, np.int64), return_inverse=True)
        if len(ascending) and not 0 <= ascending[0] <= ascending[-1] < len(self):
            raise IndexError("No review has that position.")
        groups = np.split(ascending, np.searchsorted(ascending, self.offsets[1:-1]))
        shards = zip(self.shards, groups, self.offsets, strict=False)
        return [(shard, group - first) for shard, group, first in shards if len(group)], order


def _stack(frames: list[pl.DataFrame], columns: Sequence[str] | None) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal") if frames else with_columns(SCHEMA.to_frame(), columns or list(SCHEMA))
