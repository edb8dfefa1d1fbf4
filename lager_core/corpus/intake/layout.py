"""Turning a chunk of a table into reviews, once it is known which column is which."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from lager_core.corpus import limits
from lager_core.corpus.batch import EXTRA, rating_column
from lager_core.corpus.intake import dates, stars
from lager_core.corpus.scale import Scale
from lager_core.corpus.tables import PROBLEM, ROW, cells

NO_TEXT = "It has no text."


@dataclass(frozen=True)
class RatingColumn:
    name: str
    scale: Scale  # the file's
    stored_scale: Scale  # the project's

    def read(self, cell: str) -> tuple[float | None, str | None]:
        """The rating, or what is wrong with the cell. A blank, a -1, or a 0 below the scale is just unrated."""
        if not (typed := stars.parse(cell)):
            return None, None if stars.is_blank(cell) else "is not a rating"
        value = stars.on_scale(typed, self.scale)
        if not self.scale.low <= value <= self.scale.high:
            return None, None if value in (0, -1) else f"is outside the scale {self.scale}"
        if self.scale.low <= 0 or self.stored_scale.low <= 0:
            span = (self.stored_scale.high - self.stored_scale.low) / (self.scale.high - self.scale.low)
            return round(self.stored_scale.low + (value - self.scale.low) * span, 6), None
        return stars.on_scale(stars.Typed(value, self.scale.high), self.stored_scale), None

    def is_unrated_zero(self, cell: str) -> bool:
        return self.scale.low > 0 and (typed := stars.parse(cell)) is not None and typed.value == 0


@dataclass(frozen=True)
class Layout:
    text: str
    id: str | None = None
    item: str | None = None
    date: str | None = None
    day_first: bool = True
    ratings: dict[str, RatingColumn] = field(default_factory=dict)  # by aspect name

    @property
    def used(self) -> set[str | None]:
        return {self.text, self.id, self.item, self.date, *(column.name for column in self.ratings.values())}


class Converted(NamedTuple):
    reviews: pl.DataFrame  # one for each row of the chunk, with a `PROBLEM` where it cannot be used
    slips: pl.DataFrame  # `place` in the chunk and `PROBLEM` of each cell that had to be left blank
    zeros: pl.Series  # how many of each row's ratings were a 0 that means unrated


def convert(chunk: pl.DataFrame, layout: Layout, aspect_ids: dict[str, int]) -> Converted:
    reviews = chunk.select(
        ROW,
        pl.coalesce(PROBLEM, _text_problem(pl.col(layout.text))),
        id=_name(layout.id),
        text=pl.col(layout.text),
        item=_name(layout.item).str.normalize("NFC"),
    )
    date, slips = _dates(chunk, layout)
    columns, zeros = [date], pl.zeros(len(chunk), pl.Int64, eager=True)
    for aspect, column in layout.ratings.items():
        ratings, wrong, unrated = _ratings(chunk[column.name], column)
        columns.append(ratings.rename(rating_column(aspect_ids[aspect])))
        slips, zeros = pl.concat([slips, wrong]), zeros + unrated
    extras = [column for column in cells(chunk) if column.name not in layout.used and column.count()]
    return Converted(reviews.hstack(columns + [column.rename(EXTRA + column.name) for column in extras]), slips, zeros)


def _text_problem(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(~text.str.contains(r"\S").fill_null(False))
        .then(pl.lit(NO_TEXT))
        .when(text.str.len_chars() > limits.REVIEW_CHARACTERS)
        .then(pl.lit(f"Its text is longer than the limit of {limits.REVIEW_CHARACTERS:,} characters."))
    )


def _name(column: str | None) -> pl.Expr:
    return pl.col(column).str.strip_chars().replace("", None) if column else pl.lit(None, pl.String)


def _dates(chunk: pl.DataFrame, layout: Layout) -> tuple[pl.Series, pl.DataFrame]:
    typed = chunk[layout.date] if layout.date else pl.repeat(None, len(chunk), dtype=pl.String, eager=True)
    parsed = dates.parse(typed, layout.day_first)
    unread = typed.filter(parsed.is_null()).drop_nulls().unique()
    return parsed.rename("date"), _slips(typed, {cell: "is not a date" for cell in unread if not stars.is_blank(cell)})


def _ratings(typed: pl.Series, column: RatingColumn) -> tuple[pl.Series, pl.DataFrame, pl.Series]:
    """Ratings take few values, so Python reads each of them once."""
    read = {cell: column.read(cell) for cell in typed.drop_nulls().unique()}
    values = {cell: float(value) for cell, (value, _) in read.items() if value is not None}
    zeros = pl.Series([cell for cell in read if column.is_unrated_zero(cell)], dtype=pl.String)
    return (
        _mapped(typed, values, pl.Float64()),
        _slips(typed, {cell: problem for cell, (_, problem) in read.items() if problem}),
        typed.is_in(zeros.implode()).fill_null(False),
    )


def _slips(typed: pl.Series, faults: dict[str, str]) -> pl.DataFrame:
    problems = {cell: f"{cell[:40]!r} in {typed.name!r} {fault}." for cell, fault in faults.items()}
    return _mapped(typed, problems, pl.String()).to_frame(PROBLEM).with_row_index("place").drop_nulls()


def _mapped(typed: pl.Series, meanings: dict[str, float] | dict[str, str], kind: pl.DataType) -> pl.Series:
    old, new = pl.Series(list(meanings), dtype=pl.String), pl.Series(list(meanings.values()), dtype=kind)
    return typed.replace_strict(old, new, default=None, return_dtype=kind)
