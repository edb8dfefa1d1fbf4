"""Dates as files give them. The time of day is dropped."""

import polars as pl

_DAY_AND_MONTH = r"^(\d{1,2})([-/. ])(\d{1,2})(?:[-/.]|, )(\d{4}|\d{2})\b"
_YEAR_FIRST = r"^(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SPREADSHEET_EPOCH = -25_569  # days from 1970 back to the day that spreadsheets count from


def parse(cells: pl.Series, day_first: bool) -> pl.Series:
    """Null where a cell holds no date."""
    cell = pl.col("cell")
    year, month, day = (cell.str.extract(_YEAR_FIRST, group) for group in (1, 2, 3))
    first, second, last = (cell.str.extract(_DAY_AND_MONTH, group) for group in (1, 3, 4))
    date = pl.coalesce(
        _date(year, month, day),
        _date(last, second, first) if day_first else _date(last, first, second),
        _with_month_name(cell),
        _from_number(cell),
    )
    distinct = cells.drop_nulls().unique()
    dates = distinct.str.strip_chars().str.to_lowercase().to_frame("cell").select(date).to_series()
    return cells.replace_strict(distinct, dates, default=None, return_dtype=pl.Date)


def is_day_first(cells: pl.Series) -> bool | None:
    """Whether 01/02/2024 is in February, or None if these cells could be read both ways."""
    as_day, as_month = parse(cells, True), parse(cells, False)
    if as_day.count() != as_month.count():
        return as_day.count() > as_month.count()
    dotted = (cells.str.extract(_DAY_AND_MONTH, 2) == ".").any()  # nobody writes the month first with dots
    return True if dotted or as_day.equals(as_month) else None


def _date(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    text = pl.concat_str(year, month, day, separator="-")
    short = text.str.to_date("%y-%m-%d", strict=False)
    return pl.when(year.str.len_bytes() == 2).then(short).otherwise(text.str.to_date("%Y-%m-%d", strict=False))


def _with_month_name(cell: pl.Expr) -> pl.Expr:
    """31 Jan 2024, January 31st, 2024, 31-Jan-24, or just January 2024."""
    month = cell.str.extract(rf"\b({'|'.join(_MONTHS)})").replace_strict(_MONTHS, range(1, 13), default=None)
    day = cell.str.extract(r"(?:^|\s)(\d{1,2})(?:st|nd|rd|th)?[\s,.-]").fill_null("1")
    year = pl.coalesce(cell.str.extract(r"\b((?:19|20)\d\d)\b"), cell.str.extract(r"^\d+-\w+-(\d\d)$"))
    return _date(year, month.cast(pl.String), day)


def _from_number(cell: pl.Expr) -> pl.Expr:
    """20240131, a spreadsheet's day number, or seconds or milliseconds since 1970."""
    number = cell.cast(pl.Float64, strict=False)
    days = (
        pl.when(number.is_between(20_000, 80_000))
        .then(number + _SPREADSHEET_EPOCH)
        .when(number.is_between(1e8, 1e10))
        .then(number / 86_400)
        .when(number.is_between(1e11, 1e13))
        .then(number / 86_400_000)
    )
    compact = cell.str.extract(r"^((?:19|20)\d{6})$").str.to_date("%Y%m%d", strict=False)
    return pl.coalesce(compact, days.floor().cast(pl.Int32).cast(pl.Date))
