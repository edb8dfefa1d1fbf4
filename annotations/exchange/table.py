"""Lager's own format: one row for each label, in CSV, JSON Lines or any other table."""

import polars as pl

from annotations.errors import LagerError
from annotations.exchange.content import ROW, LabelFile, Text, leave_out, plain_name, refuse

REQUIRED = ["review_id", "start", "end", "aspect", "annotator"]
_OPTIONAL = ["mode", "rating", "at", "withdrawn", "review_text"]


def read(cells: pl.DataFrame, name: str) -> LabelFile:
    rows = _known_columns(cells, name).filter(pl.any_horizontal(pl.col(REQUIRED).is_not_null()))
    refuse(rows, pl.col("review_id").is_null(), "the review_id is missing.")
    for column in ("start", "end"):
        refuse(rows, pl.col(column).is_null(), f"the {column} is missing.")
        number = pl.col(column).str.extract(r"^\s*(-?\d{1,9})(?:[.,]00?)?\s*$").cast(pl.Int64, strict=False)
        refuse(rows, number.is_null(), f"the {column} {{{column}!r}} is not a whole number of characters.")
        rows = rows.with_columns(number)
    given = pl.col("rating").str.strip_chars()
    rating = given.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
    refuse(
        rows, rating.is_null() & ~given.str.contains(r"(?i)^(n/?a|nan|-)$"), "the rating {rating!r} is not a number."
    )
    withdrawn = pl.col("withdrawn").str.to_lowercase().is_in(["yes", "true", "1"]).fill_null(False)
    rows = rows.with_columns(
        rating,
        pl.col("review_id").str.strip_chars(),
        pl.col("mode").str.strip_chars().str.to_lowercase().fill_null("blind"),
        aspect=pl.when(~withdrawn).then("aspect"),
        blank=pl.col("aspect").is_null() & ~withdrawn,
        whole=pl.lit(True),
    )
    reviews = rows.group_by("review_id", maintain_order=True).agg(pl.col("review_text").drop_nulls().first())
    labels = rows.filter(~pl.col("blank")).join(
        reviews.select("review_id", text=pl.int_range(pl.len())), on="review_id", maintain_order="left"
    )
    texts = [Text(text, review_id) for review_id, text in reviews.rows()]
    return LabelFile.of(texts, labels, leave_out(rows.filter("blank"), "no aspect"), typed=True)


def write(labels: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    """A review's text stands on its first row, so that the file alone can start a project."""
    withdrawn = pl.when(pl.col("aspect").is_null()).then(pl.lit("yes"))
    return labels.join(texts, left_on="review_id", right_on="id", how="left", maintain_order="left").select(
        *REQUIRED,
        "mode",
        "rating",
        "at",
        *([withdrawn.alias("withdrawn")] if labels["aspect"].has_nulls() else []),
        sentence=pl.col("text").str.slice(pl.col("start"), pl.col("end") - pl.col("start")),
        review_text=pl.when(pl.col("review_id").is_first_distinct()).then("text"),
    )


def _known_columns(cells: pl.DataFrame, name: str) -> pl.DataFrame:
    """Under their plain names, with blank cells as nulls."""
    columns = []
    for wanted in REQUIRED + _OPTIONAL:
        found = [column for column in cells.columns if plain_name(column) == wanted]
        if len(found) > 1:
            raise LagerError(f"{name} has several columns called {wanted!r}. Keep one.")
        cell = pl.col(found[0]) if found else pl.lit(None, pl.String)
        columns.append(pl.when(cell.str.strip_chars() != "").then(cell).alias(wanted))
    return cells.select(*columns, file=pl.lit(name), row=pl.col(ROW).cast(pl.Int64))
