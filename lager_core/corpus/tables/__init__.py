"""Tables in files, as people really save them. Every cell is read as text, so `007` and `NA` stay as they are."""

import os
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lager_core.corpus.tables import delimited, parquet, records, workbook
from lager_core.corpus.tables.chunks import PROBLEM, ROW, as_chunks, cells, in_chunks
from lager_core.corpus.tables.text import open_text
from lager_core.corpus.tables.writing import csv_bytes, write_table
from lager_core.errors import LagerError

__all__ = ["PROBLEM", "ROW", "SUFFIXES", "Source", "cells", "csv_bytes", "read_chunks", "read_table", "write_table"]

Source = str | os.PathLike[str] | pl.DataFrame
SUFFIXES = ["csv", "tsv", "txt", "xlsx", "xls", "json", "jsonl", "ndjson", "parquet", "gz"]


def read_table(path: str | os.PathLike[str], *, numbered: bool = False) -> pl.DataFrame:
    """A whole file, or an error that names its first broken row.

    Blank cells are null. Nested objects become `outer.inner` columns, and lists become JSON text.
    If `numbered`, the column `ROW` says where each row stands in the file.
    """
    chunks = list(read_chunks(path))
    table = pl.concat(chunks, how="diagonal")
    for row, problem in table.select(ROW, PROBLEM).drop_nulls().head(1).rows():
        raise LagerError(f"{Path(path).name}, row {row}: {problem}")
    return table.drop(PROBLEM) if numbered else cells(table)


def read_chunks(source: Source, encoding: str | None = None) -> Iterator[pl.DataFrame]:
    """One or more frames, each with its rows' `ROW` and, for a row that could not be read, its `PROBLEM`."""
    if isinstance(source, pl.DataFrame):
        yield from as_chunks(source.iter_slices(parquet.BATCH) if len(source) else [source])
        return
    path = Path(source).expanduser()
    if not path.is_file():
        raise LagerError(f"There is no file at {path}.")
    try:
        yield from _read(path, encoding)
    except LagerError as error:
        raise LagerError(f"{path.name}: {error}") from None


def _read(path: Path, encoding: str | None) -> Iterator[pl.DataFrame]:
    """The content tells the format, since names often lie: Yelp's `.json` holds lines."""
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"PAR1":
        yield from as_chunks(parquet.frames(path))
    elif signature in workbook.SIGNATURES:
        yield from in_chunks(workbook.rows(path))
    else:
        with open_text(path, encoding) as text:
            yield from in_chunks(records.rows(text) if records.recognises(text) else delimited.rows(text))
