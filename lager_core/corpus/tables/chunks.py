"""What the readers give: rows of text, gathered into frames of a bounded size."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from lager_core.corpus import limits
from lager_core.corpus.shard import SHARD_SIZE
from lager_core.errors import LagerError

# A file's own column names never begin with a space.
ROW = " row"
PROBLEM = " problem"

_CELL_BYTES = 16  # what Polars takes for a text cell, even a blank one
_CHUNK_BYTES = 32_000_000


class Row(NamedTuple):
    number: int  # its line in a text file, its row in a sheet, or its place in a list
    names: tuple[str, ...]
    cells: Sequence[str | None] | None  # one for each name; None in a row that only gives the names
    problem: str | None = None


def cells(chunk: pl.DataFrame) -> pl.DataFrame:
    """The file's own columns."""
    return chunk.drop(ROW, PROBLEM, strict=False)


def bytes_of(frame: pl.DataFrame) -> int:
    return int(frame.estimated_size()) + _CELL_BYTES * frame.height * frame.width


def column_names(header: Iterable[str | None]) -> tuple[str, ...]:
    """A distinct name for each column. Polars would take `*` and `^...$` for patterns."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = " ".join(_valid(cell or "").lstrip("^*").split()) or f"column {place}"
        while name in names:
            name = f"{name} ({place})"
        names[name] = None
    check_width(len(names))
    return tuple(names)


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise LagerError(f"It has more than {limits.COLUMNS:,} columns, which is the limit.")


def in_chunks(rows: Iterable[Row]) -> Iterator[pl.DataFrame]:
    chunk: list[Row] = []
    names: set[str] = set()
    size = 0
    for row in rows:
        if len(chunk) >= SHARD_SIZE or size + _CELL_BYTES * len(chunk) * len(names) > _CHUNK_BYTES:
            yield _frame(chunk)
            chunk, names, size = [], set(), 0
        chunk.append(row)
        names.update(row.names)
        size += sum(map(len, filter(None, row.cells or ())))
    if not chunk:
        raise LagerError("The file is empty.")
    yield _frame(chunk)


def as_chunks(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Small frames of typed columns, as chunks of text."""
    parts: list[pl.DataFrame] = []
    done = held = size = 0
    for frame in frames:
        if held >= SHARD_SIZE or size > _CHUNK_BYTES:
            yield _as_text(pl.concat(parts), done)
            parts, done, held, size = [], done + held, 0, 0
        parts.append(frame)
        held, size = held + len(frame), size + bytes_of(frame)
    yield _as_text(pl.concat(parts), done)


def _frame(rows: list[Row]) -> pl.DataFrame:
    names = list(dict.fromkeys(name for shape in dict.fromkeys(row.names for row in rows) for name in shape))
    check_width(len(names))
    filled = [row for row in rows if row.cells is not None]
    try:
        columns = dict(zip(column_names(names), _columns(filled, tuple(names)), strict=True))
        frame = pl.DataFrame(columns).with_columns(pl.all().replace("", None))
    except UnicodeError:
        return _frame([_with_valid_text(row) for row in rows])
    numbers = pl.Series(ROW, [row.number for row in filled], pl.Int64)
    problems = pl.Series(PROBLEM, [row.problem for row in filled], pl.String)
    return pl.DataFrame([numbers, problems, *frame])


def _columns(rows: list[Row], names: tuple[str, ...]) -> list[pl.Series]:
    def aligned(row: Row) -> Iterable[str | None]:
        found = row.cells or ()
        return found if row.names == names else map(dict(zip(row.names, found, strict=True)).get, names)

    columns = zip(*map(aligned, rows), strict=True) if rows else [()] * len(names)
    return [pl.Series(list(column), dtype=pl.String) for column in columns]


def _with_valid_text(row: Row) -> Row:
    valid = row.cells and [cell and _valid(cell) for cell in row.cells]
    if valid == (row.cells and list(row.cells)):
        return row
    problem = "It holds bytes that are not text in the file's encoding, or half of a character. Save the file as UTF-8."
    return row._replace(cells=valid, problem=row.problem or problem)


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


def _as_text(frame: pl.DataFrame, rows_before: int) -> pl.DataFrame:
    frame = pl.DataFrame(dict(zip(column_names(frame.columns), frame, strict=True)))
    while objects := cs.expand_selector(frame, cs.struct()):
        frame = frame.unnest(objects, separator=".")
    texts = pl.DataFrame([_column_text(column) for column in frame]).with_columns(pl.all().replace("", None))
    numbers = pl.int_range(len(frame), eager=True).alias(ROW) + rows_before + 1
    return pl.DataFrame([numbers, *texts]).with_columns(pl.lit(None, pl.String).alias(PROBLEM))


def _column_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype.is_nested() or column.dtype in (pl.Duration, pl.Object):
        values = (value if value is None else json.dumps(value, default=str) for value in column.to_list())
        return pl.Series(column.name, values, pl.String)
    return column.cast(pl.String, strict=False)
