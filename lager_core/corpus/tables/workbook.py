"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lager_core import progress
from lager_core.corpus import limits
from lager_core.corpus.tables import grid
from lager_core.corpus.tables.chunks import Row, check_width
from lager_core.errors import LagerError

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def rows(path: Path) -> Iterator[Row]:
    """The sheet with the most text, and any others that have the same header."""
    sheets = _sheets(path)
    headers = {name: next(_rows(sheet), Row(0, (), None)).names for name, sheet in sheets.items()}
    main = max(sheets, key=lambda name: (len(headers[name]) > 1, sheets[name].estimated_size()), default="")
    for name, sheet in sheets.items():
        if headers[name] == headers[main]:
            yield from _rows(sheet)
        elif headers[name]:
            progress.report(f"Leaving out the sheet {name!r}, whose columns are not those of {main!r}")


def _rows(sheet: pl.DataFrame) -> Iterator[Row]:
    return grid.under_header((number, list(cells), None) for number, cells in enumerate(sheet.iter_rows(), 1))


def _sheets(path: Path) -> dict[str, pl.DataFrame]:
    import fastexcel

    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheets = {}
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            check_width(sheet.width)
            if sheet.visible == "visible":
                sheets[name] = sheet.to_polars().fill_null("")
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        reason = str(error).partition("\n")[0]
        raise LagerError(f"The workbook is damaged or has a password ({reason}). Save it again, or as CSV.") from None
    return sheets


def _check_size(path: Path) -> None:
    """The reader holds a sheet's whole rectangle, so one cell in a far corner would take gigabytes."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise LagerError("It is not an Excel workbook. Unpack a zip file first; save other spreadsheets as .xlsx.")
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise LagerError(f"It unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and _extent(archive, name) > limits.SHEET_CELLS:
                raise LagerError(f"A sheet spans more than {limits.SHEET_CELLS:,} cells. Clear any far from the table.")


def _extent(archive: zipfile.ZipFile, sheet: str) -> int:
    width = height = 0
    tail = b""
    with archive.open(sheet) as xml:
        for block in iter(partial(xml.read, 1 << 22), b""):
            if found := _FILLED_CELL.findall(tail + block):
                letters, numbers = map(set, zip(*found, strict=True))
                width = max(width, *(sum(26**i * (c - 64) for i, c in enumerate(name[::-1])) for name in letters))
                height = max(height, *map(int, numbers))
            tail = block[-200:]
    return width * height
