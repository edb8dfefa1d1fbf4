"""A run of stored reviews: one Parquet file that never changes, and token arrays that can be made again."""

import uuid
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from lager_core.corpus import words
from lager_core.corpus.batch import SCHEMA, Batch, with_columns
from lager_core.corpus.tokens import Tokens
from lager_core.errors import LagerError
from lager_core.files import PARSING, replacing

SHARD_SIZE = 20_000  # reviews
_ROW_GROUP = 500  # small, so that opening one review reads little
_ARRAYS = ("ids", "sentence_offsets", "review_offsets", "opens_paragraph")


@dataclass(frozen=True)
class Shard:
    folder: Path  # the project's
    name: str
    size: int

    @staticmethod
    def write(folder: Path, batch: Batch) -> "Shard":
        """Store reviews. They join a project only when its database lists the shard."""
        shard = Shard(folder, uuid.uuid4().hex[:16], len(batch.reviews))
        reviews = with_columns(
            batch.reviews, [*SCHEMA, *(name for name in batch.reviews.columns if name not in SCHEMA)]
        )
        with replacing(shard.path) as scratch:
            reviews.write_parquet(scratch, compression="lz4", row_group_size=_ROW_GROUP, statistics=False)
        shard._store(batch.tokens)
        return shard

    @property
    def path(self) -> Path:
        return self.folder / "reviews" / f"{self.name}.parquet"

    @property
    def cache(self) -> Path:
        """The folder for whatever is derived from this shard alone."""
        return self.folder / "cache" / "shards" / self.name

    def read(self, columns: Sequence[str] | None = None, rows: np.ndarray | None = None) -> pl.DataFrame:
        try:
            scan = pl.scan_parquet(self.path, glob=False)
            stored = scan.collect_schema().names()
            scan = scan.select(stored if columns is None else [name for name in columns if name in stored] or "id")
            if rows is not None and 0 < len(rows) <= 8:
                reviews = pl.concat([scan.slice(int(row), 1).collect() for row in rows])
            else:
                reviews = scan.collect() if rows is None else scan.collect()[rows]
        except (OSError, pl.exceptions.PolarsError) as error:
            raise LagerError(f"{self.path} is missing or damaged ({error}). Restore it from a backup.") from None
        return reviews if columns is None else with_columns(reviews, columns)

    def tokens(self) -> Tokens:
        """Memory-mapped, so only what is read is loaded."""
        with suppress(OSError, ValueError, EOFError, pl.exceptions.PolarsError):
            if self._is_intact():  # first, because Windows cannot replace a damaged file once it is mapped
                files = [self._token_file(f"{name}.npy") for name in _ARRAYS]
                words_file = self._token_file("words.parquet")
                with PARSING:
                    arrays = [np.asarray(np.load(file, mmap_mode="c")) for file in files]
                return Tokens(_vocabulary(words_file, words_file.stat().st_mtime_ns).clone(), *arrays)
        tokens = words.tokenise(self.read(["text", "starts", "ends"]))
        with suppress(OSError):  # a full or read-only disk only costs time here
            self._store(tokens)
        return tokens

    def tokens_of(self, rows: np.ndarray | None) -> Tokens:
        """Of these rows (default: all), over only the words that they use."""
        if rows is None or np.array_equal(rows, np.arange(self.size)):
            return self.tokens()
        return self.tokens().take(rows).compact()

    def batch(self, columns: Sequence[str] | None = None, rows: np.ndarray | None = None) -> Batch:
        return Batch(self.read(columns, rows), self.tokens_of(rows))

    def _token_file(self, name: str) -> Path:
        return self.cache / f"tokens-{words.VERSION}-{name}"

    def _store(self, tokens: Tokens) -> None:
        for name in _ARRAYS:
            with replacing(self._token_file(f"{name}.npy"), durable=False) as scratch:
                np.save(scratch, getattr(tokens, name))
        with replacing(self._token_file("words.parquet"), durable=False) as scratch:
            tokens.words.to_frame("word").write_parquet(scratch, compression="lz4")
        with replacing(self._token_file("checksums"), durable=False) as scratch:
            scratch.write_text(self._checksums())

    def _is_intact(self) -> bool:
        """Compiled code indexes by these arrays without looking, so a wrong byte could crash it."""
        return self._token_file("checksums").read_text() == self._checksums()

    def _checksums(self) -> str:
        files = [self._token_file(name) for name in (*(f"{array}.npy" for array in _ARRAYS), "words.parquet")]
        return " ".join(_checksum(file, file.stat().st_mtime_ns) for file in files)


@lru_cache(maxsize=100)
def _vocabulary(file: Path, changed: int) -> pl.Series:
    return pl.read_parquet(file, glob=False).to_series()


@lru_cache(maxsize=4096)
def _checksum(file: Path, changed: int) -> str:
    return str(zlib.crc32(file.read_bytes()))
