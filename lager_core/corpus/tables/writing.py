"""Tables out, in the format that the file's name asks for."""

import io
import os
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lager_core.errors import LagerError
from lager_core.files import replacing

# A spreadsheet runs a cell that begins so, unless an apostrophe stands before it. Reading takes one off again.
_FORMULA = r"^('*[=+\-@\t\r])"
GUARDED = r"'+[=+\-@\t\r]"

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_FORMATS = [*_SEPARATORS, ".json", ".jsonl", ".parquet"]


def write_table(table: pl.DataFrame | pl.LazyFrame, path: str | os.PathLike[str], suffix: str | None = None) -> None:
    """Write all of it or nothing, in the format of `suffix` if there is one. A lazy table streams."""
    path = Path(path).expanduser()
    suffix = suffix or check_format(path)
    with replacing(path) as scratch:
        if suffix in _SEPARATORS:
            _write_csv(table.lazy(), scratch, _SEPARATORS[suffix])
        elif suffix == ".json":
            table.lazy().collect().write_json(scratch)
        elif suffix == ".jsonl":
            table.lazy().sink_ndjson(scratch)
        else:
            table.lazy().sink_parquet(scratch)


def check_format(path: Path) -> str:
    """The name's ending, if it is one that can be written."""
    if (suffix := path.suffix.lower()) not in _FORMATS:
        raise LagerError(f"Lager cannot write {path.name}. End the name in one of {', '.join(_FORMATS)}.")
    return suffix


def csv_bytes(table: pl.DataFrame) -> bytes:
    """What `write_table` would put in a .csv file."""
    buffer = io.BytesIO()
    _write_csv(table.lazy(), buffer, ",")
    return buffer.getvalue()


def spreadsheet_safe(table: pl.LazyFrame) -> pl.LazyFrame:
    names = pl.Series(table.collect_schema().names(), dtype=pl.String)
    texts = (cs.string(include_categorical=True) | cs.enum()).cast(pl.String)
    guarded = table.with_columns(texts.str.replace(_FORMULA, "'$1"))
    return guarded.rename(dict(zip(names, names.str.replace(_FORMULA, "'$1"), strict=True)))


def _write_csv(table: pl.LazyFrame, target: Path | io.BytesIO, separator: str) -> None:
    """Excel needs a byte-order mark to read UTF-8. Other programs trip on one, so plain ASCII goes without."""
    table = spreadsheet_safe(table)
    beyond_ascii = table.select(cs.string().str.contains(r"[^\x00-\x7f]").any()).collect(engine="streaming")
    marked = any(column.any() or not column.name.isascii() for column in beyond_ascii)
    table.sink_csv(target, separator=separator, include_bom=marked)
