"""Labels in other people's files: Lager's own table, Label Studio's exports and doccano's."""

from collections.abc import Collection

import polars as pl

from annotations.errors import LagerError
from annotations.exchange import doccano, label_studio, table
from annotations.exchange.content import LabelFile, plain_name


def holds_labels(cells: pl.DataFrame) -> bool:
    return label_studio.fits(cells) or doccano.fits(cells) or not _missing(cells)


def read(cells: pl.DataFrame, name: str, aspects: Collection[str] = (), field: str | None = None) -> LabelFile:
    """What the file called `name` says. Its `cells` are text, nested values as JSON, beside their `ROW`.

    Where annotators answered several questions, `field` names the one about aspects; else known `aspects` hint at it.
    """
    if label_studio.fits(cells):
        return label_studio.read(cells, name, aspects, field)
    if doccano.fits(cells):
        return doccano.read(cells, name)
    if missing := _missing(cells):
        raise LagerError(
            f"{name} has no column {missing[0]!r}. Labels need the columns {', '.join(table.REQUIRED)}, "
            "or an export of Label Studio or doccano."
        )
    return table.read(cells, name)


def _missing(cells: pl.DataFrame) -> list[str]:
    return [column for column in table.REQUIRED if column not in map(plain_name, cells.columns)]
