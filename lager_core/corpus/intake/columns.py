"""Guessing which column is which, from its name and its values."""

import re

import polars as pl

from lager_core.corpus.intake import dates, stars
from lager_core.corpus.intake.survey import Survey
from lager_core.errors import LagerError

OVERALL = "overall"
_LONGEST_NAME = 40  # a survey's whole question may head a column

_names = str.split

# Names are compared by `key`. In each list the likeliest comes first.
_TEXT = _names("""
    reviewtext review reviews reviewbody reviewcontent content body comment comments feedback datatext texto
    comentario reseña avis commentaire texte bewertung kommentar 评论
""")
_ID = ["id", "reviewid", "idreview", "commentid", "uuid"]
_ITEM = _names("""
    item itemid itemname beerbeerid beerid beername beer businessid parentasin asin productid productproductid
    product productname hotelid hotel hotelname restaurant restaurantname business businessname listingid gmapid
""")
_DATE = _names("""
    date reviewdate unixreviewtime reviewtimeunix reviewtime timestamp createdat created time fecha datum
""")
_RATING_WORDS = {"rating", "ratings", "score", "scores", "star", "stars", "review", "reviews", "rated"}
_OVERALL = {"", OVERALL, "total", "general", "user", "reviewer", "note", "estrellas", "puntuación", "sterne", "评分"}
_NEVER_RATINGS = _names("""
    id asin n row index no nr num number count counts votes vote avg average mean helpfulness filled predicted expected
""")
_SELDOM_RATINGS = _names("""
    useful funny cool helpful likes thumbs year month week day days time age abv nights guests quantity qty version
    length size rank page label class fold split column unnamed
""")
_PEOPLE = {"user", "author", "reviewer", "profile", "customer", "first", "last", "file"}


def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def named(survey: Survey, name: str) -> str | None:
    """The column of this name, whatever its case and spacing."""
    return name if name in survey.values else _first(survey, [key(name) or name])


def required(survey: Survey, name: str) -> str:
    if column := named(survey, name):
        return column
    raise LagerError(f"{survey.name} has no column {name!r}. Its columns are {listed(survey)}.")


def listed(survey: Survey) -> str:
    return ", ".join(repr(column[:40]) for column in survey.columns[:30])


def text_column(survey: Survey) -> str | None:
    """`text`, else the longest with a usual name, else the longest if it holds sentences."""

    def length(column: str) -> float:
        return int(survey.examples(column).str.len_bytes().sum()) / max(1, len(survey.examples(column)))

    worded = [column for column in survey.columns if _share(survey.examples(column), r"\p{L}") > 0.5]
    usual = [column for column in worded if key(column) in _TEXT or len(survey.columns) == 1]
    prose = [column for column in worded if _share(survey.examples(column), r"\w+(\W*\s\w+){3}|\p{Han}{8}") >= 0.4]
    return named(survey, "text") or max(usual or prose, key=length, default=None)


def id_column(survey: Survey) -> str | None:
    """An `id` that keeps repeating is a product's or a user's."""
    columns = filter(None, (named(survey, name) for name in _ID))
    return next((column for column in columns if not _repeats(survey.examples(column), times=3)), None)


def item_column(survey: Survey) -> str | None:
    names = [column for column in survey.columns if _words(column)[-1:] == ["name"] and len(_words(column)) > 1]
    things = [column for column in names if not _PEOPLE & set(_words(column))]
    return _first(survey, _ITEM) or next((name for name in things if _repeats(survey.examples(name), times=2)), None)


def date_column(survey: Survey) -> str | None:
    candidates = [
        *(named(survey, name) for name in _DATE),
        *(name for name in survey.columns if "date" in _words(name)),
    ]
    for column in filter(None, candidates):
        cells = survey.examples(column)
        if 2 * max(dates.parse(cells, day_first).count() for day_first in (True, False)) > len(cells):
            return column
    return None


def aspect_name(column: str) -> str:
    """`look` for review/look, lookRating or ratings.look; `overall` for stars. Other marks stay: `food & drink`."""
    column = re.sub(r"[(\[].*\d.*", "", column) or column  # Look (1-5)
    name = ("_" if "_" in column else " ").join(word for word in _words(column) if word not in _RATING_WORDS)
    if name in _OVERALL:
        return OVERALL
    if re.search(r"[^\w\s./:-]", column):
        name = " ".join(part for part in column.lower().split() if key(part) not in _RATING_WORDS)
    return name[:_LONGEST_NAME].rstrip("_ ")


def column_for(survey: Survey, aspect: str) -> str | None:
    """The column named after an aspect. Of several, one that holds ratings."""
    columns = [column for column in survey.columns if key(aspect) in (key(column), key(aspect_name(column)))]
    columns.sort(key=lambda column: (key(column) != key(aspect), key(aspect) not in key(column)))
    rated = (column for column in columns if stars.guess_scale(survey.values[column]))
    return next(rated, named(survey, aspect))


def rated_aspects(survey: Survey, taken: set[str | None]) -> list[str]:
    """The aspects that the file seems to rate. If some columns are marked as ratings, the unmarked ones are not."""
    columns = [column for column in survey.columns if column not in taken and _looks_rated(survey, column)]
    marked = [column for column in columns if _is_marked(column)]
    if any(aspect_name(column) != OVERALL for column in marked):
        columns = marked
    return list(dict.fromkeys(map(aspect_name, columns)))


def _looks_rated(survey: Survey, column: str) -> bool:
    values, words = survey.values[column], set(_words(column))
    unlikely = _NEVER_RATINGS if words & (_RATING_WORDS - {"review", "reviews"}) else _NEVER_RATINGS + _SELDOM_RATINGS
    if words.intersection(unlikely) or not (scale := stars.guess_scale(values)):
        return False
    if aspect_name(column) == OVERALL:
        return True
    numbers = [(typed.value, count) for cell, count in values.items() if (typed := stars.parse(cell))]
    is_flag = all(number in (-1, 0, 1) for number, _ in numbers)
    is_tally = 2 * sum(count for number, count in numbers if number == 0) > values.total()
    return not is_flag and (_is_marked(column) or (scale.high <= 10 and not is_tally))


def _is_marked(column: str) -> bool:
    return bool(_RATING_WORDS & set(_words(column))) or aspect_name(column) == OVERALL


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower())


def _first(survey: Survey, keys: list[str]) -> str | None:
    columns = {key(column): column for column in reversed(survey.columns)}
    return next((columns[wanted] for wanted in keys if wanted in columns), None)


def _share(cells: pl.Series, pattern: str) -> float:
    return int(cells.str.head(300).str.contains(pattern).sum()) / max(1, len(cells))


def _repeats(cells: pl.Series, times: int) -> bool:
    return len(cells) >= max(20, times * cells.n_unique())
