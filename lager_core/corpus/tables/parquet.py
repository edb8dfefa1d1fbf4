"""Parquet, a few rows at a time however large its row groups are."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lager_core.corpus import limits
from lager_core.corpus.tables.chunks import check_width
from lager_core.errors import LagerError

BATCH = 500  # rows


def frames(path: Path) -> Iterator[pl.DataFrame]:
    import pyarrow
    import pyarrow.parquet

    limit = limits.unpacked_bytes(10 * path.stat().st_size)  # Parquet stores a repeated text only once
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            check_width(file.metadata.num_columns)
            unpacked = 0
            for batch in _batches(file):
                if (unpacked := unpacked + batch.nbytes) > limit:
                    raise LagerError(f"It unpacks to more than {limit:,} bytes, the limit for its size.")
                yield pl.DataFrame(batch)
    except (pyarrow.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError) as error:
        raise LagerError(f"The Parquet file is damaged or cut short ({error}).") from None


def _batches(file: Any) -> Iterator[Any]:
    if not file.metadata.num_rows:
        yield file.read()
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        packed = sum(group.column(column).total_compressed_size for column in range(group.num_columns))
        may_be_huge = group.total_byte_size > max(limits.LINE_CHARACTERS, 1000 * packed)
        yield from file.iter_batches(1 if may_be_huge else BATCH, row_groups=[number], use_threads=False)
