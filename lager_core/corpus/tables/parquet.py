"""Parquet, a few rows at a time however large its row groups are."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lager_core.errors import LagerError

BATCH = 500  # rows


def frames(path: Path) -> Iterator[pl.DataFrame]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            if not file.metadata.num_rows:
                yield pl.DataFrame(file.read())
            for group in range(file.num_row_groups):
                yield from map(pl.DataFrame, file.iter_batches(BATCH, row_groups=[group], use_threads=False))
    except (pyarrow.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError) as error:
        raise LagerError(f"The Parquet file is damaged or cut short ({error}).") from None
