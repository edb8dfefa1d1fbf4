"""A first pass over a whole file. Its first rows alone would mislead, since files come sorted."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lager_core import progress
from lager_core.corpus import limits
from lager_core.corpus.tables import PROBLEM, ROW, Source, cells, read_chunks
from lager_core.corpus.tables.chunks import bytes_of
from lager_core.errors import LagerError

_SAMPLE = 1000  # rows
_VALUES = 300  # the commonest of each column in each chunk
_HELD_BYTES = 192_000_000  # a smaller file is read only once


@dataclass(frozen=True)
class Survey:
    source: Source
    name: str
    encoding: str | None
    size: int  # rows
    sample: pl.DataFrame  # the first rows, as a chunk
    values: dict[str, Counter[str]]  # for every column, how often its commonest values occur
    held: list[pl.DataFrame] | None

    @property
    def columns(self) -> list[str]:
        return list(self.values)

    def examples(self, column: str) -> pl.Series:
        found = self.sample[column]
        return found.drop_nulls() if found.count() else self.commonest(column)

    def commonest(self, column: str) -> pl.Series:
        return pl.Series(list(self.values[column]), dtype=pl.String)

    def chunks(self) -> Iterator[pl.DataFrame]:
        for chunk in self.held or read_chunks(self.source, self.encoding):
            yield chunk.with_columns(pl.lit(None, pl.String).alias(name) for name in self.values if name not in chunk)


def survey_of(source: Source, name: str | None = None, encoding: str | None = None) -> Survey:
    name = name or ("a data frame" if isinstance(source, pl.DataFrame) else Path(source).name)
    progress.report(f"Reading {name}")
    values: dict[str, Counter[str]] = defaultdict(Counter)
    held: list[pl.DataFrame] | None = []
    sample, size, held_bytes = pl.DataFrame(), 0, 0
    for chunk in read_chunks(source, encoding):
        if not size:
            sample = chunk.head(_SAMPLE)
        for column in _reviews_in(chunk):
            values[column.name].update(_commonest(column))
        if len(values) > limits.COLUMNS:
            raise LagerError(f"{name} has more than {limits.COLUMNS:,} columns, which is the limit.")
        size, held_bytes = size + len(chunk), held_bytes + bytes_of(chunk)
        held = [*held, chunk] if held is not None and held_bytes < _HELD_BYTES else None
    _check_rows(name, sample, values)
    missing = [pl.lit(None, pl.String).alias(column) for column in values if column not in sample]
    return Survey(source, name, encoding, size, sample.with_columns(missing), dict(values), held)


def _reviews_in(chunk: pl.DataFrame) -> pl.DataFrame:
    """Without the rows that are broken or have nothing in the longest column, such as totals and units."""
    table = cells(chunk.filter(pl.col(PROBLEM).is_null()))
    if not table.width:
        return table
    return table.filter(max(table, key=lambda column: column.str.len_bytes().sum()).is_not_null())


def _commonest(column: pl.Series) -> dict[str, int]:
    counts = column.drop_nulls().str.head(60).rename("value").value_counts()
    return dict(counts.top_k(_VALUES, by=["count", "value"]).rows())


def _check_rows(name: str, sample: pl.DataFrame, values: dict[str, Counter[str]]) -> None:
    if any(values.values()):
        return
    for row, problem in sample.select(ROW, PROBLEM).drop_nulls().head(1).rows():
        raise LagerError(f"{name}: no row can be read. Row {row}: {problem}")
    raise LagerError(f"{name} has no reviews under its header.")
